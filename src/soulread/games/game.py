"""A game in sequence form, with a name for each of its parts."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from soulread.core.errors import SoulreadError
from soulread.games.cache import cached_walk
from soulread.games.dice import dice_spec, is_dice
from soulread.games.sequence_form import Ints, Policy, SequenceForm, normalised, realization_plan
from soulread.games.specs import GameSpec, Situation, Terminal, game_spec
from soulread.games.specs import Rounds as Rounds
from soulread.games.walk import layout


@dataclass(frozen=True, eq=False)
class Game:
    spec: GameSpec
    form: SequenceForm
    infosets: tuple[str, ...]  # OpenSpiel's information-state strings.
    situations: tuple[Situation, ...]  # One for each information set; suits make them repeat.
    terminals: tuple[Terminal, ...]

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def endings(self) -> tuple[Terminal, ...]:
        """An earlier name for `terminals`."""
        return self.terminals

    def sequences(self, infoset: int) -> slice:
        """Where a policy holds the chances of `situations[infoset].legal`."""
        return slice(self.form.action_start[infoset], self.form.action_start[infoset + 1])

    @cached_property
    def moves(self) -> tuple[tuple[Situation, str], ...]:
        """The situation and action of sequence 1, 2 and so on."""
        return tuple((situation, action) for situation in self.situations for action in situation.legal)

    def infoset_of(self, sequences: Any) -> Any:
        """The information set of one sequence, or of each in an array."""
        return np.searchsorted(self.form.action_start, sequences, side="right") - 1

    def path(self, seat: int, ending: int) -> list[int]:
        """The sequences that a seat played in a hand, first to last."""
        path = []
        sequence = int(self.form.last[seat, ending])
        while sequence:
            path.append(sequence)
            sequence = int(self.form.parent[self.infoset_of(sequence)])
        return path[::-1]

    @cached_property
    def pooled(self) -> Ints:
        """Each sequence's number in the suitless game. `policy[pooled]` brings a policy back from there."""
        numbers = {move: number for number, move in enumerate(dict.fromkeys(self.moves), start=1)}
        return np.array([0, *(numbers[move] for move in self.moves)])

    @cached_property
    def suitless(self) -> "Game":
        """The same game with suits pooled. It has the same value, and each situation occurs once."""
        parents = dict(zip(self.situations, self.pooled[self.form.parent], strict=True))
        last, first, merged = np.unique(
            self.pooled[self.form.last], axis=1, return_index=True, return_inverse=True
        )
        situations, chance = tuple(parents), np.bincount(merged, self.form.chance)
        form = layout(situations, list(parents.values()), last, chance, self.form.payoff[first])
        keys = tuple(situation.key for situation in situations)
        return Game(self.spec, form, keys, situations, tuple(self.terminals[terminal] for terminal in first))

    def without_suits(self, policy: Policy) -> Policy:
        """The suitless policy that fares as `policy` does against anyone who ignores suits."""
        form = self.suitless.form
        chances, plan = (
            np.bincount(self.pooled, values).astype(float)
            for values in (policy, realization_plan(self.form, policy))
        )
        return normalised(form, plan, otherwise=normalised(form, chances))


def load_game(name: str) -> Game:
    """One of the poker games."""
    if is_dice(name):
        raise SoulreadError("Liar's Dice works only with solve, exploitability, evaluate and cycles.")
    return load_any_game(name)


def load_any_game(name: str) -> Game:
    """Also Liar's Dice, for work that needs no poker: solving, and exact values."""
    return _compile(_spec(name).name)


def _spec(name: str) -> GameSpec:
    return dice_spec(name) if is_dice(name) else game_spec(name)


@cache
def _compile(name: str) -> Game:
    spec = _spec(name)
    return Game(spec, *cached_walk(spec))
