"""Train and test every condition of the ablation study, for one seed."""

from pathlib import Path

from soulread.agents.holdem.actor_critic.config import PaperConfig
from soulread.arena.holdem.config import pipeline_rules, study_conditions
from soulread.core.checkpoints import checkpoint_root
from soulread.core.jobs import training_job
from soulread.core.params import param
from soulread.core.seeds import derive_seed
from soulread.training.actor_critic.experiment import Experiment
from stages import run


def main(repeat: str) -> None:
    base, conditions, seed = param("holdem.paper", PaperConfig), study_conditions(), param("seed", int)
    rules = pipeline_rules()
    params = {"seed": seed, "rules": rules, "repeat": repeat, "paper": base, "conditions": conditions}
    with training_job(f"holdem_study@{repeat}", __file__, params) as job:
        experiment = Experiment(
            base, derive_seed(seed, "holdem study", repeat), checkpoint_root() / "holdem", job, rules
        )
        experiment.write_datasets(conditions, Path(f"data/holdem/study/seed-{repeat}"))


if __name__ == "__main__":
    run(main)
