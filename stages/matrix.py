"""Score every agent of one game, and write the policies that its language models play."""

import pandas as pd
from threadpoolctl import threadpool_limits

from soulread.agents.language_model import read_tables, sample_replies
from soulread.arena.config import EvaluationConfig
from soulread.arena.matrix import Tournament, averages, by_style, matrix, strategies
from soulread.core.files import write_csv
from soulread.core.params import param
from soulread.core.progress import progress
from soulread.formats.populations import held_out_population
from soulread.games.game import load_game
from soulread.games.policy_json import write_json_policy
from soulread.opponents.profiler import load_profiler
from soulread.training.goe_llm.config import TrainedAgentConfig, UntunedAgentConfig
from soulread.training.profiler.config import WindowsConfig
from stages import run
from stages._paths import models, reports
from stages._population import suitless_population


@threadpool_limits.wrap(1)
def main(name: str) -> None:
    game, population = load_game(name), suitless_population(name)
    config = EvaluationConfig.of(name)
    lengths = WindowsConfig.of(name).lengths
    profilers = [load_profiler(models(name, "profilers", f"k{length}.safetensors")) for length in lengths]
    agents = [
        *param("untuned_agents", dict[str, UntunedAgentConfig], {}).values(),
        *param("trained_agents", dict[str, TrainedAgentConfig], {}).values(),
    ]
    probabilities = {
        agent.name: pd.read_parquet(models(name, "probabilities", f"{agent.name}.parquet"))
        for agent in agents
        if agent.game == name
    }

    strangers = held_out_population(population, config.held_out)
    tournament = Tournament(population, profilers, config, param("seed", int), strangers)
    results = list(progress(tournament.results(probabilities), "Scoring agents"))
    write_csv(reports(name, "matrix.csv"), matrix(population, results))
    write_csv(reports(name, "averages.csv"), averages(results))
    write_csv(reports(name, "by-style.csv"), by_style(population, results))

    first_runs = {agent: frame[frame["run"] == 0] for agent, frame in probabilities.items()}
    tables = {agent: read_tables(population.game, rows, config.play)[0] for agent, rows in first_runs.items()}
    write_csv(reports(name, "strategies.csv"), strategies(population, tables))
    write_csv(reports(name, "replies.csv"), sample_replies(first_runs))
    for agent, played in tables.items():
        for style in population.styles:
            write_json_policy(
                models(name, "tables", agent, f"{style}.json"), game, played.told(style)[game.pooled]
            )


if __name__ == "__main__":
    run(main)
