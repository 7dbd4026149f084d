"""A log's lines, read one at a time so that its size does not matter."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from soulread.core.errors import SoulreadError
from soulread.core.files import StrPath
from soulread.core.progress import progress

MAX_LOG_BYTES = 2 * 2**30
MAX_LINE_CHARACTERS = 100_000
LINES_PER_UPDATE = 512


def numbered_lines(path: StrPath) -> Iterator[tuple[int, str]]:
    try:
        size = Path(path).stat().st_size
        if size > MAX_LOG_BYTES:
            raise SoulreadError(f"{path} is larger than the limit of {MAX_LOG_BYTES // 2**30} GiB.")
        with Path(path).open(encoding="utf-8-sig") as file, progress(None, "Reading", size) as bar:
            bar.unit, bar.unit_scale, read = "B", True, 0
            for number, line in enumerate(iter(partial(file.readline, MAX_LINE_CHARACTERS + 1), ""), start=1):
                if len(line) > MAX_LINE_CHARACTERS:
                    raise SoulreadError(
                        f"{path}: line {number} is over the limit of {MAX_LINE_CHARACTERS:,} characters."
                    )
                read += len(line)
                if not number % LINES_PER_UPDATE:
                    bar.update(read - bar.n)
                yield number, line
    except OSError as error:
        raise SoulreadError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise SoulreadError(f"{path} is not UTF-8 text. Save it as UTF-8, or unpack it.") from None
