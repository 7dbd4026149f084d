"""Share a sampler's rows among threads. Each row has its own seed, so their number changes no result."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import wraps
from typing import Any

import numba
import numpy as np

# A few milliseconds of work. Less does not repay starting a thread, and waiting for it on a busy machine.
SAMPLES_PER_THREAD = 500_000


def thread_count() -> int:
    """OMP_NUM_THREADS, which also holds torch and BLAS, or else the cores that this process may use."""
    wanted = os.environ.get("OMP_NUM_THREADS", "")
    if wanted.isdecimal():
        return max(1, int(wanted))
    return numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]


def on_all_cores(sampler: Callable[..., np.ndarray]) -> Callable[..., np.ndarray]:
    """`sampler` takes arrays of equally many rows and then the samples a row, and releases the GIL."""

    @wraps(sampler)
    def shared(*arguments: Any) -> np.ndarray:
        # One layout, so that the sampler is compiled once.
        arrays, samples = [np.ascontiguousarray(array) for array in arguments[:-1]], arguments[-1]
        worthwhile = min(len(arrays[0]), len(arrays[0]) * samples // SAMPLES_PER_THREAD)
        if worthwhile < 2 or (threads := min(worthwhile, thread_count())) < 2:
            return sampler(*arrays, samples)
        first, *others = zip(*(np.array_split(array, threads) for array in arrays), strict=True)
        # Threads that outlived the call would not survive a fork.
        with ThreadPoolExecutor(len(others)) as pool:
            pending = [pool.submit(sampler, *part, samples) for part in others]
            return np.concatenate([sampler(*first, samples), *(job.result() for job in pending)])

    return shared
