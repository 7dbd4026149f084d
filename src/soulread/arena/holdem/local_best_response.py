"""Local best response (Lisý and Bowling, 2017): know the target's strategy, and look one action ahead."""

import numpy as np

from soulread.agents.holdem.bots import surely
from soulread.holdem.engine import CALL, FIRST_SIZE, FOLD, act
from soulread.holdem.ranges import Range, infer_range
from soulread.holdem.sampled_equity import equity_against
from soulread.holdem.view import Agent, View, draw_seeds, memoryless

RUNOUTS = 8
ROWS_AT_ONCE = 256  # Each becomes one row for every candidate holding. This bounds the memory.


def showdown_edges(held: Range, view: View, rng: np.random.Generator) -> np.ndarray:
    """[rows, candidates]: what a chip at stake wins from each holding, if the hand is checked down."""
    hole, board = (cards.repeat(held.weights.shape[1], axis=0) for cards in (view.hole, view.board))
    equity = equity_against(hole, held.holes.reshape(-1, 2), board, draw_seeds(len(hole), rng), RUNOUTS)
    return 2 * equity.reshape(held.weights.shape) - 1


@memoryless
class LocalBestResponse:
    """Takes the action worth most if the target then folds or calls, and the hand is checked down.

    Before `from_street` it only checks and calls, which often wins more than being greedy early.
    """

    reads = False

    def __init__(self, target: Agent, candidates: int, from_street: int, rng: np.random.Generator) -> None:
        self.target, self.candidates, self.from_street, self.rng = target, candidates, from_street, rng

    def probabilities(self, view: View) -> np.ndarray:
        actions = np.full(len(view.hole), CALL)
        active = np.flatnonzero(view.betting["street"] >= self.from_street)
        for start in range(0, len(active), ROWS_AT_ONCE):
            rows = active[start : start + ROWS_AT_ONCE]
            actions[rows] = self.values(view.take(rows)).argmax(axis=1)
        return surely(actions, view)

    def values(self, view: View) -> np.ndarray:
        """[rows, actions]: chips for the whole hand, and minus infinity where an action is not legal."""
        seat, committed = view.betting["seat"], view.betting["committed"]
        held = infer_range(self.target, 1 - seat, view, self.candidates, self.rng)
        edge = showdown_edges(held, view, self.rng)
        theirs = committed.max(axis=1)

        values = np.zeros(view.legal.shape)
        values[:, FOLD] = -committed.min(axis=1)
        values[:, CALL] = theirs * (held.weights * edge).sum(axis=1)
        for action in range(FIRST_SIZE, view.legal.shape[1]):
            rows = np.flatnonzero(view.legal[:, action])
            if len(rows):
                raised = view.betting[rows]
                act(raised, np.arange(len(rows)), np.full(len(rows), action))
                folds = held.responses(rows, raised)[..., FOLD]
                stake = raised["committed"].max(axis=1, keepdims=True)
                outcomes = folds * theirs[rows, None] + (1 - folds) * stake * edge[rows]
                values[rows, action] = (held.weights[rows] * outcomes).sum(axis=1)
        return np.where(view.legal, values, -np.inf)
