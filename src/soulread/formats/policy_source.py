"""A user's own policy: a file, or an OpenSpiel policy named as `module:attr`."""

import importlib
import os
import re
import sys
from pathlib import Path

from soulread.core.errors import SoulreadError
from soulread.formats.policy_file import read_policy
from soulread.games.game import Game
from soulread.games.sequence_form import Policy
from soulread.games.spiel import from_openspiel

IMPORT_PATH = re.compile(r"[^\W\d][\w.]*:[^\W\d]\w*")


def load_policy(source: str, game: Game, folder: Path = Path()) -> Policy:
    """A relative path starts from `folder`, and a module is also looked for there."""
    if os.path.isfile(folder / source) or not IMPORT_PATH.fullmatch(source):  # noqa: PTH113 - Never raises.
        return read_policy(folder / source, game)
    module, attribute = source.split(":")
    if str(folder.resolve()) not in sys.path:  # A console script does not look there by itself.
        sys.path.append(str(folder.resolve()))
    try:
        found = getattr(importlib.import_module(module), attribute)
    except Exception as error:
        raise SoulreadError(f"Cannot load the policy {source}: {type(error).__name__}: {error}") from error
    return from_openspiel(game, found, source)
