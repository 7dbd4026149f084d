"""Fixed opponents."""

import numpy as np
from numba import njit

from soulread.holdem.engine import ACTIONS, ALL_IN, CALL, FIRST_SIZE, FOLD, HALF_POT, POT, action_totals
from soulread.holdem.showdown import strength
from soulread.holdem.view import Agent, View, memoryless

SURELY = np.eye(len(ACTIONS), dtype=np.float32)  # Under the default rules.


def surely(actions: np.ndarray, view: View) -> np.ndarray:
    """[rows, actions]: the probabilities of taking these actions for certain."""
    return np.eye(view.legal.shape[1], dtype=np.float32)[actions]


def _nearest_size(view: View, fraction: float) -> np.ndarray:
    """The code of the bet size nearest to `fraction` of the pot.

    Where that size comes to the same chips as a smaller one, it is the smaller one that is legal.
    """
    nearest = np.abs(view.betting["bet_sizes"] - fraction).argmin(axis=1, keepdims=True)
    totals = action_totals(view.betting)[:, FIRST_SIZE:]
    return FIRST_SIZE + (totals == np.take_along_axis(totals, nearest, axis=1)).argmax(axis=1)


def _if_legal(view: View, actions: np.ndarray | int, otherwise: np.ndarray | int) -> np.ndarray:
    return np.where(view.legal[np.arange(len(view.legal)), actions], actions, otherwise)


@njit(cache=True)
def _uniform_over_legal(betting: np.ndarray) -> np.ndarray:
    chances: np.ndarray = np.empty(betting["legal"].shape, np.float32)
    for row in range(len(betting)):
        count = 0
        for action in range(chances.shape[1]):
            count += betting[row].legal[action]
        share = np.float32(1) / np.float32(count)
        for action in range(chances.shape[1]):
            chances[row, action] = share * betting[row].legal[action]
    return chances


@memoryless
class Random:
    """Uniform over the legal actions."""

    reads, any_size = False, True

    def probabilities(self, view: View) -> np.ndarray:
        return _uniform_over_legal(view.betting)


@memoryless
class Always:
    """One action, by its code under the default rules, where it is legal. Otherwise a check or call."""

    reads, any_size = False, True

    def __init__(self, action: int) -> None:
        self.action = action

    def probabilities(self, view: View) -> np.ndarray:
        if self.action in (HALF_POT, POT):
            return surely(
                _if_legal(view, _nearest_size(view, 0.5 if self.action == HALF_POT else 1), CALL), view
            )
        action = view.legal.shape[1] - 1 if self.action == ALL_IN else self.action
        return surely(np.where(view.legal[:, action], action, CALL), view)


@memoryless
class EquityBot:
    """Raises strong hands, and calls when its equity beats the pot odds by a margin. It never bluffs."""

    reads, any_size = False, True
    SAMPLES = 200
    RAISE_AT = 0.70
    CALL_MARGIN = 0.10

    def probabilities(self, view: View) -> np.ndarray:
        # The seed lasts for the hand, so the estimate changes only when the board does.
        equity = strength(view.hole, view.board, view.seed, self.SAMPLES)
        needed = view.to_call / (view.pot + view.to_call) + self.CALL_MARGIN
        strong = _if_legal(view, _nearest_size(view, 1), _if_legal(view, view.legal.shape[1] - 1, CALL))
        weak = np.where((view.to_call == 0) | (equity >= needed.astype(np.float32)), CALL, FOLD)
        return surely(np.where(equity >= self.RAISE_AT, strong, weak), view)


BENCHMARKS: dict[str, Agent] = {
    "random": Random(),
    "always-call": Always(CALL),
    "always-all-in": Always(ALL_IN),
    "equity-bot": EquityBot(),
}
BOTS: dict[str, Agent] = {**BENCHMARKS, "always-fold": Always(FOLD)}
