"""Set every attacker of `holdem exploit` on one trained agent."""

import pandas as pd

from soulread.agents.holdem.loading import MODELS
from soulread.arena.holdem.config import BOUND_COLUMNS, ExploitConfig, Share
from soulread.core.files import write_csv
from soulread.core.jobs import training_job
from soulread.core.params import param
from soulread.core.seeds import derive_seed
from soulread.training.ppo.bounds import lower_bounds
from stages import run
from stages._holdem import trained_agents


def main(name: str) -> None:
    config = param("holdem.exploit", ExploitConfig).scaled(param(f"holdem.attacked.{name}", Share))
    target, seed = trained_agents(name)[name], param("seed", int)
    with training_job(
        f"holdem_attack@{name}", __file__, {"seed": seed, "exploit": config}, [MODELS / name]
    ) as job:
        bounds = lower_bounds(target, config, derive_seed(seed, "exploit", name), job, name)
        table = pd.DataFrame([{"agent": name, **bound} for bound in bounds], columns=BOUND_COLUMNS)
        write_csv(f"reports/holdem/attacks/{name}.csv", table)
        job.tracker.table("bounds", table)


if __name__ == "__main__":
    run(main)
