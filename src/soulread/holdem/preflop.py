"""The outlook of each of the 169 kinds of holding before the flop, sampled once."""

from functools import cache

import numpy as np
from numba import njit
from numba.extending import register_jitable

from soulread.holdem.cards import DECK
from soulread.holdem.showdown import (
    BOARD_CARDS,
    CARD_BITS,
    CLASS_SHIFT,
    PAIR,
    pot_share,
    rank_of,
)

PREFLOP_SAMPLES = 20_000


@register_jitable
def _draw(count: int, used: int, state: int) -> tuple[int, int]:
    """Draw cards outside `used` with Knuth's 64-bit congruential generator. Also returns its next state."""
    drawn = 0
    while count:
        state = state * 6364136223846793005 + 1442695040888963407
        bit = CARD_BITS[((state >> 32) & 0xFFFFFFFF) * DECK >> 32]
        if not bit & (used | drawn):
            drawn |= bit
            count -= 1
    return drawn, state


@njit(cache=True)
def _sample_preflop_outlooks() -> np.ndarray:
    """Stored agents learned these very estimates, so they keep a generator of their own."""
    shares = np.empty((13, 13, 3), np.float32)
    for kind in range(13 * 13):
        first, second = divmod(kind, 13)
        mine = CARD_BITS[4 * first] | CARD_BITS[4 * second + (first <= second)]
        mine_now, state = rank_of(mine), kind
        total = against_pairs = pairs = ahead = 0.0
        for _ in range(PREFLOP_SAMPLES):
            theirs, state = _draw(2, mine, state)
            runout, state = _draw(BOARD_CARDS, mine | theirs, state)
            share, theirs_now = pot_share(rank_of(mine | runout), rank_of(theirs | runout)), rank_of(theirs)
            is_pair = theirs_now >> CLASS_SHIFT == PAIR
            total += share
            ahead += pot_share(mine_now, theirs_now)
            pairs += is_pair
            against_pairs += is_pair * share
        shares[first, second, 0] = total / PREFLOP_SAMPLES
        shares[first, second, 1] = against_pairs / pairs
        shares[first, second, 2] = ahead / PREFLOP_SAMPLES
    return shares


@cache
def preflop_outlooks() -> np.ndarray:
    """[rank, rank, 3]: suited holdings with the higher rank first, the others with the lower."""
    return _sample_preflop_outlooks()


def preflop_outlook(hole: np.ndarray) -> np.ndarray:
    """`outlook` with no board, looked up among the 169 kinds of holding."""
    high, low = np.maximum(*hole.T) // 4, np.minimum(*hole.T) // 4
    suited = hole[:, 0] % 4 == hole[:, 1] % 4
    return preflop_outlooks()[np.where(suited, high, low), np.where(suited, low, high)]
