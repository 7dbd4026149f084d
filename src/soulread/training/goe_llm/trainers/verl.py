"""Train through verl with vLLM rollouts. It pins its own torch, so it runs in an environment of its own."""

import json
from pathlib import Path
from typing import Any

import pandas as pd
import transformers
from huggingface_hub import snapshot_download

from soulread.core.errors import SoulreadError
from soulread.core.files import replacing
from soulread.core.provenance import content_hash
from soulread.llm.loading import load_tokenizer, model_version
from soulread.llm.model_files import lineage
from soulread.training.goe_llm import rewards
from soulread.training.goe_llm.config import GrpoConfig, LanguageModelConfig, VerlConfig
from soulread.training.goe_llm.trainers.examples import check_prompt_length
from soulread.training.goe_llm.trainers.verl_checkpoints import run_folder
from soulread.training.goe_llm.trainers.verl_config import (
    check_batches,
    learning_settings,
    machine_overrides,
    output_overrides,
    overrides,
    reserved_cpus,
)
from soulread.training.goe_llm.trainers.verl_machine import REQUIREMENT as REQUIREMENT
from soulread.training.goe_llm.trainers.verl_machine import require_verl, visible_gpus
from soulread.training.goe_llm.trainers.verl_memory import Shape, check_memory
from soulread.training.goe_llm.trainers.verl_process import run_verl

# All that a model needs, and no pickled weights.
MODEL_FILES = ["*.safetensors", "*.json", "*.jinja", "*.model", "*.txt"]
# verl reports the reward's extra fields only on the validation split, under the name of its data source.
METRICS = {
    "reward": r"^critic/score/mean$",
    "kl": r"^actor/kl_loss$",
    "entropy": r"^actor/entropy$",
    "gradient_norm": r"^actor/grad_norm$",
    "accuracy": r"^val-\w+/.*/accuracy/mean@1$",
    "valid_format": r"^val-\w+/.*/valid_format/mean@1$",
}


def train_with_verl(
    base: str,
    mixture: Path,
    grpo: GrpoConfig,
    limits: LanguageModelConfig,
    config: VerlConfig,
    out: Path,
    seed: int,
) -> pd.DataFrame:
    """Write a Hugging Face folder to `out`, and return the curves. A run that was cut short resumes."""
    if limits.device == "cpu" and config.nodes == 1:
        raise SoulreadError("`trainer: verl` needs a GPU, but llm.device is cpu.")
    require_verl(config)
    _check_job(base, mixture, grpo, limits, config)
    version = model_version(base)
    # Contents and never paths, since each experiment runs in a worktree of its own.
    files = (mixture / "train.parquet", mixture / "validation.parquet", Path(rewards.__file__))
    made_from = [
        REQUIREMENT,
        version,
        learning_settings(grpo, limits, config, seed),
        *map(content_hash, files),
    ]
    model = _downloaded(base, version) if config.nodes == 1 else base
    with run_folder(made_from) as work:
        # verl overwrites its log when it resumes, so each attempt gets its own.
        log = work / f"log-{len(list(work.glob('log-*.jsonl'))):04}.jsonl"
        settings = overrides(model, mixture, grpo, limits, config, seed)
        settings += machine_overrides(config) + output_overrides(work, log)
        run_verl(config, "verl.trainer.main_ppo", settings, lambda: _state(log, grpo, config))
        with replacing(out) as scratch:
            actor = work / f"global_step_{grpo.steps}" / "actor"
            merge = ["merge", "--backend", "fsdp", "--local_dir", str(actor), "--target_dir", str(scratch)]
            run_verl(config, "verl.model_merger", merge, lambda: "it is merging the checkpoint.")
        return read_curves(sorted(work.glob("log-*.jsonl")))


def _check_job(
    base: str, mixture: Path, grpo: GrpoConfig, limits: LanguageModelConfig, config: VerlConfig
) -> None:
    """Refuse now what verl would fail on after minutes."""
    if len(lineage(base)) > 1:
        raise SoulreadError(
            f"verl needs a whole Hugging Face model, and {base} holds only fine-tuned blocks."
        )
    tokenizer = load_tokenizer(base)
    if not tokenizer.chat_template:
        raise SoulreadError(f"verl needs a model with a chat template, and {base} has none.")
    rows = pd.read_parquet(mixture / "train.parquet")
    check_batches(grpo, config, len(rows))
    # verl's own `truncation: error` lets a long prompt through.
    chats = [list(chat) for chat in rows.drop_duplicates(["description", "situation"])["prompt"]]
    longest = max(map(len, tokenizer.apply_chat_template(chats, add_generation_prompt=True)["input_ids"]))
    check_prompt_length(longest, limits.max_prompt_tokens)
    shape = Shape.of(transformers.AutoConfig.from_pretrained(base, trust_remote_code=False))
    if shape.heads % config.tensor_parallel:
        raise SoulreadError(f"verl.tensor_parallel must divide the {shape.heads} attention heads of {base}.")
    used = visible_gpus()[: config.gpus_per_node] if config.nodes == 1 else []
    memory = min((gpu.memory for gpu in used if gpu.memory), default=None)
    check_memory(shape, config, longest + limits.max_reply_tokens, memory)


def _downloaded(base: str, version: str) -> str:
    """The model's folder on this machine, so that verl and vLLM need no connection."""
    try:
        is_folder = Path(base).is_dir()
        folder = base if is_folder else snapshot_download(base, revision=version, allow_patterns=MODEL_FILES)
    except Exception as error:  # The hub's client has no base class for its errors.
        raise SoulreadError(f"Cannot download the model {base!r}: {error}") from None
    if not any(Path(folder).glob("*.safetensors")):
        raise SoulreadError(f"The model {base!r} has no safetensors weights, and no others are read.")
    return folder


def _state(log: Path, grpo: GrpoConfig, config: VerlConfig) -> str:
    if entries := _entries(log) if log.exists() else []:
        return f"it has finished {entries[-1]['step']} of {grpo.steps} steps."
    if config.nodes == 1:
        return "it is starting Ray and vLLM, which takes a few minutes."
    return (
        f"it is starting. It waits until Ray's cluster has {config.nodes} nodes with "
        f"{config.gpus_per_node} GPUs and {reserved_cpus(config)} CPUs free on each: see `ray status`."
    )


def _entries(log: Path) -> list[dict[str, Any]]:
    # A kill can cut the last line short.
    return [json.loads(line) for line in log.read_text().splitlines(keepends=True) if line.endswith("\n")]


def read_curves(logs: list[Path]) -> pd.DataFrame:
    """verl's file logs as the local trainer's curves. A step that was repeated keeps its later values."""
    steps = pd.DataFrame([entry["data"] | {"step": entry["step"]} for log in logs for entry in _entries(log)])
    steps = steps.groupby("step").last()
    curves = pd.DataFrame(
        {name: steps.filter(regex=pattern).mean(axis=1) for name, pattern in METRICS.items()}
    )
    return curves.reset_index().assign(phase="grpo")
