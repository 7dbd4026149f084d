"""A policy file's lines, one at a time, so that a mistake is found without splitting the rest."""

import re
from collections.abc import Iterator

from soulread.core.errors import SoulreadError
from soulread.games.game import Game

LINE = re.compile(r"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n")
MAX_LINE_CHARACTERS = 100_000
SPARE_LINES = 100_000  # For comments and empty rows.


def policy_lines(text: str, game: Game) -> Iterator[str]:
    """With their line ends."""
    limit = SPARE_LINES + 4 * int(game.form.action_start[-1])
    for number, line in enumerate(LINE.finditer(text), start=1):
        if number > limit:
            raise SoulreadError(f"a policy for {game.name} has at most {limit:,} lines, and this has more.")
        if line.end() - line.start() > MAX_LINE_CHARACTERS:
            raise SoulreadError(f"line {number} is over the limit of {MAX_LINE_CHARACTERS:,} characters.")
        yield line[0]
