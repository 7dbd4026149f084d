"""Changing params.yaml in place. Comments and layout stay as they are."""

import io
from collections.abc import Callable
from copy import deepcopy
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.representer import RoundTripRepresenter

from soulread.core.errors import SoulreadError
from soulread.core.files import read_text
from soulread.core.param_keys import MAX_CHARACTERS, current_name, entries, included, joined
from soulread.core.params import read_yaml

# As a value to set, it removes the key. In presets/default.yaml it marks a key that only another preset adds.
ABSENT = "absent"
# Called with a dotted section, a name that it lacks and the names that it has. It raises to refuse the name.
OnMissing = Callable[[str, str, list[str]], None]


class _SpeltNull(RoundTripRepresenter):
    """A class of our own, since DVC writes dvc.lock with the parent and leaves null blank."""


_SpeltNull.add_representer(type(None), lambda r, _: r.represent_scalar("tag:yaml.org,2002:null", "null"))


def round_trip_yaml() -> YAML:
    yaml = YAML()
    yaml.width = 200
    yaml.preserve_quotes = True
    yaml.indent(sequence=4, offset=2)
    yaml.Representer = _SpeltNull
    return yaml


def load_editable(path: Path) -> Any:
    read_yaml(path, MAX_CHARACTERS)  # Refuses a broken or endless file with a clear message.
    return round_trip_yaml().load(read_text(path))


def as_text(params: Any) -> str:
    text = io.StringIO()
    try:
        round_trip_yaml().dump(params, text)
    except (YAMLError, ValueError, RecursionError) as error:
        raise SoulreadError(f"A param must be text, a number, a list or a mapping: {error!s:.200}") from None
    return text.getvalue()


class NoEntries(SoulreadError):
    """A key leads through a value that is no mapping."""


def set_param(params: Any, dotted_key: str, value: Any, folder: Path, on_missing: OnMissing) -> bool:
    """Set a key, by its old name or its new one, and say whether that changed anything.

    An entry of a data file in `folder` is copied into `params` to be changed there. The file stays as it is.
    """

    def descend(written: Any, section: str, parts: list[str]) -> bool:
        if not isinstance(written, dict):
            raise NoEntries(f"Cannot set {dotted_key}: {section} has no entries. Set {section} as a whole.")
        name, known = current_name(section, parts[0]), entries(section, written, folder)
        from_file = included(section, written, folder) or {}
        # The file may have the key under its old name, which then is the one that counts.
        key = next((k for k in written if k != name and current_name(section, k) == name), name)
        if name not in known and key not in written:
            on_missing(section, name, [str(known_name) for known_name in known])
        if len(parts) > 1:
            written[key] = _opened(joined(section, name), written.get(key, deepcopy(from_file.get(name))))
            changed = descend(written[key], joined(section, name), parts[1:])
        elif changed := not _same(known.get(name, ABSENT), value):
            if not _same(value, ABSENT):
                written[key] = value
            elif name in from_file:
                written[key] = None
            else:
                del written[key]
        if name in from_file and _same(written.get(key), from_file[name]):
            del written[key]
        return changed

    return descend(params, "", dotted_key.split("."))


def _same(one: Any, other: Any) -> bool:
    """Equal, but neither `true` for 1 nor the same entries in another order, which can change a result."""
    if isinstance(one, dict) and isinstance(other, dict):
        return list(one) == list(other) and all(_same(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_same, one, other))
    return one == other and isinstance(one, bool) == isinstance(other, bool)


def _opened(section: str, value: Any) -> Any:
    """An empty value, or a list of `games`, as a mapping that can take a key."""
    if section == "games" and isinstance(value, list):
        return {str(name): {} for name in value}
    return {} if value is None else value
