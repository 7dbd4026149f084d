"""Attack the blueprint with its true best response."""

import pandas as pd

from soulread.agents.holdem.tables.config import TrueBestResponseConfig
from soulread.arena.holdem.config import BOUND_COLUMNS
from soulread.core.files import write_csv
from soulread.core.jobs import training_job
from soulread.core.params import param
from soulread.core.seeds import derive_seed
from soulread.training.blueprint.attack import attack_table
from stages import run
from stages._holdem import BLUEPRINT, trained_blueprint

RESULT = "reports/holdem/true-best-response.csv"


def main() -> None:
    seed = param("seed", int)
    if param("holdem.true_best_response", object) is None:
        write_csv(RESULT, pd.DataFrame(columns=BOUND_COLUMNS))
        return
    config = param("holdem.true_best_response", TrueBestResponseConfig)
    params = {"seed": seed, "true_best_response": config}
    with training_job("holdem_true_best_response", __file__, params, [BLUEPRINT]) as job:
        bound = attack_table(trained_blueprint(), config, derive_seed(seed, "true best response"), job)
        table = pd.DataFrame([{"agent": "blueprint", **bound}], columns=BOUND_COLUMNS)
        write_csv(RESULT, table)
        job.tracker.table("bounds", table)


if __name__ == "__main__":
    run(main)
