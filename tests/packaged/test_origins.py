"""Which copy of a trained agent a name stands for."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import soulread
from soulread import SoulreadError
from soulread.agents.config import language_models
from soulread.agents.holdem.loading import DEEP_RULES, load_agent, named_blueprint
from soulread.agents.registry import Registry
from soulread.core.files import write_parquet
from soulread.core.packaged import PACKAGED
from soulread.core.params import read_yaml, template_root
from soulread.holdem.rules import DEFAULT_RULES
from stages._holdem import trained_agents


@pytest.fixture
def empty(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    soulread.init(tmp_path / "work")
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work"


def train_a_checker(name):
    """A model of the workspace that is told nothing, and never puts in a chip."""
    table = pd.read_parquet(PACKAGED / "kuhn_poker/probabilities/llm.parquet")
    facing = table["situation"].str.endswith("bet")
    table = table.assign(bet=0.0, call=0.0, check=1.0 - facing, fold=1.0 * facing)
    write_parquet(Path(f"models/kuhn_poker/probabilities/{name}.parquet"), table)


@pytest.mark.parametrize("game", ["kuhn_poker", "leduc_poker"])
def test_the_package_has_every_model_of_the_default_params(empty, game):
    assert sorted(Registry(game).models) == sorted(language_models(game))


def test_the_packaged_models_use_their_reads(empty, capsys):
    names = ["goe-llm-plus", "goe-llm-open", "lookup", "best-blind"]
    *readers, blind = (
        row["chips_per_hand"] for row in soulread.benchmark("kuhn_poker", names, "known", hands=200)
    )
    assert min(readers) > blind + 0.02
    said = capsys.readouterr().err
    assert [said.count(f"{name}: the packaged copy (seed 0, commit ") for name in names] == [1, 1, 1, 0]


def test_a_workspaces_own_model_comes_first_in_any_of_its_folders(workspace, monkeypatch, capsys):
    train_a_checker("goe-llm")
    monkeypatch.chdir("opponents")
    assert soulread.ask("kuhn_poker", "K", "GOE-LLM")["probabilities"] == {"check": 1, "bet": 0}
    rows = soulread.evaluate("kuhn_poker", "goe-llm", "goe-llm")
    assert [row["win_rate"] for row in rows] == pytest.approx([0.5, 0.5])
    own = "goe-llm: this workspace's own (../models/kuhn_poker/probabilities/goe-llm.parquet).\n"
    assert capsys.readouterr().err == 2 * own


def test_a_packaged_model_keeps_its_own_profiler_and_prompt(workspace):
    def results():
        played = soulread.play("kuhn_poker", "goe-llm-plus", 30, 0, listen=lambda _: "c", say=lambda _: None)
        return played, soulread.ask("kuhn_poker", "Q", "goe-llm-plus", "bluff")

    usual, params = results(), workspace / "params.yaml"
    params.write_text(params.read_text().replace("[10],", "[3],").replace("prompt: compact", "prompt: full"))
    profiler = workspace / "models/kuhn_poker/profilers/k3.safetensors"
    profiler.parent.mkdir(parents=True)
    profiler.write_text("Not a profiler.")
    assert results() == usual
    with pytest.raises(SoulreadError, match="Cannot load the profiler"):
        Registry("kuhn_poker").named("lookup")


def test_a_workspaces_model_is_never_given_the_packaged_profiler(workspace):
    shutil.copytree(PACKAGED / "kuhn_poker/probabilities", "models/kuhn_poker/probabilities")
    with pytest.raises(SoulreadError, match="needs a profiler"):
        Registry("kuhn_poker").named("goe-llm-plus")


def test_the_packaged_profiler_does_not_read_other_styles(workspace):
    opponents = workspace / "populations/kuhn_poker/opponents.yaml"
    opponents.write_text(opponents.read_text().replace("style: bluff", "style: liar"))
    with pytest.raises(SoulreadError, match="needs a profiler"):
        Registry("kuhn_poker").named("lookup")


def test_a_listed_model_that_nobody_trained_says_so(workspace):
    params = workspace / "params.yaml"
    params.write_text(params.read_text().replace("name: goe-llm,", "name: mine,"))
    with pytest.raises(SoulreadError, match="mine has not been trained here"):
        soulread.evaluate("kuhn_poker", "mine", "gto")


def test_a_stage_has_only_what_its_workspace_trained(workspace, kuhn, capsys):
    train_a_checker("llm")
    registry = Registry("kuhn_poker", kuhn)
    assert list(registry.listed) == ["llm"]
    for load in (
        lambda: registry.find("goe-llm"),
        lambda: registry.named("lookup"),
        lambda: trained_agents("paper"),
    ):
        with pytest.raises(SoulreadError, match="dvc repro"):
            load()
    assert not capsys.readouterr().err


def test_no_stage_depends_on_the_packaged_agents():
    stages = read_yaml(template_root() / "dvc.yaml")["stages"].values()
    deps = [Path(dep) for stage in stages for dep in stage.get("do", stage)["deps"]]
    packaged = Path("src/soulread/packaged")
    assert not [dep for dep in deps if dep.is_relative_to(packaged) or packaged.is_relative_to(dep)]


@pytest.mark.parametrize(("name", "folder"), [("ppo", "agent"), ("agent", "agent"), ("paper", "paper")])
def test_a_workspaces_own_holdem_agent_comes_first(workspace, monkeypatch, capsys, name, folder):
    packaged = soulread.holdem_match(name, "always-all-in", 100)
    assert capsys.readouterr().err.startswith(f"{name}: the packaged copy")
    quitter = load_agent(name)
    quitter.network.layers[-1][1][0] = 1e6  # The bias of folding.
    quitter.save(f"models/holdem/{folder}")
    monkeypatch.chdir("opponents")
    own = soulread.holdem_match(name, "always-all-in", 100)
    assert (own["mbb_per_hand"], own["ci95"]) == (-750, 0) and own != packaged
    assert capsys.readouterr().err == f"{name}: this workspace's own (../models/holdem/{folder}).\n"


def test_scouting_starts_from_the_table_that_adaptive_does(empty):
    adaptive, (blueprint, start) = load_agent("adaptive"), named_blueprint(DEFAULT_RULES)
    assert np.array_equal(blueprint.weights, adaptive.blueprint.weights)
    assert np.array_equal(start.weights, adaptive.repertoire.base.weights)
    deep, start = named_blueprint(DEEP_RULES)
    assert start is deep and deep.rules == DEEP_RULES
