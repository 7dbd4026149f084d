"""What a user's class with `act` and `observe` is handed in hold'em: one table's decision or hand."""

from typing import NamedTuple

import numpy as np

from soulread.holdem.cards import card_names
from soulread.holdem.engine import ACTIONS, BIG_BLIND, SMALL_BLIND, STACK
from soulread.holdem.results import Results
from soulread.holdem.wording import action_name, tell_betting, tell_cards, tell_decision

LETTERS = "fchpa"  # By action.


class Rules(NamedTuple):
    """Takes the place of a small game's `pyspiel.Game`."""

    stack: int = STACK
    small_blind: int = SMALL_BLIND
    big_blind: int = BIG_BLIND
    actions: tuple[str, ...] = ACTIONS


class _Seen:
    """Words are made only when they are asked for, since most agents need few of them."""

    def __init__(self, betting: np.void, seat: int, hole: np.ndarray, board: np.ndarray) -> None:
        self._betting, self.seat, self._hole, self._board = betting, seat, hole, board

    @property
    def hole(self) -> str:
        """Such as `AhKd`."""
        return card_names(self._hole.tolist())

    @property
    def board(self) -> str:
        return card_names(self._board.tolist())

    @property
    def pot(self) -> int:
        return int(self._betting["committed"].sum())

    @property
    def actions(self) -> tuple[tuple[int, str], ...]:
        """Each action so far, as (seat, name)."""
        return tuple(
            (seat, action_name(action, to_call))
            for seat, action, to_call in self._turns("seat", "action", "to_call")
        )

    def _turns(self, *fields: str) -> "zip[tuple[int, ...]]":
        taken = self._betting["turn"]
        return zip(*(self._betting[f"turn_{field}"][:taken].tolist() for field in fields), strict=True)


class Decision(_Seen):
    """The agent's turn. `legal` names its actions, and `seat` is 0 on the button."""

    def __init__(self, betting: np.void, hole: np.ndarray, board: np.ndarray) -> None:
        super().__init__(betting, int(betting["seat"]), hole, board)
        self.to_call = int(betting["turn_to_call"][betting["turn"]])
        self.legal = tuple(
            action_name(n, self.to_call) for n, ok in enumerate(betting["legal"].tolist()) if ok
        )

    @property
    def infostate(self) -> str:
        """Seat, cards, board and betting, such as `1:AhKd:2c7d9s:pc/`: equal for equal situations."""
        streets = [""] * (self._betting["street"] + 1)
        for street, action in self._turns("street", "action"):
            streets[street] += LETTERS[action]
        hole = card_names(sorted(self._hole.tolist(), reverse=True))
        return f"{self.seat}:{hole}:{self.board}:{'/'.join(streets)}"

    @property
    def text(self) -> str:
        return tell_decision(self._betting, self._hole, self._board)


class Hand(_Seen):
    """A finished hand. `chips` is what the agent won."""

    def __init__(self, results: Results, row: int) -> None:
        # Copies, since a slice would keep the other tables' rows within reach.
        betting, hole, board = (field[row].copy() for field in (results.betting, results.hole, results.board))
        super().__init__(betting, int(results.seat[row]), hole, board)
        self.chips, self._shown = int(results.chips[row]), results.shown[row].tolist()

    @property
    def shown(self) -> str:
        """The opponent's cards, or nothing if there was no showdown."""
        return card_names(self._shown)

    @property
    def cards(self) -> tuple[str, str, str]:
        """As in the small games: its own, the opponent's (`?` if not shown) and the board."""
        return self.hole, self.shown or "?", self.board

    @property
    def text(self) -> str:
        shown = f"They show {self.shown}. " if self.shown else ""
        held = tell_cards(self._hole, self._board)
        return f"{tell_betting(self._betting, self.seat)}You held {held}. {shown}{self.chips:+} for you."
