"""Commits made beside the user's work: they move no branch and leave the index alone."""

import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from soulread.core.errors import SoulreadError
from soulread.core.git import git, resolve

# Untracked files count only here. Elsewhere they may be large or secret, and experiments get shared.
PIPELINE_PATHS = (
    "params.yaml",
    "dvc.yaml",
    "dvc.lock",
    "opponents",
    "populations",
    "presets",
    "reports",
    "src",
    "stages",
)


def head(workspace: Path) -> str:
    if commit := resolve(workspace, "HEAD"):
        return commit
    raise SoulreadError(
        "An experiment starts from a commit, and this workspace has none. "
        "Run `git add -A && git commit -m Start`."
    )


def snapshot(workspace: Path, message: str, outputs: Iterable[str] = (), parent: str = "HEAD") -> str:
    """A commit of the working tree as it is now. It takes `outputs` even if git ignores them."""
    with tempfile.TemporaryDirectory(prefix="soulread-index-") as scratch:
        index = {"GIT_INDEX_FILE": str(Path(scratch, "index"))}
        own_index = workspace / git(workspace, "rev-parse", "--git-path", "index")
        if own_index.exists():
            shutil.copy2(own_index, index["GIT_INDEX_FILE"])
        git(workspace, "add", "--update", **index)
        new = ("ls-files", "-z", "--others", "--exclude-standard", "--", *PIPELINE_PATHS)
        paths = [*git(workspace, *new, **index).split("\0"), *outputs]
        listing = Path(scratch, "paths")
        listing.write_text("".join(f"{path}\0" for path in paths if path and (workspace / path).exists()))
        git(workspace, "add", "--force", f"--pathspec-from-file={listing}", "--pathspec-file-nul", **index)
        tree = git(workspace, "write-tree", **index)
    return git(workspace, "commit-tree", "--no-gpg-sign", "-p", parent, "-m", message, tree)
