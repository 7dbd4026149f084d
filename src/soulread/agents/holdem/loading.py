"""Finding an agent: a bot's name, a trained agent's folder, or a user's `module:attr`."""

import importlib
import os
import re
import sys
from pathlib import Path
from typing import Any

import numpy as np

from soulread.agents.holdem.bots import BOTS
from soulread.agents.holdem.ppo.policy import PpoPolicy
from soulread.agents.holdem.storage import SETTINGS_FILE, WEIGHTS_FILE, read_agent
from soulread.core.errors import SoulreadError, unknown
from soulread.core.files import StrPath
from soulread.holdem.engine import ACTIONS
from soulread.holdem.view import Agent, View

SUM_TOLERANCE = 1e-3


class CheckedAgent:
    """A user's agent, held to the protocol."""

    def __init__(self, name: str, agent: Any) -> None:
        self.name, self.reads = name, getattr(agent, "reads", True)
        self._ask = getattr(agent, "probabilities", agent)
        if not callable(self._ask):
            raise SoulreadError(
                f"{name} is not an agent: it is no function and has no `probabilities` method."
            )

    def probabilities(self, view: View) -> np.ndarray:
        legal = view.legal.copy()
        try:
            chances = np.asarray(self._ask(view), np.float64)
        except Exception as error:
            raise SoulreadError(f"The agent {self.name} failed: {type(error).__name__}: {error}") from error
        if chances.shape != legal.shape:
            problem = f"an array of shape {chances.shape}, where {legal.shape} is needed"
        elif not (chances >= 0).all() or (np.abs(chances.sum(axis=1) - 1) > SUM_TOLERANCE).any():
            problem = "probabilities that are negative or do not sum to 1"
        elif chances[~legal].any():
            action = ACTIONS[np.nonzero(chances * ~legal)[1][0]]
            problem = f"a chance to {action!r} where that is not legal (see view.legal)"
        else:
            return (chances / chances.sum(axis=1, keepdims=True)).astype(np.float32)
        raise SoulreadError(f"The agent {self.name} gave {problem}.")


def _import_agent(name: str) -> Agent:
    module, attribute = name.split(":")
    if str(Path.cwd()) not in sys.path:  # A console script does not look there by itself.
        sys.path.append(str(Path.cwd()))
    try:
        found = getattr(importlib.import_module(module), attribute)
        agent = found() if isinstance(found, type) else found
    except Exception as error:
        raise SoulreadError(f"Cannot load the agent {name}: {type(error).__name__}: {error}") from error
    return CheckedAgent(name, agent)


def _read_trained(folder: Path) -> Agent:
    saved = read_agent(folder)
    try:
        if saved.settings["kind"] == PpoPolicy.KIND:
            return PpoPolicy.load(saved)
        if saved.settings["kind"] != "paper":
            raise ValueError(f"its kind {saved.settings['kind']!r} is unknown")
        from soulread.agents.holdem.actor_critic.policy import PaperPolicy  # Imports torch.

        return PaperPolicy.load(saved)
    except (LookupError, TypeError, ValueError, RuntimeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else " ".join(str(error).split())[:200]
        raise SoulreadError(f"The agent in {folder} is damaged: {cause}.") from None


def load_agent(agent: StrPath | Agent) -> Agent:
    """From Python, an agent may also be given as the object itself."""
    if not isinstance(agent, str | os.PathLike):
        return CheckedAgent(agent_name(agent), agent)
    name = os.fspath(agent)
    if name in BOTS:
        return BOTS[name]
    path = Path(name)
    if name and os.path.exists(name):  # noqa: PTH110 - Path.exists raises on a name that is too long.
        return _read_trained(path.parent if path.name in (SETTINGS_FILE, WEIGHTS_FILE) else path)
    if re.fullmatch(r"[\w.]+:\w+", name):
        return _import_agent(name)
    if len(path.parts) > 1:
        raise SoulreadError(
            f"There is no trained agent at {name}. `dvc repro` trains those under models/holdem."
        )
    error = unknown("agent", name, BOTS)
    raise SoulreadError(f"{error} Or give a trained agent's folder, or module:attr.")


def agent_name(agent: StrPath | Agent) -> str:
    if isinstance(agent, str | os.PathLike):
        return os.fspath(agent)
    return getattr(agent, "__name__", type(agent).__name__)
