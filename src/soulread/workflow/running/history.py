"""Which earlier run a run is compared with.

A series remembers its last run of each set of stages, as a commit on top of the run's own that lists them.
"""

import hashlib
import json
import time
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from soulread.core.git import git, resolve
from soulread.workflow.running.experiments import previous_run

COVERED = "refs/soulread/covered"


class Earlier(NamedTuple):
    name: str
    commit: str
    shared: frozenset[str]  # The stages that both runs covered.


def remember_run(workspace: Path, series: str, name: str, commit: str, stages: Collection[str]) -> str:
    """Returns the ref that holds it."""
    listed = sorted(stages)
    ref = f"{COVERED}/{series}/{hashlib.sha256(json.dumps(listed).encode()).hexdigest()[:16]}"
    note = json.dumps({"name": name, "commit": commit, "stages": listed, "time": time.time()})
    noted = git(workspace, "commit-tree", "--no-gpg-sign", "-p", commit, "-m", note, f"{commit}^{{tree}}")
    git(workspace, "update-ref", ref, noted)
    return ref


def earlier_run(
    workspace: Path, series: str, stages: Collection[str], with_results: Collection[str]
) -> Earlier | None:
    """The newest of the runs that share the most of the stages `with_results`. If none shares any, HEAD."""
    listing = git(workspace, "for-each-ref", "--format=%(contents:subject)", f"{COVERED}/{series}/")
    notes, covered, wanted = list(map(json.loads, listing.splitlines())), frozenset(stages), set(with_results)
    if sharing := [note for note in notes if wanted.intersection(note["stages"])]:
        best = max(sharing, key=lambda note: (len(wanted.intersection(note["stages"])), note["time"]))
        return Earlier(best["name"], best["commit"], covered.intersection(best["stages"]))
    # A series that an older release began has a last run, but no list of its stages.
    if not notes and (before := previous_run(workspace, series)):
        return Earlier(*before, covered)
    commit = resolve(workspace, "HEAD")
    return Earlier("HEAD", commit, covered) if commit else None
