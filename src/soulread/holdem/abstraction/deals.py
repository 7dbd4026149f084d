"""Sampled boards, each with many holdings that either player may have."""

from typing import NamedTuple

import numpy as np
from numba import njit

from soulread.holdem.abstraction.buckets import STREETS, Abstraction, Lookup, clusters_on
from soulread.holdem.abstraction.equities import HOLDINGS, LIVE, OPPOSING, order_holdings
from soulread.holdem.cards import DECK


class Deals(NamedTuple):
    """On each board the holdings are in order of their final rank, weakest first."""

    cards: np.ndarray  # [board, 2, holding]
    ends: np.ndarray  # [board, holding]: where its run of ties ends.
    textures: np.ndarray  # [board, street]
    clusters: np.ndarray  # [board, street, holding]
    pairs: float  # The mean number of ways to give both players a holding, with no card twice.


@njit(cache=True)
def _sample(lookup: Lookup, uniform: np.ndarray) -> tuple:
    boards, count = len(uniform), uniform.shape[1] - 5
    cards, ends = np.empty((boards, 2, count), np.uint8), np.empty((boards, count), np.uint16)
    textures, clusters = np.empty((boards, STREETS), np.uint8), np.empty((boards, STREETS, count), np.uint8)
    deck, places = np.arange(DECK).astype(np.int8), np.empty(LIVE, np.int64)
    everything = np.arange(len(HOLDINGS)).astype(np.uint16)
    for row in range(boards):
        for place in range(5):
            pick = place + int(uniform[row, place] * (DECK - place))
            deck[place], deck[pick] = deck[pick], deck[place]
        live, _ = order_holdings(deck[:5], everything)
        places[:] = live
        for place in range(count):
            pick = place + int(uniform[row, 5 + place] * (LIVE - place))
            places[place], places[pick] = places[pick], places[place]
        holdings, ends[row] = order_holdings(deck[:5], places[:count].astype(np.uint16))
        for index, holding in enumerate(holdings):
            cards[row, 0, index], cards[row, 1, index] = HOLDINGS[holding, 0], HOLDINGS[holding, 1]
        for street in range(STREETS):
            textures[row, street] = clusters_on(lookup, deck[:5], street, holdings, clusters[row, street])
    return cards, ends, textures, clusters


def sample_deals(abstraction: Abstraction, boards: int, holdings: int, rng: np.random.Generator) -> Deals:
    pairs = holdings * (holdings - 1) * OPPOSING / (LIVE - 1)
    return Deals(*_sample(abstraction.lookup, rng.random((boards, 5 + holdings))), pairs)
