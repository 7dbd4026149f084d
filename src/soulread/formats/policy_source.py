"""A user's own policy: a file, or an OpenSpiel policy named as `module:attr`."""

import importlib
import inspect
import os
import re
import sys
from pathlib import Path
from typing import Any

from soulread.core.errors import SoulreadError
from soulread.formats.policy_file import read_policy
from soulread.games.game import Game
from soulread.games.sequence_form import Policy
from soulread.games.spiel import from_openspiel

IMPORT_PATH = re.compile(r"[^\W\d][\w.]*:[^\W\d]\w*")


def is_import_path(source: str, folder: Path = Path()) -> bool:
    return bool(IMPORT_PATH.fullmatch(source)) and not os.path.isfile(folder / source)  # noqa: PTH113


def import_attribute(source: str, folder: Path = Path()) -> Any:
    """What `module:attr` names. The module is also looked for in `folder`."""
    module, attribute = source.split(":")
    if str(folder.resolve()) not in sys.path:  # A console script does not look there by itself.
        sys.path.append(str(folder.resolve()))
    try:
        return getattr(importlib.import_module(module), attribute)
    except Exception as error:
        raise SoulreadError(f"Cannot load the policy {source}: {type(error).__name__}: {error}") from error


def has_memory(source: Any) -> bool:
    """An agent, unlike a policy, acts or is made from a game, a seat and a generator."""
    if hasattr(source, "action_probabilities"):
        return hasattr(source, "act") and hasattr(source, "observe")
    if any(hasattr(source, method) for method in ("act", "step", "start")):
        return True
    try:
        parameters = inspect.signature(source).parameters.values()
    except (TypeError, ValueError):
        return False
    return sum(p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD for p in parameters) == 3


def no_table(name: str) -> SoulreadError:
    return SoulreadError(
        f"{name} is an agent with memory, so no one table describes its play. `evaluate` and `benchmark` "
        "score it, and so does the pipeline if params.yaml lists it under `agents`."
    )


def policy_of(source: Any, game: Game, name: str) -> Policy:
    if has_memory(source):
        raise no_table(name)
    return from_openspiel(game, source, name)


def load_policy(source: str, game: Game, folder: Path = Path()) -> Policy:
    """A relative path starts from `folder`, and a module is also looked for there."""
    if is_import_path(source, folder):
        return policy_of(import_attribute(source, folder), game, source)
    return read_policy(folder / source, game)
