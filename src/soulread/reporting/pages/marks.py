"""Which figures of a table are best, and which cannot be told from the best."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from soulread.reporting.pages.blocks import Detail

CEILING = "best-response"  # It is told its opponent, so it is a yardstick and no competitor.
ROUNDING = 1e-6
MARKS = "★ is the best of its column, and ☆ is within the 95% interval of the difference from it."


def ranks(values: pd.Series, ci95: pd.Series, agents: Iterable[str], digits: int = 3) -> list[str]:
    """`best`, `tied` or nothing for each value. Higher is better, and the intervals count as independent."""
    figures = np.where([agent == CEILING for agent in agents], np.nan, values.to_numpy(float))
    if np.isfinite(figures).sum() < 2:
        return [""] * figures.size
    top, widths = np.nanargmax(figures), np.nan_to_num(ci95.to_numpy(float))
    widths = np.where(widths > 0, np.maximum(widths, 10.0**-digits), 0)  # As they are printed.
    behind = figures[top] - figures
    close = np.where(behind <= np.hypot(widths, widths[top]), "tied", "")
    return list(map(str, np.where(behind <= ROUNDING, "best", close)))


def marks_by_column(
    rows: pd.DataFrame, across: str, value: str = "chips_per_hand", ci95: str = "ci95", digits: int = 3
) -> dict[tuple[str, str], Detail]:
    """For a grid of agents by the values of `across`, from its long form."""
    return {
        (agent, str(column)): Detail(rank=rank)
        for column, own in rows.groupby(across, sort=False)
        for agent, rank in zip(own["agent"], ranks(own[value], own[ci95], own["agent"], digits), strict=True)
        if rank
    }
