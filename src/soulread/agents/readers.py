"""Agents that read their opponent from the last few hands."""

from collections.abc import Mapping
from typing import Protocol

import numpy as np
from numba import njit

from soulread.games.exact import choose_best
from soulread.games.game import Game
from soulread.games.sequence_form import (
    SEATS,
    Floats,
    Ints,
    Policy,
    SequenceForm,
    fill_payoffs,
    fill_plan,
    realization_plan,
)
from soulread.games.visible import hand_features
from soulread.opponents.population import Population
from soulread.opponents.posterior import log_likelihoods, opponent_posterior
from soulread.opponents.profiler import Profiler
from soulread.opponents.reads import Read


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


class Reader(Protocol):
    """An agent whose whole memory is a `Window`."""

    length: int

    def evidence(self, seat: int) -> Floats:
        """[terminal history, feature]: what one hand adds to its memory."""

    def plans(self, seat: int, memory: Floats) -> Floats:
        """[match, sequence]: its realization plans, given the summed evidence [match, feature]."""

    def start(self, seat: int, matches: int, rng: np.random.Generator) -> "Reading":
        return Reading(self, seat, matches)


class Reading(Window):
    def __init__(self, reader: Reader, seat: int, matches: int) -> None:
        super().__init__(reader.evidence(seat), reader.length, matches)
        self._reader, self._seat = reader, seat

    def plans(self) -> Floats:
        return self._reader.plans(self._seat, self.memory)


class ProfiledTables(Reader):
    """Plays the table that goes with the profiler's read."""

    def __init__(self, game: Game, profiler: Profiler, tables: Mapping[Read, Policy]) -> None:
        self.length = profiler.length
        self._game, self.profiler, self.tables = game, profiler, tables
        # An agent that was never told about doubt plays its sure table whatever the confidence.
        chosen = [tables.get(read, tables[Read(read.style)]) for read in profiler.reads]
        self._plans = np.array([realization_plan(game.form, policy) for policy in chosen])

    def evidence(self, seat: int) -> Floats:
        return self.profiler.evidence(seat, hand_features(self._game, seat))

    def plans(self, seat: int, memory: Floats) -> Floats:
        return self._plans[self.profiler.read_numbers(seat, memory)]


class Bayes(Reader):
    """Best-responds to the exact posterior over the population, given the last `length` hands."""

    def __init__(self, population: Population, length: int) -> None:
        self.length = length
        self._population = population
        form = population.game.form
        self._payoffs = np.empty((len(SEATS), len(population.opponents), form.action_start[-1]))
        for seat in SEATS:
            for opponent, payoffs in zip(population.opponents, self._payoffs[seat], strict=True):
                fill_payoffs(form, realization_plan(form, opponent.policy), seat, payoffs)

    def evidence(self, seat: int) -> Floats:
        return log_likelihoods(self._population, seat)

    def plans(self, seat: int, memory: Floats) -> Floats:
        payoffs = opponent_posterior(self._population, memory) @ self._payoffs[seat]
        return greedy_plans(self._population.game.form, payoffs, self._population.gto, seat)


@njit(cache=True)
def greedy_plans(form: SequenceForm, payoffs: Floats, equilibrium: Policy, seat: int) -> Floats:
    """[match, sequence]: the best plan for each row of `fill_payoffs`, which are used up."""
    plans, policy = np.zeros_like(payoffs), np.zeros_like(equilibrium)
    for match in range(len(payoffs)):
        choose_best(form, payoffs[match], equilibrium, seat, policy)
        fill_plan(form, policy, seat, plans[match])
    return plans
