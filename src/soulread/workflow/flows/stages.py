"""One Prefect task for each stage, started side by side within the budget."""

import queue
import threading
import time
from contextlib import suppress
from functools import partial
from typing import Any

import networkx as nx
from prefect import get_run_logger, task
from prefect.cache_policies import NO_CACHE
from prefect.futures import PrefectFuture
from prefect.states import Cancelled, Completed, Failed, State

from soulread.workflow.flows.handoff import hand_to_gpu_queue
from soulread.workflow.flows.watching import stop_when_withdrawn
from soulread.workflow.graph import FIRST_STAGE
from soulread.workflow.running.attempts import reproduce, run_commands
from soulread.workflow.running.budget import Share, chain_seconds, stage_meta, uses_verl
from soulread.workflow.running.results import CANCELLED, FAILED, NOT_RUN, RAN, RunResult, StageResult
from soulread.workflow.running.session import Session
from soulread.workflow.running.timings import last_seconds, remember_seconds

WATCH_SECONDS = 5


def _task_state(result: StageResult) -> State:
    if result.state == RAN:
        return Completed(message=f"{result.seconds:,.0f} s, {result.peak_mib:,.0f} MiB at its peak.")
    if result.is_done:
        return Completed(name=result.state.title(), message="DVC has its outputs for these inputs.")
    return Cancelled() if result.state == CANCELLED else Failed(message=result.message)


class Scheduler:
    """After a failure, the stages that do not depend on it go on. With `pool`, GPU stages run there."""

    def __init__(self, session: Session, pool: str | None = None) -> None:
        self.session, self.pool, self.graph = session, pool, session.dvc.graph
        self.meta = {name: stage_meta(self.graph, name) for name in self.graph}
        self.preset = str(session.params.get("preset"))
        guesses = {name: meta.minutes * 60 for name, meta in self.meta.items()}
        chains = chain_seconds(self.graph, guesses | last_seconds(session.origin, self.preset))
        self.waiting = list(
            nx.lexicographical_topological_sort(self.graph, lambda name: (-chains[name], name))
        )
        self.results = session.results
        self.results.update({name: StageResult(name) for name in self.waiting})
        self.running: dict[str, Share | None] = {}
        self.futures: dict[str, PrefectFuture[Any]] = {}
        self.ended: queue.SimpleQueue[str] = queue.SimpleQueue()
        self.stopping = threading.Event()
        self.start = time.monotonic()

        @task(name="stage", task_run_name="{stage}", cache_policy=NO_CACHE, persist_result=False)
        def stage_task(stage: str) -> State:
            return self._reproduce(stage)

        self.task = stage_task

    plan = property(lambda self: self.graph)  # Its name in release 0.1.

    def _is_remote(self, name: str) -> bool:
        # With verl, the check of the params looks for the GPU.
        checks_gpu = name == FIRST_STAGE and any(
            uses_verl(self.session.params, other) for other in self.graph
        )
        return self.pool is not None and (self.meta[name].gpu or checks_gpu)

    def _reproduce(self, name: str) -> State:
        session, result, logger, share = (
            self.session,
            self.results[name],
            get_run_logger(),
            self.running[name],
        )
        result.started = round(time.monotonic() - self.start, 1)
        if share is None:
            attempt = partial(hand_to_gpu_queue, session.dvc, name, str(self.pool), logger, self.stopping)
        else:
            env = session.env | session.budget.environment(share)
            attempt = partial(run_commands, session.dvc, name, env, logger, self.stopping)
        reproduce(session.dvc, result, attempt, session.request.force, logger, self.stopping)
        return _task_state(result)

    def _start_what_fits(self) -> None:
        for name in list(self.waiting):
            inputs = list(self.graph.predecessors(name))
            if not all(self.results[other].is_done and other not in self.running for other in inputs):
                continue
            share = None
            if not self._is_remote(name):
                share = self.session.budget.take(self.meta[name].gpu, uses_verl(self.session.params, name))
                if share is None:
                    continue
            self.waiting.remove(name)
            self.running[name] = share
            self.futures[name] = self.task.submit(name, wait_for=[self.futures[other] for other in inputs])  # type: ignore[call-overload]
            self.futures[name].add_done_callback(lambda _, name=name: self.ended.put(name))  # type: ignore[misc]

    def _collect(self, name: str) -> None:
        if share := self.running.pop(name):
            self.session.budget.give_back(share)
        result = self.results[name]
        if result.state == NOT_RUN:  # The task itself broke.
            result.state, result.message = FAILED, str(self.futures[name].state.message)
        if result.state == RAN:
            done = sum(other.is_done for other in self.results.values())
            get_run_logger().info(
                "%s took %.0f s; %d of %d done.", name, result.seconds, done, len(self.graph)
            )

    def run(self) -> RunResult:
        try:
            with stop_when_withdrawn(self.stopping, WATCH_SECONDS):
                self._start_what_fits()
                while self.running and not self.stopping.is_set():
                    with suppress(queue.Empty):
                        self._collect(self.ended.get(timeout=1))
                        if not self.stopping.is_set():
                            self._start_what_fits()
        except KeyboardInterrupt:
            self.stopping.set()
        finally:
            cancelled = self.stopping.is_set()
            self.stopping.set()
            for future in self.futures.values():
                future.wait()
            timed = {name: r.seconds or 0 for name, r in self.results.items() if r.state == RAN}
            remember_seconds(self.session.origin, self.preset, timed)
        stages = sorted(self.results.values(), key=lambda result: (result.started is None, result.started))
        return RunResult(stages, time.monotonic() - self.start, cancelled)
