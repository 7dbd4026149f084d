"""Forked processes that work a little ahead of their parent.

A fork shares the parent's memory and its salt for hashes. It is safe only on Linux, so elsewhere the parent
does the work.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from typing import Any

from soulread.core.errors import SoulreadError
from soulread.holdem.cores import thread_count

MOST_WORKERS = 8  # The parent cannot keep more of them busy.
Share = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[tuple[Any, Any]]]


@contextmanager
def workers(is_worthwhile: bool) -> Iterator[Share]:
    """Gives `share(work, tasks)`: each task in order, with its result or with None if that is left to do."""
    count = min(thread_count(), MOST_WORKERS) if is_worthwhile else 1
    if count < 2 or sys.platform != "linux" or multiprocessing.current_process().daemon:
        yield lambda _, tasks: ((task, None) for task in tasks)
        return
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _follow_parent)
    try:
        pool.submit(int).result()  # Forks them all, before a progress bar starts its thread.
        yield partial(_share, pool, 2 * count)
    except BrokenProcessPool:
        raise SoulreadError(
            "A process that was reading hands died. OMP_NUM_THREADS=1 uses only one."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _share(
    pool: ProcessPoolExecutor, ahead: int, work: Callable[[Any], Any], tasks: Iterable[Any]
) -> Iterator[tuple[Any, Any]]:
    pending: deque[tuple[Any, Future[Any]]] = deque()
    for task in tasks:
        pending.append((task, pool.submit(work, task)))
        if len(pending) > ahead:
            first, future = pending.popleft()
            yield first, future.result()
    yield from ((task, future.result()) for task, future in pending)


def _follow_parent() -> None:
    """The parent answers Ctrl-C. If it is killed, the worker ends too."""

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
