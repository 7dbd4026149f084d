"""Finding an agent: a bot's name, a trained agent's folder, or a user's `module:attr`."""

import importlib
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from soulread.agents.holdem.actor_critic.policy import PaperPolicy
from soulread.agents.holdem.bots import BOTS
from soulread.agents.holdem.ppo.policy import PpoPolicy
from soulread.agents.holdem.storage import SETTINGS_FILE, WEIGHTS_FILE, read_agent
from soulread.agents.holdem.tables.adaptive import Adaptive
from soulread.agents.holdem.tables.table import Table
from soulread.agents.holdem.users import CheckedAgent
from soulread.core import packaged
from soulread.core.errors import SoulreadError, unknown
from soulread.core.files import StrPath
from soulread.core.params import find_workspace
from soulread.holdem.rules import Rules
from soulread.holdem.view import MEMORYLESS, Agent

MODELS = Path("models/holdem")
TRAINED = {name: MODELS / name for name in ("agent", "paper")}
OTHER_NAMES = {"ppo": "agent"}
PACKAGED, DEEP_BLUEPRINT = packaged.PACKAGED / "holdem", "blueprint-200bb"
DEEP_RULES = Rules(stack=400)  # The Annual Computer Poker Competition's depth.
# Where each name is looked for: the workspace's own comes first. The adaptive agent holds its blueprint.
NAMED = {
    "blueprint": (MODELS / "blueprint", PACKAGED / "adaptive", PACKAGED / DEEP_BLUEPRINT),
    "adaptive": (MODELS / "adaptive", PACKAGED / "adaptive"),
    "ppo": (TRAINED["agent"], PACKAGED / "ppo"),
    "agent": (TRAINED["agent"], PACKAGED / "ppo"),
    "paper": (TRAINED["paper"], PACKAGED / "paper"),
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


@contextmanager
def _blaming(folder: Path) -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, ValueError, RuntimeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else " ".join(str(error).split())[:200]
        raise SoulreadError(f"The agent in {folder} is damaged: {cause}.") from None


def _read_trained(folder: Path, kind: str | None = None) -> Agent:
    saved = read_agent(folder)
    with _blaming(folder):
        kind = kind or saved.settings["kind"]
        for known in (PpoPolicy, PaperPolicy, Table, Adaptive):
            if kind == known.KIND:
                return known.load(saved)
        raise ValueError(f"its kind {kind!r} is unknown")


def _trained_name(agent: StrPath | Agent) -> str | None:
    """The key in `NAMED`, unless the agent is something else, such as a folder of that name."""
    if not isinstance(agent, str | os.PathLike):
        return None
    name = os.fspath(agent).strip().lower()
    return name if name in NAMED and not Path(agent, SETTINGS_FILE).exists() else None


def _named_folder(name: str, rules: Rules | None) -> Path:
    """The first that has the stakes of `rules`, or else the first."""
    workspace = find_workspace() or Path()
    places = [folder if folder.exists() else workspace / folder for folder in NAMED[name]]
    found = [folder for folder in places if folder.exists()] or places
    return next(
        (folder for folder in found if rules and read_agent(folder).rules.same_stakes(rules)), found[0]
    )


def say_origins(agents: Iterable[StrPath | Agent], rules: Rules | None) -> None:
    """For each agent that goes by a trained one's name, say which copy `load_agent` takes."""
    for name in filter(None, dict.fromkeys(map(_trained_name, agents))):
        packaged.say_origin(name, _named_folder(name, rules))


def named_blueprint(rules: Rules) -> tuple[Table, Table]:
    """`blueprint` for these stakes, and the table that responses to it start from.

    That is `adaptive`'s own start where it has the same rules: with fewer buckets, it learns much sooner.
    """
    folder, other = _named_folder("blueprint", rules), _named_folder("adaptive", None)
    saved = read_agent(folder)
    with _blaming(folder):
        blueprint = Table.load(saved)
    packaged.say_origin("blueprint", folder)
    adaptive = saved if other == folder else read_agent(other)
    with _blaming(other):
        return blueprint, Table.load(adaptive, "base ") if adaptive.rules == blueprint.rules else blueprint


def load_agent(agent: StrPath | Agent, rules: Rules | None = None) -> Agent:
    """The agent that a command's AGENT names.

    Args:
        agent: A bot's name, a trained agent's name or folder, `module:attr`, or from Python the agent itself.
            A name is the workspace's own agent, or else the packaged one, so a stage gives a folder.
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
    if _trained_name(name):
        return _read_trained(_named_folder(known, rules), Table.KIND if known == "blueprint" else None)
    path = Path(name)
    if name and os.path.exists(name):  # noqa: PTH110 - Path.exists raises on a name that is too long.
        return _read_trained(path.parent if path.name in (SETTINGS_FILE, WEIGHTS_FILE) else path)
    if re.fullmatch(r"[\w.]+:\w+", name):
        return _import_agent(name)
    if len(path.parts) > 1:
        raise SoulreadError(
            f"There is no trained agent at {name}. `dvc repro` trains those under models/holdem."
        )
    error = unknown("agent", name, [*BOTS, *NAMED])
    raise SoulreadError(f"{error} Or give a trained agent's folder, or module:attr.")


def pipeline_agents(names: Iterable[str]) -> dict[str, Agent]:
    """Bots and the workspace's own trained agents, never the packaged ones, by their names in the results."""
    known = (OTHER_NAMES.get(name, name) for name in names)
    return {name: load_agent(TRAINED.get(name, name)) for name in known}


def agent_name(agent: StrPath | Agent) -> str:
    if isinstance(agent, str | os.PathLike):
        return os.fspath(agent)
    return getattr(agent, "__name__", type(agent).__name__)
