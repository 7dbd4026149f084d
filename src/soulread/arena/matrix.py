"""Every agent against every opponent, in both seats."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from soulread.agents.fixed import Fixed, as_agents
from soulread.agents.language_model import Play, Tables, read_tables
from soulread.agents.open_model import OpenModel
from soulread.agents.protocol import Agent
from soulread.agents.readers import Bayes, ProfiledTables
from soulread.agents.trained import table_agent
from soulread.arena.config import FIXED_AGENTS, EvaluationConfig
from soulread.arena.scores import Scores, exact_scores
from soulread.arena.scoring import Schedule, score
from soulread.games.exact import exploitability, mix
from soulread.games.sequence_form import SEATS, Policy
from soulread.opponents.population import Population
from soulread.opponents.profiler import Profiler
from soulread.opponents.reads import Read

# How an agent is measured unless a condition says otherwise: with the live profiler if it reads.
STANDARD = "standard"
TRUE_STYLE = "true style"
SHUFFLED = "shuffled description"
NEW_WORDING = "held-out wording"
NEW_OPPONENTS = "held-out opponents"
# The control for a trained model: the profiler and the policies that labelled its mixture, with no model.
OWN_LOOKUP = "lookup of its labels"
# A model is also scored in the way of playing that the config does not name.
OTHER_PLAY: dict[Play, str] = {"likeliest": "likeliest action", "sampled": "sampled action"}


class Result(NamedTuple):
    agent: str
    run: int
    condition: str
    scores: Scores
    population: Population  # Whom the scores are against.


@dataclass(frozen=True)
class Matrix:
    population: Population  # Suitless.
    profilers: Sequence[Profiler]  # The first is the standard one.
    config: EvaluationConfig
    seed: int
    held_out: Population | None = None
    # Whoever else is to be scored, and for each trained model the policies that labelled its mixture.
    agents: Mapping[str, Agent] = field(default_factory=dict)
    labels: Mapping[str, Mapping[Read, Policy]] = field(default_factory=dict)

    def results(self, probabilities: Mapping[str, pd.DataFrame]) -> Iterator[Result]:
        """`probabilities` holds each language-model agent's tabulation."""
        tables, known = self._tables(probabilities, self.config.play), self.population
        populations = {STANDARD: known} | ({NEW_OPPONENTS: self.held_out} if self.held_out else {})
        for condition, opponents in populations.items():
            tally = condition == STANDARD
            for name, scores in self._yardsticks(opponents, tally):
                yield Result(name, 0, condition, scores, opponents)
            for model, (usual, *_) in tables.items():
                scores = self._play(opponents, usual, self.profilers[0], tally)
                yield Result(*model, condition, scores, opponents)
        for profiler in self.profilers[1:]:
            scores = self._score(known, Bayes(known, profiler.length))
            yield Result("bayes", 0, f"k={profiler.length}", scores, known)
        for model, wordings in tables.items():
            if wordings[0].reads_opponent:
                for condition, scores in self._other_reads(*wordings):
                    yield Result(*model, condition, scores, known)
        for play in OTHER_PLAY.keys() - {self.config.play}:
            for model, (usual, *_) in self._tables(probabilities, play).items():
                yield Result(*model, OTHER_PLAY[play], self._play(known, usual, self.profilers[0]), known)
        for condition, opponents in populations.items():
            for name, agent in self.agents.items():
                yield Result(
                    name, 0, condition, self._score(opponents, agent, condition == STANDARD), opponents
                )
        for name, agent in self.agents.items():
            if isinstance(agent, OpenModel):
                told = [agent.told(opponent.policy) for opponent in known.opponents]
                yield Result(name, 0, SHUFFLED, self._shuffled(told), known)
        for name, labels in self.labels.items():
            yield Result(
                name, 0, OWN_LOOKUP, self._play(known, self._lookup(labels), self.profilers[0]), known
            )

    def _tables(
        self, probabilities: Mapping[str, pd.DataFrame], play: Play
    ) -> dict[tuple[str, int], list[Tables]]:
        return {
            (name, int(run)): read_tables(self.population.game, rows, play)
            for name, frame in probabilities.items()
            for run, rows in frame.groupby("run")
        }

    def _lookup(self, labels: Mapping[Read, Policy]) -> Tables:
        """Told of a style that the mixture left out, it plays the equilibrium."""
        unseen = {} if Read("") in labels else {Read(s): self.population.gto for s in self.population.styles}
        return Tables(unseen | dict(labels), {})

    def _yardsticks(self, opponents: Population, tally: bool) -> Iterator[tuple[str, Scores]]:
        """All but `best-response` know only the usual population."""
        known = self.population
        for name in FIXED_AGENTS:
            yield name, self._score(opponents, Fixed(known.game, known.policy(name)), tally)
        yield "bayes", self._score(opponents, Bayes(known, self.profilers[0].length), tally)
        yield (
            "best-response",
            exact_scores(known.game, opponents.opponents, lambda o: known.counter(o.policy), tally),
        )

    def _other_reads(self, usual: Tables, *held_out: Tables) -> Iterator[tuple[str, Scores]]:
        population, game = self.population, self.population.game
        for profiler in self.profilers[1:]:
            yield f"k={profiler.length}", self._play(population, usual, profiler)
        yield TRUE_STYLE, exact_scores(game, population.opponents, lambda o: usual.told(o.style))
        yield SHUFFLED, self._shuffled([usual.told(o.style) for o in population.opponents])
        if held_out:
            each = [self._play(population, tables, self.profilers[0]) for tables in held_out]
            chips, wins = np.mean([(scores.chips, scores.wins) for scores in each], axis=0)
            yield NEW_WORDING, Scores(chips, wins)

    def _shuffled(self, told: Sequence[Policy]) -> Scores:
        """The control: each hand's description is that of an opponent drawn at random."""
        known = self.population
        return self._score(known, Fixed(known.game, mix(known.game.form, told, known.weights)))

    def _play(self, opponents: Population, tables: Tables, profiler: Profiler, tally: bool = False) -> Scores:
        return self._score(opponents, table_agent(opponents.game, tables, lambda: profiler), tally)

    def _score(self, opponents: Population, agent: Agent, tally: bool = False) -> Scores:
        game, schedule = (
            opponents.game,
            Schedule(opponents.game.spec.match_hands, self.config.matches, self.seed),
        )
        baseline = Fixed(game, self.population.gto)
        return score(game, agent, as_agents(game, opponents.opponents), schedule, baseline, tally)


def matrix(population: Population, results: Sequence[Result]) -> pd.DataFrame:
    """Each agent's first run in the standard condition."""
    standard = [result for result in results if result.run == 0 and result.condition == STANDARD]
    return pd.DataFrame(row for r in standard for row in r.scores.rows(r.agent, population.opponents))


def averages(results: Sequence[Result]) -> pd.DataFrame:
    return pd.DataFrame(
        {"agent": result.agent, "run": result.run, "condition": result.condition, "seat": label}
        | result.scores.average(result.population.weights, seats)
        for result in results
        for label, seats in (("0", [0]), ("1", [1]), ("both", SEATS))
    )


def by_style(population: Population, results: Sequence[Result]) -> pd.DataFrame:
    """Every run in the standard condition, against each style, over both seats."""
    styles = np.array([opponent.style for opponent in population.opponents])
    return pd.DataFrame(
        {"agent": result.agent, "run": result.run, "style": style}
        | result.scores.average(population.weights * (styles == style), SEATS)
        for result in results
        if result.condition == STANDARD
        for style in population.styles
    )


def strategies(
    population: Population, tables: Mapping[str, Tables], others: Mapping[str, Agent] | None = None
) -> pd.DataFrame:
    """The exploitability of every fixed strategy, and the share of a model's replies that are invalid."""
    form = population.game.form
    rows = [(name, "", "", exploitability(form, population.policy(name)), 0.0) for name in FIXED_AGENTS]
    for name, agent in tables.items():
        for read, policy in agent.policies.items():
            confidence = read.confidence if agent.reads_opponent else ""
            rows.append(
                (name, read.style, confidence, exploitability(form, policy), agent.invalid_share[read])
            )
    for name, other in (others or {}).items():
        if isinstance(other, Fixed):
            rows.append((name, "", "", exploitability(other.game.form, other.policy), 0.0))
        elif isinstance(other, ProfiledTables):
            rows += [
                (name, *read, exploitability(form, policy), 0.0) for read, policy in other.tables.items()
            ]
    return pd.DataFrame(rows, columns=["agent", "style", "confidence", "exploitability", "invalid_share"])
