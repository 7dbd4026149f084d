"""Telling that a workspace's copies of dvc.yaml and stages/ do not fit this release.

Plain `dvc repro` cannot ask this module about a workspace of the first release: DVC deletes a stage's
outputs, and then stops at a source file that has moved, before it starts any of our code. But every stage of
that release lists src/soulread/errors.py or checkpoints.py first. Those two are now folders with a .dvcignore
in them, which DVC refuses to hash. So it stops before it deletes anything, and prints the path, which says to
run `soulread upgrade`. A current workspace hides them in its own .dvcignore.
"""

import re
from pathlib import Path

from pydantic import BaseModel, ValidationError

from soulread.compat.aliases import OLD_PATHS
from soulread.core.errors import SoulreadError, exit_on_user_error
from soulread.core.files import read_text

# Raise it in a release whose library no longer fits the dvc.yaml or stages/ of the release before.
VERSION = 2
RECORD_FILE = ".shipped.json"
PACKAGE = Path(__file__).resolve().parents[1]
# The first group is the path in the package.
SOURCE_PATH = re.compile(r"(?<![\w/.])src/soulread/([\w/]+(?:\.py)?)(?![\w.*$])")


class Record(BaseModel):
    """The files that a release put in a workspace, so that an upgrade can tell what the user edited."""

    version: int
    files: dict[str, str]


def read_record(workspace: Path) -> Record | None:
    """None if there is none, as after the first release. A later release's workspace is refused."""
    if not (path := workspace / RECORD_FILE).exists():
        return None
    text = read_text(path)
    if (found := re.search(r'"version": *(\d{1,9})', text)) and int(found[1]) > VERSION:
        raise SoulreadError("A later release of soulread made this workspace. Install that release.")
    try:
        return Record.model_validate_json(text)
    except ValidationError:
        raise SoulreadError(
            f"{path} is damaged. Restore it from git, or delete it and run `soulread upgrade`."
        ) from None


def module_name(source: str) -> str:
    return source.removesuffix(".py").removesuffix("/__init__").strip("/").replace("/", ".")


def has_moved(source: str, package: Path = PACKAGE) -> bool:
    """Whether an earlier release had this path in the package, and it is gone."""
    file = package / source if source.endswith(".py") else package / source / "__init__.py"
    return module_name(source) in OLD_PATHS and not file.is_file()


def require_current(workspace: Path) -> None:
    """Refuse a workspace whose stages cannot run as they are."""
    record, link, pipeline = read_record(workspace), workspace / "src" / "soulread", workspace / "dvc.yaml"
    # Whatever the record says, git or `dvc exp apply` may have brought an old dvc.yaml back.
    text = re.sub(r"#.*", "", read_text(pipeline)) if pipeline.is_file() else ""
    moved = any(has_moved(path, link if link.exists() else PACKAGE) for path in SOURCE_PATH.findall(text))
    if moved or (record and record.version < VERSION):
        raise SoulreadError("An earlier release made this workspace's pipeline. Run `soulread upgrade`.")


def stop_outdated_stage() -> None:
    with exit_on_user_error():
        require_current(Path.cwd())
