"""The real stages at small sizes: killed with SIGKILL, run again, and held against an unbroken run."""

import importlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import psutil
import pytest

from soulread.core import params
from soulread.core.params import read_yaml, template_root

pytestmark = pytest.mark.slow

# The kill comes at a known place however fast the machine is: with a checkpoint written but not yet renamed.
DOOMED = """
import os, runpy, signal, sys

_, root, checkpoint, writes, module, *arguments = sys.argv
left = int(writes)

def kill(event, details):
    global left
    if event == "os.rename" and os.path.basename(details[1]) == checkpoint and not (left := left - 1):
        os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(kill)
sys.path.insert(0, root)
sys.argv = [module, *arguments]
runpy.run_module(module, run_name="__main__")
"""


def outputs(folder):
    files = (path for name in ("data", "models", "reports") for path in (folder / name).rglob("*"))
    return {str(path.relative_to(folder)): path.read_bytes() for path in files if path.is_file()}


def wait_for_helpers_to_end(folder):
    deadline = time.monotonic() + 120
    while left := [p for p in psutil.process_iter(["cwd"]) if p.info["cwd"] == str(folder)]:
        assert time.monotonic() < deadline, left
        time.sleep(0.1)


@pytest.fixture
def settings(small):
    """The params of the test's workspaces, for it to change."""
    holdem = small.model_dump()
    holdem["agent"]["ppo"] |= {"hands": 3000, "tables": 500}
    holdem["agent"]["league"]["trials"] = [2]
    holdem["exploit"]["learner"] |= {"hands": 500, "tables": 100}
    return json.loads(json.dumps(read_yaml(template_root() / "params.yaml") | {"holdem": holdem}))


@pytest.fixture
def run_stage(settings, monkeypatch):
    def run(folder, command):
        folder.mkdir(exist_ok=True)
        (folder / "params.yaml").write_text(json.dumps(settings))
        with monkeypatch.context() as patch:
            patch.chdir(folder)
            patch.setattr(params, "find_workspace", lambda: folder)
            name, *arguments = command.split()
            importlib.import_module(f"stages.{name}").main(*arguments)

    return run


@pytest.fixture
def kill_and_resume(settings, run_stage, read_run, tmp_path, capsys):
    """Returns what the resumed run said of its checkpoints, and what it logged to W&B."""

    def check(command, kills, needs=()):
        whole, killed = tmp_path / "whole", tmp_path / "killed"
        (whole / "stages").mkdir(parents=True)
        (whole / "stages" / "opponents.py").touch()  # This marks a workspace.
        shutil.copytree(template_root() / "populations", whole / "populations")
        (whole / "params.yaml").write_text(json.dumps(settings))
        for need in needs:
            run_stage(whole, need)
        shutil.copytree(whole, killed, ignore=shutil.ignore_patterns("wandb"))
        inputs = outputs(whole)
        run_stage(whole, command)

        for checkpoint, writes in kills.items():
            stage = f"stages.{command}".split()
            doomed = [sys.executable, "-c", DOOMED, template_root(), checkpoint, str(writes), *stage]
            environment = os.environ | {"SOULREAD_CHECKPOINT_SECONDS": "0"}
            assert subprocess.run(doomed, cwd=killed, env=environment).returncode == -signal.SIGKILL
            wait_for_helpers_to_end(killed)
        capsys.readouterr()
        run_stage(killed, command)

        expected, found = outputs(whole), outputs(killed)
        assert set(inputs) < set(expected) == set(found)
        assert [name for name in expected if found[name] != expected[name]] == []
        assert not list(killed.rglob("*.npz"))
        logged, unbroken = read_run(killed), read_run(whole)
        assert logged.exit_code == 0 and logged.config == unbroken.config
        assert list(logged.curves) == list(unbroken.curves)
        for name, curve in unbroken.curves.items():
            pd.testing.assert_frame_equal(logged.curves[name], curve, check_exact=True, check_like=True)
        return re.findall(r"Resuming (.*)\.\n", capsys.readouterr().err), logged

    return check


def test_holdem_agent(kill_and_resume):
    resumed, logged = kill_and_resume("holdem_agent", {"league.npz": 4})
    assert resumed == ["league after step 3 of 6"]
    rounds = pd.read_parquet("killed/data/holdem/league.parquet")
    assert logged.curves["league"].to_dict("list") == rounds.to_dict("list")
    assert logged.tables["trials"]["hands"].tolist() == [1000, 3000]
    assert logged.config["agent"]["ppo"]["tables"] == 500


def test_holdem_exploit(kill_and_resume, settings):
    settings["holdem"]["exploited"] = ["always-fold", "agent"]
    resumed, logged = kill_and_resume(
        "holdem_exploit", {"best+response+to+agent.npz": 3}, needs=["holdem_agent"]
    )
    assert len(resumed) == 7 and resumed[-1] == "best response to agent after step 2 of 5"
    assert list(logged.config["revisions"]["data"]) == ["models/holdem/agent"]
    assert len(logged.tables["bounds"]) == 6 and len(logged.curves["best response to agent"]) == 5


def test_holdem_paper(kill_and_resume, settings):
    settings["holdem"]["paper"]["coach"]["kind"] = "rules"
    settings["holdem"]["paper"]["adherence"]["scorer"] = "computed"
    resumed, logged = kill_and_resume("holdem_paper", {"paper.npz": 8})
    assert resumed == [
        "medium after step 2 of 2",
        "reference after step 10 of 10",
        "paper after step 7 of 10",
    ]
    hands = pd.read_parquet("killed/data/holdem/paper/hands.parquet").query("phase == 'train'")
    chips = hands["chips"].to_numpy().reshape(2, 100)
    assert logged.curves["paper"]["mbb_per_hand"].tolist() == pytest.approx(500 * chips.mean(axis=1))
    assert len(logged.tables["advice"]) == 8 and len(logged.tables["matches"]) == 4


def test_holdem_study(kill_and_resume, settings):
    conditions = {
        "first": {"hands": 60, "bluff": {"reward": 1}},
        "second": {"environment": "pettingzoo", "hands": 60},
    }
    settings["holdem"]["study"] = {"seeds": [3], "conditions": conditions}
    resumed, logged = kill_and_resume("holdem_study 3", {"second.npz": 3})
    assert resumed[2:] == ["first after step 3 of 3", "with test 1 done", "second after step 2 of 3"]
    assert list(logged.curves) == ["medium", "reference", "first", "second"]


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_train(kill_and_resume, settings, tiny_model, dtype):
    settings["windows"]["kuhn_poker"]["matches"] = 100
    settings["profiler"]["kuhn_poker"]["max_epochs"] = 1
    settings["mixtures"]["kuhn-paper"]["rows"] = 200
    settings["models"]["main"] = str(tiny_model())
    settings["llm"] |= {"dtype": dtype, "max_reply_tokens": 4}
    settings["trained_agents"]["kuhn-goe-llm"]["runs"] = 2
    recipe, phase = (
        settings["recipes"]["grpo"],
        {"steps": 4, "prompts": 3, "learning_rate": 0.01, "decay": 0.5},
    )
    recipe |= {"warm_start": phase, "supervised": phase, "grpo": recipe["grpo"] | phase | {"group": 2}}
    needs = [f"{stage} kuhn_poker" for stage in ("solve", "opponents", "windows", "profiler")]
    kills = {"run-0+supervised.npz": 2, "run-1+grpo.npz": 3}
    resumed, logged = kill_and_resume("train kuhn-goe-llm", kills, [*needs, "mixture kuhn-paper"])
    assert len(resumed) == 6 and resumed[-1] == "run-1 grpo after step 2 of 4"
    curves = pd.read_csv("killed/reports/kuhn_poker/curves/goe-llm.csv").query("run == 1 and phase == 'grpo'")
    assert logged.curves["run-1 grpo"]["entropy"].tolist() == pytest.approx(list(curves["entropy"]), abs=1e-5)
    assert len(logged.tables["last steps"]) == 6


def test_profiler(kill_and_resume, settings):
    settings["windows"]["kuhn_poker"]["matches"] = 100
    settings["profiler"]["kuhn_poker"]["max_epochs"] = 3
    needs = [f"{stage} kuhn_poker" for stage in ("solve", "opponents", "windows")]
    resumed, logged = kill_and_resume("profiler kuhn_poker", {"k10+seat+1.npz": 1}, needs)
    assert resumed == ["with k10 seat 0 done"]
    assert logged.curves["k10 seat 1"]["epoch"].tolist() == [1, 2, 3]
    reported = pd.read_csv(Path("killed/reports/kuhn_poker/profiler/accuracy.csv"))
    assert logged.tables["accuracy"]["accuracy"].tolist() == pytest.approx(
        reported["accuracy"].tolist(), abs=1e-6
    )
