"""The benchmark's pictures. An agent has the same colour in each."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from soulread.core.plots import figure
from soulread.reporting.report.pictures import COLOURS, line_style

MARKERS = "osD^vP*X<>h"
PANELS_ACROSS = 4


def draw_gain_against_risk(path: Path, summary: pd.DataFrame, suites: pd.DataFrame) -> None:
    """The gain is the mean over the rows of `suites`. The two measures of risk come from `summary`."""
    gains = suites.groupby("agent").agg({"gain": "mean", "gain_ci95": lambda c: np.linalg.norm(c) / len(c)})
    with figure(path, 10, 4.2) as canvas:
        met, possible = canvas.subplots(1, 2, sharey=True)
        for number, row in enumerate(summary.itertuples()):
            if row.agent in gains.index:
                gain, ci95 = gains.loc[row.agent]
                look: dict[str, Any] = {
                    "marker": MARKERS[number % len(MARKERS)],
                    "color": f"C{number % COLOURS}",
                    "ls": "",
                }
                look |= {"markeredgecolor": "black"} if number >= COLOURS else {}
                look |= {"markersize": 8, "alpha": 0.85, "label": row.agent}
                met.errorbar(-row.worst_case, gain, ci95, row.worst_case_ci95, **look)
                possible.errorbar(row.exploitability, gain, ci95, **look)
        for axes in (met, possible):
            axes.axhline(0, color="0.7", linewidth=0.8, zorder=0)
        met.set(xlabel="Risk: chips a hand lost to the worst opponent met")
        met.set(ylabel="Gain over the equilibrium, chips a hand")
        possible.set(xlabel="Risk: exploitability, chips a hand")
        canvas.legend(*met.get_legend_handles_labels(), loc="outside right upper")


def draw_gain_by_hand(path: Path, by_hand: pd.DataFrame, agents: Sequence[str]) -> None:
    """A panel for each suite. Each point is the mean gain over the hands since the point before."""
    suites = by_hand.groupby("suite", sort=False)
    across = min(PANELS_ACROSS, suites.ngroups)
    down, lines = math.ceil(suites.ngroups / across), {}
    with figure(path, 10, 1.3 + 2.1 * down) as canvas:
        for place, (suite, rows) in enumerate(suites, start=1):
            axes = canvas.add_subplot(down, across, place, title=str(suite))
            for agent, own in rows.groupby("agent", sort=False):
                style, ci95 = line_style(agents.index(agent)), own["ci95"]
                (lines[agent],) = axes.plot(own["hand"], own["gain"], style, marker=".", ms=3, linewidth=1.2)
                colour = lines[agent].get_color()
                axes.fill_between(
                    own["hand"], own["gain"] - ci95, own["gain"] + ci95, color=colour, alpha=0.12, lw=0
                )
            axes.set_xlabel("Hand")
        canvas.supylabel("Gain over the equilibrium, chips a hand", fontsize=9)
        canvas.legend(lines.values(), lines, loc="outside lower center", ncols=6)
