"""A game in sequence form, with a name for each of its parts."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from soulread.games import poker
from soulread.games.cache import cached_game
from soulread.games.description import GameSpec, Situation, Terminal
from soulread.games.description import Rounds as Rounds
from soulread.games.sequence_form import (
    Ints,
    Policy,
    SequenceForm,
    layout,
    merged,
    normalised,
    realization_plan,
)
from soulread.games.specs import game_spec
from soulread.games.tree import CHANCE, TERMINAL, Nodes, Routes, Tree, Walked, routes_of


@dataclass(init=False, eq=False, repr=False)
class Game:
    """Get one from `load_game`. A policy is an array with a probability for each sequence of `form`."""

    spec: GameSpec
    form: SequenceForm
    infosets: tuple[str, ...]
    situations: tuple[Situation, ...]
    endings: tuple[Terminal, ...]
    # Only a walked game has these, and so a suitless poker game does not. See `Walked`.
    tree: Tree = field(init=False)
    views: Nodes = field(init=False)

    def __init__(
        self,
        spec: GameSpec,
        form: SequenceForm,
        infosets: tuple[str, ...],
        situations: tuple[Situation, ...],
        endings: tuple[Terminal, ...] = (),
    ) -> None:
        self.spec, self.form = spec, form
        self.infosets = infosets  # OpenSpiel's information-state strings. Two seats may share one.
        self.situations = situations  # One for each information set; suits make them repeat.
        self.full = self  # A suitless game points to the one that it came from.
        if endings:
            self.terminals = endings

    @classmethod
    def from_walk(cls, spec: GameSpec, walked: Walked) -> "Game":
        game = cls(spec, walked.form, walked.infosets, walked.situations)
        game.tree, game.views = walked.tree, walked.views
        return game

    def __repr__(self) -> str:
        return f"Game({self.name!r})"

    @property
    def name(self) -> str:
        return self.spec.name

    @cached_property
    def spiel(self) -> Any:
        """The `pyspiel.Game` that was walked. It is turn-based, even if the game string's is not."""
        from soulread.games.admission import load_spiel

        return load_spiel(self.spec.game_string)

    @cached_property
    def routes(self) -> Routes:
        return routes_of(self.tree)

    def state_at(self, node: int) -> Any:
        """A new `pyspiel.State` for a node of the tree."""
        state = self.spiel.new_initial_state()
        for action in self.tree.action[self.routes.down_to(node)[1:]].tolist():
            state.apply_action(action)
        return state

    @cached_property
    def terminals(self) -> tuple[Terminal, ...]:
        """Every terminal history by name. `form.payoff.size` counts them without making them."""
        player, index, first, children, _, action = (array.tolist() for array in self.tree)
        found, stack = [], [(0, "", Rounds() if self.spec.is_poker else ((),))]
        while stack:
            node, dealt, rounds = stack.pop()
            if player[node] == TERMINAL:
                found.append(Terminal((dealt[:1], dealt[1:2]), dealt[2:], rounds))
            for place in reversed(range(children[node])):
                child = first[node] + place
                if self.spec.is_poker:
                    stack.append((child, *poker.after(self.spec, dealt, rounds, player[node], action[child])))
                else:
                    played = () if player[node] == CHANCE else (self.situations[index[node]].legal[place],)
                    stack.append((child, dealt, (rounds[0] + played,)))
        return tuple(found)

    @property  # type: ignore[no-redef]
    def endings(self) -> tuple[Terminal, ...]:
        """An earlier name for `terminals`."""
        return self.terminals

    @cached_property
    def actions(self) -> tuple[str, ...]:
        """Every action's name, once."""
        return self.spec.actions or tuple(dict.fromkeys(a for s in self.situations for a in s.legal))

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """What files call each information set: its string, after `seat 0: ` if both seats have it."""
        counts = Counter(self.infosets)
        return tuple(
            infoset if counts[infoset] == 1 else f"seat {situation.seat}: {infoset}"
            for infoset, situation in zip(self.infosets, self.situations, strict=True)
        )

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the rules, for a game whose string does not pin them."""
        digest = hashlib.sha256(repr((self.infosets, self.situations)).encode())
        for array in (*self.form, *self.tree, self.views):
            digest.update(array.tobytes())
        return digest.hexdigest()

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
        """The sequences that a seat played in a terminal history, first to last."""
        path = []
        sequence = int(self.form.last[seat, ending])
        while sequence:
            path.append(sequence)
            sequence = int(self.form.parent[self.infoset_of(sequence)])
        return path[::-1]

    @cached_property
    def pooled(self) -> Ints:
        """Each sequence's number in the suitless game. `policy[pooled]` brings a policy back from there."""
        if not self.spec.is_poker:
            return np.arange(self.form.action_start[-1])
        numbers = {move: number for number, move in enumerate(dict.fromkeys(self.moves), start=1)}
        return np.array([0, *(numbers[move] for move in self.moves)])

    @property
    def pooled_terminals(self) -> Ints:
        """Each terminal history's number in the suitless game."""
        return self._pooling[1]

    @property
    def suitless(self) -> "Game":
        """Poker with suits pooled: it has the same value, and each situation occurs once. Else the game."""
        return self._pooling[0]

    @cached_property
    def _pooling(self) -> tuple["Game", Ints]:
        if not self.spec.is_poker or self is not self.full:
            return self, np.arange(self.form.payoff.size)
        parents = dict(zip(self.situations, self.pooled[self.form.parent], strict=True))
        situations, last = tuple(parents), self.pooled[self.form.last]
        form, first, new = merged(
            layout(situations, list(parents.values()), last, self.form.chance, self.form.payoff)
        )
        keys = tuple(situation.key for situation in situations)
        pooled = Game(self.spec, form, keys, situations, tuple(self.terminals[number] for number in first))
        pooled.full = self
        return pooled, new

    def without_suits(self, policy: Policy) -> Policy:
        """The suitless policy that fares as `policy` does against anyone who ignores suits."""
        if not self.spec.is_poker:
            return policy
        form = self.suitless.form
        chances, plan = (
            np.bincount(self.pooled, values).astype(float)
            for values in (policy, realization_plan(self.form, policy))
        )
        return normalised(form, plan, otherwise=normalised(form, chances))


_LOADED: dict[str, Game] = {}


def load_game(name: Any) -> Game:
    """A two-player zero-sum game with perfect recall and up to a million terminal histories.

    Args:
        name: a key of `games` in params.yaml, an OpenSpiel game string or a `pyspiel.Game`.

    A simultaneous game becomes turn-based. A constant-sum game becomes zero-sum: each payoff loses half of
    the constant. A game that does not fit raises `SoulreadError`, with the reason.

    >>> load_game("matrix_rps").situations[0].legal
    ('Rock', 'Paper', 'Scissors')
    """
    return game_of(game_spec(name))


def game_of(spec: GameSpec) -> Game:
    """The game that a description stands for. A process loads each once."""
    if repr(spec) not in _LOADED:
        _LOADED[repr(spec)] = Game.from_walk(spec, cached_game(spec))
    return _LOADED[repr(spec)]


load_any_game = load_game
