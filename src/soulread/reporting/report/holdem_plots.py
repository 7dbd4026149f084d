"""The hold'em pictures."""

from pathlib import Path

import numpy as np
import pandas as pd

from soulread.core.plots import figure, panels
from soulread.holdem.style import STATISTICS

POINTS = 60
SHOWN_AS = {"agent": "ppo"}


def draw_curriculum(windows: pd.DataFrame, path: Path) -> None:
    """`windows` has one row for each hundred hands of training."""
    shown = {
        "Hands won (%)": ["win_rate"],
        "Chips won (mbb a hand)": ["mbb_per_hand"],
        "Style (%)": list(STATISTICS),
        "Bluffs and predictions (%)": ["bluff_frequency", "bluff_success", "model_accuracy"],
    }
    starts = windows.groupby("tier", sort=False)["hand"].min()
    with panels(path, across=2) as sheet:
        for title, columns in shown.items():
            axes = sheet.panel(title)
            for column in columns:
                axes.plot(windows["hand"], windows[column], linewidth=1, label=column.replace("_", " "))
            for (tier, hand), dash in zip(starts.items(), (":", "--", "-."), strict=False):
                axes.axvline(hand, color="grey", linestyle=dash, linewidth=0.8)
                sheet.key(f"first window at the {tier} tier", "grey", dash)
            axes.set_xlabel("Hands of training")
            if len(columns) > 1:
                axes.set(ylim=(-3, 135), yticks=range(0, 101, 25))
                axes.legend(ncols=2, loc="upper center", fontsize=8, borderaxespad=0, labelspacing=0.2)


def draw_league(log: pd.DataFrame, path: Path) -> None:
    smooth = log.groupby(np.arange(len(log)) * POINTS // len(log)).mean()
    shown = {
        "Won from each kind of opponent (mbb a hand)": list(smooth.filter(like="mbb_")),
        "Updates": ["entropy", "clip_fraction", "kl"],
    }
    with panels(path) as sheet:
        for title, columns in shown.items():
            axes = sheet.panel(title, 3.4)
            for column in columns:
                label = column.removeprefix("mbb_").replace("_", " ")
                axes.plot(smooth["hands"] / 1e6, smooth[column], linewidth=1, label=label)
            axes.axhline(0, color="grey", linewidth=0.5)
            axes.set_xlabel("Millions of hands of training")
            axes.figure.legend(loc="outside lower center", ncols=3, fontsize=8)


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
