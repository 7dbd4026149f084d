"""The exact equity of every holding on a board, worked out once for all boards that differ only by suits."""

from functools import cache
from itertools import combinations, permutations
from math import comb
from typing import NamedTuple

import numpy as np
from numba import njit

from soulread.core.simd import lane_numbers, load, store, where
from soulread.holdem.cards import DECK
from soulread.holdem.showdown import CARD_BITS, rank_of

HOLDINGS = np.array(list(combinations(range(DECK), 2)), np.uint8)
HOLDING = np.zeros((DECK, DECK), np.uint16)  # Two cards, in either order, to their row of HOLDINGS.
HOLDING[HOLDINGS[:, 0], HOLDINGS[:, 1]] = HOLDING[HOLDINGS[:, 1], HOLDINGS[:, 0]] = range(len(HOLDINGS))
EVERY_HOLDING = np.arange(len(HOLDINGS), dtype=np.uint16)
LIVE, OPPOSING = comb(47, 2), comb(45, 2)  # The holdings beside a full board, and beside another holding too.

_RENAMINGS = np.array(list(permutations(range(4))))
_RENAMING = np.zeros((4, 4, 4), np.int64)
_RENAMING[*_RENAMINGS.T[:3]] = range(len(_RENAMINGS))
_RENAMED_CARDS = (HOLDINGS // 4 * 4) + _RENAMINGS[:, HOLDINGS % 4]
RENAMED = HOLDING[_RENAMED_CARDS[..., 0], _RENAMED_CARDS[..., 1]]  # [renaming of suits, holding]
_CHOOSE = np.array([[comb(card, place + 1) for card in range(DECK)] for place in range(5)])
DISTINCT_BOARDS = {3: 1755, 4: 16_432, 5: 134_459}

# Equity is kept in one byte, a grade. Grades are finest near the top, where the large pots are decided.
GRADES, BANDS = 256, 8
_GRADE = np.rint((GRADES - 1) * (1 - np.linspace(1, 0, 2 * OPPOSING + 1) ** 0.6)).astype(np.uint8)
# [grade, band]: how far through each band a grade lies. Its mean over runouts is a smoothed distribution.
PROFILE = np.clip(np.linspace(0, BANDS, GRADES)[:, None] - np.arange(BANDS), 0, 1).astype(np.float32)

LANES = 32  # Holdings at once.
_PADDED = -(-len(HOLDINGS) // LANES) * LANES


class Memo(NamedTuple):
    """A byte for each holding on each distinct board. Rows take memory only once they are filled."""

    row: np.ndarray  # By `canonical`'s number. 0 until filled.
    values: np.ndarray
    used: np.ndarray

    @classmethod
    def blank(cls, cards: int) -> "Memo":
        values = np.zeros((DISTINCT_BOARDS[cards] + 1, len(HOLDINGS)), np.uint8)
        return cls(np.zeros(comb(DECK, cards), np.int32), values, np.zeros(1, np.int32))


@cache
def river_memo() -> Memo:
    return Memo.blank(5)


@njit(cache=True)
def canonical(board: np.ndarray) -> tuple[int, int]:
    """A number that the board shares with those that differ only by suits or order, and its renaming."""
    held = 0
    for card in board:
        held |= CARD_BITS[card]
    c, d, h, s = held & 0xFFFF, (held >> 16) & 0xFFFF, (held >> 32) & 0xFFFF, held >> 48
    renaming = _RENAMING[
        (d > c) + (h > c) + (s > c), (c >= d) + (h > d) + (s > d), (c >= h) + (d >= h) + (s > h)
    ]
    number = 0
    for card in board:
        renamed, place = card // 4 * 4 + _RENAMINGS[renaming, card % 4], 0
        for other in board:
            place += other // 4 * 4 + _RENAMINGS[renaming, other % 4] < renamed
        number += _CHOOSE[place, renamed]
    return number, renaming


@njit(cache=True, nogil=True)
def order_holdings(board: np.ndarray, among: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Those of `among` that a full board leaves, weakest first, and for each where its run of ties ends."""
    shared, in_suit, flush = 0, np.zeros(4, np.int64), -1
    for card in board:
        shared |= CARD_BITS[card]
        in_suit[card % 4] += 1
        if in_suit[card % 4] == 3:
            flush = card % 4
    # Holdings with the same ranks and the same cards of the flush suit tie, so each kind is ranked once.
    size, found, live = np.zeros(26 * 26, np.int32), 0, 0
    kinds, keys = np.full(len(among), -1), np.empty(26 * 26, np.int64)
    for index, holding in enumerate(among):
        low, high = HOLDINGS[holding, 0], HOLDINGS[holding, 1]
        if not shared & (CARD_BITS[low] | CARD_BITS[high]):
            kind = 26 * (low // 4 + 13 * (low % 4 == flush)) + high // 4 + 13 * (high % 4 == flush)
            if not size[kind]:
                keys[found] = rank_of(shared | CARD_BITS[low] | CARD_BITS[high]) << 10 | kind
                found += 1
            size[kind] += 1
            live += 1
            kinds[index] = kind
    keys = np.sort(keys[:found])
    holdings, ends = np.empty(live, np.uint16), np.empty(live, np.uint16)
    place, placed, run = np.empty(26 * 26, np.int32), 0, 0
    for index, key in enumerate(keys):
        place[key & 1023] = placed
        placed += size[key & 1023]
        if index + 1 == found or keys[index + 1] >> 10 != key >> 10:
            ends[run:placed] = placed
            run = placed
    for index, kind in enumerate(kinds):
        if kind >= 0:
            holdings[place[kind]] = among[index]
            place[kind] += 1
    return holdings, ends


@njit(cache=True)
def half_wins(board: np.ndarray) -> np.ndarray:
    """For each holding, two for every opposing one that it beats on a full board, and one for a tie."""
    holdings, ends = order_holdings(board, EVERY_HOLDING.copy())
    wins, with_card, start = np.zeros(len(HOLDINGS), np.int32), np.zeros(DECK, np.int32), 0
    while start < len(holdings):
        end = int(ends[start])
        for index in range(start, end):
            holding = holdings[index]
            wins[holding] = start - with_card[HOLDINGS[holding, 0]] - with_card[HOLDINGS[holding, 1]]
        for index in range(start, end):
            with_card[HOLDINGS[holdings[index], 0]] += 1
            with_card[HOLDINGS[holdings[index], 1]] += 1
        for index in range(start, end):
            holding = holdings[index]
            wins[holding] += end + 1 - with_card[HOLDINGS[holding, 0]] - with_card[HOLDINGS[holding, 1]]
        start = end
    return wins


@njit(cache=True)
def river_row(rivers: Memo, board: np.ndarray) -> tuple[int, int]:
    """The row of a full board's grades, and the renaming under which to look a holding up in it."""
    number, renaming = canonical(board)
    if not rivers.row[number]:
        rivers.used[0] += 1
        rivers.row[number] = rivers.used[0]
        grades = rivers.values[rivers.used[0]]
        for holding, wins in enumerate(half_wins(board)):
            grades[RENAMED[renaming, holding]] = _GRADE[wins]
    return rivers.row[number], renaming


@njit(cache=True)
def profiles(rivers: Memo, board: np.ndarray) -> np.ndarray:
    """[holding, band]: the mean PROFILE over every way to complete the board.

    Its sum measures a holding's strength, and its shape the holding's potential. A runout that takes one of
    a holding's cards has grade 0, and so adds nothing.
    """
    full, rest, missing = np.empty(5, np.int8), np.empty(DECK - len(board), np.int8), 5 - len(board)
    dealt = found = 0
    for place, card in enumerate(board):
        full[place] = card
        dealt |= CARD_BITS[card]
    for unseen in range(DECK):
        if not dealt & CARD_BITS[unseen]:
            rest[found] = unseen
            found += 1
    total, share = np.zeros((BANDS, len(HOLDINGS)), np.float32), 1 / 255 / (1, 46, 47 * 46 // 2)[missing]
    # In 255ths of a band, a grade lies BANDS times its own number along. The rivers of one turn fit 16 bits.
    along, sums = np.zeros((len(rest), _PADDED), np.uint16), np.empty((BANDS, _PADDED), np.uint16)
    for turn in range(len(rest) - 1 if missing == 2 else 1):
        runouts = range(turn + 1 if missing == 2 else 0, len(rest) if missing else 1)
        for river in runouts:
            if missing == 2:
                full[3] = rest[turn]
            if missing:
                full[4] = rest[river]
            row, renaming = river_row(rivers, full)
            grades, renamed, out = rivers.values[row], RENAMED[renaming], along[river]
            for holding in range(len(HOLDINGS)):
                out[holding] = BANDS * grades[renamed[holding]]
        for first in range(0, _PADDED, LANES):
            before = none = lane_numbers(np.uint16, LANES) & 0
            for band in range(BANDS):
                reached, end = none, 255 * (band + 1)
                for river in runouts:
                    way = load(along, river, first, LANES)
                    reached = reached + where(way < end, way, end)
                store(sums, band, first, reached - before)
                before = reached
        for band in range(BANDS):
            for holding in range(len(HOLDINGS)):
                total[band, holding] += sums[band, holding] * share
    return total.T
