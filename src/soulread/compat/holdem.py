"""Released hold'em functions whose arguments have other names now."""

from soulread.agents.holdem.loading import load_agent
from soulread.agents.holdem.training_state import env_state
from soulread.core.state import Fields
from soulread.holdem.vector_env import VectorEnv
from soulread.holdem.view import Agent


def entrant(name: str) -> Agent:
    return load_agent(name)


def tables_state(tables: VectorEnv) -> Fields:
    return env_state(tables)
