"""The person's side of `soulread play`."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from soulread.core.errors import SoulreadError


class Quit(Exception):
    pass


# Each of these ends the game and keeps the finished hands.
LEAVING = (Quit, EOFError, KeyboardInterrupt)


class Person(NamedTuple):
    listen: Callable[[str], str]
    say: Callable[[str], Any]

    def choose(self, legal: Sequence[str], other: Callable[[str], Any] = lambda _: None) -> Any:
        """Any start of an action will do.

        `other` reads further answers. It gives None for what is not its own, and may raise SoulreadError.
        """
        question = f"{', '.join(legal[:-1])} or {legal[-1]}? ".removeprefix(" or ")
        while True:
            answer = self.listen(question)
            typed = " ".join(answer.lower().replace("-", " ").split())
            spelt = {" ".join(action.lower().replace("-", " ").split()): action for action in legal}
            if typed in spelt:
                return spelt[typed]
            if typed and ("quit".startswith(typed) or typed == "exit"):
                raise Quit
            try:
                if (read := other(answer)) is not None:
                    return read
            except SoulreadError as refusal:
                self.say(str(refusal))
                continue
            if typed and (fitting := [action for words, action in spelt.items() if words.startswith(typed)]):
                return fitting[0]
            self.say(f"Type {', '.join(legal)} or quit.")
