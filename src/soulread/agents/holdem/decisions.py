"""What a user's class with `act` and `observe` is handed in hold'em: one table's decision or hand."""

import numpy as np

from soulread.holdem.cards import card_names
from soulread.holdem.engine import sized_total
from soulread.holdem.records import rules_of
from soulread.holdem.results import Results
from soulread.holdem.wording import action_name, tell_betting, tell_cards, tell_decision, turns_of

LETTERS = {"fold": "f", "check": "c", "call": "c", "half pot": "h", "pot": "p", "all in": "a"}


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
        """Each action so far, as (seat, name). A bet that is none of the rules' sizes is a `raise`."""
        return tuple((turn.seat, turn.name or "raise") for turn in turns_of(self._betting))

    @property
    def totals(self) -> tuple[int, ...]:
        """For each of `actions`, the player's chips in the pot after it, over the whole hand. A fold is 0."""
        return tuple(turn.total for turn in turns_of(self._betting))


class Decision(_Seen):
    """The agent's turn. `legal` names its actions, and `seat` is 0 on the button."""

    def __init__(self, betting: np.void, hole: np.ndarray, board: np.ndarray) -> None:
        super().__init__(betting, int(betting["seat"]), hole, board)
        self.to_call = int(betting["turn_to_call"][betting["turn"]])
        names, legal = rules_of(betting).actions, betting["legal"].tolist()
        self.codes = {action_name(n, self.to_call, names): n for n, is_legal in enumerate(legal) if is_legal}
        self.legal = tuple(self.codes)

    @property
    def call_total(self) -> int:
        """Its chips in the pot, over the whole hand, after a check or call."""
        return int(self._betting["committed"].max())

    @property
    def raises(self) -> range:
        """Every total that it may bet or raise to, over the whole hand. Empty against all in."""
        least = sized_total(self._betting, int(self._betting["turn"]), 0.0)
        return range(max(least, self.call_total + 1), int(self._betting["depth"]) + 1)

    @property
    def infostate(self) -> str:
        """Seat, cards, board and betting, such as `1:AhKd:2c7d9s:pc/`: equal for equal situations.

        A bet other than half pot, pot or all in is `r` and its total, as in the ACPC's logs.
        """
        streets = [""] * (self._betting["street"] + 1)
        for turn in turns_of(self._betting):
            streets[turn.street] += LETTERS.get(turn.name or "", f"r{turn.total}")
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
        self.chips, self._shown = results.chips[row].item(), results.shown[row].tolist()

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
