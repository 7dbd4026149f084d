"""What an agent is in the small games. A policy is a table; an agent may have memory.

An agent is started once for a seat and a batch of matches, and gives a player. Before each hand the player
either states its whole strategy (`Planner`), which lets the hand be scored at its exact expectation, or is
asked at each decision that it meets (`Actor`). After each hand it is told what its seat saw.
"""

from collections.abc import Sequence
from typing import Protocol, TypeAlias, runtime_checkable

import numpy as np

from soulread.games.sequence_form import Floats, Ints


@runtime_checkable
class Planner(Protocol):
    """Plays in the game with suits pooled, `Game.suitless`."""

    def plans(self) -> Floats:
        """[match, sequence]: its realization plan for the next hand."""

    def observe(self, hands: Ints) -> None:
        """[match]: a terminal history that looks to this seat like the one that was played.

        It is always the first of those that look the same, so its hidden cards tell nothing.
        """


@runtime_checkable
class Actor(Protocol):
    """Plays in the full game."""

    def act(self, match: int, infoset: int) -> Sequence[float]:
        """The chance of each of `game.situations[infoset].legal`."""

    def observe(self, hands: Ints) -> None:
        """As for a `Planner`."""


Player: TypeAlias = Planner | Actor


class Agent(Protocol):
    def start(self, seat: int, matches: int, rng: np.random.Generator) -> Player:
        """Sit down at `matches` tables with no memory. No table may learn from another."""
