"""The params, datasets and models that differ."""

import math
import re
from collections.abc import Iterator
from typing import Any

import pyarrow
import pyarrow.parquet

from soulread.arena.config import BenchmarkConfig
from soulread.core.errors import SoulreadError
from soulread.core.param_keys import merged
from soulread.core.params import PARAMS_FILE
from soulread.reporting.diff.changes import Contents, DatasetChange, ParamChange, Status
from soulread.reporting.diff.revisions import Revision

# YAML's aliases let a small file stand for a huge or endless one.
MAX_PARAMS = 100_000
MAX_DEPTH = 50
# Copies of the params and hashes of the results, which the diff compares themselves.
BOOKKEEPING = re.compile(r"data/[^/]+/settings|data/digests/.*|models/[^/]+/probabilities/index\.json")


def with_defaults(params: dict[str, Any]) -> dict[str, Any]:
    """To write out an empty section or a default, as `soulread upgrade` does, changes nothing."""
    written = {name: section for name, section in params.items() if section != {}}
    return merged({"benchmark": BenchmarkConfig().model_dump(mode="json")}, written)


def flatten(params: dict[str, Any], beside: dict[str, Any] | None = None) -> dict[str, Any]:
    """Values that JSON can hold, by dotted key.

    A list is one value, unless it holds mappings and the params `beside` have no longer or shorter one there.
    """
    visited = 0

    def plain(value: Any, depth: int) -> Any:
        nonlocal visited
        visited += 1
        if visited > MAX_PARAMS or depth > MAX_DEPTH:
            raise SoulreadError(f"{PARAMS_FILE} has over {MAX_PARAMS:,} values or {MAX_DEPTH} levels.")
        if isinstance(value, dict):
            return {str(key): plain(inner, depth + 1) for key, inner in value.items()}
        if isinstance(value, list):
            return [plain(inner, depth + 1) for inner in value]
        is_finite = isinstance(value, float) and math.isfinite(value)
        return value if is_finite or isinstance(value, int | None) else str(value)

    def leaves(key: str, value: Any, other: Any) -> Iterator[tuple[str, Any]]:
        others = other if isinstance(other, list) else value
        if isinstance(value, dict) and value:
            others = {str(name): inner for name, inner in other.items()} if isinstance(other, dict) else {}
            for name, inner in value.items():
                yield from leaves(f"{key}.{name}" if key else name, inner, others.get(name))
        elif isinstance(value, list) and len(others) == len(value) and dict in map(type, value + others):
            for index, inner in enumerate(value):
                yield from leaves(f"{key}[{index}]", inner, others[index])
        else:
            yield key, value

    return dict(leaves("", plain(params, 0), beside))


def _relative_change(before: Any, after: Any) -> float:
    """The change as a share of the larger number. What is not a pair of numbers changed wholly."""
    if not all(type(value) in (int, float) for value in (before, after)):
        return 1.0
    return abs(after - before) / (max(abs(before), abs(after)) or 1)


def param_changes(before: dict[str, Any], after: dict[str, Any]) -> list[ParamChange]:
    """Takes flattened params."""
    changes = []
    for key in before | after:
        status: Status = "added" if key not in before else "removed" if key not in after else "changed"
        if status != "changed" or before[key] != after[key]:
            changes.append(ParamChange(key, status, before.get(key), after.get(key)))
    return sorted(changes, key=lambda c: (c.status != "changed", -_relative_change(c.before, c.after)))


def _contents(revision: Revision, path: str) -> Contents | None:
    if path not in revision.outputs:
        return None
    tables = [file for name, file in (revision.files(path) or {}).items() if name.endswith(".parquet")]
    try:
        rows = sum(pyarrow.parquet.read_metadata(file).num_rows for file in tables) if tables else None
    except (pyarrow.ArrowException, OSError):
        rows = None
    return Contents(revision.outputs[path]["md5"], revision.outputs[path].get("size", 0), rows)


def dataset_changes(before: Revision, after: Revision) -> list[DatasetChange]:
    changes = [
        DatasetChange(path, _contents(before, path), _contents(after, path))
        for path in before.outputs | after.outputs
        if not BOOKKEEPING.fullmatch(path)
        and before.outputs.get(path, {}).get("md5") != after.outputs.get(path, {}).get("md5")
    ]
    return sorted(changes, key=lambda c: -_relative_change(*(s and s.bytes for s in (c.before, c.after))))
