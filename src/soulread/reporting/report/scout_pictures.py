"""Pictures of a scouted player, of gain against risk, and of fights."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from soulread.agents.adaptive_opponents import turn_of
from soulread.core.plots import panels
from soulread.games.sequence_form import Floats
from soulread.reporting.pages.looks import look
from soulread.scouting.results import Z

MOST_POINTS = 2000
MARKERS = "osD^vP*X"
TITLES = {"switch": "Switches style", "learn": "Learns", "feign": "Feigns, then punishes"}


def draw_winnings(path: Path, chips: Floats, unit: str) -> None:
    hands = np.unique(np.linspace(0, chips.size, MOST_POINTS).astype(int))
    reach = Z * chips.std() * np.sqrt(hands)
    with panels(path) as sheet:
        axes = sheet.panel()
        axes.fill_between(hands, -reach, reach, color="0.9")
        axes.plot(hands, np.concatenate([[0], np.cumsum(chips)])[hands], color="C0", linewidth=1.2)
        axes.set(xlabel="Hands", ylabel=f"{unit} so far")
        axes.locator_params("x", nbins=5)
        sheet.key("The player", "C0")
        sheet.key("Where 95% of break-even players would be", "0.9", dash="")


def draw_gain_and_risk(path: Path, curve: pd.DataFrame, points: Mapping[str, pd.DataFrame]) -> None:
    """Frames hold `exploitability` and `gain`, and the curve perhaps `low` and `high`."""
    with panels(path) as sheet:
        axes = sheet.panel(height=3.1)
        axes.axhline(0, color="0.7", linewidth=0.8)
        axes.plot(curve["exploitability"], curve["gain"], ".-", color="0.15", linewidth=1)
        sheet.key("safe response", "0.15")
        if "low" in curve:
            axes.fill_between(curve["exploitability"], curve["low"], curve["high"], color="0.88", zorder=0)
        for number, (name, frame) in enumerate(points.items()):
            marker, colour = MARKERS[number % len(MARKERS)], look(name).colour
            axes.scatter(frame["exploitability"], frame["gain"], s=35, marker=marker, color=colour, zorder=3)
            sheet.key(name, colour, dash="")
        axes.set(
            xlabel="Risk: exploitability, chips a hand", ylabel="Gain over the equilibrium, chips a hand"
        )


def draw_strategy(path: Path, strategy: pd.DataFrame, equilibrium: Sequence[float]) -> None:
    """Round 1: each action's estimated chance and interval, beside the equilibrium's."""
    first = strategy.assign(equilibrium=equilibrium)[strategy["cards_in_log"].str.len() == 1]
    first = first.assign(betting=first["situation"].str.partition(":")[2])
    spots = sorted(first.groupby("betting"), key=lambda pair: (pair[0].count(",") + bool(pair[0]), pair[0]))
    with panels(path) as sheet:
        for betting, rows in spots:
            axes = sheet.panel(f"After {betting.replace(',', ', ')}" if betting else "First to act", 1.9)
            actions = rows.groupby("action", sort=False)
            for number, (action, own) in enumerate(actions):
                places = np.arange(len(own)) + (number - (actions.ngroups - 1) / 2) * 0.27
                colour = {"fold": "#9aa5ad", "check": "#5b9bd5", "call": "#5b9bd5"}.get(
                    str(action), "#e8833a"
                )
                errors = [own["probability"] - own["low"], own["high"] - own["probability"]]
                axes.bar(places, own["probability"], 0.25, yerr=errors, color=colour, label=action)
                axes.plot(
                    places, own["equilibrium"], "D", color="white", mec="black", ms=4, clip_on=False, zorder=4
                )
            axes.set_xticks(range(len(own)), own["cards_in_log"])
            axes.set(ylim=(0, 1.3), yticks=[0, 0.5, 1])
            axes.legend(ncols=3, fontsize=8, loc="upper center", borderpad=0, columnspacing=1, handlelength=1)


def draw_fights(path: Path, curves: pd.DataFrame) -> None:
    with panels(path) as sheet:
        for kind, title in TITLES.items():
            axes = sheet.panel(title, 3.1, is_plain=True)
            for agent, rows in curves[curves["opponent"] == kind].groupby("agent", sort=False):
                hand, chips, ci95 = (np.pad(rows[column], (1, 0)) for column in ("hand", "chips", "ci95"))
                colour, dash = look(str(agent))
                axes.plot(hand, chips, color=colour, linestyle=dash, linewidth=1.2)
                axes.fill_between(hand, chips - ci95, chips + ci95, color=colour, alpha=0.15, lw=0)
                sheet.key(str(agent), colour, dash)
            if turn := turn_of(kind, curves["hand"].max()):
                axes.axvline(turn, color="0.6", linestyle=":")
            axes.set(xlabel="Hands", ylabel="Chips so far")
