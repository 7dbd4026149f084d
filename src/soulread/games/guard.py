"""Run OpenSpiel on a user's game string where it can do no harm.

Its C++ prints its errors, and with some settings it aborts, hangs or takes all the memory.
"""

import os
import resource
import signal
import tempfile
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from typing import TypeVar

import psutil

from soulread.core.errors import SoulreadError
from soulread.games.naming import printable

SECONDS = 6  # Of processor time, so that a busy machine refuses no game.
MEMORY = 2 * 2**30

T = TypeVar("T")


def guarded(work: Callable[[], T], game: str, seconds: int = SECONDS) -> T:
    """The result of `work` from a child process. A fork knows the games that the user has registered."""
    receiver, sender = Pipe(duplex=False)
    with tempfile.TemporaryFile() as printed, receiver:
        # Not a `Process`, which the workers of a pool may not start.
        if not (child := os.fork()):
            try:
                _serve(work, game, seconds, sender, printed.fileno())
            finally:
                os._exit(0)
        sender.close()
        try:
            answer = receiver.recv()
        except EOFError:
            answer = None
        except BaseException:
            os.kill(child, signal.SIGKILL)
            raise
        finally:
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if answer is None:
            if status == -signal.SIGXCPU:
                raise SoulreadError(f"{game} is too large: OpenSpiel took over {seconds} seconds to try it.")
            printed.seek(0)
            raise failure(game, printed.read(1000).decode(errors="replace") or "it crashed")
    if isinstance(answer, SoulreadError):
        raise answer
    return answer


def failure(game: str, reason: object) -> SoulreadError:
    """Without the path of OpenSpiel's source file, which its messages start with."""
    words = [word for word in printable(str(reason)).split() if ".cc:" not in word and ".h:" not in word]
    return SoulreadError(f"OpenSpiel cannot play {game}: {' '.join(words):.300}")


def _serve(work: Callable[[], object], game: str, seconds: int, sender: Connection, printed: int) -> None:
    os.dup2(printed, 1)
    os.dup2(printed, 2)
    for crash in (signal.SIGABRT, signal.SIGSEGV, signal.SIGFPE):
        signal.signal(crash, signal.SIG_DFL)
    room = psutil.Process().memory_info().vms + MEMORY
    for kind, limit in (
        (resource.RLIMIT_CPU, seconds),
        (resource.RLIMIT_AS, room),
        (resource.RLIMIT_CORE, 0),
    ):
        with suppress(ValueError):  # A lower limit already holds.
            resource.setrlimit(kind, (limit, resource.getrlimit(kind)[1]))
    try:
        sender.send(work())
    except SoulreadError as error:
        sender.send(error)
    except MemoryError:
        sender.send(SoulreadError(f"{game} is too large: OpenSpiel needs over {MEMORY // 2**30} GiB for it."))
    except Exception as error:
        sender.send(failure(game, error))
