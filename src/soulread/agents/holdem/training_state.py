"""The parts of a checkpoint that both hold'em agents have."""

from soulread.agents.holdem.network import Adam
from soulread.core.state import Fields
from soulread.holdem.tables import Tables


def adam_state(adam: Adam) -> Fields:
    """Its network's weights are among these."""
    return Fields(adam, "parameters", "mean", "square", "steps")


def tables_state(tables: Tables) -> Fields:
    return Fields(tables, "rng", "seat", "reads")
