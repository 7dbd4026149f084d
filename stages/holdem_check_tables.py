"""Check the training logs of the blueprint and the adaptive agent."""

import pandas as pd

from soulread.agents.holdem.tables.config import BlueprintConfig
from soulread.arena.holdem.config import pipeline_rules
from soulread.core.files import write_json
from soulread.core.params import param
from soulread.workflow.checks.holdem_tables import check_blueprint, check_responses
from stages import run


def main() -> None:
    rules, config = pipeline_rules(), param("holdem.blueprint", BlueprintConfig)
    passed = {
        "blueprint": check_blueprint(pd.read_parquet("data/holdem/blueprint.parquet"), config, rules),
        "adaptive": check_responses(pd.read_parquet("data/holdem/adaptive.parquet"), rules),
    }
    write_json("reports/holdem/checks-tables.json", passed)


if __name__ == "__main__":
    run(main, recorded=False)
