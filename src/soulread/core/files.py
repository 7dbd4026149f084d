"""Reading users' text, and writing by rename so that a failure never leaves half a file."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from soulread.core.errors import SoulreadError

if TYPE_CHECKING:
    import pandas as pd

MAX_TEXT_BYTES = 32 * 2**20
FORMULA_START = r"^(?=[=+\-@\t\r])"

StrPath = str | os.PathLike[str]


def read_text(path: StrPath) -> str:
    try:
        with Path(path).open("rb") as file:
            content = file.read(MAX_TEXT_BYTES + 1)
        if len(content) > MAX_TEXT_BYTES:
            raise SoulreadError(f"{path} is larger than the limit of {MAX_TEXT_BYTES // 2**20} MiB.")
        return content.decode("utf-8-sig")
    except OSError as error:
        raise SoulreadError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise SoulreadError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def read_json(path: StrPath) -> Any:
    return parse_json(read_text(path), path)


def parse_json(text: str, path: StrPath) -> Any:
    """Parse a JSON file's text. A repeated key is refused, since one of its values would be lost."""

    def refuse_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key, value in pairs:
            if key in mapping:
                raise ValueError(f"the key {key!r} appears twice")
            mapping[key] = value
        return mapping

    try:
        return json.loads(text, object_pairs_hook=refuse_repeats)
    except (ValueError, RecursionError) as error:
        raise SoulreadError(f"{path} is not valid JSON: {error}.") from None


def check_writable(*outputs: StrPath | None, inputs: Iterable[StrPath] = ()) -> None:
    """Refuse, before the work starts, an output that cannot be written or would replace another file."""
    taken = {os.path.realpath(path) for path in inputs}
    for path in (path for path in outputs if path is not None):
        if (target := os.path.realpath(path)) in taken:
            raise SoulreadError(f"Cannot write {path}: this command already reads or writes that file.")
        taken.add(target)
        if os.path.exists(target) and not os.path.isfile(target):  # noqa: PTH110, PTH113
            raise SoulreadError(f"Cannot write {path}: it is not an ordinary file.")
        nearest = next(folder for folder in Path(target).parents if os.path.exists(folder))  # noqa: PTH110
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            raise SoulreadError(f"Cannot write {path}: {nearest} is not a folder that you may write in.")


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Yield a scratch path. The file or folder written there takes the place of `path` on success."""
    try:
        target = Path(path).resolve()
        # A rename would put a plain file in the place of a device such as /dev/null.
        if target.exists() and not (target.is_file() or target.is_dir()):
            raise SoulreadError(f"Cannot write {path}: it is not an ordinary file.")
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".writing-") as folder:
            scratch = Path(folder) / (target.name or "unnamed")
            yield scratch
            if scratch.is_dir() and target.is_dir():
                shutil.rmtree(target)
            scratch.replace(target)
    except OSError as error:
        raise SoulreadError(f"Cannot write {path}: {error.strerror or error}.") from None


def write_text(path: StrPath, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")


def write_json(path: StrPath, value: Any) -> None:
    write_text(path, json.dumps(value, indent=2, allow_nan=False) + "\n")


def write_csv(path: StrPath, frame: "pd.DataFrame") -> None:
    """Write a table. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    text = frame.replace(FORMULA_START, "'", regex=True).to_csv(
        index=False, float_format="%.7g", lineterminator="\n"
    )
    write_text(path, text)


def write_parquet(path: StrPath, frame: "pd.DataFrame") -> None:
    with replacing(path) as scratch:
        frame.to_parquet(scratch, index=False, compression="zstd")
