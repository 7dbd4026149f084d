"""Heat maps and training curves of a small game."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from soulread.core.plots import figure, panels
from soulread.games.sequence_form import SEATS
from soulread.reporting.pages.looks import look

PANELS = {
    "reward": "Reward",
    "kl": "KL to the reference",
    "gradient_norm": "Gradient norm",
    "valid_format": "Valid format",
    "entropy": "Entropy a token",
    "loss": "Supervised loss",
}
SMOOTHING_STEPS = 5


def draw_heat_map(path: Path, matrix: pd.DataFrame, styles_seen: Mapping[str, list[str]]) -> None:
    """Chips a hand by agent and style. Colour shows the gain over `gto`, which takes out the seat's edge."""
    tables = [
        matrix[matrix["seat"] == seat].pivot_table("chips_per_hand", "agent", "style", sort=False)
        for seat in SEATS
    ]
    gains = [table - table.loc["gto"] for table in tables]
    limit = max(max(gain.abs().max(axis=None) for gain in gains), 1e-9)
    with figure(path, max(10, 2.5 + 1.1 * tables[0].shape[1]), 1.3 + 0.34 * len(tables[0])) as canvas:
        halves = canvas.subplots(1, 2, sharey=True)
        for seat, axes, table, gain in zip(SEATS, halves, tables, gains, strict=True):
            image = axes.imshow(gain, cmap="RdBu", vmin=-limit, vmax=limit, aspect="auto")
            for (row, column), chips in np.ndenumerate(table):
                colour = "white" if abs(gain.iloc[row, column]) > 0.6 * limit else "black"
                is_seen = table.columns[column] in styles_seen.get(table.index[row], table.columns)
                axes.text(
                    column,
                    row,
                    f"{chips:.3f}{'' if is_seen else '*'}",
                    ha="center",
                    va="center",
                    color=colour,
                    size=8,
                    in_layout=False,
                )
            slant = {"rotation": 30, "ha": "right"} if len("".join(table.columns)) > 45 else {}
            axes.set_xticks(range(table.shape[1]), table.columns, size=8, **slant)
            axes.set_yticks(range(len(table)), table.index)
            axes.set_title(f"Chips a hand in seat {seat}")
            axes.spines[:].set_visible(False)
        canvas.colorbar(image, ax=halves, label="Gain over gto")


def draw_curves(path: Path, curves: Mapping[str, pd.DataFrame]) -> None:
    """GRPO's curves and the supervised loss: the mean over runs, smoothed over a few steps."""
    trained = {phase for curve in curves.values() for phase in curve["phase"]}
    phases = {column: "supervised" if column == "loss" else "grpo" for column in PANELS}
    shown = [column for column in PANELS if phases[column] in trained] or ["loss"]
    with panels(path) as sheet:
        for column in shown:
            axes = sheet.panel(PANELS[column], 2.1, is_plain=True)
            for agent, curve in curves.items():
                mean = curve[curve["phase"] == phases[column]].groupby("step")[column].mean()
                colour, dash = look(agent)
                axes.plot(mean.rolling(SMOOTHING_STEPS, min_periods=1).mean(), color=colour, linestyle=dash)
                sheet.key(agent, colour, dash)
            axes.set_xlabel("Step")
            axes.ticklabel_format(useOffset=False)
