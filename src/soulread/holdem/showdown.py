"""Who wins: exact hand ranks, and exact or sampled equity.

A set of cards is a bit mask with 16 bits to a suit. Ranks and equity share this file because numba's
cache does not notice when a compiled function in another file changes.
"""

from collections.abc import Iterable
from functools import cache
from itertools import chain, combinations

import numpy as np
from numba import njit

from soulread.holdem.cards import DECK, NO_CARD
from soulread.holdem.cores import on_all_cores

HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH = range(9)
# A rank is the class, then the ranks that make the class, then the kickers: larger is better.
CLASS_SHIFT, MADE_SHIFT = 26, 13
ALL_RANKS = 2**13 - 1
BOARD_CARDS = 5
PREFLOP_SAMPLES = 20_000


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


@njit("UniTuple(i8, 2)(i8, i8, i8)", cache=True)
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


@njit("f8(i8, i8)", cache=True)
def _share(mine: int, theirs: int) -> float:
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


@on_all_cores
@njit("f4[:](i1[:, :], i1[:, :], i1[:, :], i8[:], i8)", cache=True, nogil=True)
def equity_against(
    hole: np.ndarray, other: np.ndarray, board: np.ndarray, seeds: np.ndarray, samples: int
) -> np.ndarray:
    """Each holding's sampled share of the pot against `other`. Missing cards are drawn at random."""
    equity = np.empty(len(hole), np.float32)
    for row in range(len(hole)):
        mine, _ = _gather(hole[row])
        theirs, known = _gather(other[row])
        shared, dealt = _gather(board[row])
        draws = 1 if known == 2 and dealt == BOARD_CARDS else samples
        state, total = seeds[row] ^ shared, 0.0
        for _ in range(draws):
            hidden, state = _draw(2 - known, mine | theirs | shared, state)
            runout, state = _draw(BOARD_CARDS - dealt, mine | theirs | shared | hidden, state)
            total += _share(rank_of(mine | shared | runout), rank_of(theirs | hidden | shared | runout))
        equity[row] = total / draws
    return equity


def strength(hole: np.ndarray, board: np.ndarray, seeds: np.ndarray, samples: int) -> np.ndarray:
    """Sampled equity against a random holding. The same cards and seed give the same estimate."""
    return equity_against(hole, np.full_like(hole, NO_CARD), board, seeds, samples)


@on_all_cores
@njit("f4[:, :](i1[:, :], i1[:, :], i8[:], i8)", cache=True, nogil=True)
def outlook(hole: np.ndarray, board: np.ndarray, seeds: np.ndarray, samples: int) -> np.ndarray:
    """Equity against any holding, equity against those that hit the board, and the share now beaten."""
    shares = np.empty((len(hole), 3), np.float32)
    for row in range(len(hole)):
        mine, _ = _gather(hole[row])
        shared, dealt = _gather(board[row])
        mine_now, board_class = rank_of(mine | shared), rank_of(shared) >> CLASS_SHIFT
        state = seeds[row] ^ shared
        total = against_hits = hits = ahead = 0.0
        for _ in range(samples):
            theirs, state = _draw(2, mine | shared, state)
            theirs_now = rank_of(theirs | shared)
            share = share_now = _share(mine_now, theirs_now)
            if dealt < BOARD_CARDS:
                runout, state = _draw(BOARD_CARDS - dealt, mine | shared | theirs, state)
                share = _share(rank_of(mine | shared | runout), rank_of(theirs | shared | runout))
            hit = theirs_now >> CLASS_SHIFT > board_class
            total += share
            ahead += share_now
            hits += hit
            against_hits += hit * share
        shares[row, 0] = total / samples
        shares[row, 1] = against_hits / hits if hits else total / samples
        shares[row, 2] = ahead / samples
    return shares


@cache
def _preflop_outlooks() -> np.ndarray:
    """[rank, rank, 3]: suited holdings with the higher rank first, the others with the lower."""
    first, second = np.divmod(np.arange(13 * 13), 13)
    hole = np.stack([4 * first, 4 * second + (first <= second)], axis=1).astype(np.int8)
    board = np.full((len(hole), BOARD_CARDS), NO_CARD, np.int8)
    return outlook(hole, board, np.arange(len(hole)), PREFLOP_SAMPLES).reshape(13, 13, 3)


def preflop_outlook(hole: np.ndarray) -> np.ndarray:
    """`outlook` with no board, looked up among the 169 kinds of holding."""
    high, low = np.maximum(*hole.T) // 4, np.minimum(*hole.T) // 4
    suited = hole[:, 0] % 4 == hole[:, 1] % 4
    return _preflop_outlooks()[np.where(suited, high, low), np.where(suited, low, high)]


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
