"""A trainer's state as plain data and arrays, and that data in an `.npz` file. Nothing is pickled."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from soulread.core.files import replacing

INDEX = "index"


class Fields:
    """Some attributes of an object, as a part of a state."""

    def __init__(self, owner: object, *names: str) -> None:
        self.owner, self.names = owner, names

    def state_dict(self) -> dict[str, Any]:
        return {name: getattr(self.owner, name) for name in self.names}

    def load_state_dict(self, saved: dict[str, Any]) -> None:
        for name in self.names:
            setattr(self.owner, name, restore(getattr(self.owner, name), saved[name]))


def map_leaves(change: Callable[[Any], Any], tree: Any) -> Any:
    """Tuples become lists."""
    if isinstance(tree, dict):
        return {key: map_leaves(change, value) for key, value in tree.items()}
    if isinstance(tree, list | tuple):
        return [map_leaves(change, value) for value in tree]
    return change(tree)


def capture(state: Any) -> Any:
    """Open up the random generators in a tree, and whatever has a `state_dict`. Arrays are not copied."""

    def opened(part: Any) -> Any:
        if isinstance(part, np.random.Generator):
            return part.bit_generator.state
        if isinstance(part, np.random.RandomState):
            return part.get_state(legacy=False)
        return capture(part.state_dict()) if hasattr(part, "state_dict") else part

    return map_leaves(opened, state)


def restore(part: Any, saved: Any) -> Any:
    """Undo `capture`, in place so that views and references hold. Returns `part`, or `saved` for a scalar.

    A tuple or dict holds further parts. A list holds plain data, and may change its length.
    """
    if isinstance(part, np.random.Generator):
        part.bit_generator.state = saved
    elif isinstance(part, np.random.RandomState):
        part.set_state(saved)
    elif hasattr(part, "load_state_dict"):
        part.load_state_dict(saved)
    elif isinstance(part, np.ndarray | list):
        part[:] = saved
    elif isinstance(part, dict):
        part.update({key: restore(part.get(key), value) for key, value in saved.items()})
    elif isinstance(part, tuple):
        for inner, value in zip(part, saved, strict=True):
            restore(inner, value)
    else:
        return saved
    return part


def write_state(path: Path, captured: Any) -> None:
    arrays: dict[str, Any] = {}

    def encode(value: Any) -> Any:
        if isinstance(value, dict):  # As pairs, since JSON would turn keys into text.
            return {"items": [[key, encode(inner)] for key, inner in value.items()]}
        if isinstance(value, list):
            return [encode(inner) for inner in value]
        if isinstance(value, np.ndarray | np.generic):
            name = str(len(arrays))
            arrays[name] = value
            return {"array" if isinstance(value, np.ndarray) else "scalar": name}
        return value

    index = np.frombuffer(json.dumps(encode(captured)).encode(), np.uint8)
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays, **{INDEX: index})
        # Or a power cut could leave the new name on an empty file.
        file.flush()
        os.fsync(file.fileno())


def read_state(path: Path) -> Any:
    """The archive's checksums catch a damaged file."""
    with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:

        def decode(tagged: dict[str, Any]) -> Any:
            [(kind, value)] = tagged.items()
            return dict(value) if kind == "items" else arrays[value] if kind == "array" else arrays[value][()]

        return json.loads(arrays[INDEX].tobytes(), object_hook=decode)
