"""A Kuhn or Leduc match, as it was read from a log."""

import unicodedata
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from soulread.core.errors import SoulreadError
from soulread.formats.match_logs.hands import Hand, endings_by_hand
from soulread.games.game import Game
from soulread.games.sequence_form import Floats, Ints

LISTED_NAMES = 200


@dataclass(frozen=True)
class Skipped:
    """The bad hands that were left out."""

    count: int = 0
    first: str = ""


def find_player(name: str, names: Collection[str]) -> str:
    """Letter case, and how an accent is encoded, count only where two names differ in nothing else."""
    if name in names:
        return name
    wanted = unicodedata.normalize("NFC", name.strip())
    spellings = {known: unicodedata.normalize("NFC", known) for known in names}
    alike = [known for known, spelt in spellings.items() if spelt == wanted] or [
        known for known, spelt in spellings.items() if spelt.casefold() == wanted.casefold()
    ]
    if len(alike) == 1:
        return alike[0]
    listed = ", ".join(map(repr, sorted(names)[:LISTED_NAMES]))
    more = f" and {len(names) - LISTED_NAMES:,} more" if len(names) > LISTED_NAMES else ""
    raise SoulreadError(f"No player in the log is called {name!r}. Its players: {listed}{more}.")


class Sightings(NamedTuple):
    """Hands that look alike in the log, and the terminal histories that each kind can be."""

    counts: Ints  # [kind]
    chance: Floats  # [kind, terminal]: of its cards, and 0 for padding.
    last: Ints  # [the player or the other side, kind, terminal]: their last sequence.


@dataclass(frozen=True, eq=False)
class PlayerLog:
    """One player's hands in order. A long log repeats few different hands, so each goes by a number."""

    game: Game
    different: list[Hand]
    first_seat_chips: Floats  # For each different hand.
    hands: np.ndarray
    seats: np.ndarray
    lines: np.ndarray

    def __getitem__(self, chosen: np.ndarray) -> "PlayerLog":
        return replace(self, hands=self.hands[chosen], seats=self.seats[chosen], lines=self.lines[chosen])

    @property
    def chips(self) -> Floats:
        return self.first_seat_chips[self.hands] * (1 - 2 * self.seats)

    @property
    def other_side(self) -> "PlayerLog":
        return replace(self, seats=1 - self.seats)

    def sightings(self, by_suit: bool = False) -> Sightings:
        game = self.game if by_suit else self.game.suitless
        lookup, counts = endings_by_hand(game), Counter[tuple[int, tuple[int, ...]]]()
        tally = np.bincount(2 * self.hands + self.seats)
        for code in np.flatnonzero(tally).tolist():
            hand = self.different[code // 2]
            counts[code % 2, tuple(lookup[hand if by_suit else hand._replace(suits=())])] += tally[code]
        width = max(len(terminals) for _, terminals in counts)
        terminals = np.array([[*terminals, *[-1] * (width - len(terminals))] for _, terminals in counts])
        seats = np.array([[seat] for seat, _ in counts])
        form = game.form
        return Sightings(
            np.array(list(counts.values())),
            form.chance[terminals] * (terminals >= 0),
            np.array([form.last[seats, terminals], form.last[1 - seats, terminals]]),
        )


@dataclass(frozen=True, eq=False)
class MatchLog:
    game: Game
    ranks: str  # The log's letters, from low to high.
    different: list[Hand]
    first_seat_chips: Floats
    hands: np.ndarray
    lines: np.ndarray
    names: list[str]
    players: np.ndarray  # [hand, seat]: a place in `names`.
    skipped: Skipped

    def of(self, player: str, beside: str | None = None) -> PlayerLog:
        """The hands of a player, or those of them in which `beside` also took part."""
        is_player = self.players == self.names.index(player)
        chosen = is_player.any(axis=1)
        if beside is not None:
            chosen &= (self.players == self.names.index(beside)).any(axis=1)
        seats = is_player[:, 1].astype(np.int8)
        return PlayerLog(self.game, self.different, self.first_seat_chips, self.hands, seats, self.lines)[
            chosen
        ]
