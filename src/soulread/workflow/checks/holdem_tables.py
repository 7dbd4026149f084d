"""Checks on the logs of the blueprint's training and of the adaptive agent's responses."""

import pandas as pd

from soulread.agents.holdem.tables.config import BlueprintConfig
from soulread.agents.holdem.tables.opponent_types import RESPONSES
from soulread.holdem.rules import Rules
from soulread.workflow.checks.holdem import check_rows, most_mbb
from soulread.workflow.checks.suite import check_shape

# In 95% intervals. Noise alone goes this far about once in a billion.
CLEAR_LOSS = 3


def check_blueprint(log: pd.DataFrame, config: BlueprintConfig, table: Rules) -> list[str]:
    dataset, batch = "The blueprint's log", config.sampling.batch
    types = {"boards": "int64", "mbb_per_hand": "float64", "ci95": "float64"}
    passed = check_shape(dataset, log, max(1, len(log)), types)  # Short training has fewer earlier selves.
    rules = {
        "boards increase": log["boards"] > log["boards"].shift(fill_value=0),
        "the last self is half trained": (abs(log["boards"].iloc[-1] - config.boards / 2) <= batch)
        | (log.index != log.index[-1]),
        "results are possible": (log["mbb_per_hand"].abs() <= most_mbb(table)) & (log["ci95"] >= 0),
        "training did not make it worse": log["mbb_per_hand"] >= -CLEAR_LOSS * log["ci95"],
    }
    return passed + check_rows(dataset, log, rules)


def check_responses(log: pd.DataFrame, table: Rules) -> list[str]:
    dataset = "The adaptive agent's log"
    types = {"type": "object", "confidence": "float64", "gain": "float64", "risk": "float64"}
    passed = check_shape(dataset, log, len(RESPONSES), types)
    rules = {
        "each response appears once": log["type"].isin(RESPONSES) & ~log["type"].duplicated(),
        "confidence is a probability": log["confidence"].between(0, 1),
        "gains are possible": log["gain"].abs() <= 2 * most_mbb(table),
        "risks are possible": log["risk"].between(0, most_mbb(table)),
    }
    return passed + check_rows(dataset, log, rules)
