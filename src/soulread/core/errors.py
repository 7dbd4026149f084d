"""The one error that a user can cause, and how it reaches them."""

import difflib
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class SoulreadError(ValueError):
    """Bad input. The message names the cause and is all that the user sees."""


def printable(text: str, keep: str = "\n") -> str:
    """Write control characters, but for those in `keep`, as escapes: a name cannot command a terminal."""
    return "".join(c if c.isprintable() or c in keep else repr(c)[1:-1] for c in text)


def unknown(kind: str, name: object, known: Iterable[str]) -> SoulreadError:
    """The error for a name that is not among `known`, with the nearest one if there is one."""
    names = list(known)
    nearest = difflib.get_close_matches(str(name).lower(), names, n=1)
    hint = f"Did you mean {nearest[0]!r}? " if nearest else ""
    return SoulreadError(f"Unknown {kind} {name!r}. {hint}Choose from: {', '.join(names)}.")


@contextmanager
def exit_on_user_error() -> Iterator[None]:
    """Turn a SoulreadError into one line on standard error and exit status 2."""
    try:
        yield
    except SoulreadError as error:
        print(printable(f"Error: {error}"), file=sys.stderr)
        raise SystemExit(2) from None
