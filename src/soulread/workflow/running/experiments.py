"""Keeping a run as a DVC experiment, and finding the run before it."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from dvc.repo.experiments.refs import ExpRefInfo

from soulread.core.git import git, resolve
from soulread.workflow.running.git import snapshot

PREVIOUS = "refs/soulread/previous"


class Experiment(NamedTuple):
    name: str
    commit: str
    ref: str


def slug(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")[:60].strip("-") or "run"


def save_experiment(workspace: Path, wanted_name: str, outputs: Iterable[str]) -> Experiment:
    """Not by `dvc exp save`, which records every stage as up to date, even one that did not run."""
    commit = snapshot(workspace, f"soulread: {slug(wanted_name)}", outputs)
    refs = git(workspace, "for-each-ref", "--format=%(refname)", "refs/exps").splitlines()
    taken, name = {ref.rsplit("/", 1)[1] for ref in refs}, slug(wanted_name)
    # DVC allows a name once for each baseline, but then cannot tell which one a user means.
    if name in taken:
        name = f"{name}-{commit[:7]}"
    ref = str(ExpRefInfo(git(workspace, "rev-parse", "HEAD"), name))
    git(workspace, "update-ref", ref, commit)
    return Experiment(name, commit, ref)


def previous_run(workspace: Path, series: str) -> tuple[str, str] | None:
    """The name and commit of the last run of a series that finished. Before the first, HEAD stands in."""
    if commit := resolve(workspace, f"{PREVIOUS}/{series}"):
        return git(workspace, "log", "-1", "--format=%s", commit).removeprefix("soulread: "), commit
    commit = resolve(workspace, "HEAD")
    return ("HEAD", commit) if commit else None


def mark_previous(workspace: Path, series: str, commit: str) -> None:
    git(workspace, "update-ref", f"{PREVIOUS}/{series}", commit)
