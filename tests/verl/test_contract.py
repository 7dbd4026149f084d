"""Our config, files, reward and objective against the real verl. `make test-verl` installs it."""

import json
from pathlib import Path

import pandas as pd
import pytest
import torch

from soulread.commands.gpu_checks import write_tiny_job
from soulread.core.params import param
from soulread.training.goe_llm.config import LanguageModelConfig, RecipeConfig, VerlConfig
from soulread.training.goe_llm.objective import (
    clipped_surrogate,
    group_advantages,
    low_variance_kl,
    token_weights,
)
from soulread.training.goe_llm.trainers.verl import read_curves
from soulread.training.goe_llm.trainers.verl_config import AVERAGING, output_overrides, overrides
from soulread.training.goe_llm.trainers.verl_machine import OLDEST_DRIVER
from soulread.training.goe_llm.trainers.verl_memory import PER_LOGIT

METRICS = {"critic/score/mean": 0.7, "actor/grad_norm": 2.0, "actor/entropy": 0.4, "actor/kl_loss": 0.01}

pytestmark = [pytest.mark.slow, pytest.mark.verl]


@pytest.fixture(scope="module")
def tensors():
    rng = torch.Generator().manual_seed(0)
    old = -4 * torch.rand(12, 5, generator=rng)
    return {
        "rewards": torch.tensor([[1.2, 0.2, 0.2, 0.0], [1.2, 1.2, 1.2, 0.175], [0.0, 0.0, 1.0, 0.2]]),
        "mask": (torch.arange(5) <= torch.randint(5, (12, 1), generator=rng)).float(),
        "old": old,
        "new": old + torch.rand(12, 5, generator=rng) - 0.5,
        "ref": -4 * torch.rand(12, 5, generator=rng),
    }


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("verl") / "a path, with 'marks'"


@pytest.fixture(scope="module")
def verl(loopback, verl_python, folder, tensors):
    model = write_tiny_job(folder)
    label = pd.read_parquet(folder / "train.parquet")["reward_model"][0]["ground_truth"]
    limits = param("llm", LanguageModelConfig).model_copy(update={"max_reply_tokens": 512})
    cluster = param("verl", VerlConfig).model_copy(update={"nodes": 2})
    settings = overrides(model, folder, param("recipes.paper", RecipeConfig).grpo, limits, cluster, seed=1)
    job = {
        "overrides": settings + output_overrides(folder, folder / "log.jsonl"),
        "tokenizer": model,
        "replies": [
            f"<think>a\nb</think><answer>[{label}]</answer>",
            "<think></think><answer>[x]</answer>",
            "hm",
        ],
        "metrics": METRICS,
    } | {name: tensor.tolist() for name, tensor in tensors.items()}
    (folder / "job.json").write_text(json.dumps(job))
    loopback.run(
        verl_python,
        Path(__file__).with_name("ask_verl.py"),
        "job.json",
        "answer.json",
        cwd=folder,
        HF_HUB_OFFLINE="1",
    )
    return json.loads((folder / "answer.json").read_text())


def test_the_composed_config_is_the_papers(verl, folder):
    config = pd.json_normalize(verl["config"]).iloc[0]
    expected = {
        "algorithm.adv_estimator": "grpo",
        "algorithm.use_kl_in_reward": False,
        "data.train_files": str(folder / "train.parquet"),
        "data.train_batch_size": 512,
        "data.max_prompt_length": 1024,
        "data.max_response_length": 512,
        "actor_rollout_ref.actor.optim.lr": 1e-6,
        "actor_rollout_ref.actor.ppo_mini_batch_size": 128,
        "actor_rollout_ref.actor.ppo_micro_batch_size_per_gpu": 2,
        "actor_rollout_ref.actor.use_kl_loss": True,
        "actor_rollout_ref.actor.kl_loss_coef": 0.001,
        "actor_rollout_ref.actor.loss_agg_mode": "seq-mean-token-mean",
        "actor_rollout_ref.ref.fsdp_config.param_offload": True,
        "actor_rollout_ref.rollout.n": 5,
        "actor_rollout_ref.rollout.name": "vllm",
        "actor_rollout_ref.rollout.log_prob_micro_batch_size_per_gpu": 4,
        "actor_rollout_ref.rollout.gpu_memory_utilization": 0.35,
        "transfer_queue.backend.SimpleStorage.num_data_storage_units": 1,
        "trainer.nnodes": 2,
        "ray_kwargs.ray_init.address": "auto",
    }
    assert config[list(expected)].to_dict() == expected


def test_its_loader_reads_our_parquet(verl, folder):
    rows = pd.read_parquet(folder / "train.parquet")
    assert (verl["rows"], verl["first_prompt"]) == (len(rows), list(rows["prompt"][0]))


def test_its_reward_manager_calls_our_reward(verl):
    assert verl["scores"] == pytest.approx([1.2, 0.2, 0])


@pytest.mark.parametrize("averaging", AVERAGING)
def test_advantages_kl_and_loss_match_core_algos(verl, tensors, averaging):
    advantages = group_advantages(tensors["rewards"]).flatten()
    assert advantages.tolist() == pytest.approx(verl["losses"]["advantages"], abs=1e-5)
    weights = token_weights(tensors["mask"], torch.ones(12), averaging)
    surrogate = clipped_surrogate(tensors["new"], tensors["old"], advantages, clip=0.2)
    kl = low_variance_kl(tensors["new"], tensors["ref"], clamp=10)
    assert kl.max() == 10
    ours = [float((losses * weights).sum()) for losses in (surrogate, kl)]
    assert ours == pytest.approx(verl["losses"][AVERAGING[averaging]], abs=1e-5)


def test_its_entropy_takes_the_memory_that_we_estimate(verl):
    assert verl["bytes_per_logit"] == pytest.approx(PER_LOGIT, abs=0.1)


def test_its_wheels_need_the_driver_that_we_name(verl):
    assert {"12": 525, "13": 580}[verl["cuda"].partition(".")[0]] == OLDEST_DRIVER


def test_its_log_reads_back_as_our_curves(verl, folder):
    curves = read_curves([folder / "log.jsonl"]).iloc[0]
    assert curves[["step", "reward", "gradient_norm", "entropy", "kl"]].tolist() == [1, 0.7, 2.0, 0.4, 0.01]
