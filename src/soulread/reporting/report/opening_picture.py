"""The picture that opens the report and the README: what reading an opponent gains, and what it risks."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from soulread.core.plots import panels
from soulread.reporting.pages.looks import look
from soulread.reporting.pages.point_labels import Label, label_points

CAPTION = (
    "Up and to the left is better. Gain is against opponents that no agent was trained on: 0% is what the "
    "equilibrium wins, and 100% is what knowing the opponent's strategy would win. Bars are 95% intervals "
    "over deals and opponents. The tables below add the controls."
)


def draw_opening_picture(path: Path, games: Mapping[str, pd.DataFrame]) -> None:
    """By title, each game's headline figures with a `gloss` for each agent."""
    with panels(path, across=2) as sheet:
        for title, rows in games.items():
            axes, labels = sheet.panel(f"{title}: gain against risk", 4.2), []
            for agent, risk, gain, ci95, gloss in rows[
                ["risk", "held_out", "held_out_ci95", "gloss"]
            ].itertuples():
                axes.errorbar(risk, gain, ci95, fmt="o", ms=6, elinewidth=1, color=look(agent).colour)
                labels.append(Label(risk, gain, agent, look(agent).colour, gloss))
            axes.axhline(100, color="0.6", linestyle="--", linewidth=0.8, zorder=0)
            axes.axhline(0, color="0.85", linewidth=0.8, zorder=0)
            ceiling = "the most that can be won"
            axes.text(0.02, 101.5, ceiling, size=8, color="0.35", transform=axes.get_yaxis_transform())
            axes.yaxis.set_major_formatter("{x:.0f}%")
            widest = max(rows["risk"].max(), 0.01)
            axes.set(xlim=(-0.05 * widest, 1.12 * widest), ylim=(min(-14, axes.get_ylim()[0]), 109))
            axes.set(
                xlabel="Risk: chips a hand lost to a perfect counter",
                ylabel="Gain from opponents it never met",
            )
            label_points(axes, labels, below=100)
