"""Three-way merges: carry what a user changed in a release's file over to this release's."""

import subprocess
import tempfile
from pathlib import Path
from typing import Any

from soulread.settings.editing import as_text, round_trip_yaml
from soulread.workflow.upgrade.sources import pipeline_text

MISSING: Any = object()


def merge_lines(base: str, users: str, new: str, union: bool = False) -> str | None:
    """Git's merge, or None if the changes overlap. With `union`, both sides' lines are then kept."""
    with tempfile.TemporaryDirectory() as scratch:
        sides = {"users": users, "base": base, "new": new}
        for name, text in sides.items():
            Path(scratch, name).write_bytes(text.encode())
        command = ["git", "merge-file", "--stdout", *["--union"] * union, *sides]
        done = subprocess.run(command, cwd=scratch, capture_output=True)
    return None if done.returncode else done.stdout.decode()


def merge_preset(base: str, users: str, new: str) -> str:
    """Key by key. Where both changed a value, the user's stands."""
    old, edited, merged = (round_trip_yaml().load(text) or {} for text in (base, users, new))
    for key in {**old, **edited}:
        if key not in edited:
            merged.pop(key, None)
        elif edited[key] != old.get(key, MISSING):
            merged[key] = edited[key]
    return as_text(merged)


def merge_pipeline(base: str, users: str, new: str) -> tuple[str, list[str]]:
    """A dvc.yaml, key by key, and the keys that both changed. There the new value stands, so that it runs."""
    old, edited, merged = (round_trip_yaml().load(text) for text in (base, users, new))
    for name, stage in merged["stages"].items():
        for side in (old, edited):
            if "matrix" in stage and "do" in (side.get("stages") or {}).get(name, ()):
                side["stages"][name] = _as_matrix(side["stages"][name], next(iter(stage["matrix"])))
    conflicts: list[str] = []
    return pipeline_text(_merge(old, edited, merged, "", conflicts)), conflicts


def _as_matrix(stage: Any, axis: str) -> Any:
    """A `foreach` stage in the form of a `matrix` with one axis."""
    body = round_trip_yaml().load(as_text(stage["do"]).replace("${item}", f"${{item.{axis}}}"))
    return {"matrix": {axis: stage.get("foreach")}, **body}


def _merge(old: Any, edited: Any, new: Any, key: str, conflicts: list[str]) -> Any:
    if edited in (old, new):
        return new
    if new == old:
        return edited
    if all(isinstance(side, dict) for side in (old, edited, new)):
        for name in {**old, **edited}:
            sides = [side.get(name, MISSING) for side in (old, edited, new)]
            value = _merge(sides[0], sides[1], sides[2], f"{key}.{name}".lstrip("."), conflicts)
            if value is MISSING:
                new.pop(name, None)
            elif value is not sides[2]:
                new[name] = value
    elif all(isinstance(side, list) for side in (old, edited, new)):
        for item in old:
            if item not in edited and item in new:
                new.remove(item)
        new.extend(item for item in edited if item not in old and item not in new)
    else:
        conflicts.append(key)
    return new
