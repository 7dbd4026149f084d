"""What a training run was made from: its code, its data and the workspace's revisions."""

import hashlib
import json
import os
import subprocess
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from soulread.core.errors import SoulreadError

# No trainer imports these, so editing one keeps its checkpoints.
ABOVE_TRAINERS = ("cli", "commands", "compat", "formats", "reporting", "scouting", "settings", "workflow")
LIBRARIES = ("numba", "numpy", "scikit-learn", "torch", "transformers")


def _md5(content: bytes) -> str:
    return hashlib.md5(content, usedforsecurity=False).hexdigest()


def content_hash(path: Path) -> str:
    """The hash that dvc.lock gives this file or folder. DVC itself takes a second to import."""
    if path.is_dir():
        files = {file.relative_to(path).as_posix(): file for file in path.rglob("*") if file.is_file()}
        listing = [{"md5": content_hash(files[name]), "relpath": name} for name in sorted(files)]
        return _md5(json.dumps(listing).encode()) + ".dir"
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()
    except OSError as error:
        raise SoulreadError(f"Cannot read {path}: {error.strerror}. Has its stage run?") from None


def code_hash(scripts: Iterable[Path]) -> str:
    """Of this package's sources, the `scripts` that call it, and the releases of the numerical libraries."""
    package = Path(__file__).parents[1]
    sources = {
        file.relative_to(package).as_posix(): content_hash(file)
        for file in package.rglob("*.py")
        if file.relative_to(package).parts[0] not in (*ABOVE_TRAINERS, "_workspace")
    }
    code = [sources, list(map(content_hash, scripts)), list(map(version, LIBRARIES))]
    return _md5(json.dumps(code, sort_keys=True).encode())


def _git(*arguments: str) -> str | None:
    try:
        done = subprocess.run(["git", "--no-optional-locks", *arguments], capture_output=True, text=True)
    except OSError:
        return None
    return None if done.returncode else done.stdout.strip()


def revisions() -> dict[str, Any]:
    """None stands for what the workspace does not have yet, such as a commit."""
    lock, changes = Path("dvc.lock"), _git("status", "--porcelain", "--untracked-files=no")
    return {
        "git_commit": _git("rev-parse", "--verify", "HEAD"),
        "git_dirty": None if changes is None else bool(changes),
        "dvc_lock": content_hash(lock) if lock.is_file() else None,
        "dvc_experiment": os.environ.get("DVC_EXP_NAME"),
    }
