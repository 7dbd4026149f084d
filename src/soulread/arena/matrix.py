"""Every agent against every opponent, in both seats."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from soulread.agents.language_model import Play, Tables, read_tables
from soulread.agents.readers import Bayes, ProfiledTables
from soulread.arena.config import FIXED_AGENTS, EvaluationConfig
from soulread.arena.live import Reader, play_matches
from soulread.arena.scores import Scores, exact_scores
from soulread.core.errors import SoulreadError
from soulread.games.exact import exploitability, mix
from soulread.games.sequence_form import SEATS, Policy
from soulread.opponents.population import Opponent, Population
from soulread.opponents.profiler import Profiler
from soulread.opponents.rules import make_policy

# How an agent is measured unless a condition says otherwise: with the live profiler if it reads.
STANDARD = "standard"
TRUE_STYLE = "true style"
SHUFFLED = "shuffled description"
NEW_WORDING = "held-out wording"
NEW_OPPONENTS = "held-out opponents"
# A model is also scored in the way of playing that the config does not name.
OTHER_PLAY: dict[Play, str] = {"likeliest": "likeliest action", "sampled": "sampled action"}


class Result(NamedTuple):
    agent: str
    run: int
    condition: str
    scores: Scores
    population: Population  # Whom the scores are against.


@dataclass(frozen=True)
class Tournament:
    population: Population  # Suitless.
    profilers: Sequence[Profiler]  # The first is the standard one.
    config: EvaluationConfig
    seed: int
    strangers: Population | None = None  # The held-out opponents.

    def results(self, probabilities: Mapping[str, pd.DataFrame]) -> Iterator[Result]:
        """`probabilities` holds each language-model agent's tabulation."""
        tables = self._tables(probabilities, self.config.play)
        for condition, rivals in ((STANDARD, self.population), (NEW_OPPONENTS, self.strangers)):
            if rivals:
                for name, scores in self._yardsticks(rivals):
                    yield Result(name, 0, condition, scores, rivals)
                for agent, (usual, *_) in tables.items():
                    yield Result(*agent, condition, self._play(rivals, usual, self.profilers[0]), rivals)
        for profiler in self.profilers[1:]:
            scores = self._live(self.population, Bayes(self.population, profiler.length))
            yield Result("bayes", 0, f"k={profiler.length}", scores, self.population)
        for agent, wordings in tables.items():
            if wordings[0].reads_opponent:
                for condition, scores in self._other_reads(*wordings):
                    yield Result(*agent, condition, scores, self.population)
        for play in OTHER_PLAY.keys() - {self.config.play}:
            for agent, (usual, *_) in self._tables(probabilities, play).items():
                scores = self._play(self.population, usual, self.profilers[0])
                yield Result(*agent, OTHER_PLAY[play], scores, self.population)

    def _tables(
        self, probabilities: Mapping[str, pd.DataFrame], play: Play
    ) -> dict[tuple[str, int], list[Tables]]:
        return {
            (name, int(run)): read_tables(self.population.game, rows, play)
            for name, frame in probabilities.items()
            for run, rows in frame.groupby("run")
        }

    def _yardsticks(self, rivals: Population) -> Iterator[tuple[str, Scores]]:
        """All but `best-response` know only the usual population."""
        known = self.population
        for name in FIXED_AGENTS:
            yield name, _fixed(rivals, known.policy(name))
        yield "bayes", self._live(rivals, Bayes(known, self.profilers[0].length))
        yield "best-response", exact_scores(known.game, rivals.opponents, lambda o: known.counter(o.policy))

    def _other_reads(self, usual: Tables, *held_out: Tables) -> Iterator[tuple[str, Scores]]:
        population, game = self.population, self.population.game
        for profiler in self.profilers[1:]:
            yield f"k={profiler.length}", self._play(population, usual, profiler)
        yield TRUE_STYLE, exact_scores(game, population.opponents, lambda o: usual.told(o.style))
        # The control: each hand's description is that of an opponent drawn at random.
        shuffled = mix(game.form, [usual.told(o.style) for o in population.opponents], population.weights)
        yield SHUFFLED, _fixed(population, shuffled)
        if held_out:
            each = [self._play(population, tables, self.profilers[0]) for tables in held_out]
            chips, wins = np.mean([(scores.chips, scores.wins) for scores in each], axis=0)
            yield NEW_WORDING, Scores(chips, wins)

    def _play(self, rivals: Population, tables: Tables, profiler: Profiler) -> Scores:
        if tables.reads_opponent:
            return self._live(rivals, ProfiledTables(rivals.game, profiler, tables.policies))
        return _fixed(rivals, tables.told(""))

    def _live(self, rivals: Population, reader: Reader) -> Scores:
        return play_matches(rivals, reader, self.config.matches, self.seed)


def _fixed(rivals: Population, policy: Policy) -> Scores:
    return exact_scores(rivals.game, rivals.opponents, lambda _: policy)


def held_out_population(population: Population, config: EvaluationConfig) -> Population | None:
    """The held-out opponents, whose rules start from the population's `gto`."""
    opponents = []
    for name, entry in config.held_out.items():
        try:
            policy = make_policy(population.game, entry.rule, entry.args, lambda: population.gto)
        except SoulreadError as error:
            where = f"evaluation.{population.game.name}.held_out.{name}"
            raise SoulreadError(f"params.yaml: {where}: {error}") from None
        opponents.append(Opponent(name, entry.style, policy))
    return replace(population, opponents=tuple(opponents)) if opponents else None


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


def strategies(population: Population, tables: Mapping[str, Tables]) -> pd.DataFrame:
    """The exploitability of every fixed strategy, and the share of a model's replies that are invalid."""
    form = population.game.form
    rows = [(name, "", "", exploitability(form, population.policy(name)), 0.0) for name in FIXED_AGENTS]
    for name, agent in tables.items():
        for read, policy in agent.policies.items():
            confidence = read.confidence if agent.reads_opponent else ""
            rows.append(
                (name, read.style, confidence, exploitability(form, policy), agent.invalid_share[read])
            )
    return pd.DataFrame(rows, columns=["agent", "style", "confidence", "exploitability", "invalid_share"])
