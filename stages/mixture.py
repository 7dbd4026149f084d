"""Check a mixture's matchups, and play them into labelled prompts."""

import pandas as pd

from soulread.core.files import write_json, write_parquet
from soulread.core.params import param
from soulread.opponents.graph_picture import draw_counter_graph
from soulread.training.goe_llm.config import LanguageModelConfig, MixtureConfig, styles_of
from soulread.training.goe_llm.mixture import label_conflict, play_mixture
from soulread.training.goe_llm.pairings import check_cycles, matchup_graph, matchup_shares, pair_up
from stages import run
from stages._paths import data, reports
from stages._population import suitless_population


def main(name: str) -> None:
    config, tolerance = param(f"mixtures.{name}", MixtureConfig), param("counter_tolerance", float)
    game, population = config.game, suitless_population(config.game)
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
