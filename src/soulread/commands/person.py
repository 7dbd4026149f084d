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
        question = f"{', '.join(legal[:-1])} or {legal[-1]}? ".removeprefix(" or ")
        while True:
            typed = " ".join(self.listen(question).lower().replace("-", " ").split())
            spelt = {" ".join(action.lower().replace("-", " ").split()): action for action in legal}
            if typed in spelt:
                return spelt[typed]
            if typed and ("quit".startswith(typed) or typed == "exit"):
                raise Quit
            if typed and (fitting := [action for words, action in spelt.items() if words.startswith(typed)]):
                return fitting[0]
            self.say(f"Type {', '.join(legal)} or quit.")
