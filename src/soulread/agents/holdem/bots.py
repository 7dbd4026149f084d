"""Fixed opponents."""

import numpy as np
from numba import njit

from soulread.holdem.engine import (
    ACTIONS,
    ALL_IN,
    CALL,
    FIRST_SIZE,
    FOLD,
    HALF_POT,
    POT,
    action_total,
    nearest_action,
)
from soulread.holdem.sampled_equity import strength
from soulread.holdem.view import Agent, View, memoryless

SURELY = np.eye(len(ACTIONS), dtype=np.float32)  # Under the default rules.


def surely(actions: np.ndarray, view: View) -> np.ndarray:
    """[rows, actions]: the probabilities of taking these actions for certain."""
    return np.eye(view.legal.shape[1], dtype=np.float32)[actions]


@njit(cache=True)
def _raise_near(betting: np.ndarray, fraction: float, or_all_in: bool) -> np.ndarray:
    """The bet size nearest to `fraction` of the pot. If that takes the whole stack, all in or else a call."""
    actions = np.full(len(betting), CALL)
    for row in range(len(betting)):
        hand, nearest = betting[row], 0
        for place in range(len(hand.bet_sizes)):
            if abs(hand.bet_sizes[place] - fraction) < abs(hand.bet_sizes[nearest] - fraction):
                nearest = place
        total = action_total(hand, FIRST_SIZE + nearest)
        if or_all_in or total < hand.depth:
            actions[row] = nearest_action(hand, total)  # Of two sizes with equal chips, only one is legal.
    return actions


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
            return surely(_raise_near(view.betting, 0.5 if self.action == HALF_POT else 1.0, False), view)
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
        strong = _raise_near(view.betting, 1.0, True)
        weak = np.where((view.to_call == 0) | (equity >= needed.astype(np.float32)), CALL, FOLD)
        return surely(np.where(equity >= self.RAISE_AT, strong, weak), view)


BENCHMARKS: dict[str, Agent] = {
    "random": Random(),
    "always-call": Always(CALL),
    "always-all-in": Always(ALL_IN),
    "equity-bot": EquityBot(),
}
BOTS: dict[str, Agent] = {**BENCHMARKS, "always-fold": Always(FOLD)}
