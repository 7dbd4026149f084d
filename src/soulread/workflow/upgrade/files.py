"""What becomes of each file that a release put in a workspace."""

import difflib
import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from soulread.compat.outdated import Record
from soulread.core.errors import SoulreadError
from soulread.core.files import read_text, replacing, write_text
from soulread.core.params import PARAMS_FILE
from soulread.core.yaml_files import parse_yaml, read_yaml
from soulread.workflow.upgrade.merging import merge_lines, merge_pipeline, merge_preset
from soulread.workflow.upgrade.params import upgraded_params
from soulread.workflow.upgrade.sources import PIPELINE_FILE, with_current_sources

SET_ASIDE = ".before-upgrade"
Action = Literal["added", "updated", "removed", "merged", "replaced", "kept"]


@dataclass(frozen=True)
class Change:
    """`merged` and `replaced` are for a file of the user's, which is first copied."""

    path: str
    action: Action
    text: str | None = None
    note: str = ""


def _read(path: Path) -> str | None:
    """Git and editors change line ends, which is no edit."""
    return read_text(path).replace("\r\n", "\n") if path.exists() else None


def _base(text: str, versions: Sequence[str]) -> str:
    """The shipped version that `text` was made from. Git may have brought back an older one."""
    lines = text.splitlines()
    return max(versions, key=lambda each: difflib.SequenceMatcher(None, lines, each.splitlines()).ratio())


def _is_valid(name: str, text: str) -> bool:
    try:
        if name.endswith(".py"):
            compile(text, name, "exec")
        elif name.endswith(".yaml"):
            return isinstance(parse_yaml(text, name) or {}, dict)
    except (SyntaxError, ValueError):
        return False
    return True


def _merged(name: str, base: str, users: str, new: str) -> Change:
    text = merge_lines(base, users, new, union=name.endswith("ignore"))
    if text is not None and _is_valid(name, text):
        return Change(name, "merged", text)
    if name == PIPELINE_FILE:
        text, conflicts = merge_pipeline(base, users, new)
        note = f"This release also changed {', '.join(conflicts)}. Make your changes to those again."
        return Change(name, "merged", text, note if conflicts else "")
    if name.startswith("presets/") and _is_valid(name, users):
        return Change(name, "merged", merge_preset(base, users, new))
    if name.endswith(".py"):
        return Change(name, "replaced", new, "This release changed the same lines. Make your changes again.")
    return Change(name, "kept", note="This release changed the same lines, and yours stand.")


def _change(workspace: Path, name: str, users: str | None, new: str, earlier: Sequence[str]) -> Change | None:
    if users == new:
        return None
    if users is None or users in earlier:
        return Change(name, "added" if users is None else "updated", new)
    if earlier:
        # An upgrade that was stopped may have merged it already.
        base = _base(users, [*earlier, new] if (workspace / f"{name}{SET_ASIDE}").exists() else earlier)
        return None if base == new else _merged(name, base, users, new)
    if name.endswith(".py"):
        return Change(name, "replaced", new, "This release needs the name. Give your file another.")
    return Change(name, "kept", note="This release ships a file of that name, and yours stands.")


def _is_used(name: str, texts: Sequence[str]) -> bool:
    stem = re.escape(Path(name).stem)
    return any(re.search(rf"(stages[./]|from stages import .*|from \.){stem}\b", text) for text in texts)


def plan_changes(workspace: Path, earlier: Sequence[Record], new: Record) -> list[Change]:
    """Writes nothing. dvc.yaml comes last, so a workspace that is half upgraded still says that it is old."""
    if (workspace / PIPELINE_FILE).exists():
        read_yaml(workspace / PIPELINE_FILE)
    names = sorted({name for record in (*earlier, new) for name in record.files} - {PARAMS_FILE})
    users = {name: _read(workspace / name) for name in (*names, PARAMS_FILE)}
    versions = {name: [each.files[name] for each in earlier if name in each.files] for name in names}
    found = (_change(workspace, n, users[n], new.files[n], versions[n]) for n in names if n in new.files)
    changes = {change.path: change for change in found if change}

    pipeline = changes.pop(PIPELINE_FILE, Change(PIPELINE_FILE, "merged", users[PIPELINE_FILE]))
    text = with_current_sources(pipeline.text or "")
    final = {name: change.text for name, change in changes.items() if change.text is not None}
    dropped = [name for name in names if name not in new.files and users[name] is not None]
    unedited = [name for name in dropped if users[name] in versions[name]]
    scripts = (path.relative_to(workspace).as_posix() for path in workspace.glob("*/*.py"))
    readers = [text] + [
        final.get(name) or (workspace / name).read_text("utf-8", "replace")
        for name in (*scripts, *(path.name for path in workspace.glob("*.py")))
        if name not in unedited and (workspace / name).is_file()
    ]
    for name in dropped:
        is_spare = name in unedited and not _is_used(name, readers)
        note = "This release no longer ships it, but you edited or use it."
        changes[name] = Change(name, "removed") if is_spare else Change(name, "kept", note=note)

    if any(record.version < new.version for record in earlier):
        params = upgraded_params(read_text(workspace / PARAMS_FILE), text, earlier, new)
        changes[PARAMS_FILE] = Change(PARAMS_FILE, "merged", *params)
    ordered = [*changes.values(), Change(PIPELINE_FILE, pipeline.action, text, pipeline.note)]
    return [c for c in ordered if c.text is None or c.text.replace("\r\n", "\n") != users[c.path]]


def free_name(path: Path, content: bytes | None = None) -> Path:
    """A place beside `path` for the user's version. An earlier copy is never written over."""
    numbered = (path.with_name(f"{path.name}{SET_ASIDE}{f'-{n}' * (n > 1)}") for n in itertools.count(1))
    return next(
        each for each in numbered if not each.exists() or (each.is_file() and each.read_bytes() == content)
    )


def apply_change(workspace: Path, change: Change) -> str | None:
    """Returns the path of the user's version, if that was set aside."""
    path, copy = workspace / change.path, None
    if change.action in ("merged", "replaced"):
        content = path.read_bytes()
        with replacing(copy := free_name(path, content)) as scratch:
            scratch.write_bytes(content)
    if change.text is not None:
        write_text(path, change.text)
    elif change.action == "removed":
        try:
            path.unlink()
        except OSError as error:
            raise SoulreadError(f"Cannot remove {path}: {error.strerror}.") from None
    return copy.relative_to(workspace).as_posix() if copy else None
