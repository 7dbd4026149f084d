"""Calling git, with no prompts and no hooks."""

import io
import os
import shutil
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

from soulread.core.errors import SoulreadError

IDENTITY = ("-c", "user.name=soulread", "-c", "user.email=soulread@localhost")


def _call(
    folder: Path, arguments: Iterable[str], stdin: bytes = b"", /, **env: str
) -> subprocess.CompletedProcess[bytes]:
    if shutil.which("git") is None:
        raise SoulreadError("This needs git, which is not on the PATH.")
    # A prompt for a password would hang a scheduled run, and a hook is meant for the user's own checkouts.
    return subprocess.run(
        ["git", *IDENTITY, "-c", f"core.hooksPath={os.devnull}", "-c", "gc.auto=0", *arguments],
        cwd=folder,
        env=os.environ | {"GIT_TERMINAL_PROMPT": "0", "GIT_LITERAL_PATHSPECS": "1"} | env,
        input=stdin,
        capture_output=True,
    )


def _output(folder: Path, arguments: Sequence[str], stdin: bytes = b"", /, **env: str) -> bytes:
    done = _call(folder, arguments, stdin, **env)
    if done.returncode:
        raise SoulreadError(
            f"git {arguments[0]} failed: {' '.join(done.stderr.decode(errors='replace').split())}"
        )
    return done.stdout


def git(folder: Path, *arguments: str, **env: str) -> str:
    return _output(folder, arguments, **env).decode(errors="replace").strip()


def resolve(folder: Path, revision: str) -> str | None:
    done = _call(folder, ["rev-parse", "--quiet", "--verify", f"{revision}^{{commit}}"])
    return None if done.returncode else done.stdout.decode().strip()


def git_files(
    folder: Path, commit: str, paths: Sequence[str], skip: tuple[str, ...] = ()
) -> dict[str, bytes]:
    """A commit's files under `paths`, by path in `folder`, but for names that end in `skip`."""
    listing = os.fsdecode(_output(folder, ["ls-tree", "-r", "-z", commit, "--", *paths]))
    entries = (entry.split("\t", 1) for entry in listing.split("\0") if entry)
    blobs = {
        path: about.split()[2]
        for about, path in entries
        if about.split()[1] == "blob" and not path.endswith(skip) and ".." not in Path(path).parts
    }
    stream = io.BytesIO(_output(folder, ["cat-file", "--batch"], "\n".join(blobs.values()).encode()))
    # Each is a line that ends with its size, then the content and a newline.
    return {path: stream.read(int(stream.readline().split()[-1]) + 1)[:-1] for path in blobs}
