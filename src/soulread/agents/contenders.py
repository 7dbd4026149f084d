"""Agents that play many matches at once from one seat, and may change their plan after every hand."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from soulread.games.sequence_form import Floats, Ints


class Contender(Protocol):
    def plans(self) -> Floats:
        """[match, sequence], for the next hand."""

    def observe(self, endings: Ints) -> None:
        """How each match's hand ended. It may use only what its seat can see."""


class Reader(Protocol):
    @property
    def length(self) -> int:
        """How many hands it remembers."""

    def evidence(self, seat: int) -> Floats:
        """[ending, feature]: what one hand adds to its memory. It may use only what `seat` can see."""

    def plans(self, seat: int, memory: Floats) -> Floats:
        """[match, sequence]: its plan for the next hand, given the summed evidence [match, feature]."""


Entrant = Callable[[int, int], Contender]  # From a seat and a number of matches.


class Unchanging:
    def __init__(self, plan: Floats, matches: int) -> None:
        self._plans = np.tile(plan, (matches, 1))

    def plans(self) -> Floats:
        return self._plans

    def observe(self, endings: Ints) -> None:
        pass


class Window:
    """The summed evidence of each match's last few hands."""

    def __init__(self, evidence: Floats, length: int, matches: int) -> None:
        self.memory = np.zeros((matches, evidence.shape[1]))
        self._evidence, self._recent, self._hands = evidence, np.zeros((length, matches), np.int64), 0

    def observe(self, endings: Ints) -> None:
        oldest = self._recent[self._hands % len(self._recent)]
        if self._hands >= len(self._recent):
            self.memory -= self._evidence[oldest]
        self.memory += self._evidence[endings]
        oldest[:], self._hands = endings, self._hands + 1


class Reading(Window):
    def __init__(self, reader: Reader, seat: int, matches: int) -> None:
        super().__init__(reader.evidence(seat), reader.length, matches)
        self._reader, self._seat = reader, seat

    def plans(self) -> Floats:
        return self._reader.plans(self._seat, self.memory)
