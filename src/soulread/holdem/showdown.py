"""Who wins: exact hand ranks, and exact or sampled equity.

A set of cards is a bit mask with 16 bits to a suit. Ranks and equity share this file because numba's
cache does not notice when a compiled function in another file changes.
"""

from collections.abc import Iterable
from functools import cache
from itertools import chain, combinations
from typing import Any

import numpy as np
from numba import njit
from numba.extending import register_jitable

from soulread.core.simd import (
    as_bits,
    bit_count,
    lane_numbers,
    load_row,
    lowest_bit,
    resized,
    store_row,
    where,
)
from soulread.holdem.cards import DECK, NO_CARD
from soulread.holdem.cores import on_all_cores

HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH = range(9)
# A rank is the class, then the ranks that make the class, then the kickers: larger is better.
CLASS_SHIFT, MADE_SHIFT = 26, 13
ALL_RANKS = 2**13 - 1
BOARD_CARDS = 5
PREFLOP_SAMPLES = 20_000
LANES = 32  # Samples that are drawn and ranked at once.
MOST_DRAWN = 2 + BOARD_CARDS

Lanes = Any  # A `simd.Vector`, with one sample in each lane.
Suits = tuple[Lanes, Lanes, Lanes, Lanes]  # The ranks held in each suit.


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


@register_jitable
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


@register_jitable(forceinline=True)
def _less_lowest(ranks: Lanes) -> Lanes:
    """Each set of ranks without its lowest, unless that is its only one."""
    rest = ranks & (ranks - 1)
    return where(rest == 0, ranks, rest)


@register_jitable(forceinline=True)
def _lane_ranks(suits: Suits, size: int) -> Lanes:
    """`rank_of` with no branch, for hands of `size` cards. The order is the same, but not the numbers.

    Three bits hold the class, so a straight flush counts as quads of every rank.
    """
    c, d, h, s = suits
    once = c | d | h | s
    twice = (c & d) | (h & s) | ((c | d) & (h | s))
    thrice = (c & d & (h | s)) | (h & s & (c | d))
    quads, trips = c & d & h & s, _less_lowest(thrice)
    made = where(bit_count(twice) > 2, twice & (twice - 1), twice)
    kind, kickers = where(trips != 0, TRIPS, bit_count(made)), once ^ made
    is_full = (trips != 0) & (twice != trips)
    kind, made = where(is_full, FULL_HOUSE, kind), where(is_full, trips, made)
    kickers = where(is_full, twice ^ trips, kickers)
    kind, made = where(quads != 0, QUADS, kind), where(quads != 0, quads, made)
    kickers = where(quads != 0, once ^ quads, kickers)
    for _ in range(size - 5):
        kickers = _less_lowest(kickers)

    flush = where(bit_count(c) >= 5, c, where(bit_count(d) >= 5, d, 0))
    flush = where(bit_count(h) >= 5, h, where(bit_count(s) >= 5, s, flush))
    ranks = where(flush != 0, flush, once)
    ranks = (ranks << 1) | (ranks >> 12)  # The ace is low too.
    runs = ranks & (ranks >> 1)
    runs = runs & (runs >> 2) & (ranks >> 4)
    straight = runs ^ (runs & (runs >> 1))  # The highest.
    for _ in range(2):
        flush = where(bit_count(flush) > 5, flush & (flush - 1), flush)
    major = where(straight != 0, STRAIGHT << MADE_SHIFT | straight, kind << MADE_SHIFT | made)
    major = where(flush != 0, FLUSH << MADE_SHIFT | flush, major)
    major = where((flush != 0) & (straight != 0), QUADS << MADE_SHIFT | ALL_RANKS, major)
    kickers = where((flush | straight) != 0, straight, kickers)
    return resized(major, np.uint32) << MADE_SHIFT | resized(kickers, np.uint32)


@register_jitable(forceinline=True)
def _in_lanes(cards: int) -> Suits:
    """The same cards in every lane."""
    none = lane_numbers(np.uint16, LANES) & 0
    return none | cards, none | cards >> 16, none | cards >> 32, none | cards >> 48


@register_jitable(forceinline=True)
def _joined(first: Suits, second: Suits) -> Suits:
    return first[0] | second[0], first[1] | second[1], first[2] | second[2], first[3] | second[3]


@register_jitable(forceinline=True)
def _row(cards: np.ndarray, row: int) -> tuple[int, int]:
    """The mask of a row's dealt cards, and the same with one bit for each card's own number."""
    mask = numbers = 0
    for place in range(cards.shape[1]):
        card = cards[row, place]
        mask |= (card != NO_CARD) << (16 * (card & 3) + (card >> 2 & 15))
        numbers |= (card != NO_CARD) << (card & 63)
    return mask, numbers


@register_jitable(forceinline=True)
def _key(seed: int) -> int:
    """Near seeds give unrelated keys, by the SplitMix64 generator."""
    bits = np.uint64(seed) + np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(bits ^ (bits >> np.uint64(31)))  # type: ignore[return-value]


@register_jitable(forceinline=True)
def _draw_lanes(places: np.ndarray, drawn: int, count: int, dead: int, key: int, sample: int) -> Suits:
    """`count` more cards for each lane's sample, which has `drawn` cards already. None is `dead`.

    A hash of the key and the draw's number picks a place among the cards that are left. That place then
    steps over each card that is gone, so nothing is ever drawn again. `places` keeps those of earlier draws.
    """
    c, d, h, s = _in_lanes(0)
    for number in range(drawn, drawn + count):
        bits = lane_numbers(np.uint32, LANES) + (key + MOST_DRAWN * sample + LANES * number)
        bits = ((bits ^ bits >> 16) * 0x7FEB352D) ^ key >> 32
        bits = (bits ^ bits >> 15) * 0x846CA68B
        card = resized((bits >> 6) * (DECK - bit_count(dead) - number) >> 26, np.uint16)
        store_row(places, number, card)
        for earlier in range(number - 1, -1, -1):
            card = where(card >= load_row(places, earlier, LANES), card + 1, card)
        gone = dead
        while gone:
            card = where(card >= lowest_bit(gone), card + 1, card)
            gone &= gone - 1
        rank, suit = 1 << (card >> 2), card & 3
        c, d = where(suit == 0, c | rank, c), where(suit == 1, d | rank, d)
        h, s = where(suit == 2, h | rank, h), where(suit == 3, s | rank, s)
    return c, d, h, s


@register_jitable(forceinline=True)
def _half_wins(mine: Lanes, theirs: Lanes, counted: Lanes) -> int:
    """Two for each win and one for each tie, over the lanes that are `counted`."""
    return bit_count(as_bits((mine > theirs) & counted)) + bit_count(as_bits((mine >= theirs) & counted))


@on_all_cores
@njit(cache=True, nogil=True)
def equity_against(
    hole: np.ndarray, other: np.ndarray, board: np.ndarray, seeds: np.ndarray, samples: int
) -> np.ndarray:
    """Each holding's sampled share of the pot against `other`. Missing cards are drawn at random."""
    equity, places = np.empty(len(hole), np.float32), np.empty((MOST_DRAWN, LANES), np.uint16)
    for row in range(len(hole)):
        (mine, held), (theirs, shown), (shared, dealt) = _row(hole, row), _row(other, row), _row(board, row)
        hidden, missing = 2 - bit_count(shown), BOARD_CARDS - bit_count(dealt)
        if hidden == missing == 0:
            equity[row] = _share(rank_of(mine | shared), rank_of(theirs | shared))
            continue
        dead, key, total = held | shown | dealt, _key(seeds[row] ^ shared), 0
        for sample in range(0, samples, LANES):
            runout = _draw_lanes(places, 0, missing, dead, key, sample)
            holding = _joined(
                _in_lanes(theirs | shared), _draw_lanes(places, missing, hidden, dead, key, sample)
            )
            total += _half_wins(
                _lane_ranks(_joined(_in_lanes(mine | shared), runout), 7),
                _lane_ranks(_joined(holding, runout), 7),
                lane_numbers(np.uint32, LANES) < samples - sample,
            )
        equity[row] = total / (2 * samples)
    return equity


def strength(hole: np.ndarray, board: np.ndarray, seeds: np.ndarray, samples: int) -> np.ndarray:
    """Sampled equity against a random holding. The same cards and seed give the same estimate."""
    return equity_against(hole, np.empty((len(hole), 0), np.int8), board, seeds, samples)


@on_all_cores
@njit(cache=True, nogil=True)
def outlook(hole: np.ndarray, board: np.ndarray, seeds: np.ndarray, samples: int) -> np.ndarray:
    """Equity against any holding, equity against those that hit the board, and the share now beaten."""
    shares, places = np.empty((len(hole), 3), np.float32), np.empty((MOST_DRAWN, LANES), np.uint16)
    for row in range(len(hole)):
        (mine, held), (shared, dealt) = _row(hole, row), _row(board, row)
        size, key = 2 + bit_count(dealt), _key(seeds[row] ^ shared)
        mine_now, board_class = _lane_ranks(_in_lanes(mine | shared), size), rank_of(shared) >> CLASS_SHIFT
        total = against_hits = hits = ahead = 0
        for sample in range(0, samples, LANES):
            theirs = _joined(_in_lanes(shared), _draw_lanes(places, 0, 2, held | dealt, key, sample))
            mine_last, theirs_now = mine_now, _lane_ranks(theirs, size)
            theirs_last = theirs_now
            if size < 7:
                runout = _draw_lanes(places, 2, 7 - size, held | dealt, key, sample)
                mine_last = _lane_ranks(_joined(_in_lanes(mine | shared), runout), 7)
                theirs_last = _lane_ranks(_joined(theirs, runout), 7)
            counted = lane_numbers(np.uint32, LANES) < samples - sample
            hit = counted & (theirs_now >> CLASS_SHIFT > board_class)
            total += _half_wins(mine_last, theirs_last, counted)
            ahead += _half_wins(mine_now, theirs_now, counted)
            hits += bit_count(as_bits(hit))
            against_hits += _half_wins(mine_last, theirs_last, hit)
        shares[row, 0] = total / (2 * samples)
        shares[row, 1] = against_hits / (2 * hits) if hits else total / (2 * samples)
        shares[row, 2] = ahead / (2 * samples)
    return shares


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
            share, theirs_now = _share(rank_of(mine | runout), rank_of(theirs | runout)), rank_of(theirs)
            is_pair = theirs_now >> CLASS_SHIFT == PAIR
            total += share
            ahead += _share(mine_now, theirs_now)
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
