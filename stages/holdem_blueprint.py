"""Train the blueprint with CFR."""

import pandas as pd

from soulread.agents.holdem.tables.config import BlueprintConfig
from soulread.arena.holdem.config import pipeline_rules
from soulread.core.files import write_parquet
from soulread.core.jobs import training_job
from soulread.core.params import param
from soulread.core.seeds import derive_seed
from soulread.training.blueprint.training import train_blueprint
from stages import run


def main() -> None:
    config, rules, seed = param("holdem.blueprint", BlueprintConfig), pipeline_rules(), param("seed", int)
    with training_job(
        "holdem_blueprint", __file__, {"seed": seed, "rules": rules, "blueprint": config}
    ) as job:
        blueprint, half_trained, log = train_blueprint(
            config, rules, derive_seed(seed, "holdem blueprint"), job
        )
        blueprint.save("models/holdem/blueprint")
        half_trained.save("models/holdem/blueprint-half")
        write_parquet("data/holdem/blueprint.parquet", pd.DataFrame(log))
        job.tracker.table("earlier selves", pd.DataFrame(log))


if __name__ == "__main__":
    run(main)
