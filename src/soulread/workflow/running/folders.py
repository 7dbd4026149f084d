"""Where runs keep what belongs to neither git nor DVC."""

from pathlib import Path

from soulread.core.files import write_text

STATE_FOLDER = ".soulread"


def state_folder(workspace: Path) -> Path:
    """It ignores itself, so that it leaves `git status` alone in any workspace."""
    folder = workspace / STATE_FOLDER
    if not (folder / ".gitignore").is_file():
        write_text(folder / ".gitignore", "*\n")
    return folder
