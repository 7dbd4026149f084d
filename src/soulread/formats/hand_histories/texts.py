"""A file cut into its hands' texts, a block at a time so that its size does not matter."""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate, repeat
from pathlib import Path
from typing import NamedTuple

from soulread.core.errors import SoulreadError

MAX_HAND_CHARACTERS = 200_000
BLOCK_CHARACTERS = 2**18
Texts = list[tuple[int, str]]  # Each with the number of its first line.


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


def cut(path: Path, start: re.Pattern[str], on_block: Callable[[int], object] = int) -> Iterator[Texts]:
    """The text before the first match of `start`, and from each match to the next, a block's worth at a time.

    A match may open with the line break before its hand, which is much quicker to search for than `^`.
    """
    rest, line, searched = "\n", 0, 0
    for block in blocks(path):
        on_block(len(block))
        rest += block
        places = [0, *map(re.Match.start, start.finditer(rest, searched))]
        texts = list(map(rest.__getitem__, map(slice, places, places[1:])))
        *lines, line = accumulate(map(str.count, texts, repeat("\n")), initial=line)
        rest = rest[places[-1] :]
        if texts:
            searched = 1
            yield _numbered(path, lines, texts)
        _numbered(path, [line], [rest])
    yield _numbered(path, [line], [rest])


def _numbered(path: Path, lines: list[int], texts: list[str]) -> Texts:
    numbered = [
        (line + 1, text[1:]) if text[:1] == "\n" else (line, text)
        for line, text in zip(lines, texts, strict=True)
    ]
    if max(map(len, texts)) > MAX_HAND_CHARACTERS:
        line = next(
            line for (line, _), text in zip(numbered, texts, strict=True) if len(text) > MAX_HAND_CHARACTERS
        )
        raise SoulreadError(f"{path}: line {line}: a hand has more than {MAX_HAND_CHARACTERS:,} characters.")
    return numbered
