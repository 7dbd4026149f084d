"""Score every agent of one game, and write the policies that its language models play."""

import pandas as pd

from soulread.agents.config import EvaluationConfig
from soulread.agents.language_model import read_tables, sample_replies
from soulread.agents.open_model import read_accuracy
from soulread.agents.registry import Registry
from soulread.arena.config import YARDSTICKS
from soulread.arena.habits import habits
from soulread.arena.matrix import Matrix, averages, by_style, matrix, strategies
from soulread.core.files import write_csv
from soulread.core.params import param
from soulread.core.progress import progress
from soulread.formats.populations import held_out_population
from soulread.games.policy_json import write_json_policy
from soulread.games.sequence_form import Policy
from soulread.opponents.config import WindowsConfig
from soulread.opponents.population import Population
from soulread.opponents.profiler import load_profiler
from soulread.opponents.reads import Read
from soulread.training.goe_llm.config import MixtureConfig, TrainedAgentConfig
from soulread.training.goe_llm.pairings import labels_by_read, pair_up
from stages import run
from stages._paths import models, reports
from stages._population import full_population


def mixture_labels(population: Population) -> dict[str, dict[Read, Policy]]:
    game, found = population.game.name, {}
    calibration = pd.read_csv(reports(game, "profiler", "calibration.csv"), keep_default_na=False)
    for agent in param("trained_agents", dict[str, TrainedAgentConfig], {}).values():
        config = param(f"mixtures.{agent.mixture}", MixtureConfig)
        if agent.game == game and config.read != "tendencies":
            pairings = pair_up(population, config, calibration, param("counter_tolerance", float))
            found[agent.name] = labels_by_read(population, pairings, config)
    return found


def main(name: str) -> None:
    registry, config = Registry(name, full_population(name)), EvaluationConfig.of(name)
    game, population = registry.game, registry.population.suitless
    lengths = WindowsConfig.of(name).lengths
    profilers = [load_profiler(models(name, "profilers", f"k{length}.safetensors")) for length in lengths]
    probabilities = {model: pd.read_parquet(path) for model, path in registry.trained.language_models.items()}
    others = {a: registry.named(a) for a in registry.standard if a not in (*YARDSTICKS, *probabilities)}

    held_out = held_out_population(population, config.held_out)
    scoring = Matrix(
        population, profilers, config, param("seed", int), held_out, others, mixture_labels(population)
    )
    results = list(progress(scoring.results(probabilities), "Scoring agents"))
    write_csv(reports(name, "matrix.csv"), matrix(population, results))
    write_csv(reports(name, "averages.csv"), averages(results))
    write_csv(reports(name, "by-style.csv"), by_style(population, results))
    write_csv(reports(name, "habits.csv"), habits(population, results))

    open_models = registry.trained.open_models
    first_runs = {agent: frame[frame["run"] == 0] for agent, frame in probabilities.items()}
    tables = {agent: read_tables(population.game, rows, config.play)[0] for agent, rows in first_runs.items()}
    write_csv(reports(name, "strategies.csv"), strategies(population, tables, others))
    write_csv(reports(name, "replies.csv"), sample_replies(first_runs | open_models))
    write_csv(reports(name, "reads.csv"), read_accuracy(game, open_models))
    models(name, "tables").mkdir(parents=True, exist_ok=True)  # It is an output even with no language model.
    for agent, played in tables.items():
        for style in population.styles:
            write_json_policy(
                models(name, "tables", agent, f"{style}.json"), game, played.told(style)[game.pooled]
            )


if __name__ == "__main__":
    run(main)
