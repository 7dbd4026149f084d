"""A Prefect server for a workspace: the one in PREFECT_API_URL, one that is being served, or a new one."""

import logging
import os
import queue
import socket
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx
from filelock import FileLock, Timeout
from prefect import get_client
from prefect.settings import (
    PREFECT_API_AUTH_STRING,
    PREFECT_API_URL,
    PREFECT_LOCAL_STORAGE_PATH,
    PREFECT_LOGGING_TO_API_BATCH_INTERVAL,
    PREFECT_UI_URL,
    get_current_settings,
    temporary_settings,
)

from soulread.core.errors import SoulreadError
from soulread.core.files import read_text, write_text
from soulread.workflow.flows.orphans import close_orphans
from soulread.workflow.running.folders import state_folder
from soulread.workflow.running.process import Supervised

HOST = "127.0.0.1"
START_SECONDS = 600
SERVER = Path(__file__).with_name("server_process.py")
# Nobody watches the server of a single run, so it gets its logs in large batches.
UNWATCHED_SECONDS = 30
URL_FILE, SERVING_LOCK = "server-url", "serve.lock"
# They look after deployments and workers. The server of a single run would only spend its cores on them.
IDLE_SERVICES = (
    "CANCELLATION_CLEANUP",
    "CLEANUP_RECONCILER",
    "FOREMAN",
    "LATE_RUNS",
    "PAUSE_EXPIRATIONS",
    "REPOSSESSOR",
    "SCHEDULER",
    "TRIGGERS",
)


def _free_port(wanted: int) -> int:
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((HOST, wanted))
        except OSError as error:
            raise SoulreadError(
                f"Cannot use port {wanted}: {error.strerror}. Choose another `--port`."
            ) from None
        return probe.getsockname()[1]


def _answers(url: str) -> bool:
    try:
        # Plain HTTP on this machine: loading certificates at every try would only slow the server's start.
        return httpx.get(f"{url}/health", timeout=30, trust_env=False, verify=False).is_success
    except httpx.HTTPError:
        return False


def _server_environment(home: Path, address: str, ui: bool) -> dict[str, str]:
    usual = {
        "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
        "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(home / "ui"),
        # Prefect's default lets any page in the user's browser start a run.
        "PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS": f"{address},{address.replace(HOST, 'localhost')}",
        "PREFECT_SERVER_SERVICES_SCHEDULER_LOOP_SECONDS": "20",
        "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_FLUSH_INTERVAL": "1",
        "PREFECT_SERVER_SERVICES_EVENT_PERSISTER_FLUSH_INTERVAL": "1",
    }
    own = {"PREFECT_HOME": str(home), "PREFECT_API_URL": f"{address}/api", "PREFECT_UI_API_URL": "/api"}
    if not ui:
        own |= {f"PREFECT_SERVER_SERVICES_{name}_ENABLED": "false" for name in IDLE_SERVICES}
        # Only the UI offers blocks. A memo would keep a later `soulread serve` from registering them.
        own["PREFECT_SERVER_REGISTER_BLOCKS_ON_START"] = "false"
        own["PREFECT_SERVER_MEMOIZE_BLOCK_AUTO_REGISTRATION"] = "false"
    return usual | dict(os.environ) | own | {"PREFECT_SERVER_UI_ENABLED": str(ui)}


@contextmanager
def own_server(workspace: Path, port: int = 0, ui: bool = False) -> Iterator[tuple[str, Supervised]]:
    """Its database is in the workspace, so runs and schedules are there again at the next start."""
    home = state_folder(workspace) / "prefect"
    home.mkdir(exist_ok=True)
    log_file = home / ("server.log" if ui else "run-server.log")
    with ExitStack() as stack:
        # Two servers must not create the database's tables at once.
        with FileLock(home / "starting.lock"):
            port = _free_port(port)
            address = f"http://{HOST}:{port}"
            command = [sys.executable, "-P", str(SERVER), HOST, str(port)]
            with log_file.open("wb") as log:
                server = Supervised(command, home, _server_environment(home, address, ui), log)
            stack.callback(server.end)
            deadline = time.monotonic() + START_SECONDS
            while not _answers(f"{address}/api"):
                if not server.is_alive or time.monotonic() > deadline:
                    raise SoulreadError(f"The Prefect server did not start. {log_file} says why.")
                time.sleep(0.3)
        yield f"{address}/api", server


@contextmanager
def serving(workspace: Path) -> Iterator[Callable[[str], None]]:
    """Be the workspace's one `soulread serve`. Yields a function that tells other commands its URL."""
    state = state_folder(workspace)
    lock = FileLock(state / SERVING_LOCK)
    try:
        lock.acquire(timeout=2)
    except Timeout:
        raise SoulreadError("`soulread serve` is already running for this workspace.") from None
    try:
        (state / URL_FILE).unlink(missing_ok=True)
        yield lambda url: write_text(state / URL_FILE, url)
    finally:
        (state / URL_FILE).unlink(missing_ok=True)
        lock.release()


def _served_url(workspace: Path) -> str | None:
    state = state_folder(workspace)
    try:
        with FileLock(state / SERVING_LOCK, timeout=0):
            return None  # Any URL that is left is of a server that was killed.
    except Timeout:
        return read_text(state / URL_FILE) if (state / URL_FILE).is_file() else None


def running_server(workspace: Path) -> str | None:
    return get_current_settings().api.url or _served_url(workspace)


def _public(url: str) -> str:
    try:
        return str(httpx.URL(url).copy_with(userinfo=b"", query=None))
    except httpx.InvalidURL:
        return "PREFECT_API_URL"


def _without_login(url: str) -> dict[Any, Any]:
    """Prefect prints its addresses, so a password in one becomes the auth string, which it does not print."""
    with suppress(httpx.InvalidURL):
        if (parts := httpx.URL(url)).userinfo:
            return {
                PREFECT_API_URL: _public(url),
                PREFECT_UI_URL: _public(get_current_settings().ui_url or url),
                PREFECT_API_AUTH_STRING: f"{parts.username}:{parts.password}",
            }
    return {}


@contextmanager
def using(url: str, workspace: Path) -> Iterator[None]:
    """Point Prefect's clients, and the processes that it starts, at a server that answers."""
    results = state_folder(workspace) / "results"
    settings: dict[Any, Any] = {PREFECT_API_URL: url, PREFECT_LOCAL_STORAGE_PATH: results}
    if url != get_current_settings().api.url:
        settings[PREFECT_UI_URL] = url.removesuffix("/api")
    with temporary_settings(settings | _without_login(url)):
        try:
            with get_client(sync_client=True) as client:
                client.api_version()
        except (httpx.HTTPError, httpx.InvalidURL, RuntimeError, ValueError) as error:
            cause = type(error).__name__
            if isinstance(error, httpx.HTTPStatusError):
                cause = f"HTTP {error.response.status_code}"
                if error.response.status_code == httpx.codes.UNAUTHORIZED:
                    raise SoulreadError(
                        f"The Prefect server at {_public(url)} refused the login ({cause}). "
                        "Set PREFECT_API_AUTH_STRING to the server's PREFECT_SERVER_API_AUTH_STRING."
                    ) from None
            raise SoulreadError(
                f"No Prefect server answers at {_public(url)} ({cause}). "
                "Start it, correct PREFECT_API_URL (it ends in /api), or unset that."
            ) from None
        yield


@contextmanager
def connected(workspace: Path, say: Callable[[str], None]) -> Iterator[None]:
    with ExitStack() as stack:
        url = running_server(workspace)
        if not url:
            say("Starting a Prefect server for this run.")
            url, _ = stack.enter_context(own_server(workspace))
            stack.callback(_flush)
            stack.enter_context(
                temporary_settings({PREFECT_LOGGING_TO_API_BATCH_INTERVAL: UNWATCHED_SECONDS})
            )
        stack.enter_context(using(url, workspace))
        close_orphans(workspace, say)
        yield


def without_connection_traceback(record: logging.LogRecord) -> bool:
    """A logging filter. Prefect logs a lost server as a crash, whose first line says it all."""
    if record.exc_info and isinstance(record.exc_info[1], httpx.TransportError):
        record.exc_info = None
    return True


def drop_unsent_events() -> None:
    """Before it lets the process end, Prefect would try each of them on the lost server for seconds."""
    from prefect.events.worker import EventsWorker

    # It has no public way to do this, and a release without these names only ends more slowly.
    with suppress(AttributeError):
        for worker in list(EventsWorker._instances.values()):  # type: ignore[misc]
            with suppress(queue.Empty):
                while True:
                    worker._queue.get_nowait()
                    worker._queue.task_done()


def _flush() -> None:
    """Task states and logs are sent in the background, and the server stores them once a second."""
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    for worker in (APILogWorker, EventsWorker):
        worker.drain_all(timeout=10)
    time.sleep(1.5)
