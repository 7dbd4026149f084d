"""Equity from sampled deals, many of which are drawn and ranked at once."""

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
from soulread.holdem.showdown import (
    ALL_RANKS,
    BOARD_CARDS,
    CLASS_SHIFT,
    FLUSH,
    FULL_HOUSE,
    MADE_SHIFT,
    QUADS,
    STRAIGHT,
    TRIPS,
    pot_share,
    rank_of,
)

LANES = 32  # Samples that are drawn and ranked at once.
MOST_DRAWN = 2 + BOARD_CARDS

Lanes = Any  # A `simd.Vector`, with one sample in each lane.
Suits = tuple[Lanes, Lanes, Lanes, Lanes]  # The ranks held in each suit.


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
            equity[row] = pot_share(rank_of(mine | shared), rank_of(theirs | shared))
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
