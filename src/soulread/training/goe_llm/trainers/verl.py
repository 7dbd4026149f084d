"""Train through verl with vLLM rollouts. It pins its own torch, so it runs in an environment of its own."""

import hashlib
import json
import shutil
import subprocess
from pathlib import Path

import pandas as pd

from soulread.core.checkpoints import checkpoint_root
from soulread.core.errors import SoulreadError
from soulread.core.files import StrPath, replacing
from soulread.training.goe_llm import rewards
from soulread.training.goe_llm.config import GrpoConfig, LanguageModelConfig, VerlConfig
from soulread.training.goe_llm.trainers.verl_config import output_overrides, overrides

REQUIREMENT = "verl[vllm]==0.9.1"
# verl reports the reward's extra fields only on the validation split, under the name of its data source.
METRICS = {
    "reward": r"^critic/score/mean$",
    "kl": r"^actor/kl_loss$",
    "entropy": r"^actor/entropy$",
    "gradient_norm": r"^actor/grad_norm$",
    "accuracy": r"^val-\w+/.*/accuracy/mean@1$",
    "valid_format": r"^val-\w+/.*/valid_format/mean@1$",
}


def require_verl(config: VerlConfig) -> None:
    """Stop unless verl could start. With several nodes the GPUs may all be elsewhere."""
    lister = shutil.which("nvidia-smi")
    if config.nodes == 1 and not (
        lister and "GPU" in subprocess.run([lister, "-L"], capture_output=True, text=True).stdout
    ):
        raise SoulreadError("`trainer: verl` needs an NVIDIA GPU, and none was found. Use `trainer: local`.")
    if not shutil.which(config.python):
        raise SoulreadError(
            f"verl.python is {config.python}, which does not exist. Run `make verl`, or install "
            f"'{REQUIREMENT}' in a virtual environment and name its python there."
        )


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
    require_verl(config)
    settings = overrides(base, mixture, grpo, limits, config, seed)
    inputs = [
        json.dumps(settings).encode(),
        (mixture / "train.parquet").read_bytes(),
        Path(rewards.__file__).read_bytes(),
    ]
    work = (checkpoint_root() / "verl" / hashlib.sha256(b"".join(inputs)).hexdigest()[:16]).resolve()
    work.mkdir(parents=True, exist_ok=True)
    # verl overwrites its log when it resumes, so each attempt gets its own.
    log = work / f"log-{len(list(work.glob('log-*.jsonl'))):04}.jsonl"
    _run(config, "verl.trainer.main_ppo", *settings, *output_overrides(work, log))
    with replacing(out) as scratch:
        actor = work / f"global_step_{grpo.steps}" / "actor"
        _run(
            config,
            "verl.model_merger",
            "merge",
            "--backend",
            "fsdp",
            "--local_dir",
            actor,
            "--target_dir",
            scratch,
        )
    curves = read_curves(sorted(work.glob("log-*.jsonl")))
    shutil.rmtree(work)
    return curves


def _run(config: VerlConfig, module: str, *arguments: StrPath) -> None:
    if status := subprocess.run([config.python, "-m", module, *arguments]).returncode:
        raise SoulreadError(f"{module} stopped with status {status}; its output is above.")


def read_curves(logs: list[Path]) -> pd.DataFrame:
    """verl's file logs as the local trainer's curves. A step that was repeated keeps its later values."""
    # A kill can cut the last line short.
    lines = [
        line for log in logs for line in log.read_text().splitlines(keepends=True) if line.endswith("\n")
    ]
    steps = pd.DataFrame([entry["data"] | {"step": entry["step"]} for entry in map(json.loads, lines)])
    steps = steps.groupby("step").last()
    curves = pd.DataFrame(
        {name: steps.filter(regex=pattern).mean(axis=1) for name, pattern in METRICS.items()}
    )
    return curves.reset_index().assign(phase="grpo")
