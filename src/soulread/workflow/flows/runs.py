"""The body of every flow: run the stages, keep the result, and show it."""

from collections.abc import Callable
from typing import Any

import httpx
from prefect import flow, get_run_logger, runtime
from prefect.exceptions import Abort, ObjectNotFound
from prefect.states import Cancelled, Completed, Failed, State

from soulread.core.errors import SoulreadError
from soulread.core.git import git, resolve
from soulread.workflow.flows.artifacts import optional, publish_diff, publish_results
from soulread.workflow.flows.handoff import REMOTE
from soulread.workflow.flows.logs import log_faults_plainly
from soulread.workflow.flows.orphans import claim
from soulread.workflow.flows.server import drop_unsent_events
from soulread.workflow.flows.stages import Scheduler
from soulread.workflow.flows.watching import abort_if_deleted
from soulread.workflow.running.experiments import PREVIOUS, mark_previous, save_experiment
from soulread.workflow.running.git import snapshot
from soulread.workflow.running.history import earlier_run, remember_run
from soulread.workflow.running.results import CANCELLED, COMPLETED, FAILED, RunResult
from soulread.workflow.running.session import Session

PIPELINE_FLOW = "soulread"


def carry_out(session: Session, series: str, pool: str | None = None) -> RunResult:
    """Call it inside a flow. The run is compared with an earlier one of `series` that covered its stages."""
    claim(session.origin)
    log_faults_plainly()
    if pool:
        session.dvc.pull(list(session.dvc.graph))
        with optional("finished stages from other workers"):
            session.dvc.repo.stage_cache.pull(None)
    result = Scheduler(session, pool).run()
    if result.state != CANCELLED:
        publish_results(session.dvc, result)
    if result.state == COMPLETED:
        _keep(session, result, series, pool)
    return result


def _keep(session: Session, result: RunResult, series: str, pool: str | None) -> None:
    dvc, origin, name = session.dvc, session.origin, str(runtime.flow_run.name)
    outputs, commit = dvc.git_outputs(dvc.graph), None
    if session.request.experiment:
        experiment = save_experiment(dvc.root, name, outputs)
        result.experiment, name, commit = experiment.name, experiment.name, experiment.commit
        if pool:
            dvc.push(dvc.graph)
            git(origin, "push", "--quiet", REMOTE, experiment.ref)
            with optional("entry in the remote's run cache"):
                dvc.repo.stage_cache.push(None)
    with optional("diff"):
        if not resolve(origin, "HEAD"):
            get_run_logger().info("Once the workspace has a commit, each run shows a diff.")
            return
        with_results = {stage for stage in dvc.graph if dvc.results([stage])}
        before = earlier_run(origin, series, dvc.graph, with_results)
        commit = commit or snapshot(origin, f"soulread: {name}")
        mark_previous(origin, series, commit)
        covered = remember_run(origin, series, name, commit, dvc.graph)
        if pool:
            git(origin, "push", "--quiet", "--force", REMOTE, f"{PREVIOUS}/{series}", covered)
        if before:
            sides = (before.name, before.commit), (name, commit)
            publish_diff(origin, *sides, before.shared, with_results - before.shared)


def final_state(state: str, message: str) -> State:
    return {COMPLETED: Completed, CANCELLED: Cancelled}.get(state, Failed)(message=message)


def conclude(state: str, message: str) -> State:
    """What a flow returns. The cause of a failure is the red line of its log."""
    if state == CANCELLED:
        abort_if_deleted()
    elif state == FAILED:
        get_run_logger().error("%s", message)
    return final_state(state, message)


def as_flow(
    name: str, request: dict[str, Any], work: Callable[[], Any], say: Callable[[str], None], **options: Any
) -> Any:
    """Do `work` as a flow run, and return its result even if the server went away meanwhile.

    The result has a `state` and a `message`. `request` is only shown.
    """
    outcomes: list[Any] = []

    @flow(name=name, persist_result=False, **options)
    def run(request: dict[str, Any]) -> State:
        try:
            outcomes.append(work())
        except SoulreadError as error:
            outcomes.append(error)
            return conclude(FAILED, str(error))
        return conclude(outcomes[0].state, outcomes[0].message)

    log_faults_plainly()
    try:
        state = run(request, return_state=True)
        if not outcomes:
            state.result()
    except (Abort, ObjectNotFound):
        if not outcomes:
            raise SoulreadError("The run was deleted or cancelled before it began.") from None
    except httpx.HTTPError as error:
        drop_unsent_events()
        if not outcomes:
            raise SoulreadError(
                f"The Prefect server did not start the run: {type(error).__name__}."
            ) from None
        say("The Prefect server stopped during the run, so its record of the run is incomplete.")
    if isinstance(outcomes[0], SoulreadError):
        raise outcomes[0]
    return outcomes[0]
