"""Keeping a learner's decisions while it plays."""

from typing import NamedTuple, Protocol

import numpy as np

from soulread.holdem.view import View


class Policy(Protocol):
    reads: bool

    def observe(self, view: View) -> np.ndarray: ...

    def decide(self, inputs: np.ndarray, legal: np.ndarray) -> np.ndarray: ...


class Decisions(NamedTuple):
    inputs: np.ndarray
    legal: np.ndarray
    probabilities: np.ndarray
    table: np.ndarray
    turn: np.ndarray


class Recorder:
    """Plays as its policy does. `table` and `turn` later find each action in the finished hands."""

    any_size = True  # A translated hand would have other turns than the finished one.

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.reads = policy.reads
        self._kept: list[Decisions] = []

    def probabilities(self, view: View) -> np.ndarray:
        inputs = self.policy.observe(view)
        chances = self.policy.decide(inputs, view.legal)
        self._kept.append(Decisions(inputs, view.legal, chances, view.table, view.betting["turn"]))
        return chances

    def drain(self) -> Decisions | None:
        """The decisions since the last call. None if there were none, as when the button folds at once."""
        kept, self._kept = self._kept, []
        return Decisions(*(np.concatenate(field) for field in zip(*kept, strict=True))) if kept else None
