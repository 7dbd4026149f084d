"""Check the training logs of the paper's agent and the PPO agent."""

from pathlib import Path

import pandas as pd

from soulread.agents.holdem.actor_critic.config import PaperConfig
from soulread.agents.holdem.ppo.config import PpoConfig
from soulread.arena.holdem.config import pipeline_rules
from soulread.core.files import write_json
from soulread.core.params import param
from soulread.workflow.checks.holdem import check_experiment, check_league
from stages import run


def main() -> None:
    rules, ppo = pipeline_rules(), param("holdem.agent.ppo", PpoConfig)
    passed = check_experiment(Path("data/holdem/paper"), {"paper": param("holdem.paper", PaperConfig)}, rules)
    league = check_league(pd.read_parquet("data/holdem/league.parquet"), ppo, rules)
    write_json("reports/holdem/checks.json", passed | {"league": league})


if __name__ == "__main__":
    run(main, recorded=False)
