"""Running a stage on a GPU worker, in another clone.

Code, params, dvc.lock and reports travel as a commit through the git remote `origin`. Cached inputs and
outputs travel through the default DVC remote. The answer is a commit whose message holds the stage's record.
"""

import json
import threading
import uuid
from contextlib import suppress
from pathlib import Path

import httpx
from prefect import get_client
from prefect.client.schemas.objects import FlowRun
from prefect.deployments import run_deployment
from prefect.exceptions import ObjectNotFound
from prefect.states import Cancelling, State

from soulread.core.errors import SoulreadError
from soulread.core.git import git
from soulread.workflow.flows.watching import stop_when_withdrawn
from soulread.workflow.running.attempts import Attempt, Logger, run_commands
from soulread.workflow.running.budget import uses_verl
from soulread.workflow.running.dvc_adapter import DvcAdapter
from soulread.workflow.running.git import snapshot
from soulread.workflow.running.session import Request, Start, open_session

STAGE_FLOW = "soulread-stage"
REMOTE = "origin"
POLL_SECONDS = 2
STOPPED = "it was cancelled."


def _refs(handoff: uuid.UUID) -> tuple[str, str]:
    return f"refs/soulread/handoffs/{handoff}/asked", f"refs/soulread/handoffs/{handoff}/answered"


def _fetch(workspace: Path, ref: str) -> str:
    git(workspace, "fetch", "--quiet", "--no-write-fetch-head", REMOTE, f"+{ref}:{ref}")
    commit = git(workspace, "rev-parse", ref)
    git(workspace, "update-ref", "-d", ref)
    return commit


def _final_state(run: FlowRun, stopping: threading.Event) -> State | None:
    with get_client(sync_client=True) as client:
        while not stopping.wait(POLL_SECONDS):
            with suppress(httpx.HTTPError):  # The server may be back before the stage ends.
                state = client.read_flow_run(run.id).state
                if state and state.is_final():
                    return state
        with suppress(httpx.HTTPError, ObjectNotFound):
            client.set_flow_run_state(run.id, Cancelling())
    return None


def hand_to_gpu_queue(
    dvc: DvcAdapter, name: str, pool: str, logger: Logger, stopping: threading.Event
) -> Attempt:
    root, handoff = dvc.root, uuid.uuid4()
    asked, answered = _refs(handoff)
    inputs = list(dvc.graph.predecessors(name))
    dvc.push(inputs)
    commit = snapshot(root, f"soulread: inputs of {name}", dvc.git_outputs(inputs))
    git(root, "push", "--quiet", REMOTE, f"{commit}:{asked}")
    try:
        parameters = {"stage": name, "handoff": str(handoff)}
        run = run_deployment(f"{STAGE_FLOW}/{pool}", parameters=parameters, flow_run_name=name, timeout=0)
        assert isinstance(run, FlowRun)
        logger.info("Waiting for a worker of the gpu queue. The stage's log is in the flow run %s.", run.id)
        state = _final_state(run, stopping)
        if state is None or not (state.is_completed() or state.is_failed()):
            outcome = state.name if state else "Cancelled"
            return Attempt(
                1, f"its run on the GPU worker ended as {outcome}.", bool(state and state.is_crashed())
            )
        try:
            answer = _fetch(root, answered)
        except SoulreadError as error:
            return Attempt(1, f"on the GPU worker: {state.message}" if state.is_failed() else str(error))
        return _take_answer(dvc, name, answer)
    except ObjectNotFound:
        return Attempt(1, f"{STAGE_FLOW}/{pool} or its run was deleted. Run `soulread deploy` again.")
    finally:
        with suppress(SoulreadError):
            git(root, "push", "--quiet", REMOTE, f":{asked}", f":{answered}")


def _take_answer(dvc: DvcAdapter, name: str, commit: str) -> Attempt:
    answer = json.loads(git(dvc.root, "log", "-1", "--format=%B", commit))
    attempt = Attempt(*answer["attempt"])
    if attempt.fault:
        return attempt
    dvc.load_record(name, answer["entry"])
    if changed := dvc.changed_inputs(name):
        fault = f"the GPU worker has another {', '.join(changed)}. Install one version of soulread on both."
        return attempt._replace(status=1, fault=fault)
    dvc.pull([name])
    for output in dvc.git_outputs([name]):
        # Through an index of its own, since stages that end together would fight over the worktree's.
        index = {"GIT_INDEX_FILE": str(Path(dvc.repo.tmp_dir, f"index-{uuid.uuid4()}"))}
        git(dvc.root, "checkout", commit, "--", output, **index)
    return attempt


def answer_handoff(workspace: Path, request: Request, handoff: uuid.UUID, logger: Logger) -> Attempt:
    """The GPU worker's side. The run that asked decides whether to try again."""
    asked, answered = _refs(handoff)
    commit = _fetch(workspace, asked)
    (name,) = request.targets
    with open_session(workspace, request, logger.info, Start(commit, commit)) as session:
        dvc, budget = session.dvc, session.budget
        dvc.pull(list(dvc.graph.predecessors(name)))
        dvc.begin(name)
        share = budget.take(model=True, every_gpu=uses_verl(session.params, name))
        assert share
        with stop_when_withdrawn(stopping := threading.Event(), POLL_SECONDS):
            attempt = run_commands(dvc, name, session.env | budget.environment(share), logger, stopping)
        if stopping.is_set():
            return Attempt(1, STOPPED)
        entry = None
        if not attempt.fault:
            dvc.record(name)
            dvc.push([name])
            entry = dvc.entry(name)
        message = json.dumps({"attempt": attempt, "entry": entry})
        answer = snapshot(dvc.root, message, dvc.git_outputs([name]))
        git(workspace, "push", "--quiet", REMOTE, f"{answer}:{answered}")
    return attempt
