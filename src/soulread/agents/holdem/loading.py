"""Finding an agent: a bot's name, a trained agent's folder, or a user's `module:attr`."""

import importlib
import os
import re
import sys
from pathlib import Path

from soulread.agents.holdem.bots import BOTS
from soulread.agents.holdem.ppo.policy import PpoPolicy
from soulread.agents.holdem.storage import SETTINGS_FILE, WEIGHTS_FILE, read_agent
from soulread.agents.holdem.tables.adaptive import Adaptive
from soulread.agents.holdem.tables.table import Table
from soulread.agents.holdem.users import CheckedAgent
from soulread.core.errors import SoulreadError, unknown
from soulread.core.files import StrPath
from soulread.holdem.rules import Rules
from soulread.holdem.view import MEMORYLESS, Agent

TRAINED = {"agent": Path("models/holdem/agent"), "paper": Path("models/holdem/paper")}
MODELS = Path("models/holdem")
PACKAGED, DEEP_BLUEPRINT = Path(__file__).parents[2] / "packaged" / "holdem", "blueprint-200bb"
# Where each name is looked for: the workspace's own comes first. The adaptive agent holds its blueprint.
NAMED = {
    "blueprint": (MODELS / "blueprint", PACKAGED / "adaptive", PACKAGED / DEEP_BLUEPRINT),
    "adaptive": (MODELS / "adaptive", PACKAGED / "adaptive"),
    "ppo": (TRAINED["agent"], PACKAGED / "ppo"),
}


def _import_agent(name: str) -> Agent:
    module, attribute = name.split(":")
    if str(Path.cwd()) not in sys.path:  # A console script does not look there by itself.
        sys.path.append(str(Path.cwd()))
    try:
        found = getattr(importlib.import_module(module), attribute)
    except (Exception, SystemExit) as error:
        raise SoulreadError(f"Cannot load the agent {name}: {type(error).__name__}: {error}") from error
    return CheckedAgent(name, found)


def _read_trained(folder: Path, kind: str | None = None) -> Agent:
    saved = read_agent(folder)
    try:
        kind = kind or saved.settings["kind"]
        for known in (PpoPolicy, Table, Adaptive):
            if kind == known.KIND:
                return known.load(saved)
        if kind != "paper":
            raise ValueError(f"its kind {kind!r} is unknown")
        from soulread.agents.holdem.actor_critic.policy import PaperPolicy  # Imports torch.

        return PaperPolicy.load(saved)
    except (LookupError, TypeError, ValueError, RuntimeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else " ".join(str(error).split())[:200]
        raise SoulreadError(f"The agent in {folder} is damaged: {cause}.") from None


def _read_named(name: str, rules: Rules | None) -> Agent:
    """The first that has the stakes of `rules`, or else the first."""
    found = [folder for folder in NAMED[name] if folder.exists()] or NAMED[name]
    fitting = (folder for folder in found if rules and read_agent(folder).rules.same_stakes(rules))
    return _read_trained(next(fitting, found[0]), Table.KIND if name == "blueprint" else None)


def load_agent(agent: StrPath | Agent, rules: Rules | None = None) -> Agent:
    """The agent that a command's AGENT names.

    Args:
        agent: A bot's name, `blueprint`, `adaptive` or `ppo`, `agent` or `paper` for a workspace's
            trained ones, a trained agent's folder, `module:attr`, or from Python the agent itself.
        rules: Chooses among the versions of an agent that ships for several rules.

    Example:
        >>> type(load_agent("equity-bot")).__name__
        'EquityBot'
    """
    if not isinstance(agent, str | os.PathLike):
        is_ready = type(agent) in (CheckedAgent, Adaptive, *MEMORYLESS)
        return agent if is_ready else CheckedAgent(agent_name(agent), agent)
    name = os.fspath(agent)
    if (known := name.strip().lower()) in BOTS and (name in BOTS or not Path(name).exists()):
        return BOTS[known]
    if known in NAMED and not Path(name, SETTINGS_FILE).exists():
        return _read_named(known, rules)
    if known in TRAINED and not Path(name, SETTINGS_FILE).exists():
        name = os.fspath(TRAINED[known])
    path = Path(name)
    if name and os.path.exists(name):  # noqa: PTH110 - Path.exists raises on a name that is too long.
        return _read_trained(path.parent if path.name in (SETTINGS_FILE, WEIGHTS_FILE) else path)
    if re.fullmatch(r"[\w.]+:\w+", name):
        return _import_agent(name)
    if len(path.parts) > 1:
        raise SoulreadError(
            f"There is no trained agent at {name}. `dvc repro` trains those under models/holdem."
        )
    error = unknown("agent", name, [*BOTS, *TRAINED, *NAMED])
    raise SoulreadError(f"{error} Or give a trained agent's folder, or module:attr.")


def agent_name(agent: StrPath | Agent) -> str:
    if isinstance(agent, str | os.PathLike):
        return os.fspath(agent)
    return getattr(agent, "__name__", type(agent).__name__)
