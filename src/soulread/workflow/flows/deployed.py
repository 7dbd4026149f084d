"""The flows that deployments run. Their signatures are the UI's forms, and they never touch the checkout."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any
from uuid import UUID

from prefect import flow, get_client, get_run_logger
from prefect.context import FlowRunContext
from prefect.states import Completed, State

from soulread.core.errors import SoulreadError
from soulread.core.git import git
from soulread.core.params import current_workspace, validate
from soulread.settings.overrides import parse_overrides
from soulread.workflow.flows.handoff import REMOTE, STAGE_FLOW, STOPPED, answer_handoff
from soulread.workflow.flows.logs import log_faults_plainly
from soulread.workflow.flows.orphans import claim
from soulread.workflow.flows.runs import PIPELINE_FLOW, carry_out, conclude
from soulread.workflow.flows.sweeps import SWEEP_FLOW, run_sweep, sweep_points
from soulread.workflow.running.experiments import PREVIOUS, slug
from soulread.workflow.running.history import COVERED
from soulread.workflow.running.results import CANCELLED, FAILED
from soulread.workflow.running.session import Request, Start, open_session

WORKSPACE_VARIABLE, BUDGET_PREFIX = "SOULREAD_WORKSPACE", "SOULREAD_"
BUDGET_FIELDS = ("cpus", "gpus", "threads")


def _workspace() -> Path:
    """A worker starts each run in an empty folder."""
    folder = os.environ.get(WORKSPACE_VARIABLE)
    if folder and not Path(folder, "dvc.yaml").is_file():
        raise SoulreadError(f"{WORKSPACE_VARIABLE} is {folder}, which is not a workspace.")
    return Path(folder).resolve() if folder else current_workspace()


def _or_default(field: str, value: Any) -> Any:
    """A schedule from the UI may hold null for a field that was left alone, which hides the default."""
    context = FlowRunContext.get()
    run = context.flow_run if context else None
    if value is not None or not (context and run and run.auto_scheduled and run.deployment_id):
        return value
    if field not in run.parameters:
        return None
    deployment: Any = context.client.read_deployment(run.deployment_id)  # This flow's client is not async.
    default = deployment.parameters.get(field)
    if default is not None:
        run.parameters[field] = default  # So that the UI shows what the run used.
        context.client.update_flow_run(run.id, parameters=run.parameters)
    return default


def _request(
    targets: list[str], preset: str | None, seed: int | None, params: list[str], force: bool
) -> Request:
    preset, seed = _or_default("preset", preset), _or_default("seed", seed)
    overrides = parse_overrides(params)
    if seed is not None and overrides.setdefault("seed", seed) != seed:
        raise SoulreadError("The seed is given twice: in its own field, and among the params.")
    budget = {name: os.environ.get(BUDGET_PREFIX + name.upper()) or None for name in BUDGET_FIELDS}
    asked = {"targets": [target for target in targets if target.strip()], "preset": preset or None}
    return validate(Request, asked | budget | {"params": overrides, "force": force, "experiment": True}, "")


def _pool_and_start(workspace: Path) -> tuple[str | None, Start]:
    """A served run takes the working tree. A pool's takes what was pushed to the worker's branch."""
    context = FlowRunContext.get()
    pool = context.flow_run.work_pool_name if context and context.flow_run else None
    if not pool:
        return None, Start.of(workspace)
    git(workspace, "fetch", "--quiet", REMOTE)
    git(workspace, "fetch", "--quiet", REMOTE, *(f"+{refs}/*:{refs}/*" for refs in (PREVIOUS, COVERED)))
    commit = git(workspace, "rev-parse", "@{upstream}")
    return pool, Start(commit, commit)


def _series(pool: str | None) -> str:
    """Each schedule is compared with its own last run, and runs that are started by hand with theirs."""
    context = FlowRunContext.get()
    assert context and context.flow and context.flow_run
    made_by = context.flow_run.created_by
    schedule = None
    if made_by and made_by.type == "SCHEDULE" and context.flow_run.deployment_id:
        with get_client(sync_client=True) as client:
            schedules = client.read_deployment_schedules(context.flow_run.deployment_id)
        schedule = next((each.slug for each in schedules if each.id == made_by.id), None) or str(made_by.id)
    return slug("-".join(filter(None, (context.flow.name, pool, schedule))))


def _state_of(work: Callable[[], Any]) -> State:
    log_faults_plainly()
    try:
        claim(_workspace())
        result = work()
    except SoulreadError as error:
        return conclude(FAILED, str(error))
    return result if isinstance(result, State) else conclude(result.state, result.message)


def _experiment(*form: Any) -> State:
    def work() -> Any:
        workspace, request = _workspace(), _request(*form)
        pool, start = _pool_and_start(workspace)
        with open_session(workspace, request, get_run_logger().info, start) as session:
            return carry_out(session, _series(pool), pool)

    return _state_of(work)


@flow(name=PIPELINE_FLOW)
def pipeline(
    params: list[str] = [],  # noqa: B006 - the form shows the default, and nothing changes it.
    targets: list[str] = [],  # noqa: B006
    preset: str | None = None,
    seed: int | None = None,
    force: bool = False,
) -> State:
    """Run the pipeline in a worktree, and keep the result as a DVC experiment.

    Args:
        params: Changes to params.yaml, each as KEY=VALUE, such as holdem.paper.bluff.reward=1.
        targets: Stages to bring up to date, such as matrix@kuhn_poker. With none, all of them.
        preset: Applied before the params. With none, params.yaml stays as it is.
        seed: In place of the one in params.yaml.
        force: Run even the stages that are up to date.
    """
    return _experiment(targets, preset, seed, params, force)


def _paper_flow(paper: str, title: str) -> Any:
    def run(
        params: list[str] = [],  # noqa: B006
        preset: str | None = None,
        seed: int | None = None,
        force: bool = False,
    ) -> State:
        return _experiment([paper], preset, seed, params, force)

    run.__doc__ = pipeline.fn.__doc__
    return flow(name=f"{PIPELINE_FLOW}-{paper}", description=f"The stages of {title} alone.")(run)


goe_llm = _paper_flow("goe-llm", "GOE-LLM, on Kuhn and Leduc,")
holdem = _paper_flow("holdem", "Bluffing with Precision, on hold'em,")


@flow(name=SWEEP_FLOW)
def sweep(
    vary: list[str] = [],  # noqa: B006
    seeds: list[int] = [],  # noqa: B006
    params: list[str] = [],  # noqa: B006
    targets: list[str] = [],  # noqa: B006
    preset: str | None = None,
) -> State:
    """One experiment for each combination of params and seed.

    Args:
        vary: Each as KEY=VALUE,VALUE, such as holdem.paper.bluff.reward=0,1,2.
        seeds: Two or more give each mean an interval.
        params: Changes to params.yaml for every run, each as KEY=VALUE.
        targets: Stages to bring up to date, or goe-llm or holdem. With none, all of them.
        preset: Applied before the params.
    """

    def work() -> Any:
        workspace, request = _workspace(), _request(targets, preset, None, params, False)
        points = sweep_points(request.params, parse_overrides(vary, several=True), seeds)
        pool, start = _pool_and_start(workspace)
        return run_sweep(workspace, request, points, start, pool)

    return _state_of(work)


@flow(name=STAGE_FLOW)
def stage(stage: str, handoff: UUID) -> State:
    """One stage on a GPU worker. A run of the pool starts this; it is not for starting by hand."""

    def work() -> State:
        request = _request([stage], None, None, [], False)
        fault = answer_handoff(_workspace(), request, handoff, get_run_logger()).fault
        return conclude(CANCELLED if fault == STOPPED else FAILED, fault) if fault else Completed()

    return _state_of(work)
