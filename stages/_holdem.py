"""The workspace's own hold'em agents. By name alone, the tables could be the installed ones."""

from soulread.agents.holdem.loading import MODELS, load_agent
from soulread.agents.holdem.storage import read_agent
from soulread.agents.holdem.tables.table import Table
from soulread.holdem.view import Agent

BLUEPRINT = MODELS / "blueprint"


def trained_agents(*names: str) -> dict[str, Agent]:
    return {name: load_agent(MODELS / name) for name in names}


def trained_blueprint() -> Table:
    return Table.load(read_agent(BLUEPRINT))
