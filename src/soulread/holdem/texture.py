"""A few numbers that describe a board."""

import numpy as np
from numba import njit

from soulread.holdem.cards import NO_CARD

TEXTURE_SIZE = 5
_SETS = np.arange(2**13)
_WITH_LOW_ACE = (_SETS << 1) | (_SETS >> 12)
# For each set of ranks, the most of them that lie in one straight.
_CONNECTED = np.max([np.bitwise_count(_WITH_LOW_ACE >> low & 0b11111) for low in range(10)], axis=0).astype(
    np.int8
)


@njit(cache=True, error_model="numpy")
def texture(board: np.ndarray) -> np.ndarray:
    """The top rank, the mean rank, repeated ranks, and the most cards in one suit and in one straight."""
    described = np.zeros((len(board), TEXTURE_SIZE), np.float32)
    for row in range(len(board)):
        ranks = dealt = top = total = repeats = suited = 0
        in_suit = 0  # Four bits count each suit.
        for place in range(board.shape[1]):
            if board[row, place] != NO_CARD:
                rank, shift = board[row, place] >> 2, 4 * (board[row, place] & 3)
                repeats += (ranks >> rank) & 1
                ranks |= 1 << rank
                in_suit += 1 << shift
                dealt, top, total = dealt + 1, max(top, rank), total + rank
                suited = max(suited, (in_suit >> shift) & 15)
        if dealt:
            described[row, 0] = top / 12
            described[row, 1] = total / (12 * dealt)
            described[row, 2] = repeats / 2
            described[row, 3] = (suited - 1) / 3
            described[row, 4] = (_CONNECTED[ranks % len(_CONNECTED)] - 1) / 3
    return described
