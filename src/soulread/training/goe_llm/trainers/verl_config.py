"""A recipe as overrides of verl's `ppo_trainer` config. The fixed ones are the paper's Tables 7 and 8."""

import json
import math
import os
from pathlib import Path
from typing import Any

from soulread.core.errors import SoulreadError
from soulread.training.goe_llm import rewards
from soulread.training.goe_llm.config import SAVE_EVERY as SAVE_EVERY
from soulread.training.goe_llm.config import GrpoConfig, LanguageModelConfig, VerlConfig

AVERAGING = {"sequence": "seq-mean-token-mean", "token": "token-mean"}
VALIDATE_EVERY = 10
VALIDATION_ROWS = 512
STORAGE_UNITS = 1  # Of TransferQueue, through which replies pass. Each reserves a CPU, and verl asks for 8.
CPUS_PER_GPU = 3
MOST_WORKERS = 8


def overrides(
    base: str, mixture: Path, grpo: GrpoConfig, limits: LanguageModelConfig, verl: VerlConfig, seed: int
) -> list[str]:
    """Everything but where the output goes and what depends on the machine."""
    actor = {
        "optim.lr": grpo.learning_rate,
        "ppo_epochs": grpo.updates_per_batch,
        "ppo_mini_batch_size": min(verl.mini_batch, grpo.prompts),
        "ppo_micro_batch_size_per_gpu": verl.micro_batch,
        **dict.fromkeys(("clip_ratio", "clip_ratio_low", "clip_ratio_high"), grpo.clip),
        "loss_agg_mode": AVERAGING[grpo.averaging],
        "use_kl_loss": True,
        "kl_loss_coef": grpo.kl_coefficient,
        "kl_loss_type": "low_var_kl",
        "entropy_coeff": 0,
        "fsdp_config.param_offload": False,
        "fsdp_config.optimizer_offload": False,
    }
    workers = {
        **{f"actor.{key}": value for key, value in actor.items()},
        "model.path": str(Path(base).resolve()) if Path(base).is_dir() else base,
        "model.enable_gradient_checkpointing": True,
        "model.use_remove_padding": verl.flash_attention,
        "ref.fsdp_config.param_offload": True,
        "ref.log_prob_micro_batch_size_per_gpu": 2 * verl.micro_batch,
        "rollout.name": "vllm",
        "rollout.n": grpo.group,
        "rollout.seed": seed % 2**31,
        "rollout.gpu_memory_utilization": verl.gpu_memory,
        "rollout.tensor_model_parallel_size": verl.tensor_parallel,
        "rollout.log_prob_micro_batch_size_per_gpu": 2 * verl.micro_batch,
    }
    settings: dict[str, Any] = {
        **{f"actor_rollout_ref.{key}": value for key, value in workers.items()},
        "algorithm.adv_estimator": "grpo",
        "algorithm.use_kl_in_reward": False,
        "data.train_files": str((mixture / "train.parquet").resolve()),
        "data.val_files": str((mixture / "validation.parquet").resolve()),
        "data.val_max_samples": VALIDATION_ROWS,
        "data.train_batch_size": grpo.prompts,
        "data.max_prompt_length": limits.max_prompt_tokens,
        "data.max_response_length": limits.max_reply_tokens,
        "data.filter_overlong_prompts": False,
        "data.truncation": "error",
        # Rows are only read, and a checkpoint could not resume with another number.
        "data.dataloader_num_workers": 0,
        "data.seed": seed % 2**31,
        "reward.custom_reward_function.path": str(Path(rewards.__file__).resolve()),
        "reward.custom_reward_function.name": rewards.compute_score.__name__,
        "trainer.critic_warmup": 0,
        "trainer.logger": ["console", "file"],
        "trainer.nnodes": verl.nodes,
        "trainer.n_gpus_per_node": verl.gpus_per_node,
        # verl stops at whichever comes first, and an epoch has at least one step.
        "trainer.total_epochs": grpo.steps,
        "trainer.total_training_steps": grpo.steps,
        "trainer.save_freq": verl.save_every,
        "trainer.max_actor_ckpt_to_keep": 2,
        "trainer.test_freq": VALIDATE_EVERY,
        "transfer_queue.backend.SimpleStorage.num_data_storage_units": STORAGE_UNITS,
    }
    if not verl.flash_attention:
        settings["+actor_rollout_ref.model.override_config.attn_implementation"] = "sdpa"
    if verl.nodes > 1:
        settings["+ray_kwargs.ray_init.address"] = "auto"
    return [_override(key, value) for key, value in settings.items()]


def learning_settings(
    grpo: GrpoConfig, limits: LanguageModelConfig, verl: VerlConfig, seed: int
) -> list[Any]:
    """What a checkpoint must share with the run that resumes it. What only saves memory may differ."""
    ranks = verl.nodes * verl.gpus_per_node
    return [grpo.model_dump(), limits.max_reply_tokens, min(verl.mini_batch, grpo.prompts), ranks, seed]


def reserved_cpus(verl: VerlConfig) -> int:
    """A node's most: for its GPUs, TransferQueue's storage and controller, and one to start tasks."""
    return CPUS_PER_GPU * verl.gpus_per_node + STORAGE_UNITS + 2


def machine_overrides(verl: VerlConfig) -> list[str]:
    if verl.nodes > 1:
        return []
    # Each of these workers is a process that loads torch.
    workers = min(MOST_WORKERS, math.ceil((os.cpu_count() or 1) / 4))
    settings = {
        "actor_rollout_ref.rollout.agent.num_workers": workers,
        "reward.num_workers": workers,
        # Only a count. Left at the machine's cores it can be too small, and verl then waits for ever.
        "ray_kwargs.ray_init.num_cpus": reserved_cpus(verl),
        "+ray_kwargs.ray_init.address": "local",
        "+ray_kwargs.ray_init.include_dashboard": False,
    }
    return [_override(key, value) for key, value in settings.items()]


def check_batches(grpo: GrpoConfig, verl: VerlConfig, rows: int) -> None:
    """verl splits replies only into equal parts, and finds out that it cannot during its first step."""
    ranks, mini_batch = verl.nodes * verl.gpus_per_node, min(verl.mini_batch, grpo.prompts)
    if rows < grpo.prompts:
        raise SoulreadError(f"A step takes {grpo.prompts} prompts, but the mixture has {rows} training rows.")
    if ranks % verl.tensor_parallel:
        raise SoulreadError(f"verl.tensor_parallel must divide the {ranks} GPUs.")
    # verl fills a step up to whole updates.
    updates = math.ceil(grpo.prompts / mini_batch)
    for what, replies, at_once in (
        ("A step", grpo.prompts * grpo.group, 1),
        ("An update", mini_batch * grpo.group, verl.micro_batch),
        ("A step", updates * mini_batch * grpo.group, 2 * verl.micro_batch),
    ):
        if replies % (ranks * at_once):
            raise SoulreadError(
                f"{what} has {replies} replies, which {ranks} GPUs cannot take {at_once} at a time. "
                "Change verl.micro_batch, verl.mini_batch or the recipe's prompts."
            )


def output_overrides(checkpoints: Path, log: Path) -> list[str]:
    return [
        _override("trainer.default_local_dir", str(checkpoints)),
        _override("hydra.run.dir", str(checkpoints / "hydra")),
        # The logger runs in a Ray worker, which need not share this process's environment.
        _override("+ray_kwargs.ray_init.runtime_env.env_vars.VERL_FILE_LOGGER_PATH", str(log)),
    ]


def _override(key: str, value: Any) -> str:
    """Text is quoted, so that a space or a comma in a path stays part of it."""
    return f"{key}={json.dumps(value, ensure_ascii=False)}"
