"""Kinds of board. The same equity calls for different play on different ones."""

import numpy as np
from numba import njit

TEXTURES = (1, 11, 10, 15)  # By street.
TEN, QUEEN, ACE = 8, 10, 12


@njit(cache=True)
def texture_of(board: np.ndarray) -> int:
    """Of three to five cards. Only on the river does it matter which came last."""
    ranks = suits = highest = suited = 0
    paired = False
    for card in board:
        paired |= ranks >> card // 4 & 1 == 1
        ranks |= 1 << card // 4
        suits += 1 << 4 * (card % 4)
        highest = max(highest, card // 4)
        suited = max(suited, suits >> 4 * (card % 4) & 15)
    if len(board) == 3:
        if suited == 3:
            return 0
        if paired:
            return 1 + (highest >= QUEEN)
        return 3 + 2 * ((highest >= TEN) + (highest >= QUEEN) + (highest == ACE)) + (suited == 2)
    if suited >= 4:
        return 0
    wrapped = ranks << 1 | ranks >> ACE
    for low in range(10):
        gaps = ~wrapped >> low & 31
        if gaps & (gaps - 1) == 0:  # One card makes a straight.
            return 1 + (len(board) == 5 and suited == 3)
    if len(board) == 4:
        return 2 + 4 * (suited == 3) + (0 if paired else 1 + (highest >= QUEEN) + (highest == ACE))
    last = board[4]
    flush = (suited == 3) + (suits >> 4 * (last % 4) & 15 == 3)  # None, from before, or with this card.
    return 3 + 4 * flush + (0 if paired else 1 if last // 4 == highest else 2 + (highest == ACE))
