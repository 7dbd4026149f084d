"""The report's section on safe exploitation, and on opponents that fight back."""

import math
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from soulread.arena.fights import RECOVERED_SHARE
from soulread.arena.risk import FRONTIER
from soulread.games.specs import game_spec
from soulread.reporting.pages.blocks import Block, Heading, Picture, Table, Text, with_interval
from soulread.reporting.report.scout_pictures import TITLES, draw_fights, draw_gain_and_risk
from soulread.settings.schema import Settings


def blocks(reports: Path, settings: Settings) -> Iterator[Block]:
    yield Heading("Opponents that fight back", level=2)
    yield Text(
        "One opponent switches to another style at mid-match. One sees the agent's hidden information after "
        "each hand, and best-responds to its counts. One plays a style until mid-match, then best-responds "
        "to the strategy that this drew out. An agent with a budget risks only that and what the opponent's "
        "mistakes have paid it, so that no one can win more than the budget a hand."
    )
    for game in settings.games:
        config, pictures = settings.fights[game], reports / "pictures"
        curves, summary, risk = (
            pd.read_csv(
                reports / game / "fights" / f"{name}.csv", keep_default_na=False, dtype={"agent": str}
            )
            for name in ("curves", "summary", "risk")
        )
        yield Heading(game_spec(game).title)
        draw_fights(pictures / f"{game}-fights.png", curves)
        yield Picture(
            pictures / f"{game}-fights.png",
            f"Means of {config.matches} matches in each seat, with 95% intervals over the deals and styles.",
        )
        yield Table(
            _table(summary),
            "Chips a hand over the match, and the hands after the turn that an agent needs to recover: to "
            f"earn {RECOVERED_SHARE:.0%} of its final edge over gto, or failing one as much as gto, less the "
            f"budget of {config.budgeted.budget:g} a hand. The learner's turn is the first hand.",
        )
        points = dict(iter(risk.groupby("agent", sort=False)))
        draw_gain_and_risk(pictures / f"{game}-risk.png", points.pop(FRONTIER), points)
        yield Picture(
            pictures / f"{game}-risk.png",
            "Gain against risk when told the true style: exact means over the population. The line is the "
            "best counter to each style within one budget.",
        )


def _recovery(*hands: float) -> str:
    found, low, high = (f"{count:,.0f}" if math.isfinite(count) else "never" for count in hands)
    return found if low == high else f"{found} ({low} to {high})"


def _table(summary: pd.DataFrame) -> pd.DataFrame:
    table = pd.DataFrame({"agent": summary["agent"].unique()})
    for kind, title in TITLES.items():
        rows = summary[summary["opponent"] == kind]
        table[title] = list(map(with_interval, rows["chips_per_hand"], rows["chips_per_hand_ci95"]))
        recovery = rows[["hands_to_recover", "recover_low", "recover_high"]].to_numpy(float)
        table[f"recovers ({kind})"] = [_recovery(*hands) for hands in recovery]
    return table
