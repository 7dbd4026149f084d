"""Reading users' text, and writing by rename so that a failure never leaves half a file."""

import io
import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from fnmatch import fnmatch
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from soulread.core.errors import SoulreadError

if TYPE_CHECKING:
    import pandas as pd

MAX_TEXT_BYTES = 32 * 2**20
FORMULA_START = r"^(?=[=+\-@\t\r])"
KEPT = {
    "*.log": "a log",
    "*.phh": "a hand history",
    "*.phhs": "a hand history",
    "*.py": "Python source",
    "params.yaml": "a workspace's params file",
}

StrPath = str | os.PathLike[str]


def read_text(path: StrPath, limit: int = MAX_TEXT_BYTES) -> str:
    try:
        with Path(path).open("rb") as file:
            content = file.read(limit + 1)
        if len(content) > limit:
            raise SoulreadError(f"{path} is larger than the limit of {limit // 2**20} MiB.")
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


def check_writable(*outputs: StrPath | None, inputs: Iterable[object] = (), new: bool = False) -> None:
    """Refuse, before the work starts, an output that cannot be written or would replace what must be kept.

    `inputs` are the command's arguments as they were given: files, and folders, whose files all count.
    Those that name no file, such as None or a built-in agent, are passed over. Logs, Python source (which
    covers every `module:attr`) and params.yaml are never replaced. With `new`, no file is.
    """
    sources = [os.fspath(source) for source in inputs if isinstance(source, str | os.PathLike)]
    targets: list[Path] = []
    problem: str | None
    for path in (path for path in outputs if path is not None):
        try:
            target = Path(os.path.realpath(path))
            if any(target.is_relative_to(other) or other.is_relative_to(target) for other in targets):
                problem = "this command already writes there"
            else:
                problem = _loss(Path(path), target, sources, new) or _obstacle(target)
        except (OSError, ValueError) as error:
            problem = getattr(error, "strerror", None) or str(error)
        if problem:
            raise SoulreadError(f"Cannot write {path}: {problem}.")
        targets.append(target)


def _loss(path: Path, target: Path, sources: list[str], new: bool) -> str | None:
    if not target.is_file():
        return None
    found = target.stat()
    for source in sources:
        inside = (str(Path(folder, name)) for folder, _, names in os.walk(source) for name in names)
        for file in chain([source], inside):
            with suppress(OSError, ValueError):
                if os.path.samestat(found, Path(file).stat()):
                    where = "that file" if file is source else f"the folder {source}, which holds that file"
                    return f"this command already reads {where}"
    if not found.st_size:
        return None
    for name in (path.name.lower(), target.name.lower()):
        if kind := next((kind for pattern, kind in KEPT.items() if fnmatch(name, pattern)), None):
            return f"it exists, and {kind} is never replaced. Give another name"
    return "it exists, and is never replaced. Give another name" if new else None


def _obstacle(target: Path) -> str | None:
    if os.path.lexists(target) and not target.is_file():
        return "it is not an ordinary file"
    if target.is_file() and not os.access(target, os.W_OK):
        return "it is read-only"
    nearest = next(folder for folder in target.parents if os.path.lexists(folder))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        return f"{nearest} is not a folder that you may write in"
    # Only a trial finds the rest, such as a name that is too long.
    with tempfile.TemporaryDirectory(dir=nearest, prefix=".writing-") as folder:
        (folder / target.relative_to(nearest)).mkdir(parents=True)
    return None


@contextmanager
def new_log(path: StrPath | None) -> Iterator[TextIO]:
    """Yield a log that saves each line as it is written, so that no interruption loses one.

    An existing log is refused, and a log with no line is not left behind. With no path, nothing is saved.
    """
    if path is None:
        yield io.StringIO()
        return
    check_writable(path, new=True)
    target = Path(path).resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with target.open("a", buffering=1, encoding="utf-8", newline="\n") as file:
            yield file
    finally:
        if target.is_file() and not target.stat().st_size:
            target.unlink()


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
