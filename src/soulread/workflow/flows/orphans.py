"""Closing runs whose process is gone, which the UI would show as Running for ever.

A process holds a lock for as long as it lives, and leaves a mark beside it for each of its runs.
"""

import uuid
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import httpx
from filelock import FileLock, Timeout
from prefect import get_client
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.filters import FlowRunFilter, TaskRunFilter
from prefect.client.schemas.objects import FlowRun
from prefect.context import FlowRunContext
from prefect.exceptions import ObjectNotFound
from prefect.states import Crashed

from soulread.core.errors import printable
from soulread.core.files import write_text
from soulread.workflow.running.folders import state_folder

FOLDER = "running"
UNFINISHED = ["PENDING", "RUNNING", "CANCELLING"]
PAGE = 100
MESSAGE = "Its process ended before the run did. Finished stages are kept; run it again to go on."


@cache
def _own_lock(folder: Path) -> FileLock:
    return FileLock(folder / f"{uuid.uuid4().hex}.lock", thread_local=False)


def claim(workspace: Path) -> None:
    """Note that the current flow run lives no longer than this process."""
    context = FlowRunContext.get()
    if context and context.flow_run:
        folder = state_folder(workspace) / FOLDER
        folder.mkdir(exist_ok=True)
        lock = _own_lock(folder)
        lock.acquire()
        write_text(Path(lock.lock_file).with_suffix(f".{context.flow_run.id}"), "")


def _is_alive(mark: Path) -> bool:
    lock = mark.with_suffix(".lock")
    try:
        with FileLock(lock, timeout=0):
            lock.unlink(missing_ok=True)
    except Timeout:
        return True
    return False


def _runs(client: SyncPrefectClient, ids: list[str]) -> Iterator[FlowRun]:
    for first in range(0, len(ids), PAGE):
        yield from client.read_flow_runs(
            flow_run_filter=FlowRunFilter.model_validate({"id": {"any_": ids[first : first + PAGE]}})
        )


def _close(client: SyncPrefectClient, run: FlowRun) -> None:
    of_run = TaskRunFilter.model_validate(
        {"flow_run_id": {"any_": [run.id]}, "state": {"type": {"any_": UNFINISHED}}}
    )
    for task in client.read_task_runs(task_run_filter=of_run):
        client.set_task_run_state(task.id, Crashed(message=MESSAGE), force=True)
    client.set_flow_run_state(run.id, Crashed(message=MESSAGE), force=True)


def close_orphans(
    workspace: Path, say: Callable[[str], None], deployments: Collection[uuid.UUID] = ()
) -> None:
    """Nobody else runs `deployments`, so a run of theirs needs no mark to be an orphan."""
    marks = defaultdict(list)  # A run that was retried has one from each process.
    for mark in (state_folder(workspace) / FOLDER).glob("[!.]*.*-*"):
        marks[mark.suffix[1:]].append(mark)
    ended = [run_id for run_id in marks if not any(map(_is_alive, marks[run_id]))]
    # What is left open now is closed at the next start.
    with suppress(httpx.HTTPError, ObjectNotFound), get_client(sync_client=True) as client:
        runs = list(_runs(client, ended))
        if deployments:
            begun = FlowRunFilter.model_validate(
                {"deployment_id": {"any_": list(deployments)}, "state": {"type": {"any_": UNFINISHED}}}
            )
            runs += [run for run in client.read_flow_runs(flow_run_filter=begun) if str(run.id) not in marks]
        for run in runs:
            if run.state_type in UNFINISHED:
                _close(client, run)
                say(printable(f"The run {run.name} had lost its process, and is now marked as crashed."))
            # A mark that this server does not know stays, for the server that does.
            for mark in marks[str(run.id)]:
                mark.unlink(missing_ok=True)
