"""Commands that end when they are told to, or when this process does, however it dies."""

import json
import os
import select
import subprocess
import sys
import threading
from codecs import getincrementaldecoder
from collections.abc import Callable, Mapping, Sequence
from io import IncrementalNewlineDecoder
from pathlib import Path
from typing import IO, NamedTuple

SUPERVISOR = Path(__file__).with_name("supervisor.py")
LONGEST_LINE = 10_000


class Exit(NamedTuple):
    status: int
    cpu_seconds: float
    peak_mib: float  # Of its largest process.


class Supervised:
    """A command in a session of its own, so that Ctrl-C reaches only us, and we decide what follows."""

    def __init__(
        self,
        command: Sequence[str],
        folder: Path,
        env: Mapping[str, str],
        output: IO[bytes] | int = subprocess.PIPE,
    ) -> None:
        self._report, written = os.pipe()
        self._process = subprocess.Popen(
            [sys.executable, "-P", str(SUPERVISOR), str(written), *command],
            cwd=folder,
            env=env,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.STDOUT,
            pass_fds=[written],
            start_new_session=True,
        )
        os.close(written)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def stream(self, log: Callable[[str], None], stopping: threading.Event) -> None:
        """Pass on each line, until the command ends or `stopping` is set."""
        assert self._process.stdout
        pipe, rest = self._process.stdout.fileno(), ""
        # A progress bar ends its lines with a carriage return.
        decoder = IncrementalNewlineDecoder(getincrementaldecoder("utf-8")("replace"), translate=True)
        while not stopping.is_set():
            # The end of the pipe may never come: a service that the command started can hold it open.
            ended = not self.is_alive
            ready = select.select([pipe], [], [], 0 if ended else 0.2)[0]
            chunk = os.read(pipe, 2**16) if ready else b""
            last = not chunk and (ended or bool(ready))
            *lines, rest = (rest + decoder.decode(chunk, last) + "\n" * last).split("\n")
            rest = rest[:LONGEST_LINE]
            for line in filter(str.strip, lines):
                log(line.rstrip()[:LONGEST_LINE])
            if last:
                return

    def end(self) -> Exit:
        """Stop the command if it still runs, and wait until none of its processes is left."""
        assert self._process.stdin
        self._process.stdin.close()
        status = self._process.wait()
        if self._process.stdout:
            self._process.stdout.close()
        with os.fdopen(self._report, "rb") as file:
            report = file.read()
        return Exit(*json.loads(report)) if report else Exit(status or 1, 0, 0)
