"""Lines to and from an ACPC dealer. Whatever goes wrong on the way becomes one message."""

import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager

from soulread.core.errors import SoulreadError

MAX_LINE = 4096  # As in the dealer.
CONNECT_SECONDS = 15
MAX_TIMEOUT = 86_400
COMMENTS = ("#", ";")


def check_address(port: int, timeout: float) -> None:
    if isinstance(port, bool) or not isinstance(port, int) or not 0 < port < 2**16:
        raise SoulreadError(f"A port is a whole number from 1 to 65535, not {port!r:.40}.")
    if not isinstance(timeout, int | float) or not 0 < timeout <= MAX_TIMEOUT:
        raise SoulreadError(f"The timeout must be more than 0 and at most {MAX_TIMEOUT:,} seconds.")


class DealerConnection:
    def __init__(self, host: str, port: int, timeout: float) -> None:
        self.name, self._timeout, self._unread = f"The dealer at {host:.80}:{port}", timeout, b""
        try:
            self._socket = socket.create_connection((host, port), min(timeout, CONNECT_SECONDS))
        except (OSError, ValueError) as error:
            raise SoulreadError(f"Cannot reach a dealer at {host:.80}:{port}: {_cause(error)}.") from None
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def close(self) -> None:
        self._socket.close()

    def send(self, line: str) -> None:
        with self._explained():
            self._socket.settimeout(self._timeout)
            self._socket.sendall(f"{line}\r\n".encode())

    def receive(self) -> str | None:
        """The next line that is no comment, or None once the dealer has closed the connection."""
        deadline = time.monotonic() + self._timeout  # For the line, so that a trickle cannot put it off.
        while True:
            line, ended, rest = self._unread.partition(b"\n")
            if len(line) > MAX_LINE:
                raise SoulreadError(f"{self.name} sent a line of more than {MAX_LINE:,} bytes.")
            if ended:
                self._unread, text = rest, line.decode("ascii", "replace").strip()
                if text and not text.startswith(COMMENTS):
                    return text
            elif more := self._read(deadline):
                self._unread += more
            else:
                self._unread = b""
                return line.decode("ascii", "replace").strip() or None

    def _read(self, deadline: float) -> bytes:
        with self._explained():
            if (left := deadline - time.monotonic()) <= 0:
                raise TimeoutError
            self._socket.settimeout(left)
            return self._socket.recv(MAX_LINE)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except TimeoutError:
            raise SoulreadError(
                f"{self.name} has stalled for {self._timeout:g} seconds. "
                "It may be waiting for the other player: --timeout allows longer."
            ) from None
        except OSError as error:
            raise SoulreadError(f"{self.name} closed the connection: {_cause(error)}.") from None


def _cause(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error)
