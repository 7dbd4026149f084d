"""A recipe as overrides of verl's `ppo_trainer` config. The fixed ones are the paper's Tables 7 and 8."""

import json
from pathlib import Path
from typing import Any

from soulread.training.goe_llm import rewards
from soulread.training.goe_llm.config import GrpoConfig, LanguageModelConfig, VerlConfig

AVERAGING = {"sequence": "seq-mean-token-mean", "token": "token-mean"}
SAVE_EVERY = 20
VALIDATE_EVERY = 10
VALIDATION_ROWS = 512


def overrides(
    base: str, mixture: Path, grpo: GrpoConfig, limits: LanguageModelConfig, verl: VerlConfig, seed: int
) -> list[str]:
    """Everything but where the output goes: the checkpoint folder is named after these."""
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
        "trainer.save_freq": SAVE_EVERY,
        "trainer.max_actor_ckpt_to_keep": 2,
        "trainer.test_freq": VALIDATE_EVERY,
    }
    if not verl.flash_attention:
        settings["+actor_rollout_ref.model.override_config.attn_implementation"] = "sdpa"
    if verl.nodes > 1:
        settings["+ray_kwargs.ray_init.address"] = "auto"
    return [_override(key, value) for key, value in settings.items()]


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
