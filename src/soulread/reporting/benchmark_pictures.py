"""The benchmark's pictures: gain against risk, and gain over the hands of a match."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from soulread.core.plots import panels
from soulread.reporting.pages.looks import look
from soulread.reporting.pages.point_labels import Label, label_points

GAIN = "Gain over the equilibrium, chips a hand"


def draw_gain_against_risk(path: Path, summary: pd.DataFrame, suites: pd.DataFrame) -> None:
    """The gain is the mean over the rows of `suites`. The two measures of risk come from `summary`."""
    gains = suites.groupby("agent").agg({"gain": "mean", "gain_ci95": lambda c: np.linalg.norm(c) / len(c)})
    rows = summary.set_index("agent").join(gains, how="inner")
    risks = {
        "Risk: lost to the worst opponent met": (-rows["worst_case"], rows["worst_case_ci95"]),
        "Risk: exploitability": (rows["exploitability"], 0 * rows["worst_case"]),
    }
    with panels(path) as sheet:
        for title, (risk, risk_ci95) in risks.items():
            if risk.isna().all():
                continue
            axes, labels = sheet.panel(title, 3.9), []
            for agent, x in risk.dropna().items():
                gain, ci95 = rows.loc[agent, ["gain", "gain_ci95"]]
                colour = look(str(agent)).colour
                axes.errorbar(x, gain, ci95, risk_ci95[agent], "o", ms=5, elinewidth=0.8, color=colour)
                labels.append(Label(x, gain, shortened(str(agent)), colour))
            axes.axhline(0, color="0.7", linewidth=0.8, zorder=0)
            axes.margins(0.12)
            axes.locator_params("x", nbins=5)
            axes.set(xlabel="Chips a hand", ylabel=GAIN)
            label_points(axes, labels)


def shortened(name: str, length: int = 28) -> str:
    """A path or an address loses its middle."""
    return name if len(name) <= length else f"{name[: length // 2]}…{name[1 - length // 2 :]}"


def draw_gain_by_hand(path: Path, by_hand: pd.DataFrame, agents: Sequence[str]) -> None:
    """A panel for each suite. Each point is the mean gain over the hands since the point before."""
    with panels(path) as sheet:
        for agent in filter(set(by_hand["agent"]).__contains__, agents):
            sheet.key(agent, *look(agent))
        for suite, rows in by_hand.groupby("suite", sort=False):
            axes = sheet.panel(shortened(str(suite)), 2.3, is_plain=True)
            for name, own in rows.groupby("agent", sort=False):
                (hand, gain, ci95), (colour, dash) = (
                    own[["hand", "gain", "ci95"]].to_numpy(float).T,
                    look(str(name)),
                )
                axes.plot(hand, gain, color=colour, linestyle=dash, marker=".", ms=2.5, linewidth=1.1)
                if ci95.any():
                    axes.fill_between(hand, gain - ci95, gain + ci95, color=colour, alpha=0.12, lw=0)
            axes.set(xlabel="Hand", ylabel="Gain, chips a hand")
            axes.locator_params(nbins=4)
