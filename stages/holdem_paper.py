"""Train and test the agent of "Bluffing with Precision"."""

from pathlib import Path

from soulread.agents.holdem.actor_critic.config import PaperConfig
from soulread.arena.holdem.config import pipeline_rules
from soulread.core.checkpoints import checkpoint_root
from soulread.core.jobs import training_job
from soulread.core.params import param
from soulread.core.seeds import derive_seed
from soulread.training.actor_critic.experiment import Experiment
from stages import run


def main() -> None:
    config, rules, seed = param("holdem.paper", PaperConfig), pipeline_rules(), param("seed", int)
    with training_job("holdem_paper", __file__, {"seed": seed, "rules": rules, "paper": config}) as job:
        experiment = Experiment(
            config, derive_seed(seed, "holdem paper"), checkpoint_root() / "holdem", job, rules
        )
        experiment.write_datasets({"paper": config}, Path("data/holdem/paper"))
        experiment.run("paper", config).agent.save("models/holdem/paper")


if __name__ == "__main__":
    run(main)
