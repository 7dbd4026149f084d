"""Train the PPO agent in its league."""

import pandas as pd

from soulread.agents.holdem.ppo.config import AgentConfig
from soulread.arena.holdem.config import pipeline_rules
from soulread.core.files import write_parquet
from soulread.core.jobs import training_job
from soulread.core.params import param
from soulread.core.seeds import derive_seed
from soulread.training.ppo.training import train_in_league
from stages import run


def main() -> None:
    config, rules, seed = param("holdem.agent", AgentConfig), pipeline_rules(), param("seed", int)
    with training_job("holdem_agent", __file__, {"seed": seed, "rules": rules, "agent": config}) as job:
        agent, log = train_in_league(config, derive_seed(seed, "holdem agent"), job, rules)
        agent.save("models/holdem/agent")
        rounds = pd.DataFrame(log)
        write_parquet("data/holdem/league.parquet", rounds)
        job.tracker.table(
            "trials", rounds[(rounds.index + 1).isin([*config.league.promotion_checks, len(rounds)])]
        )


if __name__ == "__main__":
    run(main)
