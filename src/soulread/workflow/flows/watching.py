"""Stopping a run that was cancelled or deleted in the UI."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import copy_context
from uuid import UUID

import httpx
from prefect import get_client, get_run_logger, runtime
from prefect.client.orchestration import SyncPrefectClient
from prefect.context import FlowRunContext
from prefect.exceptions import Abort, ObjectNotFound


def _is_withdrawn(client: SyncPrefectClient, run_id: UUID) -> bool:
    try:
        state = client.read_flow_run(run_id).state
    except ObjectNotFound:
        return True
    return bool(state and (state.is_cancelling() or state.is_cancelled()))


@contextmanager
def stop_when_withdrawn(stopping: threading.Event, every_seconds: float) -> Iterator[None]:
    """Prefect's runner signals a deployment's run when it is cancelled, but not when it is deleted. Nobody
    tells any other run. A run that is part of a sweep stops with the sweep."""
    context = FlowRunContext.get()
    over = threading.Event()

    def watch(runs: list[UUID]) -> None:
        with suppress(Exception):  # The stages do not need the server.
            runs += [UUID(parent) for parent in [runtime.flow_run.parent_flow_run_id] if parent]
        with get_client(sync_client=True) as client:
            while not over.wait(every_seconds):
                with suppress(Exception):
                    if any(_is_withdrawn(client, run_id) for run_id in runs):
                        stopping.set()

    if context and context.flow_run:
        threading.Thread(target=copy_context().run, args=(watch, [context.flow_run.id]), daemon=True).start()
    try:
        yield
    finally:
        over.set()


def abort_if_deleted() -> None:
    """A deleted run can take no final state, and Prefect would end the attempt with a traceback."""
    context = FlowRunContext.get()
    assert context and context.flow_run
    try:
        with suppress(httpx.HTTPError):
            context.client.read_flow_run(context.flow_run.id)
    except ObjectNotFound:
        get_run_logger().warning("The run was deleted, so it has stopped. Finished stages are kept.")
        raise Abort("The run was deleted.") from None
