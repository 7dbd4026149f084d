"""The person's side of `soulread play`."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple


class Quit(Exception):
    pass


# Each of these ends the game and keeps the finished hands.
LEAVING = (Quit, EOFError, KeyboardInterrupt)


class Person(NamedTuple):
    listen: Callable[[str], str]
    say: Callable[[str], Any]

    def choose(self, legal: Sequence[str]) -> str:
        """Any start of an action will do."""
        while True:
            typed = " ".join(
                self.listen(f"{', '.join(legal[:-1])} or {legal[-1]}? ").lower().replace("-", " ").split()
            )
            if typed and ("quit".startswith(typed) or typed == "exit"):
                raise Quit
            if typed and (fitting := [action for action in legal if action.startswith(typed)]):
                return fitting[0]
            self.say(f"Type {', '.join(legal)} or quit.")
