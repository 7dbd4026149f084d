"""The folders in which verl keeps unfinished runs. One for a large model takes tens of gigabytes."""

import hashlib
import json
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from soulread.core.checkpoints import checkpoint_root
from soulread.core.errors import SoulreadError

IDLE_RUNS_KEPT = 2
LATEST = "latest_checkpointed_iteration.txt"


@contextmanager
def run_folder(made_from: Any) -> Iterator[Path]:
    """Hold the folder that is named after `made_from`. It is deleted if the block ends without an error."""
    key = hashlib.sha256(json.dumps(made_from, sort_keys=True).encode()).hexdigest()[:16]
    folder = (checkpoint_root() / "verl" / key).resolve()
    lock = _lock(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise SoulreadError(f"Another process is training the same run, in {folder}.") from None
    except OSError as error:
        raise SoulreadError(f"Cannot keep verl's checkpoints in {folder}: {error.strerror}.") from None
    try:
        _delete_stale_runs(folder.parent)
        _keep_latest_step(folder)
        yield folder
        shutil.rmtree(folder)
    finally:
        lock.release()


def _lock(folder: Path) -> FileLock:
    return FileLock(folder / "lock", timeout=0)


def _delete_stale_runs(parent: Path) -> None:
    """Of the runs that nobody holds, keep those that saved a checkpoint most recently."""
    saved_at = {}
    for folder in parent.iterdir():
        with suppress(OSError):  # Another process may have just deleted it.
            if re.fullmatch("[0-9a-f]{16}", folder.name):
                saved_at[folder] = (folder / LATEST).stat().st_mtime if (folder / LATEST).exists() else 0
    kept = 0
    for folder in sorted(saved_at, key=saved_at.__getitem__, reverse=True):
        with suppress(Timeout, OSError), _lock(folder):
            if saved_at[folder] and kept < IDLE_RUNS_KEPT:
                kept += 1
                continue
            if saved_at[folder]:
                print(f"Deleting {folder}, an older unfinished run of verl.", file=sys.stderr)
            shutil.rmtree(folder)


def _keep_latest_step(folder: Path) -> None:
    """verl never deletes what an earlier attempt saved, and cannot start if a kill has emptied LATEST."""
    latest = (folder / LATEST).read_text().strip() if (folder / LATEST).exists() else ""
    steps = {path.name.removeprefix("global_step_"): path for path in folder.glob("global_step_*")}
    if not latest and (folder / LATEST).exists():  # It is written last, so the newest step is whole.
        latest = max(filter(str.isdigit, steps), key=int, default="")
        (folder / LATEST).write_text(latest)
    if steps.pop(latest, None):
        print(f"Resuming verl after step {latest}.", file=sys.stderr)
    else:
        (folder / LATEST).unlink(missing_ok=True)
    for path in steps.values():
        shutil.rmtree(path)
