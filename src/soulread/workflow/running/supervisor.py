"""`python supervisor.py FD COMMAND...` runs a command that cannot outlive whoever asked for it.

Standard input is a pipe from the caller. The system closes it even if the caller is killed outright, and the
command and all its descendants are then ended. The command's status and usage are written to FD as JSON.
This is a process of its own, and a small one, because Linux counts a parent's memory in its child's peak.
"""

import json
import os
import resource
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

GRACE_SECONDS = 5


def _signal_group(leader: subprocess.Popen[bytes], number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader.pid, number)


def _stop(command: subprocess.Popen[bytes]) -> None:
    import psutil

    # Some, such as W&B's and Ray's services, leave the process group.
    family = [process for process in psutil.Process().children(recursive=True) if process.pid != command.pid]
    _signal_group(command, signal.SIGTERM)
    with suppress(subprocess.TimeoutExpired):
        command.wait(GRACE_SECONDS)
    for process in family:
        with suppress(psutil.Error):
            process.kill()


def main(report: int, arguments: list[str]) -> None:
    command = subprocess.Popen(arguments, stdin=subprocess.DEVNULL, process_group=0)
    over = threading.Event()

    def end_after(wait: Callable[[], object]) -> None:
        wait()
        over.set()

    for wait in (lambda: os.read(0, 1), command.wait):
        threading.Thread(target=end_after, args=[wait], daemon=True).start()
    with suppress(KeyboardInterrupt):
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        over.wait()
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if command.returncode is None:
        _stop(command)
    _signal_group(command, signal.SIGKILL)
    status, usage = command.wait(), resource.getrusage(resource.RUSAGE_CHILDREN)
    peak_mib = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    with suppress(BrokenPipeError):
        os.write(report, json.dumps([status, usage.ru_utime + usage.ru_stime, peak_mib]).encode())


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
