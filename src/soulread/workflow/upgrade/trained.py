"""Spare a workspace the training that this release would only repeat.

An upgrade changes every stage's sources, so DVC would run them all again. For the stages in SAME_RESULTS,
dvc.lock is given the new sources' hashes. It keeps the hashes of their data and outputs, so DVC still reruns
one whose inputs turn out to differ.
"""

import hashlib
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import networkx as nx
from dvc.dependency import ParamsDependency
from dvc.dvcfile import Lockfile
from dvc.repo import Repo
from dvc.stage import PipelineStage

from soulread.compat.outdated import Record
from soulread.core.errors import SoulreadError
from soulread.core.files import read_text, replacing, write_json
from soulread.core.machine import RECORDS, UNKNOWN
from soulread.core.param_keys import resolved
from soulread.core.params import PARAMS_FILE, read_params, read_yaml
from soulread.workflow.upgrade.params import value_at

# By stage, the `code_digest` of earlier code with today's method, whose outputs differ only by luck.
# A slow test in tests/release runs each again and compares. Remove a stage when its method changes.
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


def _is_reusable(stage: PipelineStage, entry: Mapping[str, Any], shipped: Record) -> bool:
    """Whether it ran with a release's own code and today's params, and would now run with this release's."""
    if SAME_RESULTS.get(stage.name.partition("@")[0]) != code_digest(entry) or stage.cmd != entry.get("cmd"):
        return False
    workspace = Path(stage.repo.root_dir)
    scripts = {dep.def_path for dep in stage.deps} & shipped.files.keys() - {PARAMS_FILE}
    is_shipped = all(read_text(workspace / s).replace("\r\n", "\n") == shipped.files[s] for s in scripts)
    params, recorded = read_params(workspace), entry.get("params", {}).get(PARAMS_FILE, {})
    return is_shipped and all(resolved(k, v, workspace) == value_at(params, k) for k, v in recorded.items())


def _write_settings(stage: PipelineStage) -> None:
    """Run a stage that only copies a game's params into the files that its trainers depend on."""
    stage.remove_outs()
    command = [sys.executable, "-m", f"stages.{SETTINGS_STAGE}", stage.name.partition("@")[2]]
    done = subprocess.run(command, cwd=stage.repo.root_dir, capture_output=True, text=True)
    if done.returncode:
        raise SoulreadError(done.stderr.strip().rpartition("\n")[2].removeprefix("Error: "))
    stage.save()
    stage.commit()


def reuse_training(repo: Repo, graph: nx.DiGraph, shipped: Record) -> list[str]:
    """Record the stages that can be spared as up to date, and return their names."""
    lock, stages = Path(repo.root_dir, "dvc.lock"), graph.nodes(data="stage")
    entries = read_yaml(lock).get("stages") or {} if lock.is_file() else {}
    names = [
        name
        for name, entry in entries.items()
        if name in graph and _is_reusable(stages[name], entry, shipped)
    ]
    if not names:
        return []
    makers = {maker for name in names for maker in graph.predecessors(name)}
    settings = sorted(name for name in makers if name.startswith(f"{SETTINGS_STAGE}@"))
    for name in settings:
        _write_settings(stages[name])
    for dep in (dep for name in names for dep in stages[name].deps):
        is_setting = isinstance(dep, ParamsDependency) or Path(dep.def_path).parent.name == SETTINGS_STAGE
        # Data that the stage has only now come to list serves params that the earlier release lacked.
        if is_setting or dep.def_path.startswith(CODE_FOLDERS) or (not dep.hash_info and dep.exists):
            dep.save()
    for out in (out for name in names for out in stages[name].outs if not out.hash_info):
        if Path(out.def_path).parent == RECORDS:
            write_json(Path(out.fs_path), UNKNOWN)
            out.save()
            out.commit()
    with replacing(lock) as scratch:
        shutil.copy(lock, scratch)
        Lockfile(repo, str(scratch)).dump_stages([stages[name] for name in (*settings, *names)])
    return names
