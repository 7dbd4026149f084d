"""Who wins: exact hand ranks, and exact equity.

A set of cards is a bit mask with 16 bits to a suit.

numba's cache does not notice a change to this file: after one, delete the `.nbi` files of those that use it.
"""

from collections.abc import Iterable
from itertools import chain, combinations

import numpy as np
from numba import njit
from numba.extending import register_jitable

from soulread.holdem.cards import DECK, NO_CARD

HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH = range(9)
# A rank is the class, then the ranks that make the class, then the kickers: larger is better.
CLASS_SHIFT, MADE_SHIFT = 26, 13
ALL_RANKS = 2**13 - 1
BOARD_CARDS = 5


def _rank_set_tables() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each set of ranks: its size, its k highest members, and the height of its best straight."""
    sets = np.arange(ALL_RANKS + 1)
    bits = 1 << np.arange(12, -1, -1)
    held = (sets[:, None] & bits) > 0
    highest = np.array([(held & (held.cumsum(axis=1) <= k)) @ bits for k in range(6)])
    with_low_ace = (sets << 1) | (sets >> 12)
    straight = np.zeros_like(sets)
    for low in range(10):
        straight[(with_low_ace >> low) & 0b11111 == 0b11111] = low + 1
    return held.sum(axis=1).astype(np.int8), highest.astype(np.int16), straight.astype(np.int8)


_SIZE, _HIGHEST, _STRAIGHT = _rank_set_tables()
CARD_BITS = np.array([1 << (16 * (card % 4) + card // 4) for card in range(DECK)])
_BITS: list[int] = CARD_BITS.tolist()  # Python reads a list faster.


@njit("i8(i8)", cache=True)
def rank_of(cards: int) -> int:
    c, d, h, s = cards & ALL_RANKS, (cards >> 16) & ALL_RANKS, (cards >> 32) & ALL_RANKS, cards >> 48
    for suit in (c, d, h, s):
        if _SIZE[suit] >= 5:  # Seven cards cannot also hold quads or a full house.
            if _STRAIGHT[suit]:
                return STRAIGHT_FLUSH << CLASS_SHIFT | _STRAIGHT[suit]
            return FLUSH << CLASS_SHIFT | _HIGHEST[5, suit]
    once = c | d | h | s
    twice = (c & d) | (h & s) | ((c | d) & (h | s))
    thrice = (c & d & (h | s)) | (h & s & (c | d))
    if thrice:
        quads, trips = c & d & h & s, _HIGHEST[1, thrice]
        if quads:
            return QUADS << CLASS_SHIFT | quads << MADE_SHIFT | _HIGHEST[1, once ^ quads]
        if twice != trips:
            return FULL_HOUSE << CLASS_SHIFT | trips << MADE_SHIFT | _HIGHEST[1, twice ^ trips]
    if _STRAIGHT[once]:
        return STRAIGHT << CLASS_SHIFT | _STRAIGHT[once]
    if thrice:
        return TRIPS << CLASS_SHIFT | thrice << MADE_SHIFT | _HIGHEST[2, once ^ thrice]
    pairs = _HIGHEST[2, twice]
    count = _SIZE[pairs]  # Also the class: HIGH_CARD, PAIR or TWO_PAIR.
    return count << CLASS_SHIFT | pairs << MADE_SHIFT | _HIGHEST[5 - 2 * count, once ^ pairs]


def hand_rank(cards: Iterable[int]) -> int:
    """The rank of the best hand among up to seven cards."""
    return rank_of(sum(_BITS[card] for card in cards))


@njit("UniTuple(i8, 2)(i1[:])", cache=True)
def _gather(cards: np.ndarray) -> tuple[int, int]:
    """The mask of the dealt cards, and their number."""
    mask = count = 0
    for card in cards:
        if card != NO_CARD:
            mask |= CARD_BITS[card]
            count += 1
    return mask, count


@register_jitable
def pot_share(mine: int, theirs: int) -> float:
    return 0.5 * (mine > theirs) + 0.5 * (mine >= theirs)


@njit("i8[:](i1[:, :])", cache=True)
def hand_ranks(cards: np.ndarray) -> np.ndarray:
    """The rank of the best hand in each row of up to seven cards."""
    ranks = np.empty(len(cards), np.int64)
    for row in range(len(cards)):
        ranks[row] = rank_of(_gather(cards[row])[0])
    return ranks


@njit("i8[::1](i1[:, :], b1[:])", cache=True)
def button_edges(deals: np.ndarray, shown: np.ndarray) -> np.ndarray:
    """1 where the button's cards win a deal that is `shown`, -1 where they lose it, and otherwise 0."""
    edges = np.zeros(len(deals), np.int64)
    for row in np.flatnonzero(shown):
        board = 0
        for place in range(4, 4 + BOARD_CARDS):
            board |= CARD_BITS[deals[row, place]]
        button = rank_of(board | CARD_BITS[deals[row, 0]] | CARD_BITS[deals[row, 1]])
        other = rank_of(board | CARD_BITS[deals[row, 2]] | CARD_BITS[deals[row, 3]])
        edges[row] = (button > other) - (button < other)
    return edges


def exact_equity(first: list[int], second: list[int], board: list[int]) -> float:
    """The first holding's share of the pot over every way to complete the board."""
    rest = sorted(set(range(DECK)) - {*first, *second, *board})
    missing = BOARD_CARDS - len(board)
    runouts = np.fromiter(chain.from_iterable(combinations(rest, missing)), np.int8)
    cards = np.empty((len(runouts) // missing if missing else 1, 2 + BOARD_CARDS), np.int8)
    cards[:, 2 + len(board) :] = runouts.reshape(len(cards), missing)
    ranks = []
    for holding in (first, second):
        cards[:, : 2 + len(board)] = holding + board
        ranks.append(hand_ranks(cards))
    return float(np.sign(ranks[0] - ranks[1]).mean() + 1) / 2
