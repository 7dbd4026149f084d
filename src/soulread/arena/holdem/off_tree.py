"""Local best response with bet sizes that its target does not have, to find what translation gives away."""

import numpy as np
from numba import njit

from soulread.arena.holdem.local_best_response import LocalBestResponse, showdown_edges
from soulread.holdem.engine import CALL, FOLD, bet, nearest_action, sized_totals
from soulread.holdem.players import options, tree_of
from soulread.holdem.ranges import Range, infer_range
from soulread.holdem.translation import is_in_step, translate
from soulread.holdem.view import Agent, View, memoryless

# Of the pot. 0 is the minimum raise, and the last is all in at any depth.
FRACTIONS = np.array([0, 0.25, 0.35, 0.5, 0.7, 1, 1.4, 2, 3, 6, 1000])
BYTES_AT_ONCE = 2**25  # Of betting records, which are long when any size is allowed.


@njit(cache=True)
def _on_nearest_actions(betting: np.ndarray, totals: np.ndarray, chances: np.ndarray) -> np.ndarray:
    real: np.ndarray = np.zeros(betting["legal"].shape, np.float32)
    for row in range(len(betting)):
        for place in range(totals.shape[1]):
            if chances[row, place]:
                real[row, nearest_action(betting[row], totals[row, place])] += chances[row, place]
    return real


@memoryless
class _Translated:
    """The target as the table meets it: real betting in, and chances of the nearest real actions out."""

    def __init__(self, target: Agent) -> None:
        self.target = target

    def probabilities(self, view: View) -> np.ndarray:
        totals, chances = options(self.target, tree_of(self.target, view.rules), view, imagine=True)
        return _on_nearest_actions(view.betting, totals, chances)


class _Folds:
    """The target's chances of folding to a raise. It is asked once for all sizes that translate alike."""

    def __init__(self, target: Agent, held: Range) -> None:
        self._held, self._tree = held, tree_of(target, held.view.rules)
        self._ask = getattr(target, "imagine", target.probabilities)
        self._holdings = np.arange(held.seeds.size).reshape(held.seeds.shape)
        self._known = np.full(
            (held.seeds.size, len(self._tree.actions) if self._tree else 0), np.nan, np.float32
        )

    def to(self, rows: np.ndarray, raised: np.ndarray) -> np.ndarray:
        """[rows, candidates]. `raised` is the betting of `rows`, one raise on."""
        if self._tree is None:
            return self._held.responses(rows, raised)[..., FOLD]
        view = self._held.imagined(rows, raised)
        seen = translate(view.betting, view.betting["seat"], view.seed, self._tree)
        holding, counts_as = (
            self._holdings[rows].ravel(),
            seen["turn_action"][np.arange(len(seen)), seen["turn"] - 1],
        )
        may_fold = is_in_step(seen, view.betting)
        if len(new := np.flatnonzero(may_fold & np.isnan(self._known[holding, counts_as]))):
            answers = self._ask(view._replace(betting=seen).take(new))
            self._known[holding[new], counts_as[new]] = np.asarray(answers)[:, FOLD]
        return np.where(may_fold, self._known[holding, counts_as], 0).reshape(len(rows), -1)


@memoryless
class OffTreeResponse(LocalBestResponse):
    """Chooses among all of `FRACTIONS`.

    It knows how the target translates, but not its draws: each holding that it weighs has draws of its own.
    """

    any_size = True

    def bets(self, view: View) -> np.ndarray:
        chosen = view.call_total
        active = np.flatnonzero(view.betting["street"] >= self.from_street)
        at_once = max(1, BYTES_AT_ONCE // (self.candidates * view.betting.itemsize))
        for start in range(0, len(active), at_once):
            rows = active[start : start + at_once]
            totals, values = self.bet_values(view.take(rows))
            chosen[rows] = totals[np.arange(len(rows)), values.argmax(axis=1)]
        return chosen

    def bet_values(self, view: View) -> tuple[np.ndarray, np.ndarray]:
        """The totals of a fold, a call and each fraction, and their values as in `values`."""
        held = infer_range(
            _Translated(self.target), 1 - view.betting["seat"], view, self.candidates, self.rng
        )
        edge, theirs = showdown_edges(held, view, self.rng), view.call_total
        raises = sized_totals(view.betting, view.betting["turn"].astype(np.int64), FRACTIONS)
        totals = np.column_stack([np.zeros_like(theirs), theirs, raises])

        values = np.full(totals.shape, -np.inf)
        values[:, FOLD] = np.where(view.legal[:, FOLD], view.to_call - theirs, -np.inf)
        values[:, CALL] = theirs * (held.weights * edge).sum(axis=1)
        folding = _Folds(self.target, held)
        for place in range(CALL + 1, totals.shape[1]):
            rows = np.flatnonzero(totals[:, place] > totals[:, place - 1])
            if len(rows):
                raised, stake = view.betting[rows], totals[rows, place]
                bet(raised, np.arange(len(rows)), stake)
                folds = folding.to(rows, raised)
                outcomes = folds * theirs[rows, None] + (1 - folds) * stake[:, None] * edge[rows]
                values[rows, place] = (held.weights[rows] * outcomes).sum(axis=1)
        return totals, values
