"""From params.yaml as it is written to what it means: old key names, and tables kept in data files."""

import posixpath
import re
from pathlib import Path
from typing import Any

from soulread.core.errors import SoulreadError
from soulread.core.yaml_files import read_yaml

# Twenty-five times the params of the study, and a few seconds to parse.
MAX_CHARACTERS = 500_000

# For the sections that match each pattern, the old name and the new.
RENAMED = {
    r"holdem\.(.+\.)?(ppo|learner)": {"trace": "gae_lambda", "entropy": "entropy_coefficient"},
    r"holdem\.agent\.league": {
        "trials": "promotion_checks",
        "trial_hands": "promotion_hands",
        "tilt": "perturbation",
    },
    r"holdem\.agent\.league\.shares": {
        "tilted": "perturbed",
        "timid": "perturbed_passive",
        "exploiter": "best_response_learner",
    },
    r"recipes\.[^.]+": {"rivals": "candidate_tokens"},
}
NEW_NAMES = {old: new for names in RENAMED.values() for old, new in names.items()}

INCLUDE = "include"
# dvc.yaml cannot list files that only params name, so it depends on this whole folder.
DATA_FOLDER = "populations"
_TABLE = re.compile(r"population\.[^.]+\.opponents|evaluation\.[^.]+\.held_out|styles\.[^.]+")


def joined(section: str, name: object) -> str:
    return f"{section}.{name}" if section else str(name)


def current_name(section: str, name: Any) -> Any:
    """Today's name of a key in the dotted `section`."""
    for pattern, names in RENAMED.items():
        if name in names and re.fullmatch(pattern, section):
            return names[name]
    return name


def current_key(dotted_key: str) -> str:
    section, _, name = dotted_key.rpartition(".")
    return joined(section, current_name(section, name))


def included(section: str, written: dict[Any, Any], folder: Path) -> dict[Any, Any] | None:
    """The entries of the data file that a table names, or None if it names none."""
    name = written.get(INCLUDE)
    if not (isinstance(name, str) and _TABLE.fullmatch(section)):
        return None
    if not posixpath.normpath(name).startswith(f"{DATA_FOLDER}/") or "\0" in name:
        raise SoulreadError(
            f"{section} includes {name!r:.80}, and DVC would not notice a change to it. "
            f"Keep the file in {DATA_FOLDER}/."
        )
    return read_yaml(folder / name, MAX_CHARACTERS)


def entries(section: str, written: dict[Any, Any], folder: Path) -> dict[Any, Any]:
    """One level of the params. An entry replaces an included one of its name, and null leaves that out."""
    from_file = included(section, written, folder)
    found: dict[Any, Any] = {}
    for name, value in written.items():
        if from_file is not None and name == INCLUDE:
            found |= {key: entry for key, entry in from_file.items() if key not in found}
        elif (new := current_name(section, name)) != name or new not in found or name in (from_file or ()):
            found[new] = value  # An old name beside the shipped new one was added by the user, and so wins.
    return {
        name: value for name, value in found.items() if value is not None or name not in (from_file or ())
    }


def resolved(section: str, written: Any, folder: Path) -> Any:
    """Every level below the dotted `section`. A list of `games` becomes the mapping that it is short for."""
    if section == "games" and isinstance(written, list) and all(isinstance(name, str) for name in written):
        if len(set(written)) < len(written):
            raise SoulreadError("`games` lists a game twice.")
        return {name: {} for name in written}
    if not isinstance(written, dict):
        return written
    found = entries(section, written, folder)
    return {name: resolved(joined(section, name), value, folder) for name, value in found.items()}


def merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """`base` with some values replaced, at any depth."""
    return base | {
        key: merged(base[key], value)
        if isinstance(value, dict) and isinstance(base.get(key), dict)
        else value
        for key, value in changes.items()
    }
