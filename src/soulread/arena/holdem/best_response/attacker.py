"""What the true best response wins, flop by flop. It is exact over every turn, river and holding."""

from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import combinations
from math import comb

import numpy as np

from soulread.agents.holdem.tables.table import Table
from soulread.arena.holdem.best_response.river import Rivers, river_values
from soulread.arena.holdem.best_response.sides import Sides
from soulread.arena.holdem.best_response.street import gather, spread
from soulread.holdem.abstraction.buckets import STARTING_HAND, clusters_on
from soulread.holdem.abstraction.equities import EVERY_HOLDING, HOLDINGS, order_holdings
from soulread.holdem.cards import DECK
from soulread.holdem.engine import PREFLOP, RIVER

WITH_CARD = np.array([np.isin(HOLDINGS, card).any(axis=1) for card in range(DECK)])

Board = tuple[int, ...]


class TrueBestResponse:
    """`deck` may be any nine or more cards. Results are the attacker's mbb a hand, over both seats."""

    def __init__(self, target: Table, deck: Sequence[int] = range(DECK)) -> None:
        self.target, self.layout, self.chances = target, target.layout, target.chances()
        self.deck = list(deck)
        self.in_deck = np.asarray(np.isin(HOLDINGS, self.deck).all(axis=1))
        # Every line before the flop meets the same boards: one flop, and its turns.
        self._buckets = lru_cache(DECK)(self._find_buckets)
        self._rivers = lru_cache(DECK)(self._deal_rivers)

    def _find_buckets(self, board: Board) -> tuple[int, np.ndarray]:
        """Its texture, and each holding's cluster."""
        clusters, cards = np.empty(len(HOLDINGS), np.uint8), np.array(board, np.int8)
        lookup = self.target.abstraction.lookup
        return clusters_on(lookup, cards, len(board) - 2, EVERY_HOLDING, clusters), clusters

    def _deal_rivers(self, board: Board) -> Rivers:
        rows = []
        for full in ((*board, card) for card in self.deck if card not in board):
            order, ends = order_holdings(np.array(full, np.int8), EVERY_HOLDING[self.in_deck])
            ranks = np.full(len(HOLDINGS), np.nan, np.float32)
            ranks[order] = ends
            rows.append((order, ranks, *self._find_buckets(full)))
        return Rivers(*map(np.array, zip(*rows, strict=True)))

    def _live(self, board: Board) -> np.ndarray:
        return np.logical_and(self.in_deck, ~WITH_CARD[list(board)].any(axis=0))

    def _values(
        self, seat: int, board: Board, sides: Sides, roots: np.ndarray, reach: np.ndarray
    ) -> np.ndarray:
        """[root, holding], on a flop or turn that has just been dealt."""
        street, live, (texture, clusters) = len(board) - 2, self._live(board), self._buckets(board)
        buckets, dealt = (texture, clusters[sides.target]), reach * live[sides.target]
        lines = spread(self.layout, self.chances, seat, street, *buckets, roots, dealt)
        leaves, ranges = lines.nodes[lines.leaves], lines.ranges[lines.rows[lines.leaves]]
        if street + 1 == RIVER:
            total = river_values(self.layout, self.chances, seat, self._rivers(board), sides, leaves, ranges)
        else:
            turns = ((*board, card) for card in self.deck if card not in board)
            total = reduce(np.add, (self._values(seat, turn, sides, leaves, ranges) for turn in turns))
        total /= len(self.deck) - len(board) - 4  # The cards that may come, given both holdings.
        return gather(self.layout, seat, sides, lines, len(roots), total) * live[sides.attacker]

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
        total, board = 0.0, tuple(flop)
        live = self._live(board)
        for seat in range(2):
            mine, played = self._preflop(preflop, seat)
            theirs, reach = self._preflop(self.chances, 1 - seat)
            roots, my_rows, their_rows = np.intersect1d(mine, theirs, return_indices=True)
            for root, own, other in zip(roots[:, None], played[my_rows], reach[their_rows], strict=True):
                sides = Sides.of(live & (own > 0), live & (other > 0))
                values = self._values(seat, board, sides, root, other[None, sides.target])
                total += (own[sides.attacker] * values).sum(dtype=float)
        return self._mbb(total)

    def exact(self) -> float:
        """The target's exploitability, over every flop. That is within reach only on a small deck."""
        tree, flops, total = self.layout.tree, list(combinations(self.deck, 3)), 0.0
        sides = Sides.of(self.in_deck, self.in_deck)
        for seat in range(2):
            roots, reach = self._preflop(self.chances, 1 - seat)
            reach = np.ascontiguousarray(reach[:, sides.target])
            summed = reduce(np.add, (self._values(seat, f, sides, roots, reach).astype(float) for f in flops))
            at_ends = dict(zip(roots, summed / len(flops), strict=True))

            def best(node: int, seat: int = seat, at_ends: dict = at_ends) -> np.ndarray:
                if tree.branches[node] == 0 or tree.street[node] > PREFLOP:
                    return at_ends.get(node, np.zeros(len(sides.attacker)))
                return (np.max if tree.seat[node] == seat else np.sum)(
                    [*map(best, tree.children(node))], axis=0
                )

            total += best(0).sum()
        return self._mbb(total)
