"""Opponents that fight back: one switches style, one learns, and one feigns a weakness.

All take a suitless population. `learn` and `feign` are `Informed`: they are told more than a seat sees.
"""

from dataclasses import dataclass

import numpy as np
from numba import njit

from soulread.agents.config import FightConfig
from soulread.games.exact import choose_best
from soulread.games.sequence_form import (
    Floats,
    Ints,
    Policy,
    SequenceForm,
    fill_payoffs,
    fill_plan,
    realization_plan,
)
from soulread.games.sums import ancestry, realization_plans, shares
from soulread.opponents.population import Population

KINDS = ("switch", "learn", "feign")
INFORMED = ("learn", "feign")
# The learner starts by expecting the equilibrium, as firmly as after one visit to each situation.
FIRST_BELIEF = 1.0


def turn_of(kind: str, hands: int) -> int:
    """The first hand in which it fights back."""
    return 0 if kind == "learn" else hands // 2


@njit(cache=True)
def best_plans(form: SequenceForm, against: Floats, equilibrium: Policy, seat: int) -> Floats:
    """[match, sequence]: the best response to each realization plan."""
    plans, policy, values = np.zeros_like(against), np.zeros_like(equilibrium), np.empty_like(equilibrium)
    for match in range(len(against)):
        fill_payoffs(form, against[match], seat, values)
        choose_best(form, values, equilibrium, seat, policy)
        fill_plan(form, policy, seat, plans[match])
    return plans


class _Player:
    """Counts the hands, and knows the population."""

    def __init__(
        self, population: Population, config: FightConfig, seat: int, matches: int, rng: np.random.Generator
    ) -> None:
        self._population, self._config, self._seat, self._hand = population, config, seat, 0
        self._styles = np.array([opponent.style for opponent in population.opponents])
        self._plans = np.zeros((matches, population.gto.size))
        self._sit_down(rng)

    def _sit_down(self, rng: np.random.Generator) -> None:
        raise NotImplementedError

    def plans(self) -> Floats:
        return self._plans

    def observe(self, hands: Ints) -> None:
        self._hand += 1

    def _draw(self, rng: np.random.Generator, but_not: str) -> int:
        """A member of the population, of another style than this if there is one."""
        weights = self._population.weights * ((self._styles != but_not) | (self._styles == but_not).all())
        return rng.choice(weights.size, p=weights / weights.sum())

    def _plans_of(self, members: list[int]) -> Floats:
        form = self._population.game.form
        return np.array([realization_plan(form, opponent.policy) for opponent in self._population.opponents])[
            members
        ]

    def _best(self, against: Floats) -> Floats:
        form = self._population.game.form
        return best_plans(form, np.ascontiguousarray(against), self._population.gto, self._seat)

    def _believed(self, counts: Floats) -> Floats:
        """[match, sequence]: the plans that counts of the other seat's last sequences suggest."""
        game = self._population.game
        weights = counts @ ancestry(game) + FIRST_BELIEF * self._population.gto + 1e-9
        return realization_plans(game, shares(game.form, weights))


class _Switch(_Player):
    """Plays as one opponent of the population, and from the turn on as one of another style."""

    def _sit_down(self, rng: np.random.Generator) -> None:
        first = [self._draw(rng, but_not="") for _ in self._plans]
        second = [self._draw(rng, but_not=self._styles[member]) for member in first]
        self._plans, self._second = self._plans_of(first), self._plans_of(second)

    def plans(self) -> Floats:
        return self._plans if self._hand < turn_of("switch", self._config.hands) else self._second


class _Learn(_Player):
    """Sees the other's card after each hand, and best-responds to what it has counted."""

    def _sit_down(self, rng: np.random.Generator) -> None:
        self._counts = np.zeros_like(self._plans)

    def plans(self) -> Floats:
        if self._hand % self._config.relearn_every == 0:
            self._plans = self._best(self._believed(self._counts))
            self._counts *= 0.5 ** (self._config.relearn_every / self._config.half_life)
        return self._plans

    def study(self, played: Ints, plans: Floats | None) -> None:
        self._counts[np.arange(played.size), played] += 1


class _Feign(_Player):
    """Plays as one opponent, and from the turn on best-responds to the strategy that this drew out."""

    def _sit_down(self, rng: np.random.Generator) -> None:
        # An equilibrium has no counter to draw out.
        balanced = self._population.members(self._population.gto_name)[0].style
        self._plans = self._plans_of([self._draw(rng, but_not=balanced) for _ in self._plans])
        self._studied, self._counts = np.zeros((2, *self._plans.shape))
        self._turn = turn_of("feign", self._config.hands)

    def plans(self) -> Floats:
        if self._hand == self._turn:
            self._plans = self._best(self._studied if self._studied.any() else self._believed(self._counts))
        return self._plans

    def study(self, played: Ints, plans: Floats | None) -> None:
        """It studies the second half of its feint. Of an agent that states no plan it counts the actions."""
        if self._turn // 2 <= self._hand < self._turn:
            self._counts[np.arange(played.size), played] += 1
            self._studied += 0 if plans is None else plans


_PLAYERS = dict(zip(KINDS, (_Switch, _Learn, _Feign), strict=True))


@dataclass(frozen=True, eq=False)
class AdaptiveOpponent:
    kind: str
    population: Population
    config: FightConfig

    def start(self, seat: int, matches: int, rng: np.random.Generator) -> _Player:
        return _PLAYERS[self.kind](self.population, self.config, seat, matches, rng)


class EveryKind:
    """One player for `config.matches` matches of each kind, in the order of KINDS."""

    def __init__(
        self, population: Population, config: FightConfig, seat: int, rng: np.random.Generator
    ) -> None:
        self._parts = [_PLAYERS[kind](population, config, seat, config.matches, rng) for kind in KINDS]
        self._rows = [slice(n * config.matches, (n + 1) * config.matches) for n in range(len(KINDS))]

    def plans(self) -> Floats:
        return np.concatenate([part.plans() for part in self._parts])

    def study(self, played: Ints, plans: Floats | None) -> None:
        for part, rows in zip(self._parts, self._rows, strict=True):
            if isinstance(part, _Learn | _Feign):
                part.study(played[rows], None if plans is None else plans[rows])

    def observe(self, hands: Ints, /) -> None:
        for part, rows in zip(self._parts, self._rows, strict=True):
            part.observe(hands[rows])
