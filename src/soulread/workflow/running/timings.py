"""How long each stage took last time, to plan the next run with."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from soulread.core.errors import SoulreadError
from soulread.core.files import read_json, write_json
from soulread.core.params import validate
from soulread.workflow.running.folders import state_folder

FILE = "seconds.json"


def _by_preset(workspace: Path) -> dict[str, dict[str, float]]:
    try:
        return validate(dict[str, dict[str, float]], read_json(state_folder(workspace) / FILE), FILE)
    except SoulreadError:
        return {}


def last_seconds(workspace: Path, preset: str) -> dict[str, float]:
    return _by_preset(workspace).get(preset, {})


def remember_seconds(workspace: Path, preset: str, seconds: Mapping[str, float]) -> None:
    timings = _by_preset(workspace)
    timings.setdefault(preset, {}).update(seconds)
    with suppress(SoulreadError):
        write_json(state_folder(workspace) / FILE, timings)
