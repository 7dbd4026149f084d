"""`soulread scout`: from a match log to a report on one player, and a counter-strategy."""

import os
from itertools import islice
from pathlib import Path
from typing import Any

from soulread.agents.policies import Policies, PolicyLike
from soulread.core.errors import SoulreadError
from soulread.core.files import StrPath, check_writable, write_csv
from soulread.formats.lines import numbered_lines
from soulread.formats.match_logs.acpc_log import read_acpc_log
from soulread.formats.match_logs.match_log import find_player
from soulread.formats.policy_file import write_policy
from soulread.scouting.dossier import DEFAULT_BUDGETS, Dossier

SNIFFED_LINES = 50


def scout(
    log: StrPath,
    player: str,
    max_exploitability: float | None = None,
    out: StrPath | None = None,
    *,
    page: StrPath | None = None,
    csv: StrPath | None = None,
    known: tuple[str, PolicyLike] | None = None,
    skip_bad: bool = False,
    game: str | None = None,
    ranks: str | None = None,
) -> dict[str, Any]:
    """What an ACPC log or PHH hand histories say about a player.

    `max_exploitability` is the counter-strategy's budget: `math.inf` for none, None for the default.
    `known` names a player and their strategy, for AIVAT.
    """
    check_writable(out, page, csv, inputs=[log])
    if max_exploitability is not None and not max_exploitability >= 0:
        raise SoulreadError(f"--max-exploitability must be 0 or more, not {max_exploitability}.")
    if _is_holdem(log):
        given = {"--out": out, "--max-exploitability": max_exploitability, "--known": known}
        given |= {"--game": game, "--ranks": ranks}
        if option := next((name for name, value in given.items() if value is not None), None):
            raise SoulreadError(f"{option} is for Kuhn and Leduc, and {log} is hold'em.")
        return _scout_holdem(log, player, page, csv, skip_bad)

    match = read_acpc_log(log, skip_bad, game, ranks)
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


def _is_holdem(log: StrPath) -> bool:
    if os.path.isdir(log) or Path(log).suffix.lower() in (".phh", ".phhs"):  # noqa: PTH112 - Never raises.
        return True
    first = islice(numbered_lines(log), SNIFFED_LINES)
    return any(line.partition("=")[0].strip().lower() == "variant" for _, line in first)


def _scout_holdem(
    log: StrPath, player: str, page: StrPath | None, csv: StrPath | None, skip_bad: bool
) -> dict[str, Any]:
    from soulread.scouting.holdem_stats import read_holdem_player

    dossier = read_holdem_player(log, player, skip_bad)
    summary = dossier.summary()
    _write_table(csv, dossier.player, summary["statistics"])
    if page is not None:
        from soulread.reporting.report.holdem_scout_page import write_holdem_page

        write_holdem_page(page, summary, dossier.counts["big_blinds"])
    return summary


def _write_table(path: StrPath | None, player: str, rows: list[dict[str, Any]]) -> None:
    if path is not None:
        import pandas as pd

        write_csv(path, pd.DataFrame({"player": player} | row for row in rows))
