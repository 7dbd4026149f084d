"""`soulread serve`, `soulread deploy` and `soulread worker`."""

import asyncio
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any
from uuid import UUID

from prefect import get_client
from prefect.exceptions import ObjectNotFound
from prefect.runner import Runner
from prefect.runner import runner as runner_module
from prefect.settings import get_current_settings

from soulread.compat.outdated import require_current
from soulread.core.errors import SoulreadError, unknown
from soulread.core.git import git
from soulread.core.params import Name, current_workspace, validate
from soulread.workflow.flows.api import say
from soulread.workflow.flows.deployed import BUDGET_PREFIX, WORKSPACE_VARIABLE
from soulread.workflow.flows.deployments import (
    CPU_QUEUE,
    FLOWS,
    GPU_QUEUE,
    deploy_to_pool,
    deployment,
    read_schedules,
    set_form,
    sync_schedules,
)
from soulread.workflow.flows.handoff import REMOTE
from soulread.workflow.flows.orphans import close_orphans
from soulread.workflow.flows.server import own_server, running_server, serving, using
from soulread.workflow.running.budget import Budget
from soulread.workflow.running.experiments import slug
from soulread.workflow.running.git import head
from soulread.workflow.running.process import Supervised

POLL_SECONDS = 3


def _workspace() -> Path:
    require_current(workspace := current_workspace())
    return workspace


def _pass_to_runs(workspace: Path, cpus: int | None, gpus: int | None, threads: int | None) -> None:
    """Runs are other processes. The budget is this machine's, so it is not part of a deployment."""
    Budget.of_machine(cpus, gpus, threads)
    os.environ[WORKSPACE_VARIABLE] = str(workspace)
    for name, value in {"CPUS": cpus, "GPUS": gpus, "THREADS": threads}.items():
        if value is not None:
            os.environ[BUDGET_PREFIX + name] = str(value)


@contextmanager
def _stopping_in_order(runner: Runner) -> Iterator[None]:
    """Ctrl-C, or a closed terminal, cancels the run while the server is still there to record it."""

    def stop(*_: Any) -> None:
        if runner.stopping or not runner.started:
            raise KeyboardInterrupt
        runner.stopping = True
        runner.execute_in_background(runner.astop)

    with ExitStack() as stack:
        # A terminal signals its whole process group, and a run must hear of it from the runner alone.
        starter = vars(runner_module)["EngineCommandStarter"]
        stack.callback(vars(runner_module).update, EngineCommandStarter=starter)
        vars(runner_module).update(EngineCommandStarter=partial(starter, isolate_process_group=True))
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGHUP):
                if signal.getsignal(number) != signal.SIG_IGN:
                    stack.callback(signal.signal, number, signal.signal(number, stop))
        yield


async def _serve_while_alive(runner: Runner, server: Supervised | None) -> None:
    polling = asyncio.ensure_future(runner.start())
    while not polling.done() and (server is None or server.is_alive):
        await asyncio.wait([polling], timeout=1)
    if not polling.done():
        polling.cancel()
        raise SoulreadError("The Prefect server stopped. Its log is .soulread/prefect/server.log.")
    polling.result()


def serve(
    port: int = 4200,
    name: str | None = None,
    schedules: bool = True,
    cpus: int | None = None,
    gpus: int | None = None,
    threads: int | None = None,
) -> None:
    """Serve the deployments until Ctrl-C, with a server on 127.0.0.1 unless PREFECT_API_URL names one.

    Args:
        port: The server's port. 0 is any.
        name: The deployments' name. By default the workspace's folder.
        schedules: Whether to take on the schedules in params.yaml.
        cpus, gpus, threads: What a run may use, as for `run`.

    Example:
        soulread.serve(port=4300, cpus=8)
    """
    workspace = _workspace()
    head(workspace)
    name = validate(Name, name or slug(workspace.name), "The deployments' name")
    wanted = read_schedules(workspace) if schedules else {}
    _pass_to_runs(workspace, cpus, gpus, threads)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        announce = stack.enter_context(serving(workspace))
        url, server = get_current_settings().api.url, None
        if not url:
            say("Starting the Prefect server.")
            url, server = stack.enter_context(own_server(workspace, port, ui=True))
        stack.enter_context(using(url, workspace))
        # One run at a time, since each takes the whole budget.
        runner = Runner(name=name, query_seconds=POLL_SECONDS, limit=1, pause_on_shutdown=False)
        own = []  # On a server from outside, another machine may serve under the same name.
        for attribute in FLOWS.values():
            deployment_id = runner.add_deployment(deployment(workspace, attribute, name))
            assert isinstance(deployment_id, UUID)
            set_form(deployment_id, workspace, attribute)
            sync_schedules(deployment_id, wanted.get(attribute, []))
            own += [deployment_id] if server else []
        close_orphans(workspace, say, own)
        if server:
            announce(url)
        say(f"Serving {name} at {get_current_settings().ui_url}. Ctrl-C stops it.")
        with _stopping_in_order(runner):
            asyncio.run(_serve_while_alive(runner, server))
        close_orphans(workspace, say, own)


def _shared_server(workspace: Path) -> str:
    """Also refuses a clone that lacks a way to hand work to another."""
    if REMOTE not in git(workspace, "remote").split():
        raise SoulreadError(
            f"Workers share code through a git remote. Add one: `git remote add {REMOTE} URL`."
        )
    asked = subprocess.run(
        [sys.executable, "-P", "-m", "dvc", "config", "core.remote"], cwd=workspace, capture_output=True
    )
    if not asked.stdout.strip():
        raise SoulreadError(
            "Workers share data through a DVC remote. Add one with `dvc remote add --default NAME URL`, "
            "then commit and push."
        )
    if url := running_server(workspace):
        return url
    raise SoulreadError("A pool needs a running server. Set PREFECT_API_URL, or start `soulread serve`.")


def deploy(pool: str = "soulread", schedules: bool = True) -> list[dict[str, Any]]:
    """Register the flows with a work pool that has a cpu and a gpu queue.

    Args:
        pool: The pool's name. A process pool is made if there is none.
        schedules: Whether to take on the schedules in params.yaml.

    Example:
        soulread.deploy(pool="lab")
    """
    workspace, pool = _workspace(), validate(Name, pool, "The pool's name")
    if pool.lower().startswith("prefect"):
        raise SoulreadError("Prefect keeps pool names that start with `prefect` for itself.")
    wanted = read_schedules(workspace) if schedules else {}
    with using(_shared_server(workspace), workspace):
        return deploy_to_pool(workspace, pool, wanted)


def worker(
    queue: str,
    pool: str = "soulread",
    cpus: int | None = None,
    gpus: int | None = None,
    threads: int | None = None,
) -> None:
    """Work in this clone for one queue of a pool, until Ctrl-C.

    Args:
        queue: `cpu`, which takes whole runs, or `gpu`, which takes their language-model stages.
        pool: The pool's name.
        cpus, gpus, threads: What a run may use, as for `run`.

    Example:
        soulread.worker("gpu", pool="lab")
    """
    workspace, queue = _workspace(), queue.strip().lower()
    if queue not in (CPU_QUEUE, GPU_QUEUE):
        raise unknown("queue", queue, (CPU_QUEUE, GPU_QUEUE))
    pool, url = validate(Name, pool, "The pool's name"), _shared_server(workspace)
    _pass_to_runs(workspace, cpus, gpus, threads)
    with using(url, workspace), get_client(sync_client=True) as client:
        try:
            client.read_work_pool(pool)
        except ObjectNotFound:
            raise SoulreadError(f"The server has no pool {pool}. Run `soulread deploy` first.") from None
        close_orphans(workspace, say)
        os.environ.update(get_current_settings().to_environment_variables(exclude_unset=True))
    os.environ.setdefault("PREFECT_WORKER_QUERY_SECONDS", str(POLL_SECONDS))
    command = [
        sys.executable,
        "-P",
        "-m",
        "prefect",
        "worker",
        "start",
        "--pool",
        pool,
        "--work-queue",
        queue,
    ]
    os.execv(sys.executable, [*command, "--limit", "1", "--install-policy", "never"])
