"""Pictures of a scouted player, of gain against risk, and of fights."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from soulread.agents.adaptive_opponents import turn_of
from soulread.core.plots import figure
from soulread.games.sequence_form import Floats
from soulread.reporting.report.pictures import line_style
from soulread.scouting.results import Z

MOST_POINTS = 2000
MARKERS = "osD^vP*X"
TITLES = {"switch": "Switches style", "learn": "Learns", "feign": "Feigns, then punishes"}


def draw_winnings(path: Path, chips: Floats, unit: str) -> None:
    hands = np.unique(np.linspace(0, chips.size, MOST_POINTS).astype(int))
    reach = Z * chips.std() * np.sqrt(hands)
    with figure(path, 9, 3) as canvas:
        axes = canvas.subplots()
        axes.fill_between(hands, -reach, reach, color="0.9", label="Where 95% of break-even players would be")
        axes.plot(hands, np.concatenate([[0], np.cumsum(chips)])[hands], label="The player")
        axes.set(xlabel="Hands", ylabel=f"{unit} so far")
        axes.legend()


def draw_gain_and_risk(path: Path, curve: pd.DataFrame, points: Mapping[str, pd.DataFrame]) -> None:
    """Frames hold `exploitability` and `gain`, and the curve perhaps `low` and `high`."""
    with figure(path, 9, 4.2) as canvas:
        axes = canvas.subplots()
        axes.axhline(0, color="0.7", linewidth=0.8)
        axes.plot(curve["exploitability"], curve["gain"], ".-", color="0.15", label="safe response")
        if "low" in curve:
            axes.fill_between(curve["exploitability"], curve["low"], curve["high"], color="0.88", zorder=0)
        for number, (name, frame) in enumerate(points.items()):
            marker = MARKERS[number % len(MARKERS)]
            axes.scatter(frame["exploitability"], frame["gain"], s=45, marker=marker, label=name, zorder=3)
        axes.set(
            xlabel="Risk: exploitability, chips a hand", ylabel="Gain over the equilibrium, chips a hand"
        )
        canvas.legend(loc="outside right upper")


def draw_strategy(path: Path, strategy: pd.DataFrame, equilibrium: Sequence[float]) -> None:
    """Round 1: each action's estimated chance and interval, beside the equilibrium's."""
    first = strategy.assign(equilibrium=equilibrium)[strategy["cards_in_log"].str.len() == 1]
    first = first.assign(betting=first["situation"].str.partition(":")[2])
    panels = sorted(first.groupby("betting"), key=lambda pair: (pair[0].count(",") + bool(pair[0]), pair[0]))
    with figure(path, 9, 4.4) as canvas:
        grid = canvas.subplots(2, (len(panels) + 1) // 2, sharey=True).flat
        for axes, (betting, rows) in zip(grid, panels, strict=False):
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
            axes.set(ylim=(0, 1.22), yticks=[0, 0.5, 1])
            axes.set_title(f"After {betting.replace(',', ', ')}" if betting else "First to act")
            axes.legend(ncols=3, fontsize=8, loc="upper center", borderpad=0, columnspacing=1, handlelength=1)


def draw_fights(path: Path, curves: pd.DataFrame) -> None:
    with figure(path, 10, 3.9) as canvas:
        panels = canvas.subplots(1, len(TITLES))
        for axes, (kind, title) in zip(panels, TITLES.items(), strict=True):
            agents = curves[curves["opponent"] == kind].groupby("agent", sort=False)
            for number, (agent, rows) in enumerate(agents):
                hand, chips, ci95 = (np.pad(rows[column], (1, 0)) for column in ("hand", "chips", "ci95"))
                (line,) = axes.plot(hand, chips, line_style(number), label=agent, linewidth=1.3)
                axes.fill_between(hand, chips - ci95, chips + ci95, color=line.get_color(), alpha=0.15, lw=0)
            if turn := turn_of(kind, curves["hand"].max()):
                axes.axvline(turn, color="0.6", linestyle=":")
            axes.set(title=title, xlabel="Hands")
        panels[0].set_ylabel("Chips so far")
        canvas.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=6)
