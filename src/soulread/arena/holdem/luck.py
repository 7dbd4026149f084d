"""Take the luck out of a score against a known agent, in the manner of AIVAT (Burch and others, 2018).

The agent is also asked about decoys: holdings drawn at random for the whole hand. To its opponent the true
holding is then any one of them, with a chance that Bayes' rule gives exactly, and a showdown is averaged over
them. Luck is what each card and each of the agent's actions did to a rough value of the hand, beyond what it
could be expected to do. Each kind of luck has mean zero, so taking away any multiple of it keeps the mean.
"""

from typing import Any, NamedTuple

import numpy as np

from soulread.agents.holdem.bots import surely
from soulread.holdem.cards import DECK
from soulread.holdem.engine import FLOP, FOLD, PREFLOP, RIVER, TURN, action_totals, deal, sample_actions
from soulread.holdem.hands import Hands
from soulread.holdem.sampled_equity import equity_against
from soulread.holdem.view import Agent, View, draw_seeds, visible_board

RUNOUTS = 48
# Kinds of luck, in chips. Of the agent's actions: if its opponent may fold to a raise, and the more of it if
# that opponent always calls, before the turn and after. Of the board: for the chips at stake, and for those
# that may follow. Of the opponent's own cards.
ACTIONS, CALLED_EARLY, CALLED_LATE, BOARD, IMPLIED, HOLE = range(6)
FIRST_MULTIPLES = np.array([1.0, 0, 0, 1, 0, 0])
ENOUGH_TO_FIT = 400  # Hands.
TINY = 1e-300


def _clash(holes: np.ndarray, cards: np.ndarray) -> np.ndarray:
    """[rows, holdings]: which holdings use one of their row's cards."""
    used = np.zeros((len(cards), DECK + 1), bool)  # The spare column takes NO_CARD.
    rows = np.arange(len(cards))[:, None]
    used[rows, cards] = True
    return used[rows, holes[..., 0]] | used[rows, holes[..., 1]]


class _Answers(NamedTuple):
    """One decision a row."""

    table: np.ndarray
    betting: np.ndarray
    chances: np.ndarray  # [rows, holdings, actions]. The true holding is the first.
    taken: np.ndarray


class Questioned:
    """Plays as `agent` does, and notes how it would play each decoy. Call `score` after every hand."""

    def __init__(self, agent: Agent, decoys: int, rng: np.random.Generator) -> None:
        self._agent, self._decoys, self._rng = agent, decoys, rng
        self._holes: np.ndarray = np.empty(0)
        self._seeds: np.ndarray = np.empty(0)
        self._answers: list[_Answers] = []
        self._scored, self._moments = 0, np.zeros((len(FIRST_MULTIPLES), len(FIRST_MULTIPLES) + 1))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._agent, name)

    def _draw_decoys(self, tables: int) -> None:
        if not len(self._holes):
            self._holes = deal(tables * self._decoys, self._rng)[:, :2].reshape(tables, self._decoys, 2)
            self._seeds = draw_seeds((tables, self._decoys), self._rng)

    def probabilities(self, view: View) -> np.ndarray:
        self._draw_decoys(len(view.table_reads[0]))
        holes = self._holes[view.table]
        chances = np.zeros((len(holes), 1 + self._decoys, view.legal.shape[1]), np.float32)
        chances[:, 0] = self._agent.probabilities(view)
        rows, decoy = np.nonzero(~_clash(holes, view.board))
        if len(rows):
            seeds = self._seeds[view.table[rows], decoy]
            imagined = view.take(rows)._replace(hole=holes[rows, decoy], seed=seeds)
            chances[rows, 1 + decoy] = getattr(self._agent, "imagine", self._agent.probabilities)(imagined)
        # Drawn here, since a finished hand with bets of other sizes does not tell which action it was.
        taken = sample_actions(chances[:, 0].copy(), self._rng.random(len(holes)))
        self._answers.append(_Answers(view.table, view.betting, chances, taken))
        return surely(taken, view)

    def score(self, hands: Hands) -> np.ndarray:
        """The chips that the agent's opponent won, less luck. `hands` are from that opponent's side."""
        self._draw_decoys(len(hands.seat))
        holes = np.concatenate([hands.swapped().hole[:, None], self._holes], axis=1)
        won, luck = _Replay(hands, holes, self._rng).run(self._answers)
        self._answers, self._holes = [], np.empty(0)
        multiples = FIRST_MULTIPLES
        if self._scored >= ENOUGH_TO_FIT:  # Only earlier hands are fitted, which keeps the score unbiased.
            ridge = (float(hands.betting["depth"][0]) / 4) ** 2 * np.eye(len(multiples))
            multiples = np.linalg.solve(
                self._moments[:, :-1] + ridge, self._moments[:, -1] + ridge @ multiples
            )
        self._scored += len(won)
        self._moments += luck.T @ np.column_stack([luck, won])
        return won - luck @ multiples


class _Replay:
    """Finished hands, with the chance of each holding so far and the edge against it at a showdown."""

    def __init__(self, hands: Hands, holes: np.ndarray, rng: np.random.Generator) -> None:
        self.hands, self.holes, self.rng = hands, holes, rng
        self.weights, self.edges = np.ones((2, *holes.shape[:2]))

    def run(self, answers: list[_Answers]) -> tuple[np.ndarray, np.ndarray]:
        """The chips won, and [hands, kinds of luck]."""
        betting, luck = self.hands.betting, np.zeros((len(self.holes), len(FIRST_MULTIPLES)))
        depth = betting["depth"].astype(np.float64)
        luck[:, HOLE] = depth * self._look(np.arange(len(luck)), PREFLOP)
        for street in range(RIVER + 1):
            if street >= FLOP:
                rows = np.flatnonzero(betting["street"] >= street)
                stake = betting["turn_pot"][rows, (betting["turn_street"][rows] == street).argmax(axis=1)] / 2
                before = self._edge(rows)
                change = self._look(rows, street) - before
                luck[rows, BOARD] += stake * change
                luck[rows, IMPLIED] += np.sqrt(stake * depth[rows]) * change
            kinds = [ACTIONS, CALLED_EARLY if street < TURN else CALLED_LATE]
            for asked in answers:
                if (now := asked.betting["street"] == street).any():
                    luck[asked.table[now, None], kinds] += self._action(
                        _Answers(*(part[now] for part in asked))
                    )
        won, rows = self.hands.chips().astype(np.float64), np.flatnonzero(self.hands.showdown)
        won[rows] = betting["committed"][rows].min(axis=1) * self._edge(rows)
        return won, luck

    def _edge(self, rows: np.ndarray) -> np.ndarray:
        return (self.weights[rows] * self.edges[rows]).sum(axis=1)

    def _weigh(self, rows: np.ndarray, likelihood: np.ndarray) -> None:
        weights = self.weights[rows] * likelihood
        self.weights[rows] = weights / weights.sum(axis=1, keepdims=True)

    def _look(self, rows: np.ndarray, street: int) -> np.ndarray:
        """Take in the cards that are in sight on this street, and return the edge."""
        hole, holes = self.hands.hole[rows], self.holes[rows]
        board = visible_board(self.hands.board[rows], np.full(len(rows), street))
        self._weigh(rows, ~_clash(holes, np.hstack([hole, board])))
        row, held = np.nonzero(self.weights[rows])
        equity = equity_against(
            hole[row], holes[row, held], board[row], draw_seeds(len(row), self.rng), RUNOUTS
        )
        self.edges[rows[row], held] = 2 * equity - 1
        return self._edge(rows)

    def _action(self, asked: _Answers) -> np.ndarray:
        """The rough value is that of checking down, or of a fold if that is a better answer to a raise."""
        rows, each, committed = asked.table, np.arange(len(asked.table)), asked.betting["committed"]
        joint = self.weights[rows, :, None] * asked.chances
        chances = joint.sum(axis=1)
        values = (
            action_totals(asked.betting) * np.einsum("rha,rh->ra", joint, self.edges[rows]) / (chances + TINY)
        )
        values[:, FOLD] = committed.min(axis=1)
        floored = np.maximum(values, -committed.max(axis=1, keepdims=True))
        self._weigh(rows, asked.chances[each, :, asked.taken])
        may_fold, calls = (of[each, asked.taken] - (chances * of).sum(axis=1) for of in (floored, values))
        return np.column_stack([may_fold, calls - may_fold])
