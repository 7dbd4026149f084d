"""What an agent is in the small games. A policy is a table; an agent may have memory.

An agent is started once for a seat and a batch of matches, and gives a player. Before each hand the player
either states its whole strategy (`Planner`), which lets the hand be scored at its exact expectation, or is
asked at each decision that it meets (`Actor`). After each hand it is told what its seat saw.
"""

from typing import NamedTuple, Protocol, TypeAlias, runtime_checkable

import numpy as np

from soulread.games.sequence_form import Floats, Ints


@runtime_checkable
class Planner(Protocol):
    """Plays in the game with suits pooled, `Game.suitless`."""

    def plans(self) -> Floats:
        """[match, sequence]: its realization plan for the next hand."""

    def observe(self, hands: Ints, /) -> None:
        """[match]: a terminal history that looks to this seat like the one that was played.

        It is always the first of those that look the same, so its hidden cards tell nothing.
        """


@runtime_checkable
class Actor(Protocol):
    """Plays in the full game."""

    def act(self, matches: Ints, infosets: Ints) -> Floats:
        """[decision, action]: the chance of each of `game.situations[infoset].legal`, and then zeros."""

    def observe(self, hands: Ints, /) -> None:
        """As for a `Planner`."""


@runtime_checkable
class Informed(Protocol):
    """An opponent that is told more than its seat sees, to make it a harder test. It is never scored."""

    def study(self, played: Ints, plans: Floats | None) -> None:
        """After a hand: the other seat's last sequence in each match, and its plans if it states them."""


Player: TypeAlias = Planner | Actor


class Agent(Protocol):
    def start(self, seat: int, matches: int, rng: np.random.Generator) -> Player:
        """Sit down at `matches` tables with no memory. No table may learn from another."""


class NamedAgent(NamedTuple):
    name: str
    style: str
    agent: Agent
