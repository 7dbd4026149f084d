"""The hold'em pictures."""

from pathlib import Path

import numpy as np
import pandas as pd

from soulread.core.plots import figure
from soulread.holdem.style import STATISTICS
from soulread.reporting.report.holdem_risk import SHOWN_AS

POINTS = 60


def draw_curriculum(windows: pd.DataFrame, path: Path) -> None:
    """`windows` has one row for each hundred hands of training."""
    panels = {
        "Hands won (%)": ["win_rate"],
        "Chips won (mbb a hand)": ["mbb_per_hand"],
        "Style (%)": list(STATISTICS),
        "Bluffs and predictions (%)": ["bluff_frequency", "bluff_success", "model_accuracy"],
    }
    with figure(path, 9, 5.5) as canvas:
        grid = canvas.subplots(2, 2, sharex=True)
        for axes, (title, columns) in zip(grid.flat, panels.items(), strict=True):
            for column in columns:
                axes.plot(windows["hand"], windows[column], linewidth=1, label=column.replace("_", " "))
            for tier, hand in windows.groupby("tier", sort=False)["hand"].min().items():
                axes.axvline(hand, color="grey", linestyle=":", linewidth=1)
                if len(columns) == 1:
                    axes.text(hand, 1, tier, transform=axes.get_xaxis_transform(), rotation=90, va="top")
            axes.set_title(title)
            if len(columns) > 1:
                axes.set_ylim(-3, 120)
                axes.set_yticks(range(0, 101, 25))
                axes.legend(ncols=len(columns), loc="upper center", fontsize=8)
        canvas.supxlabel("Hands of training. A dotted line marks the first window at each tier.", fontsize=9)


def draw_league(log: pd.DataFrame, path: Path) -> None:
    smooth = log.groupby(np.arange(len(log)) * POINTS // len(log)).mean()
    with figure(path, 9, 3.6) as canvas:
        earnings, health = canvas.subplots(1, 2, width_ratios=(3, 2))
        for column in smooth.filter(like="mbb_"):
            earnings.plot(
                smooth["hands"] / 1e6, smooth[column], linewidth=1, label=column.removeprefix("mbb_")
            )
        earnings.axhline(0, color="grey", linewidth=0.5)
        earnings.set_title("Won from each kind of league opponent (mbb a hand)")
        earnings.legend(loc="center left", bbox_to_anchor=(1, 0.5))
        for column in ("entropy", "clip_fraction", "kl"):
            health.plot(smooth["hands"] / 1e6, smooth[column], linewidth=1, label=column.replace("_", " "))
        health.set_title("Updates")
        health.legend()
        canvas.supxlabel("Millions of hands of training", fontsize=9)


def draw_cross_play(results: pd.DataFrame, path: Path) -> None:
    results = results.replace({"agent": SHOWN_AS, "opponent": SHOWN_AS})
    names = list(results["agent"].unique())
    won = results.pivot(index="agent", columns="opponent", values="mbb_per_hand").loc[names, names]
    reach = results["mbb_per_hand"].abs().max()
    with figure(path, 1.2 + 1.05 * len(names), 1 + 0.6 * len(names)) as canvas:
        axes = canvas.subplots()
        axes.imshow(won, cmap="RdBu", vmin=-1.6 * reach, vmax=1.6 * reach, aspect="auto")
        for row in results.itertuples():
            label = f"{round(row.mbb_per_hand):,}\n± {row.ci95:,.0f}"
            axes.text(names.index(row.opponent), names.index(row.agent), label, ha="center", va="center")
        axes.set_xticks(range(len(names)), names)
        axes.set_yticks(range(len(names)), names)
        axes.set_title("What the row wins from the column (mbb a hand, 95% intervals)")
