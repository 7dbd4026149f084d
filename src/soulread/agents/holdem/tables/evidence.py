"""How likely each type of opponent was to play a hand as it did, with its hidden cards summed out."""

import numpy as np
from numba import njit

from soulread.agents.holdem.tables.leaks import FINE_STEPS, Leak, leaky
from soulread.agents.holdem.tables.table import Table
from soulread.core.simd import as_floats, lane_numbers, load, multiply_add, store
from soulread.holdem.abstraction.buckets import STREETS, Lookup, clusters_on
from soulread.holdem.abstraction.equities import HOLDING, HOLDINGS
from soulread.holdem.abstraction.layout import Layout
from soulread.holdem.abstraction.tree import paths
from soulread.holdem.cards import NO_CARD
from soulread.holdem.results import Results

STRIDE = 11  # Every so-manyth holding stands for the hidden ones.
TREMBLE = 0.01  # Any type may take any action, since no real player is exactly one of them.
LANES = 32  # Types at once.


@njit(cache=True)
def _likelihoods(
    layout: Layout,
    lookup: Lookup,
    types: np.ndarray,
    lines: np.ndarray,
    seat: np.ndarray,
    cards: np.ndarray,
    start: int,
) -> np.ndarray:
    """`cards` is the player's two, the opponent's two and the board."""
    tree, likelihoods = layout.tree, np.empty((len(lines), types.shape[1]), np.float32)
    holdings, clusters = np.empty(len(HOLDINGS), np.uint16), np.empty((STREETS, len(HOLDINGS)), np.uint8)
    blocks, streets = np.empty(lines.shape[1], np.int64), np.empty(lines.shape[1], np.uint64)  # By its turn.
    zero = as_floats(lane_numbers(np.uint8, LANES) & 0)
    for row in range(len(lines)):
        seen = count = 0
        for card in cards[row]:
            seen |= 0 if card == NO_CARD else 1 << card
        if cards[row, 2] != NO_CARD:
            holdings[0], count = HOLDING[cards[row, 2], cards[row, 3]], 1
        else:
            for holding in range(start, len(HOLDINGS), STRIDE):
                holdings[count] = holding
                count += (seen >> HOLDINGS[holding, 0] | seen >> HOLDINGS[holding, 1]) & 1 == 0
        street, texture, turns = -1, -1, 0
        for turn in range(lines.shape[1] - 1):
            node, child = lines[row, turn], lines[row, turn + 1]
            is_dealt = tree.street[node] == 0 or cards[row, 5 + tree.street[node]] != NO_CARD
            if child == node or tree.seat[node] == seat[row] or not is_dealt:
                continue
            if street != tree.street[node]:
                street = tree.street[node]
                texture = clusters_on(lookup, cards[row, 4:], street, holdings[:count], clusters[street])
            branch = texture * tree.branches[node] + child - tree.first[node]
            blocks[turns], streets[turns] = layout.starts[node] + branch * layout.shape[street, 1], street
            turns += 1
        for first in range(0, types.shape[1], LANES):
            total = zero
            for held in range(count):
                chance = zero + 1
                for turn in range(turns):
                    steps = as_floats(load(types, blocks[turn] + clusters[streets[turn], held], first, LANES))
                    chance = chance * multiply_add(steps, 1 / FINE_STEPS, TREMBLE)
                total = total + chance
            store(likelihoods, row, first, total)
    return likelihoods


class Evidence:
    def __init__(self, base: Table, leaks: list[Leak]) -> None:
        self.base = base
        by_type = np.array([leaky(base, leak).weights for leak in leaks])
        self._padded = np.zeros((base.layout.size, -(-len(leaks) // LANES) * LANES), np.uint8)
        self.types = self._padded[:, : len(leaks)]  # [entry, type]
        self.types[:] = by_type.T

    def likelihoods(self, results: Results, rng: np.random.Generator) -> np.ndarray:
        """[table, type], up to a factor for each table."""
        base, cards = self.base, np.hstack([results.hole, results.shown, results.board], dtype=np.int8)
        lines, start = paths(base.layout.tree, results.betting), int(rng.integers(STRIDE))
        return _likelihoods(
            base.layout,
            base.abstraction.lookup,
            self._padded,
            lines,
            results.seat.astype(np.int64),
            cards,
            start,
        )[:, : self.types.shape[1]]
