"""A file cut into its hands' texts, a block at a time so that its size does not matter."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from soulread.core.errors import SoulreadError

MAX_HAND_CHARACTERS = 200_000
BLOCK_CHARACTERS = 2**18


class HandText(NamedTuple):
    path: Path
    line: int
    text: str


def blocks(path: Path) -> Iterator[str]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            while block := file.read(BLOCK_CHARACTERS):
                yield block.replace("\ufeff", "")  # Files that were joined each bring their own mark.
    except OSError as error:
        raise SoulreadError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise SoulreadError(f"{path} is not UTF-8 text. Save it as UTF-8, or unpack it.") from None


def cut(path: Path, start: re.Pattern[str], on_block: Callable[[int], object] = int) -> Iterator[HandText]:
    """The text before the first match of `start`, and then from each match to the next.

    A match may open with the line break before its hand, which is much quicker to search for than `^`.
    """
    rest, line, searched = "\n", 0, 0
    for block in blocks(path):
        on_block(len(block))
        rest, begin = rest + block, 0
        for found in start.finditer(rest, searched):
            yield _text(path, line, rest[begin : found.start()])
            line += rest.count("\n", begin, found.start())
            begin, searched = found.start(), 1
        rest = rest[begin:]
        _text(path, line, rest)
    yield _text(path, line, rest)


def _text(path: Path, line: int, text: str) -> HandText:
    if text.startswith("\n"):
        line, text = line + 1, text[1:]
    if len(text) > MAX_HAND_CHARACTERS:
        raise SoulreadError(f"{path}: line {line}: a hand has more than {MAX_HAND_CHARACTERS:,} characters.")
    return HandText(path, line, text)
