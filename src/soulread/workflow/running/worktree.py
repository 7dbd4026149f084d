"""A git worktree for one run. It shares the workspace's DVC cache and leaves the checkout alone."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dvc.repo import Repo
from filelock import FileLock, Timeout

import soulread
from soulread.core.errors import SoulreadError
from soulread.core.git import git
from soulread.workflow.running.dvc_adapter import dvc_errors
from soulread.workflow.running.folders import state_folder


@dataclass(frozen=True)
class Worktree:
    workspace: Path
    dvc_config: dict[str, Any]


def _remove(origin: Path, folder: Path) -> None:
    with suppress(SoulreadError):
        git(origin, "worktree", "remove", "--force", "--force", str(folder / "tree"))
    shutil.rmtree(folder, ignore_errors=True)
    folder.with_suffix(".lock").unlink(missing_ok=True)


def _remove_abandoned(origin: Path, parent: Path) -> None:
    """A run that was killed outright leaves its worktree, but no longer holds its lock."""
    for folder in filter(Path.is_dir, parent.iterdir()):
        with suppress(Timeout), FileLock(folder.with_suffix(".lock"), timeout=0):
            _remove(origin, folder)


def _link_ignored(origin: Path, workspace: Path) -> None:
    """What stages need but git does not hold: the package, and environments such as verl's."""
    package = origin / "src" / "soulread"
    links = {workspace / "src" / "soulread": package if package.exists() else Path(soulread.__file__).parent}
    links |= {workspace / path.name: path for path in origin.glob(".venv*")}
    for link, target in links.items():
        if not link.exists():
            link.parent.mkdir(exist_ok=True)
            link.symlink_to(target.resolve(), target_is_directory=True)


def _shared_config(origin: Path, scratch: Path) -> dict[str, Any]:
    """The workspace's DVC settings, with its remotes and cache at absolute paths."""
    with dvc_errors(), Repo(str(origin)) as repo:
        config = repo.config.read()
        config.setdefault("cache", {})["dir"] = repo.cache.local_cache_dir
    config.setdefault("core", {})["site_cache_dir"] = str(scratch)
    return config


@contextmanager
def worktree(origin: Path, baseline: str, content: str) -> Iterator[Worktree]:
    """HEAD is at the commit `baseline`, and the files are those of the commit `content`."""
    parent = state_folder(origin) / "worktrees"
    parent.mkdir(exist_ok=True)
    _remove_abandoned(origin, parent)
    folder = parent / uuid.uuid4().hex[:12]
    with FileLock(folder.with_suffix(".lock")):
        try:
            git(origin, "worktree", "add", "--detach", "--no-checkout", str(folder / "tree"), baseline)
            git(folder / "tree", "read-tree", "--reset", "-u", content)
            workspace = folder / "tree" / git(origin, "rev-parse", "--show-prefix")
            _link_ignored(origin, workspace)
            yield Worktree(workspace, _shared_config(origin, folder / "dvc"))
        finally:
            _remove(origin, folder)
