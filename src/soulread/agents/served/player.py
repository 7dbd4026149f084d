"""A served model at the tables. The decisions that wait at one time are asked together."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from soulread.agents.served.prompts import Memory
from soulread.games.game import Game
from soulread.games.sequence_form import Floats, Ints


class Question(NamedTuple):
    messages: list[dict[str, str]]
    legal: tuple[str, ...]
    match: int  # Two matches that have gone alike still get replies of their own.


class Model(Protocol):
    def choose(self, questions: Sequence[Question]) -> list[str | None]:
        """A legal action for each question, or None for an invalid reply."""

    def finished(self, hands: int) -> None:
        """This many more hands are over."""


class ServedAgent:
    def __init__(self, game: Game, model: Model, history: int) -> None:
        self.game, self.model, self.history = game, model, history

    def start(self, seat: int, matches: int, rng: np.random.Generator) -> "_Player":
        memories = [Memory(self.game, seat, self.history) for _ in range(matches)]
        return _Player(self.game, self.model, memories, rng.integers(2**63, size=matches).tolist())


class _Player:
    def __init__(self, game: Game, model: Model, memories: list[Memory], numbers: list[int]) -> None:
        self._game, self._model, self._memories, self._numbers = game, model, memories, numbers

    def act(self, matches: Ints, infosets: Ints) -> Floats:
        legal = [self._game.situations[infoset].legal for infoset in infosets]
        questions = {
            row: Question(self._memories[match].messages(infoset), legal[row], self._numbers[match])
            for row, (match, infoset) in enumerate(zip(matches, infosets, strict=True))
            if len(legal[row]) > 1
        }
        chosen = dict(zip(questions, self._model.choose(list(questions.values())), strict=True))
        chances = np.zeros((len(legal), max(map(len, legal))))
        for row, actions in enumerate(legal):
            if (action := chosen.get(row)) is None:  # An invalid reply, or a forced move.
                chances[row, : len(actions)] = 1 / len(actions)
            else:
                chances[row, actions.index(action)] = 1
        return chances

    def observe(self, hands: Ints, /) -> None:
        for memory, terminal in zip(self._memories, hands.tolist(), strict=True):
            memory.add(terminal)
        self._model.finished(hands.size)


def most_questions(game: Game) -> int:
    """The most that one hand in each of the two seats can ask."""
    form = game.form
    asked = np.zeros(form.action_start[-1], np.int64)  # Up to and including each sequence.
    for infoset, situation in enumerate(game.situations):  # Parents come first.
        asked[game.sequences(infoset)] = asked[form.parent[infoset]] + (len(situation.legal) > 1)
    return int(asked[form.last].max(axis=1).sum())
