"""The study of the paper's opponent model and bluff reward, on top of the blueprint."""

import pandas as pd

from soulread.agents.holdem.actor_critic.config import BluffConfig, OpponentModelConfig
from soulread.arena.holdem.config import ResidualConfig
from soulread.core.files import write_csv
from soulread.core.jobs import training_job
from soulread.core.params import param
from soulread.core.seeds import derive_seed
from stages import run
from stages._holdem import BLUEPRINT, trained_blueprint

RESULT = "reports/holdem/residual.csv"
COLUMNS = ["seed", "condition", "mbb_per_hand", "ci95", "risk", "risk_ci95", "log_loss", "baseline_log_loss"]


def main() -> None:
    config, seed = param("holdem.residual", ResidualConfig), param("seed", int)
    if not config.seeds:
        write_csv(RESULT, pd.DataFrame(columns=COLUMNS))
        return
    from soulread.training.residual.study import run_study  # Imports torch.

    model = param("holdem.paper.opponent_model", OpponentModelConfig)
    bluff = param("holdem.paper.bluff", BluffConfig)
    params = {"seed": seed, "residual": config, "opponent_model": model, "bluff": bluff}
    with training_job("holdem_residual", __file__, params, [BLUEPRINT]) as job:
        blueprint, repeats = trained_blueprint(), {}
        for repeat in dict.fromkeys(config.seeds):
            own_seed = derive_seed(seed, "residual", repeat)
            repeats[repeat] = run_study(blueprint, config, model, bluff, own_seed, job)
        results = pd.concat(repeats, names=["seed"]).reset_index("seed")
        write_csv(RESULT, results)
        job.tracker.table("results", results)


if __name__ == "__main__":
    run(main)
