"""Sampled boards, each with many holdings that either player may have."""

from typing import NamedTuple

import numpy as np
from numba import njit

from soulread.holdem.abstraction.buckets import STREETS, Abstraction, Lookup, clusters_on
from soulread.holdem.abstraction.equities import HOLDINGS, LIVE, OPPOSING, order_holdings
from soulread.holdem.engine import deal


class Deals(NamedTuple):
    """On each board the holdings are in order of their final rank, weakest first."""

    cards: np.ndarray  # [board, 2, holding]
    ends: np.ndarray  # [board, holding]: where its run of ties ends.
    textures: np.ndarray  # [board, street]
    clusters: np.ndarray  # [board, street, holding]
    pairs: float  # The mean number of ways to give both players a holding, with no card twice.


@njit(cache=True)
def _sample(lookup: Lookup, boards: np.ndarray, uniform: np.ndarray) -> tuple:
    rows, count = uniform.shape
    cards, ends = np.empty((rows, 2, count), np.uint8), np.empty((rows, count), np.uint16)
    textures, clusters = np.empty((rows, STREETS), np.uint8), np.empty((rows, STREETS, count), np.uint8)
    live = np.empty(len(HOLDINGS), np.uint16)
    for row, board in enumerate(boards):
        dealt = found = 0
        for card in board:
            dealt |= 1 << card
        for holding in range(len(HOLDINGS)):
            live[found] = holding
            found += (dealt >> HOLDINGS[holding, 0] | dealt >> HOLDINGS[holding, 1]) & 1 == 0
        for place in range(count):
            pick = place + int(uniform[row, place] * (LIVE - place))
            live[place], live[pick] = live[pick], live[place]
        holdings, ties = order_holdings(board, live[:count])
        for index, held in enumerate(holdings):
            cards[row, 0, index], cards[row, 1, index] = HOLDINGS[held, 0], HOLDINGS[held, 1]
            ends[row, index] = ties[index]
        for street in range(STREETS):
            textures[row, street] = clusters_on(lookup, board, street, holdings, clusters[row, street])
    return cards, ends, textures, clusters


def sample_deals(abstraction: Abstraction, boards: int, holdings: int, rng: np.random.Generator) -> Deals:
    pairs = holdings * (holdings - 1) * OPPOSING / (LIVE - 1)
    dealt = np.ascontiguousarray(deal(boards, rng)[:, :5])
    cards, ends, textures, clusters = _sample(abstraction.lookup, dealt, rng.random((boards, holdings)))
    return Deals(cards, ends, textures, clusters, pairs)
