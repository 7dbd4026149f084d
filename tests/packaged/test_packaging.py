"""`make packaged`, and the record of what it made."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

import soulread
from soulread import SoulreadError
from soulread.agents.holdem.loading import load_agent
from soulread.agents.holdem.tables.config import BlueprintConfig, BucketsConfig
from soulread.core.git import git
from soulread.core.packaged import PACKAGED
from soulread.holdem.rules import Rules
from soulread.workflow import packaging

# A real pipeline of one stage, which copies the packaged agents in place of training its own.
PIPELINE = """
stages:
  train:
    cmd: cp -R trained/. models
    params: [seed]
    outs: [models]
"""
MACHINE = {"processor": "abacus", "libraries": {}}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {
        path.relative_to(folder).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest() for path in files
    }


def records_of(folder):
    """They must list every file with its hash."""
    records, files = json.loads((folder / "provenance.json").read_text()), contents(folder)
    del files["provenance.json"]
    assert {name: sha for record in records.values() for name, sha in record["sha256"].items()} == files
    return records


def test_the_packaged_agents_are_small_and_as_recorded():
    pipeline, deep = records_of(PACKAGED).values()
    assert sum(path.stat().st_size for path in PACKAGED.rglob("*")) < 15 * 10**6
    assert (pipeline["preset"], pipeline["seed"], pipeline["uncommitted"]) == ("default", 0, [])
    assert pipeline["machines"] and len(pipeline["commit"]) == 40
    assert packaging.deep_recipe().items() <= deep.items()


@pytest.fixture(scope="module")
def trained(shell, tmp_path_factory):
    folder = tmp_path_factory.mktemp("packaging") / "work"
    soulread.init(folder)
    (folder / "dvc.yaml").write_text(PIPELINE)
    shutil.copytree(PACKAGED, folder / "trained")
    (folder / "trained/holdem/ppo").rename(folder / "trained/holdem/agent")
    (folder / "data/machines").mkdir(parents=True)
    for stage in ("one", "another"):
        (folder / f"data/machines/{stage}.json").write_text(json.dumps(MACHINE))
    git(folder, "add", "params.yaml", "stages")
    git(folder, "commit", "--message", "Start")
    shell("dvc", "repro", cwd=folder)
    return folder


@pytest.fixture
def workspace(trained, tmp_path):
    return shutil.copytree(trained, tmp_path / "work", symlinks=True)


@pytest.fixture
def target(tmp_path):
    return shutil.copytree(PACKAGED, tmp_path / "packaged")


@pytest.mark.slow
def test_it_copies_the_outputs_and_keeps_the_deep_blueprint(workspace, target):
    shutil.rmtree(target / "kuhn_poker")
    (target / "left-over.parquet").touch()
    (workspace / "stages/train.py").write_text("# Edited.")
    packaging.package(workspace, target)
    (pipeline, deep), (usual, old_deep) = records_of(target).values(), records_of(PACKAGED).values()
    assert pipeline["sha256"] == usual["sha256"] and deep == old_deep
    assert (pipeline["commit"], pipeline["uncommitted"]) == (
        git(workspace, "rev-parse", "HEAD"),
        ["stages/train.py"],
    )
    assert pipeline["machines"] == [MACHINE] and pipeline["params"]["windows"]["leduc_poker"]["lengths"] == [
        50
    ]


@pytest.mark.slow
def test_a_new_recipe_trains_the_deep_blueprint(workspace, target, monkeypatch):
    buckets = BucketsConfig(clusters=(2, 2, 2), textures=(False,) * 3, boards=1)
    monkeypatch.setattr(packaging, "DEEP_CONFIG", BlueprintConfig(boards=8, buckets=buckets, test_boards=8))
    monkeypatch.setattr(packaging, "DEEP_RULES", Rules(stack=8))
    monkeypatch.setattr(packaging, "template_root", lambda: workspace)
    packaging.package(workspace, target)
    _, deep = records_of(target).values()
    assert load_agent(target / "holdem/blueprint-200bb").rules.stack == deep["params"]["rules"]["stack"] == 8
    assert (
        deep["commit"] == git(workspace, "rev-parse", "HEAD") and "numba" in deep["machines"][0]["libraries"]
    )


def change_the_seed(workspace, monkeypatch):
    params = workspace / "params.yaml"
    params.write_text(params.read_text().replace("seed: 0", "seed: 1"))


def edit_an_output(workspace, monkeypatch):
    Path(workspace, "models/holdem/paper/agent.json").write_text("{}")


def lower_the_limit(workspace, monkeypatch):
    monkeypatch.setattr(packaging, "MAX_BYTES", 10**6)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        (change_the_seed, "not up to date: train"),
        (edit_an_output, "not up to date"),
        (lower_the_limit, "the limit"),
    ],
)
def test_a_refusal_changes_nothing(workspace, target, monkeypatch, slip, cause):
    slip(workspace, monkeypatch)
    with pytest.raises(SoulreadError, match=cause):
        packaging.package(workspace, target)
    assert contents(target) == contents(PACKAGED)
