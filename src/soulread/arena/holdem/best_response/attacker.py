"""What the true best response wins, flop by flop. It is exact over every turn, river and holding."""

from collections.abc import Sequence
from functools import reduce
from itertools import combinations
from math import comb

import numpy as np

from soulread.agents.holdem.tables.table import Table
from soulread.arena.holdem.best_response.river import Rivers, river_values
from soulread.arena.holdem.best_response.street import gather, spread
from soulread.holdem.abstraction.buckets import STARTING_HAND, clusters_on
from soulread.holdem.abstraction.equities import EVERY_HOLDING, HOLDINGS, order_holdings
from soulread.holdem.cards import DECK
from soulread.holdem.engine import PREFLOP, RIVER

WITH_CARD = np.array([np.isin(HOLDINGS, card).any(axis=1) for card in range(DECK)])


class TrueBestResponse:
    """`deck` may be any nine or more cards. Results are the attacker's mbb a hand, over both seats."""

    def __init__(self, target: Table, deck: Sequence[int] = range(DECK)) -> None:
        self.target, self.layout, self.chances, self.deck = (
            target,
            target.layout,
            target.chances(),
            list(deck),
        )
        self.in_deck = np.isin(HOLDINGS, self.deck).all(axis=1)

    def _clusters(self, board: list[int], holdings: np.ndarray) -> tuple[int, np.ndarray]:
        clusters, cards = np.empty(len(holdings), np.uint8), np.array(board, np.int8)
        return clusters_on(
            self.target.abstraction.lookup, cards, len(board) - 2, holdings, clusters
        ), clusters

    def _live(self, board: list[int]) -> np.ndarray:
        return np.logical_and(self.in_deck, ~WITH_CARD[board].any(axis=0))

    def _rivers(self, board: list[int]) -> Rivers:
        rows = []
        for river in (card for card in self.deck if card not in board):
            holdings, ends = order_holdings(np.array([*board, river], np.int8), EVERY_HOLDING[self.in_deck])
            rows.append((holdings, *self._clusters([*board, river], holdings), ends))
        return Rivers(*map(np.array, zip(*rows, strict=True)))

    def _values(self, seat: int, board: list[int], roots: np.ndarray, reach: np.ndarray) -> np.ndarray:
        """[root, holding], on a flop or turn that has just been dealt."""
        street, live = len(board) - 2, self._live(board)
        buckets = self._clusters(board, EVERY_HOLDING)
        lines = spread(self.layout, self.chances, seat, street, *buckets, roots, reach * live)
        leaves, ranges = lines.nodes[lines.leaves], lines.ranges[lines.rows[lines.leaves]]
        if street + 1 == RIVER:
            total = river_values(self.layout, self.chances, seat, self._rivers(board), leaves, ranges)
        else:
            turns = ([*board, card] for card in self.deck if card not in board)
            total = reduce(np.add, (self._values(seat, turn, leaves, ranges) for turn in turns))
        total /= len(self.deck) - len(board) - 4  # The cards that may come, given both holdings.
        return gather(self.layout, seat, lines, len(roots), total) * live

    def _preflop(self, chances: np.ndarray, seat: int) -> tuple[np.ndarray, np.ndarray]:
        """The nodes where the first street ends, and [node, holding] the chance that `seat` plays so."""
        start = np.zeros(1, np.int64), np.ones((1, len(HOLDINGS)), np.float32)
        lines = spread(self.layout, chances, 1 - seat, PREFLOP, 0, STARTING_HAND.astype(np.uint8), *start)
        tree = self.layout.tree
        ends = (tree.branches[lines.nodes] == 0) | (tree.street[lines.nodes] > PREFLOP)
        return lines.nodes[ends], lines.ranges[lines.rows[ends]]

    def _mbb(self, total: float) -> float:
        """From a sum over both seats and every pair of holdings beside one flop."""
        pairs = comb(len(self.deck) - 3, 2) * comb(len(self.deck) - 5, 2)
        return float(total) / (2 * pairs) * self.target.rules.mbb_per_chip

    def on_flop(self, flop: list[int], preflop: np.ndarray) -> float:
        """It opens by `preflop`, a table's chances. The mean over all flops is what it wins."""
        total = 0.0
        for seat in range(2):
            (mine, played), (theirs, reach) = (
                self._preflop(preflop, seat),
                self._preflop(self.chances, 1 - seat),
            )
            roots, my_rows, their_rows = np.intersect1d(mine, theirs, return_indices=True)
            total += (played[my_rows] * self._values(seat, flop, roots, reach[their_rows])).sum(dtype=float)
        return self._mbb(total)

    def exact(self) -> float:
        """The target's exploitability, over every flop. That is within reach only on a small deck."""
        tree, flops, total = self.layout.tree, list(combinations(self.deck, 3)), 0.0
        for seat in range(2):
            roots, reach = self._preflop(self.chances, 1 - seat)
            summed = reduce(np.add, (self._values(seat, list(f), roots, reach).astype(float) for f in flops))
            at_ends = dict(zip(roots, summed / len(flops), strict=True))

            def best(node: int, seat: int = seat, at_ends: dict = at_ends) -> np.ndarray:
                if tree.branches[node] == 0 or tree.street[node] > PREFLOP:
                    return at_ends.get(node, np.zeros(len(HOLDINGS)))
                return (np.max if tree.seat[node] == seat else np.sum)(
                    [*map(best, tree.children(node))], axis=0
                )

            total += best(0).sum()
        return self._mbb(total)
