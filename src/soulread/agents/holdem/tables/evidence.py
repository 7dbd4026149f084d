"""How likely each type of opponent was to play a hand as it did, with its hidden cards summed out."""

import numpy as np
from numba import njit

from soulread.agents.holdem.tables.leaks import FINE_STEPS, Leak, leaky
from soulread.agents.holdem.tables.table import Table
from soulread.holdem.abstraction.buckets import Lookup, clusters_on
from soulread.holdem.abstraction.equities import HOLDING, HOLDINGS
from soulread.holdem.abstraction.layout import Layout
from soulread.holdem.abstraction.tree import paths
from soulread.holdem.cards import NO_CARD
from soulread.holdem.results import Results

STRIDE = 11  # Every so-manyth holding stands for the hidden ones.
TREMBLE = 0.01  # Any type may take any action, since no real player is exactly one of them.


@njit(cache=True, fastmath=True)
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
    tree, kinds = layout.tree, types.shape[1]
    likelihoods, chance = (
        np.zeros((len(lines), kinds), np.float32),
        np.empty((len(HOLDINGS), kinds), np.float32),
    )
    holdings, clusters = np.empty(len(HOLDINGS), np.uint16), np.empty(len(HOLDINGS), np.uint8)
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
        chance[:count] = 1
        street = texture = -1
        for turn in range(lines.shape[1] - 1):
            node, child = lines[row, turn], lines[row, turn + 1]
            is_dealt = tree.street[node] == 0 or cards[row, 5 + tree.street[node]] != NO_CARD
            if child == node or tree.seat[node] == seat[row] or not is_dealt:
                continue
            if street != tree.street[node]:
                street = tree.street[node]
                texture = clusters_on(lookup, cards[row, 4:], street, holdings[:count], clusters)
            branch = texture * tree.branches[node] + child - tree.first[node]
            block = layout.starts[node] + branch * layout.shape[street, 1]
            for held in range(count):
                entry = block + clusters[held]
                for kind in range(kinds):
                    chance[held, kind] *= np.float32(types[entry, kind]) * np.float32(
                        1 / FINE_STEPS
                    ) + np.float32(TREMBLE)
        for held in range(count):
            for kind in range(kinds):
                likelihoods[row, kind] += chance[held, kind]
    return likelihoods


class Evidence:
    def __init__(self, base: Table, leaks: list[Leak]) -> None:
        self.base = base
        self.types = np.stack([leaky(base, leak).weights for leak in leaks], axis=1)  # [entry, type]

    def likelihoods(self, results: Results, rng: np.random.Generator) -> np.ndarray:
        """[table, type], up to a factor for each table."""
        base, cards = self.base, np.hstack([results.hole, results.shown, results.board], dtype=np.int8)
        lines, start = paths(base.layout.tree, results.betting), int(rng.integers(STRIDE))
        return _likelihoods(
            base.layout,
            base.abstraction.lookup,
            self.types,
            lines,
            results.seat.astype(np.int64),
            cards,
            start,
        )
