"""The `train` stage through the real verl, Ray, FSDP and vLLM, on two ranks of a CPU.

One run serves every test. It is killed half way, and resumed in a copy of the workspace at another path.
"""

import json
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
from ruamel.yaml import YAML

import soulread
from soulread.commands.gpu_checks import (
    GRPO,
    check_local_learning,
    judge_learning,
    label_chance,
    tiny_limits,
    warm_start,
    write_tiny_job,
)
from soulread.llm.loading import load_model
from soulread.training.goe_llm.mixture import labels
from soulread.training.goe_llm.trainers.verl_checkpoints import LATEST
from soulread.training.goe_llm.trainers.verl_memory import KEPT

CPU = Path(__file__).with_name("cpu")
KEY, MIXTURE = "kuhn-goe-llm", "data/kuhn_poker/mixtures/kuhn-paper"
MODEL, CURVES = "models/kuhn_poker/agents/goe-llm/run-0", "reports/kuhn_poker/curves/goe-llm.csv"
SAVED = GRPO.steps // 2

pytestmark = [pytest.mark.slow, pytest.mark.verl]


def make_workspace(folder):
    soulread.init(folder)
    warm_start(write_tiny_job(folder / MIXTURE), folder / MIXTURE, folder / "warm")
    params = YAML(typ="safe").load(folder / "params.yaml")
    params["models"]["main"] = "warm"
    params["llm"] |= tiny_limits().model_dump()
    params["mixtures"]["kuhn-paper"]["read"] = "none"
    params["recipes"]["grpo"] = {"trainer": "verl", "grpo": GRPO.model_dump()}
    params["verl"] |= {"python": str(CPU / "python"), "micro_batch": 16, "save_every": SAVED}
    YAML().dump(params, folder / "params.yaml")


def logged(checkpoints):
    lines = [line for log in checkpoints.glob("verl/*/log-*") for line in log.read_text().split("\n")[:-1]]
    return {entry["step"]: entry["data"] for entry in map(json.loads, lines)}


@pytest.fixture(scope="module")
def run(loopback, verl_python, vllm_on_cpu, tmp_path_factory):
    root = tmp_path_factory.mktemp("training")
    first, second, checkpoints, home = (root / name for name in ("first", "second", "checkpoints", "home"))
    make_workspace(first)
    home.mkdir()
    env = vllm_on_cpu | {
        "PATH": f"{CPU / 'bin'}:{loopback.env['PATH']}",
        "CUDA_VISIBLE_DEVICES": "0,1",
        "HOME": str(home),
        "SOULREAD_CHECKPOINTS": str(checkpoints),
        "VERL_PYTHON": str(verl_python),
    }
    seen = SimpleNamespace(workspace=second, checkpoints=checkpoints, home=home, listening=set())

    def wait(is_done, log, minutes):
        deadline = time.monotonic() + 60 * minutes
        while not is_done():
            assert time.monotonic() < deadline, log.read_text()[-5000:]
            seen.listening |= loopback.listening()
            time.sleep(2)

    def train(workspace, until):
        log = workspace / "train.log"
        with log.open("w") as output:
            command = [sys.executable, "-m", "stages.train", KEY]
            stage = loopback.start(*command, cwd=workspace, env=env, stdout=output, stderr=output)
        wait(lambda: until() or stage.poll() is not None, log, minutes=60)
        assert not stage.poll(), log.read_text()[-5000:]
        stage.kill()  # It alone. What it started must follow.
        stage.wait()
        wait(lambda: not loopback.processes(), log, minutes=2)
        return log.read_text()

    train(first, until=lambda: SAVED in logged(checkpoints))
    (folder,) = checkpoints.glob("verl/*")
    seen.before_kill, seen.saved = logged(checkpoints), int((folder / LATEST).read_text())
    seen.shards = {path.name: path.stat().st_size for path in folder.glob(f"global_step_{SAVED}/actor/*.pt")}
    first.rename(second)
    seen.output = train(second, until=lambda: False)
    seen.curves = pd.read_csv(second / CURVES).set_index("step")
    loopback.run(sys.executable, "-m", "stages.tabulate_trained", KEY, cwd=second, **env)
    return seen


def test_it_learns_as_the_local_trainer_does(run):
    warm, trained, mixture = str(run.workspace / "warm"), str(run.workspace / MODEL), run.workspace / MIXTURE
    verdicts = [judge_learning("verl", warm, trained, mixture, run.curves)]
    verdicts.append(check_local_learning(warm, mixture, GRPO))
    print(verdicts)
    assert [verdict["result"] for verdict in verdicts] == ["passed", "passed"], verdicts
    local = label_chance(str(mixture / "local"), mixture)
    assert label_chance(trained, mixture) == pytest.approx(local, abs=0.12)


def test_vllm_samples_from_the_weights_that_are_being_trained(run):
    """verl compares the two's probabilities of each sampled token. vLLM starts from random weights."""
    gaps = [run.before_kill[step]["training/rollout_probs_diff_max"] for step in range(1, SAVED + 1)]
    assert max(gaps) < 0.01


def test_two_ranks_hold_what_the_estimate_says(run):
    parameters = load_model(str(run.workspace / "warm"))[0].num_parameters()
    for rank in range(2):
        held = sum(run.shards[f"{part}_world_size_2_rank_{rank}.pt"] for part in ("model", "optim"))
        assert held == pytest.approx(KEPT * parameters / 2, rel=0.15)


def test_it_resumes_at_another_path_and_then_deletes_its_checkpoints(run):
    assert run.saved == SAVED and f"Resuming verl after step {SAVED}." in run.output
    steps = run.curves.loc[1:]
    assert list(steps.index) == list(range(1, GRPO.steps + 1))
    assert steps[["reward", "kl", "entropy", "gradient_norm"]].notna().all(axis=None)
    earlier = [run.before_kill[step]["critic/score/mean"] for step in range(1, SAVED + 1)]
    assert steps["reward"].head(SAVED).tolist() == pytest.approx(earlier, abs=1e-5)
    # The reference is the first model, so weights that had not been restored would have no KL.
    assert steps["kl"][1] < 1e-5 and steps["kl"][SAVED + 1] > 1e-3
    assert run.curves["valid_format"].dropna().min() > 0.8
    assert not list(run.checkpoints.glob("verl/*"))


def test_the_merged_model_is_tabulated(run):
    table = pd.read_parquet(run.workspace / "models/kuhn_poker/probabilities/goe-llm.parquet")
    rows, table = pd.read_parquet(run.workspace / MIXTURE / "train.parquet"), table.set_index("situation")
    chances = pd.Series(table.loc[pair] for pair in zip(rows["situation"], labels(rows), strict=True))
    assert chances.mean() > 0.6


def test_ray_and_vllm_stay_on_loopback(run, loopback):
    assert loopback.unroutable() == 0
    assert len(run.listening) > 5
    assert [(host, port) for host, port in run.listening if not host.is_loopback] == []
    assert not list(run.home.glob("*ray*"))
