"""Getting a workspace, or a worktree of it, ready for a run."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, chdir, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from soulread.compat.outdated import require_current
from soulread.core.files import replacing
from soulread.core.params import PARAMS_FILE, Config, read_yaml
from soulread.settings.overrides import write_overrides
from soulread.settings.presets import preset as write_preset
from soulread.workflow.graph import FIRST_STAGE
from soulread.workflow.running.budget import Budget, model_params, model_threads
from soulread.workflow.running.dvc_adapter import DvcAdapter, locked_repo
from soulread.workflow.running.folders import state_folder
from soulread.workflow.running.git import head, snapshot
from soulread.workflow.running.results import FAILED, StageResult
from soulread.workflow.running.worktree import worktree

Count = Annotated[int, Field(ge=1, le=4096)]


class Request(Config):
    targets: list[str] = Field(default_factory=list)
    preset: str | None = None
    params: dict[str, Any] = Field(default_factory=dict)
    force: bool = False
    experiment: bool = False
    cpus: Count | None = None
    gpus: Annotated[int, Field(ge=0)] | None = None
    threads: Count | None = None


@dataclass(frozen=True)
class Start:
    """The commits that a worktree begins with."""

    baseline: str
    content: str

    @classmethod
    def of(cls, workspace: Path) -> "Start":
        return cls(head(workspace), snapshot(workspace, "soulread: the working tree"))


@dataclass
class Session:
    origin: Path  # The user's workspace. `dvc.root` is where the stages run.
    request: Request
    dvc: DvcAdapter
    budget: Budget
    params: dict[str, Any]
    env: dict[str, str]
    results: dict[str, StageResult] = field(default_factory=dict)

    ledger = property(lambda self: self.dvc)  # Its name in release 0.1.


def _lasting_folders(origin: Path) -> dict[str, str]:
    state = state_folder(origin)
    usual = {"SOULREAD_CHECKPOINTS": state / "checkpoints", "WANDB_DIR": state}
    return {
        name: str(origin / Path(os.environ.get(name) or path).expanduser()) for name, path in usual.items()
    }


@contextmanager
def open_session(
    origin: Path, request: Request, say: Callable[[str], None], start: Start | None = None
) -> Iterator[Session]:
    """Hold DVC's lock with the requested params in place. If they prove bad, the old ones come back."""
    require_current(origin)
    budget = Budget.of_machine(request.cpus, request.gpus, request.threads)
    with ExitStack() as stack:
        root, config, env = origin, None, {}
        if request.experiment:
            start = start or Start.of(origin)
            tree = stack.enter_context(worktree(origin, start.baseline, start.content))
            root, config, env = tree.workspace, tree.dvc_config, _lasting_folders(origin)
        stack.enter_context(chdir(root))
        repo = stack.enter_context(locked_repo(root, say, config))
        results: dict[str, StageResult] = {}
        stack.enter_context(_changed_params(root, request, results))
        params = read_yaml(root / PARAMS_FILE)
        budget.model_threads = request.threads or model_threads(params)
        dvc = DvcAdapter(repo, request.targets)
        if request.experiment:
            dvc.check_out(dvc.graph)
        yield Session(origin, request, dvc, budget, params, env, results)


@contextmanager
def _changed_params(root: Path, request: Request, results: dict[str, StageResult]) -> Iterator[None]:
    path = root / PARAMS_FILE
    changes = model_params(read_yaml(path), request.gpus, request.threads) | request.params
    original, written = path.read_bytes(), None
    try:
        if request.preset is not None:
            write_preset(request.preset)
        write_overrides(root, changes)  # With none, it still fills in a section that was left blank.
        written = path.read_bytes()
        yield
    finally:
        refused = not results or (FIRST_STAGE in results and results[FIRST_STAGE].state == FAILED)
        # An edit that the user made in the meantime stays.
        if refused and path.read_bytes() != original and written in (None, path.read_bytes()):
            with replacing(path) as scratch:
                scratch.write_bytes(original)
