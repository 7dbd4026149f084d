"""A fine-tuned agent's action probabilities, for everything that it may be told."""

import pandas as pd

from soulread.core.files import write_parquet
from soulread.core.params import param
from soulread.games.game import load_game
from soulread.llm.loading import use_processor
from soulread.training.goe_llm.config import (
    LanguageModelConfig,
    MixtureConfig,
    TrainedAgentConfig,
    styles_of,
)
from soulread.training.goe_llm.open.mixture import READS_FILE
from soulread.training.goe_llm.open.tabulate import tabulate_reads
from soulread.training.goe_llm.tables import briefings
from soulread.training.goe_llm.tabulate import tabulate_runs
from soulread.training.profiler.config import ProfilerConfig
from stages import run
from stages._paths import data, models


def main(key: str) -> None:
    agent = param(f"trained_agents.{key}", TrainedAgentConfig)
    mixture = param(f"mixtures.{agent.mixture}", MixtureConfig)
    game, limits = load_game(agent.game), param("llm", LanguageModelConfig)
    use_processor(limits.threads, limits.device)
    folders = [models(agent.game, "agents", agent.name, f"run-{n}") for n in range(agent.runs)]
    if mixture.read == "tendencies":
        reads = pd.read_parquet(data(agent.game, "mixtures", agent.mixture, READS_FILE))
        runs = tabulate_reads(folders, game, reads, limits)
    else:
        confidences = list(ProfilerConfig.of(agent.game).confidence)
        told = briefings(styles_of(agent.game), mixture.read, confidences, held_out=mixture.vary_wording)
        runs = tabulate_runs(folders, game, told, limits)
    tables = [table.assign(run=n) for n, table in enumerate(runs)]
    write_parquet(models(agent.game, "probabilities", f"{agent.name}.parquet"), pd.concat(tables))


if __name__ == "__main__":
    run(main)
