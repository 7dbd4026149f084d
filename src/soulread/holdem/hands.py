"""Finished hands, and what they paid."""

from typing import NamedTuple

import numpy as np
from numba import njit

from soulread.holdem.cards import NO_CARD
from soulread.holdem.engine import CALL, NOBODY
from soulread.holdem.sampled_equity import equity_against
from soulread.holdem.showdown import button_edges
from soulread.holdem.view import FACE_UP, draw_seeds, visible_board

ALL_IN_SAMPLES = 100


@njit(cache=True)
def _holes(cards: np.ndarray, seat: np.ndarray) -> np.ndarray:
    holes = np.empty((len(seat), 2), cards.dtype)
    for row in range(len(seat)):
        first = 2 * (seat[row] != 0)
        holes[row, 0], holes[row, 1] = cards[row, first], cards[row, first + 1]
    return holes


@njit(cache=True, boundscheck=True)
def _boards_at(betting: np.ndarray, cards: np.ndarray, rows: np.ndarray, turns: np.ndarray) -> np.ndarray:
    boards = np.empty((len(rows), FACE_UP.shape[1]), cards.dtype)
    for index, row in enumerate(rows):
        street = betting[row].turn_street[turns[index]]
        for place in range(FACE_UP.shape[1]):
            boards[index, place] = cards[row, 4 + place] if FACE_UP[street, place] else NO_CARD
    return boards


@njit(cache=True)
def _paid(betting: np.ndarray, seat: np.ndarray, showdown_edge: np.ndarray) -> np.ndarray:
    chips = np.empty_like(showdown_edge)
    for row in range(len(chips)):
        hand = betting[row]
        edge = showdown_edge[row] if hand.folded == NOBODY else -1 if hand.folded == seat[row] else 1
        chips[row] = min(hand.committed[0], hand.committed[1]) * edge
    return chips


class Hands(NamedTuple):
    """One hand a row, from the side of the player in `seat`."""

    betting: np.ndarray
    cards: np.ndarray
    seat: np.ndarray

    def swapped(self) -> "Hands":
        """The same hands from the other side."""
        return Hands(self.betting, self.cards, 1 - self.seat)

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
        return _boards_at(self.betting, self.cards, rows, turns)

    def chips(self) -> np.ndarray:
        """Chips won."""
        return _paid(self.betting, self.seat, button_edges(self.cards, self.showdown) * (1 - 2 * self.seat))

    def expected_chips(self, rng: np.random.Generator) -> np.ndarray:
        """Chips won, with an early all-in paid at its equity: the same mean, with less noise."""
        rows = np.flatnonzero(self.showdown)
        shown = self.take(rows)
        board = visible_board(shown.board, shown.betting["street"])
        seeds = draw_seeds(len(rows), rng)
        edge = np.zeros(len(self.seat), np.float32)
        edge[rows] = 2 * equity_against(shown.hole, shown.swapped().hole, board, seeds, ALL_IN_SAMPLES) - 1
        return _paid(self.betting, self.seat, edge)


def join(batches: list[Hands]) -> Hands:
    return Hands(*(np.concatenate(field) for field in zip(*batches, strict=True)))
