"""Spare a workspace the training that this release would only repeat.

An upgrade changes every stage's sources, so DVC would run them all again. For the stages in SAME_RESULTS,
dvc.lock is given the new sources' hashes. It keeps the hashes of their data and outputs, so DVC still reruns
one whose inputs turn out to differ.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dvc.dependency import ParamsDependency
from dvc.dvcfile import Lockfile
from dvc.repo import Repo

from soulread.compat.outdated import Record
from soulread.core.errors import SoulreadError
from soulread.core.files import read_text, replacing
from soulread.core.param_keys import resolved
from soulread.core.params import PARAMS_FILE, read_params, read_yaml
from soulread.workflow.graph import read_graph

# By stage, the `code_digest` of the earlier code that gives the same outputs as today's. A slow test in
# tests/release runs each again and compares. Remove a stage when a change alters what it writes.
SAME_RESULTS = {
    "train": "ed547d035a00d3af",
    "tabulate_trained": "2d813e88de259aa1",
    "tabulate_untuned": "b1c6920cbb60115b",
    "holdem_paper": "836b8153b782661b",
    "holdem_agent": "319d9311ee49c723",
    "holdem_study": "5d6500c536dd8856",
}
CODE_FOLDERS, SETTINGS_STAGE = ("src/", "stages/"), "settings"


def code_digest(entry: Mapping[str, Any]) -> str:
    """Of the sources that a stage ran with, from its entry in dvc.lock."""
    code = sorted(
        f"{d['path']} {d.get('md5')}" for d in entry.get("deps", ()) if d["path"].startswith(CODE_FOLDERS)
    )
    return hashlib.sha256("\n".join(code).encode()).hexdigest()[:16]


def _has_same_params(entry: Mapping[str, Any], params: dict[str, Any], workspace: Path) -> bool:
    for key, recorded in entry.get("params", {}).get(PARAMS_FILE, {}).items():
        now: Any = params
        for part in key.split("."):
            now = now.get(part) if isinstance(now, dict) else None
        if resolved(key, recorded, workspace) != now:
            return False
    return True


def reusable_stages(repo: Repo, shipped: Record) -> dict[str, list[str]]:
    """Those that ran with a release's code and today's params, each with its `settings` stages."""
    workspace, found = Path(repo.root_dir), {}
    if not (workspace / "dvc.lock").is_file():
        return {}
    graph, params = read_graph(repo), read_params(workspace)
    for name, entry in (read_yaml(workspace / "dvc.lock").get("stages") or {}).items():
        if name not in graph or SAME_RESULTS.get(name.partition("@")[0]) != code_digest(entry):
            continue
        stage = graph.nodes[name]["stage"]
        scripts = [dep.def_path for dep in stage.deps if dep.def_path in shipped.files.keys() - {PARAMS_FILE}]
        is_shipped = all(read_text(workspace / s).replace("\r\n", "\n") == shipped.files[s] for s in scripts)
        if is_shipped and stage.cmd == entry.get("cmd") and _has_same_params(entry, params, workspace):
            found[name] = [
                maker for maker in graph.predecessors(name) if maker.startswith(f"{SETTINGS_STAGE}@")
            ]
    return found


def write_settings(workspace: Path, stages: list[str]) -> None:
    """They only copy params into files, in a second or two."""
    env = os.environ | {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    }
    command = [sys.executable, "-m", "dvc", "repro", "--single-item", *stages]
    done = subprocess.run(command, cwd=workspace, env=env, capture_output=True, text=True)
    if done.returncode:
        raise SoulreadError(" ".join(done.stderr.split())[-500:].removeprefix("Error: "))


def record_as_current(repo: Repo, names: list[str]) -> None:
    graph, lock = read_graph(repo), Path(repo.root_dir, "dvc.lock")
    stages = [graph.nodes[name]["stage"] for name in names]
    for dep in (dep for stage in stages for dep in stage.deps):
        is_setting = isinstance(dep, ParamsDependency) or Path(dep.def_path).parent.name == SETTINGS_STAGE
        if is_setting or dep.def_path.startswith(CODE_FOLDERS):
            dep.save()
    with replacing(lock) as scratch:
        shutil.copy(lock, scratch)
        Lockfile(repo, str(scratch)).dump_stages(stages)
