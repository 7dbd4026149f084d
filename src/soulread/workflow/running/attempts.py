"""Bringing one stage up to date, and trying again after a fault that may pass."""

import logging
import os
import re
import shutil
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from soulread.core.errors import SoulreadError
from soulread.workflow.running.dvc_adapter import DvcAdapter
from soulread.workflow.running.process import Supervised
from soulread.workflow.running.results import CANCELLED, FAILED, RAN, USER_ERROR, StageResult

Logger = logging.Logger | logging.LoggerAdapter[Any]
RETRY_SECONDS = (2, 20)
# From outside: the kernel short of memory, or a machine being taken back. A shell reports 128 + N.
KILLS = {status for n in (signal.SIGKILL, signal.SIGTERM, signal.SIGHUP) for status in (-n, 128 + n)}
NETWORK_FAULT = re.compile(r"[\w.]*(Connect\w*Error|Timeout\w*|RemoteProtocolError|ReadError)(:|$)")


class Attempt(NamedTuple):
    """`fault` is empty if the stage's outputs are in place."""

    status: int = 0
    fault: str = ""
    transient: bool = False
    cpu_seconds: float = 0
    peak_mib: float = 0


def is_transient(status: int, last_line: str) -> bool:
    """A bug, a user's mistake or a failed data check would only fail again."""
    return (
        status in KILLS or status == os.EX_TEMPFAIL or (status == 1 and bool(NETWORK_FAULT.match(last_line)))
    )


def _fault(status: int, lines: list[str]) -> str:
    if status in KILLS:
        return f"it was killed by {signal.Signals(abs(status) % 128).name}."
    starts = [number for number, line in enumerate(lines) if line.startswith("Error: ")]
    if status == USER_ERROR and starts:
        return "\n".join(lines[starts[-1] :]).removeprefix("Error: ")
    return f"it exited with status {status}. {lines[-1] if lines else ''}".strip()


def run_commands(
    dvc: DvcAdapter, name: str, env: Mapping[str, str], logger: Logger, stopping: threading.Event
) -> Attempt:
    # Stages start as `python`, which must be this one even if its environment is not activated.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)])
    stage = {"DVC_ROOT": str(dvc.root), "DVC_STAGE": name}
    variables = {**os.environ, "PATH": path, "PYTHONUNBUFFERED": "1", **stage, **env}
    lines: deque[str] = deque(maxlen=40)

    def log(line: str) -> None:
        lines.append(line)
        logger.info("%s", line)

    status, cpu_seconds, peak_mib = 0, 0.0, 0.0
    for command in dvc.commands(name):
        if status or stopping.is_set():
            break
        logger.info("> %s", command)
        shell = [shutil.which("bash") or "/bin/sh", "-c", command]
        process = Supervised(shell, Path(dvc.stage(name).wdir), variables)
        try:
            process.stream(log, stopping)
        finally:
            ended = process.end()
        status, peak_mib = ended.status, max(peak_mib, ended.peak_mib)
        cpu_seconds += ended.cpu_seconds
    fault = _fault(status, list(lines)) if status else ""
    return Attempt(status, fault, is_transient(status, lines[-1] if lines else ""), cpu_seconds, peak_mib)


def reproduce(
    dvc: DvcAdapter,
    result: StageResult,
    attempt: Callable[[], Attempt],
    force: bool,
    logger: Logger,
    stopping: threading.Event,
) -> None:
    """Fill in `result`. A stage is recorded only if it ended by itself, with its inputs as it found them."""
    try:
        if state := dvc.check(result.stage, force):
            result.state = state
            return
        for pause in (*RETRY_SECONDS, None):
            outcome = _try_once(dvc, result, attempt, stopping)
            if outcome and not outcome.fault:
                dvc.record(result.stage)
                result.state = RAN
                return
            if outcome and not (outcome.transient and pause):
                result.state, result.message = FAILED, outcome.fault
                return
            if outcome:
                logger.warning("Trying again in %s s: %s", pause, outcome.fault)
            if stopping.wait(pause):
                result.state, result.status = CANCELLED, None
                return
    except SoulreadError as error:
        result.state, result.message = FAILED, str(error)


def _try_once(
    dvc: DvcAdapter, result: StageResult, attempt: Callable[[], Attempt], stopping: threading.Event
) -> Attempt | None:
    """None if the run is stopping, whatever the status: a stage may catch the signal and exit 0."""
    if stopping.is_set():
        return None
    dvc.begin(result.stage)
    start = time.monotonic()
    outcome = attempt()
    result.attempts, result.status = result.attempts + 1, outcome.status
    result.seconds = round((result.seconds or 0) + time.monotonic() - start, 1)
    result.cpu_seconds = round((result.cpu_seconds or 0) + outcome.cpu_seconds, 1)
    result.peak_mib = round(max(result.peak_mib or 0, outcome.peak_mib))
    if stopping.is_set():
        return None
    if not outcome.fault and (changed := dvc.changed_inputs(result.stage)):
        return outcome._replace(fault=f"{', '.join(changed)} changed while it ran.", transient=True)
    return outcome
