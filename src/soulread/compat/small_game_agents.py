"""The release's types for "something that plays" and its match loops, on today's protocol and runner."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
import pandas as pd

from soulread.agents.adaptive_opponents import EveryKind
from soulread.agents.config import EvaluationConfig, FightConfig
from soulread.agents.fixed import as_agents
from soulread.agents.language_model import Tables
from soulread.agents.protocol import Planner
from soulread.agents.readers import Reader, Reading
from soulread.agents.registry import Registry
from soulread.agents.trained import Trained
from soulread.arena.fights import play_fights
from soulread.arena.kernels import expected_hand
from soulread.arena.matrix import Matrix
from soulread.arena.scores import Scores
from soulread.arena.scoring import Schedule, score
from soulread.core.seeds import generator
from soulread.formats import populations
from soulread.games.sequence_form import Floats, Ints, Policy, SequenceForm, realization_plan
from soulread.opponents.population import Population
from soulread.opponents.profiler import Profiler

READERS = ("bayes", "budgeted")


class Contender(Planner, Protocol):
    def observe(self, endings: Ints) -> None: ...


Entrant = Callable[[int, int], Any]


class _Entered(NamedTuple):
    entrant: Entrant

    def start(self, seat: int, matches: int, rng: np.random.Generator) -> Planner:
        return self.entrant(seat, matches)


class Unchanging:
    def __init__(self, plan: Floats, matches: int) -> None:
        self._plans = np.tile(plan, (matches, 1))

    def plans(self) -> Floats:
        return self._plans

    def observe(self, endings: Ints) -> None:
        pass


class Rivals:
    def __init__(
        self, population: Population, config: FightConfig, seat: int, rng: np.random.Generator
    ) -> None:
        self._player, self._played = (
            EveryKind(population, config, seat, rng),
            population.game.form.last[1 - seat],
        )

    def plans(self) -> Floats:
        return self._player.plans()

    def observe(self, endings: Ints, agent_plans: Floats) -> None:
        self._player.study(self._played[endings], agent_plans)
        self._player.observe(endings)


@dataclass(frozen=True, eq=False)
class Lineup:
    population: Population

    @cached_property
    def _trained(self) -> Trained:
        return Trained(self.population.game)

    @property
    def language_models(self) -> dict[str, Path]:
        return self._trained.language_models

    @property
    def length(self) -> int:
        return self._trained.length

    @property
    def profiler(self) -> Profiler:
        return self._trained.profiler

    def probabilities(self, name: str) -> pd.DataFrame:
        return self._trained.probabilities(name)

    def tables(self, name: str) -> Tables:
        return self._trained.tables(name)

    def fixed(self, policy: Policy) -> Entrant:
        return lambda _, matches: Unchanging(realization_plan(self.population.game.form, policy), matches)

    def entrant(self, name: str) -> Entrant:
        if name not in (*READERS, *self.language_models):
            return self.fixed(self.population.policy(name))
        agent = Registry(self.population.game.name, self.population).named(name)
        return lambda seat, matches: agent.start(seat, matches, generator(0))


class Tournament(Matrix):
    def __init__(
        self,
        population: Population,
        profilers: Sequence[Profiler],
        config: EvaluationConfig,
        seed: int,
        strangers: Population | None = None,
    ) -> None:
        super().__init__(population, profilers, config, seed, strangers)

    @property
    def strangers(self) -> Population | None:
        return self.held_out


def held_out_population(population: Population, config: EvaluationConfig) -> Population | None:
    return populations.held_out_population(population, config.held_out)


def _as_it_is(population: Population) -> Population:
    """Released players planned in the population's own game, where today's always pool the suits."""
    if population.game is population.game.suitless:
        return population
    game = copy.copy(population.game)
    sequences, terminals = np.arange(game.form.action_start[-1]), np.arange(game.form.payoff.size)
    vars(game).update(full=game, pooled=sequences, _pooling=(game, terminals))
    return replace(population, game=game)


def play_matches(population: Population, reader: Reader, matches: int, seed: int) -> Scores:
    game, agent = _as_it_is(population).game, _Entered(lambda seat, count: Reading(reader, seat, count))
    return score(
        game, agent, as_agents(game, population.opponents), Schedule(game.spec.match_hands, matches, seed)
    )


def fight(population: Population, entrant: Entrant, config: FightConfig, seed: int) -> Floats:
    return play_fights(_as_it_is(population), _Entered(entrant), config, seed)


def play_hand(
    plans: Floats, others: Floats, own: Ints, other: Ints, chance: Floats, payoff: Floats, draws: Floats
) -> tuple[Floats, Ints]:
    none = np.zeros(0, np.int64)
    form = SequenceForm(none, none, none, np.array([own, other]), chance, payoff)
    chips, _, terminals = expected_hand(form, 0, plans, others, draws)
    return chips, terminals
