"""Compute the adaptive agent's responses, from the blueprint."""

import pandas as pd

from soulread.agents.holdem.tables.config import AdaptiveConfig
from soulread.core.files import write_parquet
from soulread.core.jobs import training_job
from soulread.core.params import param
from soulread.core.seeds import derive_seed
from soulread.training.blueprint.repertoire import train_adaptive
from stages import run
from stages._holdem import BLUEPRINT, trained_blueprint


def main() -> None:
    config, seed = param("holdem.adaptive", AdaptiveConfig), param("seed", int)
    with training_job("holdem_adaptive", __file__, {"seed": seed, "adaptive": config}, [BLUEPRINT]) as job:
        agent, log = train_adaptive(trained_blueprint(), config, derive_seed(seed, "holdem adaptive"), job)
        agent.save("models/holdem/adaptive")
        write_parquet("data/holdem/adaptive.parquet", pd.DataFrame(log))
        job.tracker.table("responses", pd.DataFrame(log))


if __name__ == "__main__":
    run(main)
