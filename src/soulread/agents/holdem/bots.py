"""Fixed opponents."""

import numpy as np
from numba import njit

from soulread.holdem.engine import ACTIONS, ALL_IN, CALL, FOLD, POT
from soulread.holdem.showdown import strength
from soulread.holdem.view import Agent, View, memoryless

SURELY = np.eye(len(ACTIONS), dtype=np.float32)


@njit(cache=True)
def _uniform_over_legal(betting: np.ndarray) -> np.ndarray:
    chances = np.empty((len(betting), len(ACTIONS)), np.float32)
    for row in range(len(betting)):
        count = 0
        for action in range(len(ACTIONS)):
            count += betting[row].legal[action]
        share = np.float32(1) / np.float32(count)
        for action in range(len(ACTIONS)):
            chances[row, action] = share * betting[row].legal[action]
    return chances


@memoryless
class Random:
    """Uniform over the legal actions."""

    reads = False

    def probabilities(self, view: View) -> np.ndarray:
        return _uniform_over_legal(view.betting)


@memoryless
class Always:
    """One action where it is legal, and otherwise a check or call."""

    reads = False

    def __init__(self, action: int) -> None:
        self.action = action

    def probabilities(self, view: View) -> np.ndarray:
        return SURELY[np.where(view.legal[:, self.action], self.action, CALL)]


@memoryless
class EquityBot:
    """Raises strong hands, and calls when its equity beats the pot odds by a margin. It never bluffs."""

    reads = False
    SAMPLES = 200
    RAISE_AT = 0.70
    CALL_MARGIN = 0.10

    def probabilities(self, view: View) -> np.ndarray:
        # The seed lasts for the hand, so the estimate changes only when the board does.
        equity = strength(view.hole, view.board, view.seed, self.SAMPLES)
        needed = view.to_call / (view.pot + view.to_call) + self.CALL_MARGIN
        strong = np.where(view.legal[:, POT], POT, np.where(view.legal[:, ALL_IN], ALL_IN, CALL))
        weak = np.where((view.to_call == 0) | (equity >= needed.astype(np.float32)), CALL, FOLD)
        return SURELY[np.where(equity >= self.RAISE_AT, strong, weak)]


BENCHMARKS: dict[str, Agent] = {
    "random": Random(),
    "always-call": Always(CALL),
    "always-all-in": Always(ALL_IN),
    "equity-bot": EquityBot(),
}
BOTS: dict[str, Agent] = {**BENCHMARKS, "always-fold": Always(FOLD)}
