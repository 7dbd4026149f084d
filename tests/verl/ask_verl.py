"""Runs in verl's environment, on a CPU and with no Ray cluster: a job in as JSON, verl's answers out."""

import asyncio
import json
import os
import sys
import weakref
from pathlib import Path

import numpy as np
import torch
import verl.trainer
from hydra import compose, initialize_config_dir
from omegaconf import OmegaConf
from torch._subclasses import FakeTensorMode
from torch.utils._python_dispatch import TorchDispatchMode
from transformers import AutoTokenizer
from verl import DataProto
from verl.trainer.ppo import core_algos
from verl.trainer.ppo.reward import load_reward_manager
from verl.trainer.ppo.utils import create_rl_dataset
from verl.utils.config import omega_conf_to_dataclass, validate_config
from verl.utils.torch_functional import entropy_from_logits
from verl.utils.tracking import FileLogger


async def score(config, tokenizer, row, reply):
    tokens = torch.tensor([tokenizer.encode(reply, add_special_tokens=False)])
    extras = {
        key: np.array([row[key]], dtype=object) for key in ("data_source", "reward_model", "extra_info")
    }
    data = DataProto.from_dict({"responses": tokens, "attention_mask": torch.ones_like(tokens)}, extras)
    return (await load_reward_manager(config, tokenizer).run_single(data))["reward_score"]


def losses(actor, job):
    rewards, mask, new, old, reference = (
        torch.tensor(job[key]) for key in ("rewards", "mask", "new", "old", "ref")
    )
    groups = np.repeat(np.arange(len(rewards)), rewards.shape[1])
    at_first_token = torch.nn.functional.pad(rewards.view(-1, 1), (0, mask.shape[1] - 1))
    advantages, _ = core_algos.compute_grpo_outcome_advantage(at_first_token, mask, groups)
    kl, found = core_algos.kl_penalty(new, reference, "low_var_kl"), {}
    for mode in ("seq-mean-token-mean", "token-mean"):
        surrogate = core_algos.compute_policy_loss_vanilla(old, new, advantages, mask, mode, actor)[0]
        found[mode] = [float(surrogate), float(core_algos.agg_loss(kl, mask, mode))]
    return found | {"advantages": advantages[:, 0].tolist()}


class PeakBytes(TorchDispatchMode):
    """The most bytes that tensors made inside it hold at once."""

    peak = 0

    def __init__(self):
        super().__init__()
        self.alive = weakref.WeakValueDictionary()

    def __torch_dispatch__(self, function, _, args=(), kwargs=None):
        result = function(*args, **kwargs or {})
        if isinstance(result, torch.Tensor):
            self.alive[id(result)] = result
            # Inside its kernel, logsumexp subtracts the maximum from a copy of its input.
            hidden = args[0].nbytes if function == torch.ops.aten.logsumexp.default else 0
            self.peak = max(self.peak, hidden + sum(tensor.nbytes for tensor in self.alive.values()))
        return result


def bytes_per_logit():
    """Under CUDA's autocast, on tensors that have a shape and no data."""
    torch.set_autocast_dtype("cuda", torch.bfloat16)
    torch.set_autocast_enabled("cuda", True)
    with FakeTensorMode(), PeakBytes() as held:
        logits = torch.empty(4, 100, 1000, dtype=torch.bfloat16, device="cuda")
        entropy_from_logits(logits)
    torch.set_autocast_enabled("cuda", False)
    return held.peak / logits.numel()


def main(job_file, answer_file):
    job = json.loads(Path(job_file).read_text())
    with initialize_config_dir(str(Path(verl.trainer.__file__).with_name("config")), version_base=None):
        config = compose("ppo_trainer", job["overrides"])
    validate_config(config, use_reference_policy=True, use_critic=False)
    tokenizer = AutoTokenizer.from_pretrained(job["tokenizer"])
    dataset = create_rl_dataset(config.data.train_files, config.data, tokenizer, None)

    os.environ.update(config.ray_kwargs.ray_init.runtime_env.env_vars)
    FileLogger("project", "run").log(job["metrics"], step=1)
    answer = {
        "config": OmegaConf.to_container(config),
        "rows": len(dataset),
        "bytes_per_logit": bytes_per_logit(),
        "cuda": torch.version.cuda,
        "first_prompt": list(dataset[0]["raw_prompt"]),
        "scores": [asyncio.run(score(config, tokenizer, dataset[0], reply)) for reply in job["replies"]],
        "losses": losses(omega_conf_to_dataclass(config.actor_rollout_ref.actor), job),
    }
    Path(answer_file).write_text(json.dumps(answer))


if __name__ == "__main__":
    main(*sys.argv[1:])
