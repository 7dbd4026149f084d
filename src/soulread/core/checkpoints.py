"""Loops that go on where a killed run left off. See docs/checkpoints.md."""

import math
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

from soulread.core.errors import SoulreadError
from soulread.core.state import capture, read_state, restore, write_state

FOLDER_VARIABLE, SECONDS_VARIABLE = "SOULREAD_CHECKPOINTS", "SOULREAD_CHECKPOINT_SECONDS"
USUAL_SECONDS = 30
# By default a large state is saved less often, so that saving takes at most this share of the time.
SAVING_SHARE = 0.01

T = TypeVar("T")


def checkpoint_root() -> Path:
    return Path(os.environ.get(FOLDER_VARIABLE) or ".checkpoints").expanduser()


def _chosen_seconds() -> float | None:
    text = os.environ.get(SECONDS_VARIABLE, "").strip()
    try:
        if not text or float(text) >= 0:
            return float(text) if text else None
    except ValueError:
        pass
    raise SoulreadError(f"{SECONDS_VARIABLE} must be a number of seconds, 0 or more, not {text!r:.40}.")


class Schedule:
    """When the next checkpoint is due."""

    def __init__(self, seconds: float | None = None) -> None:
        self._seconds = seconds
        self.restart(0)

    def restart(self, saving_took: float) -> None:
        usual = max(USUAL_SECONDS, saving_took / SAVING_SHARE)
        self.due = time.monotonic() + (usual if self._seconds is None else self._seconds)


@dataclass(frozen=True)
class Checkpoints:
    """A folder that belongs to one set of params, code and data. With None, nothing is kept."""

    folder: Path | None
    schedule: Schedule = field(default_factory=lambda: Schedule(_chosen_seconds()))

    def steps(self, name: str, count: int, state: Any) -> "Steps":
        """Put the last checkpoint into `state`, and return the steps of `range(count)` that are left.

        `state` must hold all that one step hands to the next: see `soulread.core.state.restore`.
        """
        saved = self.load(name)
        if saved is not None:
            restore(state, saved["state"])
            print(f"Resuming {name} after step {saved['done']:,} of {count:,}.", file=sys.stderr)
        return Steps(self, name, range(0 if saved is None else saved["done"], count), state)

    def once(self, name: str, work: Callable[[], T]) -> T:
        """The result of `work`, which is plain data and arrays. A resumed run does not do it again."""
        if (saved := self.load(name)) is not None:
            print(f"Resuming with {name} done.", file=sys.stderr)
            return saved["result"]
        result = work()
        self.save(name, {"result": result})
        return result

    @property
    def is_due(self) -> bool:
        return time.monotonic() >= self.schedule.due

    def save(self, name: str, state: dict[str, Any]) -> None:
        """A failure leaves the last checkpoint in place, and does not stop the training."""
        if self.folder is None:
            return
        start = time.monotonic()
        try:
            write_state(self.folder / _file_name(name), capture(state))
        except SoulreadError as error:
            print(f"Warning: training goes on without a new checkpoint. {error}", file=sys.stderr)
        self.schedule.restart(time.monotonic() - start)

    def load(self, name: str) -> dict[str, Any] | None:
        if self.folder is None:
            return None
        path = self.folder / _file_name(name)
        try:
            return read_state(path)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except Exception as error:  # Damage shows as any of a dozen errors, from zipfile, NumPy or json.
            print(f"Warning: {path} cannot be read, so {name} starts again: {error}", file=sys.stderr)
            return None

    def discard(self) -> None:
        if self.folder is not None:
            shutil.rmtree(self.folder, ignore_errors=True)


@dataclass(frozen=True)
class Steps:
    """A range that saves `state` between its steps."""

    checkpoints: Checkpoints
    name: str
    left: range
    state: Any

    def __len__(self) -> int:
        return len(self.left)

    def __iter__(self) -> Iterator[int]:
        for step in self.left:
            yield step
            # A stage may hold many loops, each shorter than the time between checkpoints.
            if self.checkpoints.is_due or step == self.left[-1]:
                self.checkpoints.save(self.name, {"done": step + 1, "state": self.state})


def _file_name(name: str) -> str:
    return quote(name, safe="").replace("%20", "+") + ".npz"


NO_CHECKPOINTS = Checkpoints(None, Schedule(math.inf))
