"""`soulread scout`: from a match log to a report on one player, and a counter-strategy."""

import os
from dataclasses import asdict
from decimal import Decimal
from pathlib import Path
from typing import Any

from soulread.core.errors import SoulreadError
from soulread.core.files import StrPath, check_writable, write_csv
from soulread.formats.hand_histories.detection import format_of
from soulread.formats.hand_histories.log import HandLog
from soulread.formats.hand_histories.phh_writer import write_phhs
from soulread.formats.match_logs.acpc_log import read_acpc_log
from soulread.formats.match_logs.match_log import MatchLog, find_player


def scout(
    log: StrPath,
    player: str | None = None,
    max_exploitability: float | None = None,
    out: StrPath | None = None,
    *,
    page: StrPath | None = None,
    csv: StrPath | None = None,
    known: tuple[str, Any] | None = None,
    skip_bad: bool = False,
    game: str | None = None,
    ranks: str | None = None,
) -> dict[str, Any]:
    """What a log says about a player, as `scout --json` prints it. With no player, the list of its players.

    Args:
        log: An ACPC log of Kuhn or Leduc, or hold'em hand histories: a file or a folder.
        max_exploitability: The counter-strategy's budget: `math.inf` for none, None for the default.
        out, page, csv: Files to write: the counter-strategy, an HTML report, and the main table.
        known: A player's name and their strategy, for AIVAT.
        skip_bad: Count illegal and cut-off hands and go on, rather than refuse the first.
        game, ranks: Needed only if a Kuhn or Leduc log is too short to tell them.

    Example:
        for leak in soulread.scout("hands/", "Ann")["leaks"]:
            print(leak["leak"])
    """
    check_writable(out, page, csv, inputs=[log, known and known[1]])
    if max_exploitability is not None and not max_exploitability >= 0:
        raise SoulreadError(f"--max-exploitability must be 0 or more, not {max_exploitability}.")
    given = {"--out": out, "--max-exploitability": max_exploitability, "--known": known}
    is_holdem = os.path.isdir(log) or format_of(Path(log)) is not None  # noqa: PTH112 - Never raises.
    if is_holdem and (option := _first_given(given | {"--game": game, "--ranks": ranks})):
        raise SoulreadError(f"{option} is for Kuhn and Leduc, and {log} is hold'em.")
    if player is None and (option := _first_given(given | {"--page": page})):
        raise SoulreadError(f"{option} needs --player. Leave both out to list the log's players.")
    if is_holdem:
        return _scout_holdem(log, player, page, csv, skip_bad)

    match = read_acpc_log(log, skip_bad, game, ranks)
    if player is None:
        return _list_players(match, csv)
    from soulread.agents.policies import Policies
    from soulread.formats.policy_file import write_policy
    from soulread.scouting.dossier import DEFAULT_BUDGETS, Dossier

    name, policies = find_player(player, match.names), Policies(match.game.name)
    budget = DEFAULT_BUDGETS[match.game.name] if max_exploitability is None else max_exploitability
    dossier = Dossier(match, name, policies.population, budget)
    summary = dossier.summary()
    if known is not None:
        summary["aivat"] = dossier.aivat(find_player(known[0], match.names), policies.find(known[1]).policy)
    if out is not None:
        write_policy(out, match.game, dossier.counter)
    _write_table(csv, name, summary["strategy"])
    if page is not None:
        from soulread.reporting.report.scout_page import write_scout_page

        write_scout_page(page, summary, dossier)
    return summary


def convert_hands(log: StrPath, out: StrPath, skip_bad: bool = False) -> dict[str, Any]:
    """Write hold'em hand histories, in any format that `scout` reads, as one `.phhs` file.

    Returns the number of `hands` written, and the counts of those left out.

    Example:
        soulread.convert_hands("hands/", "all.phhs")
    """
    if Path(out).suffix.lower() != ".phhs":
        raise SoulreadError(f"Hand histories are written as PHH: give {out} the suffix .phhs.")
    check_writable(out, inputs=[log])
    hands = HandLog(log, skip_bad)
    return {"hands": write_phhs(out, hands)} | asdict(hands.left_out)


def _first_given(options: dict[str, Any]) -> str | None:
    return next((name for name, value in options.items() if value is not None), None)


def _list_players(match: MatchLog, csv: StrPath | None) -> dict[str, Any]:
    nets = {name: match.of(name).chips for name in match.names}
    players = [
        {"player": name, "hands": won.size, "net_chips": int(won.sum()), "chips_per_hand": float(won.mean())}
        for name, won in sorted(nets.items(), key=lambda pair: (-pair[1].size, pair[0]))
        if won.size
    ]
    _write_table(csv, "", players)
    skipped = {"skipped": match.skipped.count, "first_skipped": match.skipped.first}
    return {"game": match.game.name, "hands": len(match.hands), **skipped, "players": players}


def _scout_holdem(
    log: StrPath, player: str | None, page: StrPath | None, csv: StrPath | None, skip_bad: bool
) -> dict[str, Any]:
    from soulread.scouting.holdem.dossier import list_players, read_holdem_player

    if player is None:
        listed = list_players(log, skip_bad)
        # Floats would be cut to seven digits.
        _write_table(
            csv, "", [row | {"net_chips": Decimal(str(row["net_chips"]))} for row in listed["players"]]
        )
        return listed
    dossier = read_holdem_player(log, player, skip_bad)
    summary = dossier.summary()
    rows = [row | {"position": "all"} for row in summary["statistics"]]
    _write_table(csv, dossier.player, rows + [row | {"table_size": "all"} for row in summary["positions"]])
    if page is not None:
        from soulread.reporting.report.holdem_scout_page import write_holdem_page

        write_holdem_page(page, summary, dossier.winnings.plain, dossier.winnings.at_equity)
    return summary


def _write_table(path: StrPath | None, player: str, rows: list[dict[str, Any]]) -> None:
    if path is not None:
        import pandas as pd

        write_csv(path, pd.DataFrame({"player": player} | row for row in rows))
