"""PettingZoo's 54 inputs, which the paper's agent uses."""

import numpy as np
from numba import njit

from soulread.holdem.cards import DECK, NO_CARD

OBSERVATION_SIZE = DECK + 2
# PettingZoo counts spades, hearts, diamonds and clubs, each from the ace and then the two upwards.
_PLACE = np.array([13 * (3 - card % 4) + (card // 4 + 1) % 13 for card in range(DECK)])


@njit(cache=True, boundscheck=True)
def observation(hole: np.ndarray, board: np.ndarray, committed: np.ndarray, seat: np.ndarray) -> np.ndarray:
    """The player's cards and the board as one set, its chips in the pot, and the most that either has in."""
    inputs = np.zeros((len(hole), OBSERVATION_SIZE), np.float32)
    for row in range(len(hole)):
        for place in range(hole.shape[1] + board.shape[1]):
            card = hole[row, place] if place < hole.shape[1] else board[row, place - hole.shape[1]]
            if card != NO_CARD:
                inputs[row, _PLACE[card]] = 1
        inputs[row, DECK] = committed[row, int(seat[row] != 0)]
        inputs[row, DECK + 1] = max(committed[row, 0], committed[row, 1])
    return inputs
