"""The holdings that each player may have after one line before the flop. Most holdings play another line."""

from typing import NamedTuple

import numpy as np
from numba import njit

from soulread.holdem.abstraction.equities import HOLDINGS
from soulread.holdem.cards import DECK


class Sides(NamedTuple):
    """Values have a column for each of the attacker's holdings, and ranges one for each of the target's."""

    attacker: np.ndarray  # Rows of HOLDINGS.
    target: np.ndarray
    columns: np.ndarray  # [holding]: its column in a range, or -1.

    @classmethod
    def of(cls, attacker: np.ndarray, target: np.ndarray) -> "Sides":
        """From whether each player may have each holding."""
        columns = np.where(target, target.cumsum() - 1, -1)
        return cls(np.flatnonzero(attacker), np.flatnonzero(target), columns)


@njit(cache=True, nogil=True)
def opposing(sides: Sides, reach: np.ndarray, stake: float, out: np.ndarray) -> None:
    """For each of the attacker's holdings: the stake times the part of a range that has neither card."""
    with_card, total = np.zeros(DECK), 0.0
    for column, holding in enumerate(sides.target):
        total += reach[column]
        with_card[HOLDINGS[holding, 0]] += reach[column]
        with_card[HOLDINGS[holding, 1]] += reach[column]
    for place, holding in enumerate(sides.attacker):
        twice = reach[sides.columns[holding]] if sides.columns[holding] >= 0 else 0.0
        out[place] = stake * (
            total - with_card[HOLDINGS[holding, 0]] - with_card[HOLDINGS[holding, 1]] + twice
        )
