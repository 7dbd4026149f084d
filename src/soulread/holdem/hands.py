"""Finished hands, and what they paid."""

from typing import NamedTuple

import numpy as np
from numba import njit

from soulread.holdem.engine import CALL, NOBODY
from soulread.holdem.showdown import button_edges, equity_against
from soulread.holdem.view import draw_seeds, visible_board

ALL_IN_SAMPLES = 100


@njit(cache=True)
def _holes(cards: np.ndarray, seat: np.ndarray) -> np.ndarray:
    holes = np.empty((len(seat), 2), cards.dtype)
    for row in range(len(seat)):
        first = 2 * (seat[row] != 0)
        holes[row, 0], holes[row, 1] = cards[row, first], cards[row, first + 1]
    return holes


class Hands(NamedTuple):
    """One hand a row, from the side of the player in `seat`."""

    betting: np.ndarray
    cards: np.ndarray
    seat: np.ndarray

    def swapped(self) -> "Hands":
        """The same hands from the other side."""
        return self._replace(seat=1 - self.seat)

    def take(self, rows: np.ndarray) -> "Hands":
        return Hands(*(field.take(rows, axis=0) for field in self))

    @property
    def hole(self) -> np.ndarray:
        return _holes(self.cards, self.seat)

    @property
    def board(self) -> np.ndarray:
        return self.cards[:, 4:]

    @property
    def showdown(self) -> np.ndarray:
        return self.betting["folded"] == NOBODY

    @property
    def turns(self) -> np.ndarray:
        """[hands, turns]: which turns were this player's."""
        return self.betting["turn_seat"] == self.seat[:, None]

    @property
    def raises(self) -> np.ndarray:
        """Which turns were this player's bets or raises."""
        return self.turns & (self.betting["turn_action"] > CALL)

    @property
    def calls(self) -> np.ndarray:
        """Which turns were this player's calls. A check is not a call."""
        return self.turns & (self.betting["turn_action"] == CALL) & (self.betting["turn_to_call"] > 0)

    def board_at(self, rows: np.ndarray, turns: np.ndarray) -> np.ndarray:
        """The board as it lay at the given turn of each given hand."""
        return visible_board(self.cards.take(rows, axis=0)[:, 4:], self.betting["turn_street"][rows, turns])

    def chips(self) -> np.ndarray:
        """Chips won."""
        return self._paid(button_edges(self.cards, self.showdown) * (1 - 2 * self.seat))

    def expected_chips(self, rng: np.random.Generator) -> np.ndarray:
        """Chips won, with an early all-in paid at its equity: the same mean, with less noise."""
        rows = np.flatnonzero(self.showdown)
        shown = self.take(rows)
        board = visible_board(shown.board, shown.betting["street"])
        seeds = draw_seeds(len(rows), rng)
        edge = np.zeros(len(self.seat), np.float32)
        edge[rows] = 2 * equity_against(shown.hole, shown.swapped().hole, board, seeds, ALL_IN_SAMPLES) - 1
        return self._paid(edge)

    def _paid(self, showdown_edge: np.ndarray) -> np.ndarray:
        matched = np.minimum(*self.betting["committed"].T)
        after_fold = np.where(self.betting["folded"] == self.seat, np.int8(-1), np.int8(1))
        return matched * np.where(self.showdown, showdown_edge, after_fold)


def join(batches: list[Hands]) -> Hands:
    return Hands(*(np.concatenate(field) for field in zip(*batches, strict=True)))
