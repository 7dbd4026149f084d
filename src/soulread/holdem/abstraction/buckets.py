"""Buckets: the board's texture, and on it a cluster of holdings with a like distribution of final equity."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numba import njit

from soulread.core.simd import as_floats, lane_numbers, load, resized, store, where
from soulread.holdem.abstraction.equities import (
    BANDS,
    HOLDING,
    HOLDINGS,
    PROFILE,
    RENAMED,
    Memo,
    canonical,
    profiles,
    river_memo,
    river_row,
)
from soulread.holdem.abstraction.textures import TEXTURES, texture_of
from soulread.holdem.cards import NO_CARD
from soulread.holdem.engine import FLOP, PREFLOP, RIVER

STREETS = 4
LANES = 64  # Points at once.
MAX_CLUSTERS = 255
STARTING_HANDS = 13 * 13
_LOW, _HIGH = (HOLDINGS // 4).T
# As on the usual chart: suited holdings on one side of the pairs, and the others on the other.
STARTING_HAND = np.where(HOLDINGS[:, 0] % 4 == HOLDINGS[:, 1] % 4, 13 * _HIGH + _LOW, 13 * _LOW + _HIGH)


class Lookup(NamedTuple):
    """What compiled code needs to find a bucket."""

    centres: tuple[np.ndarray, np.ndarray]  # On the flop and the turn.
    memos: tuple[Memo, Memo]
    rivers: Memo
    by_grade: np.ndarray  # [texture, grade]: the cluster on the river.


@njit(cache=True)
def nearest(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    across, found = np.ascontiguousarray(points.T.astype(np.float32)), np.empty((1, len(points)), np.uint8)
    for first in range(0, len(points), LANES):
        best = lane_numbers(np.uint32, LANES) & 0
        zero = as_floats(best)
        least = zero + np.inf
        for cluster in range(len(centres)):
            distance = zero
            for band in range(len(across)):
                gap = centres[cluster, band] - load(across, band, first, LANES)
                distance = distance + gap * gap
            best, least = where(distance < least, cluster, best), where(distance < least, distance, least)
        store(found, 0, first, resized(best, np.uint8))
    return found[0]


@njit(cache=True)
def clusters_on(lookup: Lookup, board: np.ndarray, street: int, holdings: np.ndarray, out: np.ndarray) -> int:
    """Write each holding's cluster on this street to `out`, and return the board's texture."""
    if street == PREFLOP:
        for index, holding in enumerate(holdings):
            out[index] = STARTING_HAND[holding]
        return 0
    cards = board[: street + 2]
    if street == RIVER:
        texture = texture_of(cards) % len(lookup.by_grade)
        row, renaming = river_row(lookup.rivers, cards)
        for index, holding in enumerate(holdings):
            out[index] = lookup.by_grade[texture, lookup.rivers.values[row, RENAMED[renaming, holding]]]
        return texture
    memo, centres = lookup.memos[street - FLOP], lookup.centres[street - FLOP]
    texture = texture_of(cards) % len(centres)
    number, renaming = canonical(cards)
    if not memo.row[number]:
        memo.used[0] += 1
        memo.row[number] = memo.used[0]
        for holding, cluster in enumerate(nearest(profiles(lookup.rivers, cards), centres[texture])):
            memo.values[memo.used[0], RENAMED[renaming, holding]] = cluster
    for index, holding in enumerate(holdings):
        out[index] = memo.values[memo.row[number], RENAMED[renaming, holding]]
    return texture


@njit(cache=True)
def _find(lookup: Lookup, holdings: np.ndarray, boards: np.ndarray, streets: np.ndarray) -> tuple:
    """`clusters_on` for one holding a row. Passing `lookup` to it costs more than reading a known board."""
    textures, clusters = np.zeros(len(boards), np.uint8), STARTING_HAND[holdings].astype(np.uint8)
    numbers, renamed = np.empty(len(boards), np.int64), np.empty_like(holdings)
    for street in range(FLOP, STREETS):
        known, values, _ = lookup.rivers if street == RIVER else lookup.memos[street - FLOP]
        kinds = len(lookup.by_grade) if street == RIVER else len(lookup.centres[street - FLOP])
        rows, cards = np.flatnonzero(streets == street), np.full(street + 2, NO_CARD, np.int8)
        number = renaming = texture = 0
        for row in rows:
            is_new = False  # A range of holdings comes as a run of rows with one board.
            for place in range(len(cards)):
                is_new |= cards[place] != boards[row, place]
                cards[place] = boards[row, place]
            if is_new:
                (number, renaming), texture = canonical(cards), texture_of(cards) % kinds
            numbers[row], renamed[row], textures[row] = number, RENAMED[renaming, holdings[row]], texture
        # Short loops of their own let many reads of the large tables wait for memory together.
        for row in rows[known[numbers[rows]] == 0]:
            clusters_on(lookup, boards[row], street, holdings[:0], clusters[:0])
        for row in rows:
            clusters[row] = values[known[numbers[row]], renamed[row]]
    for row in np.flatnonzero(streets == RIVER):
        clusters[row] = lookup.by_grade[textures[row], clusters[row]]
    return textures, clusters


@lru_cache(maxsize=4)
def _memos(_centres: bytes) -> tuple[Memo, Memo]:
    """Agents with the same centres share the work of finding buckets."""
    return Memo.blank(3), Memo.blank(4)


class Abstraction:
    """Buckets are worked out when a board is first met, so only the clusters' centres are stored.

    Attributes:
        centres: For the flop, turn and river, [texture, cluster, band]. A street may have a single texture.
        strengths: For every street, [texture, cluster]: the share of holdings in weaker clusters, 0 to 1.
    """

    def __init__(self, centres: list[np.ndarray], strengths: list[np.ndarray]) -> None:
        self.centres = [np.array(street, np.float32) for street in centres]
        self.strengths = [np.array(street, np.float32) for street in strengths]
        self._check()
        self.shape = np.array([street.shape for street in strengths])  # [street, (textures, clusters)]
        flop, turn, river = self.centres
        by_grade = np.array([nearest(PROFILE, centres) for centres in river])
        memos = _memos(repr(self.shape).encode() + flop.tobytes() + turn.tobytes())
        self.lookup = Lookup((flop, turn), memos, river_memo(), by_grade)

    def _check(self) -> None:
        """Compiled code trusts these shapes."""
        fits = self.strengths[PREFLOP].shape == (1, STARTING_HANDS) and all(
            centres.ndim == 3
            and centres.shape == (*strengths.shape, BANDS)
            and len(centres) in (1, textures)
            and 1 <= centres.shape[1] <= MAX_CLUSTERS
            for centres, strengths, textures in zip(
                self.centres, self.strengths[1:], TEXTURES[1:], strict=True
            )
        )
        if not fits or not all(((shares >= 0) & (shares < 1)).all() for shares in self.strengths):
            raise ValueError("its buckets have the wrong shape")

    def find(self, hole: np.ndarray, board: np.ndarray, street: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The texture and cluster of each row's holding, on its street."""
        holdings = HOLDING[hole[:, 0], hole[:, 1]]
        return _find(self.lookup, holdings, np.ascontiguousarray(board, np.int8), street.astype(np.int64))
