"""`soulread scout`: from a match log to a report on one player, and a counter-strategy."""

import os
from dataclasses import asdict
from decimal import Decimal
from pathlib import Path
from typing import Any

from soulread.core.errors import SoulreadError
from soulread.core.files import StrPath, check_writable, read_json, write_csv
from soulread.formats.hand_histories.detection import format_of
from soulread.formats.hand_histories.log import HandLog
from soulread.formats.hand_histories.phh_writer import write_phhs
from soulread.formats.match_logs.acpc_log import read_acpc_log
from soulread.formats.match_logs.match_log import MatchLog, find_player

SCOUTED = "scouted"  # The key that marks an agent's folder as a counter-strategy.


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
            It is in chips a hand, or for heads-up hold'em in mbb a hand.
        out, page, csv: What to write: the counter-strategy (for hold'em a folder), an HTML report, and
            the main table.
        known: A player's name and their strategy, for AIVAT.
        skip_bad: Count illegal and cut-off hands and go on, rather than refuse the first.
        game, ranks: Needed only if a Kuhn or Leduc log is too short to tell them.

    Example:
        for leak in soulread.scout("hands/", "Ann")["leaks"]:
            print(leak["leak"])
    """
    is_holdem = os.path.isdir(log) or bool(os.path.exists(log) and format_of(Path(log)))  # noqa: PTH110, PTH112
    outputs = _agent_files(out) if is_holdem and out is not None else [out]
    check_writable(*outputs, page, csv, inputs=[log, known and known[1]])
    if is_holdem and out is not None:
        _check_folder(out, page, csv)
    if max_exploitability is not None and not max_exploitability >= 0:
        raise SoulreadError(f"--max-exploitability must be 0 or more, not {max_exploitability}.")
    given = {"--out": out, "--max-exploitability": max_exploitability, "--known": known}
    if is_holdem and (option := _first_given({"--known": known, "--game": game, "--ranks": ranks})):
        raise SoulreadError(f"{option} is for Kuhn and Leduc, and {log} is hold'em.")
    if player is None and (option := _first_given(given | {"--page": page})):
        raise SoulreadError(f"{option} needs --player. Leave both out to list the log's players.")
    if is_holdem:
        return _scout_holdem(log, player, max_exploitability, out, page, csv, skip_bad)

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


def _agent_files(folder: StrPath) -> list[Path]:
    from soulread.agents.holdem.storage import SETTINGS_FILE, WEIGHTS_FILE

    return [Path(folder, SETTINGS_FILE), Path(folder, WEIGHTS_FILE)]


def _check_folder(folder: StrPath, *others: StrPath | None) -> None:
    """Writing an agent replaces its whole folder, so that may hold only an earlier counter-strategy."""
    files = _agent_files(folder)
    for other in others:
        if other is not None and Path(other).resolve().is_relative_to(Path(folder).resolve()):
            raise SoulreadError(f"Cannot write {other}: {folder} is for the counter-strategy alone.")
    if held := set(Path(folder).glob("*")):
        settings = read_json(files[0]) if held == set(files) else None
        if not (isinstance(settings, dict) and SCOUTED in settings):
            raise SoulreadError(f"Cannot write {folder}: it holds other files than a counter-strategy's.")


def _scout_holdem(
    log: StrPath,
    player: str | None,
    budget: float | None,
    out: StrPath | None,
    page: StrPath | None,
    csv: StrPath | None,
    skip_bad: bool,
) -> dict[str, Any]:
    from soulread.scouting.holdem.dossier import list_players, read_holdem_player
    from soulread.scouting.holdem.heads_up.hands import ENOUGH_HANDS, LEAST_DEPTH

    if player is None:
        listed = list_players(log, skip_bad)
        # Floats would be cut to seven digits.
        _write_table(
            csv, "", [row | {"net_chips": Decimal(str(row["net_chips"]))} for row in listed["players"]]
        )
        return listed
    dossier = read_holdem_player(log, player, skip_bad)
    summary, wants_counter = dossier.summary(), out is not None or budget is not None
    if wants_counter and not dossier.heads_up:
        raise SoulreadError(
            f"A hold'em counter-strategy needs heads-up no-limit hands, with stacks of {LEAST_DEPTH} "
            f"big blinds or more and no antes. {log} has none of this player's."
        )
    if wants_counter or len(dossier.heads_up) >= ENOUGH_HANDS:
        from soulread.agents.holdem.storage import Saved, write_agent
        from soulread.commands.scout_heads_up import DEFAULT_BUDGET, study

        budget = DEFAULT_BUDGET if budget is None and wants_counter else budget
        summary["heads_up"], table = study(dossier.heads_up, budget)
        if out is not None:
            settings = {SCOUTED: dossier.player, "counter": summary["heads_up"]["counter"]}
            write_agent(out, table.KIND, table.rules, Saved(settings, table.tensors()))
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
