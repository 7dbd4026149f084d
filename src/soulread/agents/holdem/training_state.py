"""The parts of a checkpoint that both hold'em agents have."""

from soulread.agents.holdem.network import Adam
from soulread.core.state import Fields
from soulread.holdem.vector_env import VectorEnv


def adam_state(adam: Adam) -> Fields:
    """Its network's weights are among these."""
    return Fields(adam, "parameters", "mean", "square", "steps")


def env_state(env: VectorEnv) -> Fields:
    return Fields(env, "rng", "seat", "reads")
