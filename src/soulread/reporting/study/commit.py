"""Which code a study's figures came from."""

from pathlib import Path

from soulread.core.git import git, resolve


def at_commit(workspace: Path) -> str:
    """Such as "at commit `9497b1d`". A preset edits params.yaml, so only edits of the code are mentioned."""
    if not (commit := resolve(workspace, "HEAD")):
        return "before the workspace's first commit"
    edited = git(workspace, "status", "--porcelain", "--", "src", "stages", "presets", "populations")
    return f"at commit `{commit[:7]}`{' with uncommitted changes' if edited else ''}"
