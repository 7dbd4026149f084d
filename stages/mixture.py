"""A training set of labelled prompts: from matchups, or from the tendencies of generated opponents."""

import pandas as pd

from soulread.core.files import write_json, write_parquet
from soulread.core.params import param
from soulread.opponents.graph_picture import draw_counter_graph
from soulread.opponents.population import Population
from soulread.training.goe_llm.config import LanguageModelConfig, MixtureConfig, styles_of
from soulread.training.goe_llm.mixture import label_conflict, play_mixture
from soulread.training.goe_llm.open.mixture import READS_FILE, draw_rows, with_prompts
from soulread.training.goe_llm.open.reads import choose_reads
from soulread.training.goe_llm.pairings import check_cycles, matchup_graph, matchup_shares, pair_up
from stages import run
from stages._paths import data, reports
from stages._population import suitless_population


def main(name: str) -> None:
    config = param(f"mixtures.{name}", MixtureConfig)
    write = write_tendencies if config.read == "tendencies" else write_matchups
    write(name, config, suitless_population(config.game))


def write_tendencies(name: str, config: MixtureConfig, population: Population) -> None:
    game, seed, length = population.game, param("seed", int), param("llm", LanguageModelConfig).prompt
    reads = with_prompts(game, choose_reads(population, config.generated, seed), config, length)
    write_parquet(data(game.name, "mixtures", name, READS_FILE), reads)
    for split, frame in draw_rows(game, reads, config, seed).items():
        write_parquet(data(game.name, "mixtures", name, f"{split}.parquet"), frame)
    # Each prompt has one label, and no strategy labels it, so nothing conflicts and there is no cycle.
    summary = {
        "styles": list(population.styles),
        "shortest_cycle": [],
        "conflicted_rows": 0,
        "best_accuracy": 1,
    }
    write_json(reports(game.name, "mixtures", name, "summary.json"), summary)


def write_matchups(name: str, config: MixtureConfig, population: Population) -> None:
    game, tolerance = config.game, param("counter_tolerance", float)
    calibration = pd.read_csv(reports(game, "profiler", "calibration.csv"), keep_default_na=False)
    pairings = pair_up(population, config, calibration, tolerance)
    cycles = check_cycles(population, pairings, tolerance, config.allow_cycles)

    styles = styles_of(game)
    splits = play_mixture(
        population, pairings, config, styles, param("llm", LanguageModelConfig).prompt, param("seed", int)
    )
    for split, frame in splits.items():
        write_parquet(data(game, "mixtures", name, f"{split}.parquet"), frame)
    summary = {
        "shares": matchup_shares(pairings),
        "styles": list(dict.fromkeys(pairing.read.style for pairing in pairings)),
        "shortest_cycle": cycles[0] if cycles else [],
        **label_conflict(splits["train"]),
    }
    write_json(reports(game, "mixtures", name, "summary.json"), summary)
    graph = matchup_graph(population, pairings, tolerance)
    matchups = [(p.labeller, p.read.style) for p in pairings if p.read.confidence == "sure"]
    draw_counter_graph(reports(game, "mixtures", name, "counters.png"), graph, matchups)


if __name__ == "__main__":
    run(main)
