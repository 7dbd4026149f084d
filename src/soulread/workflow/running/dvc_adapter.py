"""DVC's side of running a stage: whether it is stale, and recording its outputs once it has run.

These are the steps of `dvc repro`, taken on one open repository. A `dvc repro` for each stage would read the
whole pipeline every time, hide the stage's exit status, and record a stage that was stopped but exited 0.
"""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from dvc.exceptions import DvcException
from dvc.lock import LockError
from dvc.repo import Repo
from dvc.rwlock import rwlock
from dvc.stage import PipelineStage, Stage
from dvc.stage.cache import RunCacheNotFoundError
from dvc.stage.loader import StageLoader
from dvc.stage.serialize import to_single_stage_lockfile
from scmrepo.exceptions import SCMError

from soulread.core.errors import SoulreadError
from soulread.workflow.graph import read_graph, run_order
from soulread.workflow.running.lock_file import LockFile, lock_path, repro_order

SKIPPED, RESTORED = "skipped", "restored"


@contextmanager
def dvc_errors() -> Iterator[None]:
    try:
        yield
    except (DvcException, SCMError, OSError) as error:
        causes = [str(cause) for cause in (error, error.__cause__) if cause]
        raise SoulreadError(" ".join(f"DVC: {': '.join(dict.fromkeys(causes))}".split())) from None


@contextmanager
def locked_repo(workspace: Path, say: Callable[[str], None], config: Any = None) -> Iterator[Repo]:
    """Wait for any other run in the workspace, ours or `dvc repro`, and keep others out until the end."""
    logging.getLogger("dvc").setLevel(logging.ERROR)  # It would print to standard output.
    with ExitStack() as stack:
        with dvc_errors():
            repo = stack.enter_context(Repo(str(workspace), config=config))
            if not _try_lock(repo):
                say("Another run or DVC command is using this workspace. Waiting for it to end.")
                while not _try_lock(repo):
                    threading.Event().wait(1)
        stack.callback(repo.lock.unlock)
        yield repo


def _try_lock(repo: Repo) -> bool:
    def refuse_running_stages() -> None:
        # `dvc repro` lets go of the repository's lock while a stage runs, and holds only the stage's paths.
        hardlink = repo.config["core"].get("hardlink_lock", False)
        with rwlock(repo.tmp_dir, repo.fs, "soulread run", [], [repo.root_dir], hardlink):
            pass

    try:
        repo.lock.lock()
    except LockError:
        return False
    try:
        refuse_running_stages()
    except LockError:
        repo.lock.unlock()
        return False
    return True


class DvcAdapter:
    """Checks and records the stages of `graph`, which are the targets and all that they need.

    Any thread may call it. DVC's objects are not made for that, so the calls take turns.
    """

    def __init__(self, repo: Repo, targets: Sequence[str]) -> None:
        self.repo, self.root = repo, Path(repo.root_dir)
        self._turn = threading.Lock()
        self._locks: dict[Path, LockFile] = {}
        with dvc_errors():
            self.graph = run_order(read_graph(repo), targets)

    def stage(self, name: str) -> Stage:
        return self.graph.nodes[name]["stage"]

    @contextmanager
    def _using(self, name: str) -> Iterator[Stage]:
        with self._turn, dvc_errors():
            yield self.stage(name)

    def commands(self, name: str) -> list[str]:
        command = self.stage(name).cmd
        return command if isinstance(command, list) else command.splitlines()

    def git_outputs(self, names: Iterable[str]) -> list[str]:
        """The outputs that git tracks, in place of DVC's cache, as paths in the workspace."""
        outs = (out for name in names for out in self.stage(name).outs if not out.use_cache)
        return [Path(out.fs_path).relative_to(self.root).as_posix() for out in outs if out.is_in_repo]

    def results(self, names: Iterable[str]) -> list[str]:
        """The outputs that git tracks, and any others under reports/."""
        outs = (out for name in names for out in self.stage(name).outs if out.is_in_repo)
        paths = {Path(out.fs_path).relative_to(self.root).as_posix(): out.use_cache for out in outs}
        return [path for path, is_cached in paths.items() if path.startswith("reports/") or not is_cached]

    def check_out(self, names: Iterable[str]) -> None:
        """Bring in the recorded outputs, as far as the cache has them."""
        for name in names:
            with self._using(name) as stage:
                for out in stage.outs:
                    if out.hash_info and out.use_cache and not out.changed_cache():
                        out.checkout(force=True, allow_missing=True)

    def check(self, name: str, force: bool) -> str | None:
        """SKIPPED or RESTORED if the stage need not run, else None."""
        with self._using(name) as stage:
            if stage.frozen or not stage.cmd:
                if stage.reproduce():
                    self._write_lock(stage)
                return SKIPPED
            if force:
                return None
            if not stage.changed():
                return SKIPPED
            stage.remove_outs()
            try:
                self.repo.stage_cache.restore(stage)
            except RunCacheNotFoundError:
                return None
            # With `cache.type` set to links, these would otherwise be read-only links in git's tree.
            for out in stage.outs:
                if not out.use_cache and out.exists:
                    self.repo.cache.local.unprotect(out.fs_path)
            self._record(stage)
            return RESTORED

    def begin(self, name: str) -> None:
        """Remove the old outputs, and note what the stage is about to read."""
        with self._using(name) as stage:
            stage.remove_outs()
            stage.save_deps()

    def changed_inputs(self, name: str) -> list[str]:
        """What is no longer as it was at `begin`."""
        with self._using(name) as stage:
            return [dep.def_path for dep in stage.deps if dep.status()]

    def record(self, name: str) -> None:
        with self._using(name) as stage:
            self._record(stage)

    def _record(self, stage: Stage) -> None:
        # `dvc repro` keeps a stage with git-tracked outputs out of the run cache. In it, the stage's work is
        # found again from another worktree, another point of a sweep, or after a param is changed back.
        stage.save(run_cache=True)
        stage.commit()
        self._write_lock(stage)

    def _write_lock(self, stage: Stage) -> None:
        if not isinstance(stage, PipelineStage):
            stage.dump()
            return
        path = lock_path(stage)
        if path not in self._locks:
            self._locks[path] = LockFile(path, repro_order(self.repo, path))
        self._locks[path].record(stage)

    def entry(self, name: str) -> dict[str, Any]:
        """The stage's record, as in dvc.lock."""
        with self._using(name) as stage:
            return to_single_stage_lockfile(stage)

    def load_record(self, name: str, entry: dict[str, Any]) -> None:
        """Take over another clone's record of the stage, in memory, so that `pull` finds its outputs."""
        with self._using(name) as stage:
            StageLoader.fill_from_lock(stage, entry)

    def push(self, names: Iterable[str]) -> None:
        self._transfer(names, self.repo.cloud.push, "send to")

    def pull(self, names: Sequence[str]) -> None:
        """Fetch and check out what the remote has of these stages' recorded outputs."""
        self._transfer(names, self.repo.cloud.pull, "fetch from")
        self.check_out(names)

    def _transfer(self, names: Iterable[str], move: Callable[..., Any], action: str) -> None:
        for name in names:
            with self._using(name) as stage:
                objects = {out.hash_info for out in stage.outs if out.use_cache and out.hash_info}
                if objects and move(self._with_files(stage, objects)).failed:
                    raise SoulreadError(f"Cannot {action} the DVC remote the outputs of {name}.")

    def _with_files(self, stage: Stage, objects: set[Any]) -> set[Any]:
        """A folder's hash names a list of files, which a clone may have yet to fetch."""
        for out in stage.outs:
            if out.use_cache and out.hash_info:
                objects = objects.union(*out.get_used_objs(force=True).values())
        return objects

    # Their names in release 0.1.
    settle, adopt, plan = check, load_record, property(lambda self: self.graph)
