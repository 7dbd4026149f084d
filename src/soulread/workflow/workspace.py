"""Make a workspace."""

import shutil
import subprocess
from pathlib import Path

from soulread.core.errors import SoulreadError
from soulread.core.files import StrPath, replacing, write_text
from soulread.core.params import PARAMS_FILE, template_root
from soulread.settings.presets import with_preset

SHIPPED_FOLDERS = ("stages", "flows", "presets", "opponents", "populations")
DOTFILES = {
    ".gitignore": "__pycache__/\n/src/soulread\n/data/\n/models/\n/.checkpoints/\n/wandb/\n",
    ".dvcignore": "__pycache__/\n",
    ".dvc/.gitignore": "/config.local\n/tmp\n/cache\n",
    ".dvc/config": "[core]\n    analytics = false\n    check_update = false\n",
}


def init(folder: StrPath, preset: str = "default") -> None:
    """Make a git and DVC repository in a new or empty folder. Its src/soulread links to this package."""
    target, template = Path(folder), template_root()
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise SoulreadError(f"{folder} is not an empty folder. Name a new one.")
    if shutil.which("git") is None:
        raise SoulreadError("A workspace needs git, which is not on the PATH.")
    params, _ = with_preset(template, preset)
    # params.yaml arrives last: without it, a half-made folder is not taken for a workspace.
    with replacing(target / PARAMS_FILE) as scratch:
        scratch.write_text(params, encoding="utf-8")
        for name in SHIPPED_FOLDERS:
            shutil.copytree(template / name, target / name, ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(template / "dvc.yaml", target)
        for name, text in DOTFILES.items():
            write_text(target / name, text)
        _link_package(target / "src" / "soulread")
        subprocess.run(["git", "init", "--quiet"], cwd=target, check=True)


def _link_package(link: Path) -> None:
    package = Path(__file__).resolve().parents[1]
    link.parent.mkdir()
    try:
        link.symlink_to(package, target_is_directory=True)
    except OSError:  # Windows allows links only in developer mode.
        shutil.copytree(package, link)
