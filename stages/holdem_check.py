"""Check the training logs of both hold'em agents."""

from pathlib import Path

import pandas as pd

from soulread.agents.holdem.actor_critic.config import PaperConfig
from soulread.agents.holdem.ppo.config import PpoConfig
from soulread.core.files import write_json
from soulread.core.params import param
from soulread.workflow.checks.holdem import check_experiment, check_league
from stages import run


def main() -> None:
    passed = check_experiment(Path("data/holdem/paper"), {"paper": param("holdem.paper", PaperConfig)})
    league = check_league(pd.read_parquet("data/holdem/league.parquet"), param("holdem.agent.ppo", PpoConfig))
    write_json("reports/holdem/checks.json", passed | {"league": league})


if __name__ == "__main__":
    run(main)
