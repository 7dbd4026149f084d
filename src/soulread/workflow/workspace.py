"""Make a workspace."""

import shutil
import subprocess
from pathlib import Path

from soulread.compat.outdated import PACKAGE, RECORD_FILE, VERSION, Record
from soulread.core.errors import SoulreadError
from soulread.core.files import StrPath, read_text, replacing, write_text
from soulread.core.params import PARAMS_FILE, template_root
from soulread.settings.presets import with_preset

SHIPPED_FOLDERS = ("stages", "flows", "presets", "opponents", "populations")
LINK = "src/soulread"
DOTFILES = {
    ".gitignore": "__pycache__/\n/src/soulread\n/data/\n/models/\n/.checkpoints/\n/wandb/\n",
    ".dvcignore": "__pycache__/\n/src/soulread/*.py/\n",
    ".dvc/.gitignore": "/config.local\n/tmp\n/cache\n",
    ".dvc/config": "[core]\n    analytics = false\n    check_update = false\n",
}


def init(folder: StrPath, preset: str = "default") -> None:
    """Make a workspace: a git and DVC repository whose src/soulread links to this package.

    Args:
        folder: A new or empty folder.
        preset: The name of a shipped preset, which is written into its params.yaml.

    Example:
        soulread.init("trial", preset="smoke")
    """
    target, template = Path(folder), template_root()
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise SoulreadError(f"{folder} is not an empty folder. Name a new one.")
    if shutil.which("git") is None:
        raise SoulreadError("A workspace needs git, which is not on the PATH.")
    params, _ = with_preset(template, preset)
    shipped = shipped_record()
    # params.yaml arrives last: without it, a half-made folder is not taken for a workspace.
    with replacing(target / PARAMS_FILE) as scratch:
        scratch.write_text(params, encoding="utf-8")
        for name, text in shipped.files.items():
            if name != PARAMS_FILE:
                write_text(target / name, text)
        write_record(target, shipped)
        link_package(target / LINK)
        subprocess.run(["git", "init", "--quiet"], cwd=target, check=True)


def shipped_record() -> Record:
    """The text of every file that this release puts in a workspace."""
    template = template_root()
    found = (path for name in SHIPPED_FOLDERS for path in sorted((template / name).rglob("*")))
    paths = [path.relative_to(template) for path in found if path.is_file()]
    names = [PARAMS_FILE, "dvc.yaml", *(path.as_posix() for path in paths if "__pycache__" not in path.parts)]
    files = {name: read_text(template / name).replace("\r\n", "\n") for name in names}
    return Record(version=VERSION, files=files | DOTFILES)


def write_record(workspace: Path, record: Record) -> None:
    write_text(workspace / RECORD_FILE, record.model_dump_json(indent=1) + "\n")


def link_package(link: Path) -> None:
    link.parent.mkdir(exist_ok=True)
    try:
        link.symlink_to(PACKAGE, target_is_directory=True)
    except OSError:  # Windows allows links only in developer mode.
        with replacing(link) as scratch:
            shutil.copytree(PACKAGE, scratch)
