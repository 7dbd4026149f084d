"""Run one side of a comparison in a process of its own, and time it.

This module and the rows import nothing heavy at the top, so a side's peak memory holds only what it uses.
"""

import importlib.util
import multiprocessing
import os
import resource
import sys
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from importlib.metadata import version
from typing import Any, TypeVar

T = TypeVar("T")

THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS")
MAXRSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10


class Skipped(Exception):
    """This machine lacks what the row needs."""


class WrongAnswer(Exception):
    """A side did not do the work, so its time means nothing."""


@dataclass(frozen=True)
class Timing:
    seconds: list[float]  # One for each repeat.
    peak_mb: float
    answer: Any = None

    def times(self, factor: float) -> "Timing":
        return replace(self, seconds=[seconds * factor for seconds in self.seconds])


@dataclass(frozen=True)
class Line:
    """One line of a table. Its ratio is the second side's time over the first's."""

    work: str
    detail: str
    first: Timing
    second: Timing
    unit: str = ""  # If given, the times are for one of these, and are shown as rates.
    target_ratio: float | None = None
    target_seconds: float | None = None


def check(holds: object, claim: str) -> None:
    if not holds:
        raise WrongAnswer(f"It is not true that {claim}.")


def installed(module: str) -> str:
    """A peer's name and version."""
    if importlib.util.find_spec(module) is None:
        raise Skipped(f"{module} is not installed; `make bench` installs it.")
    return version(module)


def peak_mb(who: int = resource.RUSAGE_SELF) -> float:
    return resource.getrusage(who).ru_maxrss / MAXRSS_PER_MB


def timed(work: Callable[[], Any], repeats: int, clock: Callable[[], float] = time.process_time) -> Timing:
    """The answer is the last repeat's."""
    seconds = []
    for _ in range(repeats):
        answer = None  # Frees the one before.
        start = clock()
        answer = work()
        seconds.append(clock() - start)
    return Timing(seconds, peak_mb(), answer)


def apart(side: Callable[..., T], *arguments: Any, threads: int = 1, env: Mapping[str, str] = {}) -> T:
    """Call `side` in a new process, which is held to `threads` threads."""
    variables = dict.fromkeys(THREAD_VARIABLES, str(threads)) | dict(env)
    # A spawned process would inherit this one's peak memory.
    context = multiprocessing.get_context("forkserver")
    with ProcessPoolExecutor(1, context, initializer=_set_up, initargs=(variables,)) as pool:
        return pool.submit(side, *arguments).result()


def _set_up(variables: dict[str, str]) -> None:
    os.environ.update(variables)
    sys.stdout = sys.stderr  # What a peer prints stays out of the tables.
