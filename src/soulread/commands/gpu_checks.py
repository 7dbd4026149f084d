"""`soulread check-gpu`: the local trainer on CUDA against the CPU, then two steps of verl if it is there."""

import shutil
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from soulread.core.errors import SoulreadError
from soulread.core.files import write_parquet
from soulread.core.params import param
from soulread.games.game import load_game
from soulread.games.sequence_form import uniform_policy
from soulread.llm.loading import load_model
from soulread.llm.tiny import build_tiny_model
from soulread.llm.tree_model import TreeModel
from soulread.opponents.population import Opponent, Population
from soulread.training.goe_llm.config import (
    FitConfig,
    GrpoConfig,
    LanguageModelConfig,
    MixtureConfig,
    RecipeConfig,
    VerlConfig,
)
from soulread.training.goe_llm.mixture import play_mixture
from soulread.training.goe_llm.pairings import pair_up
from soulread.training.goe_llm.trainers.examples import read_examples
from soulread.training.goe_llm.trainers.local import train
from soulread.training.goe_llm.trainers.verl import train_with_verl

GRPO = GrpoConfig(
    steps=2,
    prompts=8,
    learning_rate=1e-4,
    decay=0,
    group=4,
    min_probability=0,
    updates_per_batch=1,
    clip=0.2,
    kl_coefficient=0.001,
    kl_clamp=10,
    averaging="sequence",
)
RECIPE = RecipeConfig(
    trained_blocks=2, warm_start=FitConfig(steps=30, prompts=4, learning_rate=1e-2, decay=1), grpo=GRPO
)
# Rounding differs between devices and grows with each step, so only the first few are compared.
COMPARED_STEPS = 4
TOLERANCE = 0.01


def check_gpu() -> list[dict[str, str]]:
    """One row for each check, whose `result` is passed, failed or skipped."""
    if not torch.cuda.is_available():
        raise SoulreadError("torch finds no CUDA device, so there is nothing to check.")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        model = write_tiny_job(folder)
        return [compare_with_cpu(model, folder, "cuda"), _check_verl(model, folder)]


def write_tiny_job(folder: Path) -> str:
    """A tiny model, and beside it a small Kuhn mixture. Returns the model's name."""
    game = load_game("kuhn_poker").suitless
    population = Population(
        game, (Opponent("random", "random", uniform_policy(game.form)),), "styles", "random"
    )
    matchup = {"opponent": "random", "agent": "counter-random", "size": 1}
    mixture = MixtureConfig.model_validate(
        {"game": game.name, "read": "none", "rows": 200, "matchups": [matchup]}
    )
    pairings = pair_up(population, mixture, pd.DataFrame(), tolerance=1e-4)
    for split, frame in play_mixture(population, pairings, mixture, {}, "compact", seed=0).items():
        write_parquet(folder / f"{split}.parquet", frame)
    return build_tiny_model(folder / "model", "qwen2")


def compare_with_cpu(model: str, mixture: Path, device: str) -> dict[str, str]:
    limits, curves = param("llm", LanguageModelConfig).model_copy(update={"max_reply_tokens": 20}), []
    for place in ("cpu", device):
        lm = TreeModel(*load_model(model, "float32", place), RECIPE.trained_blocks)
        rows = pd.read_parquet(mixture / "train.parquet")
        examples = read_examples(lm, load_game("kuhn_poker"), rows, limits.max_prompt_tokens)
        curves.append(pd.DataFrame(train(lm, examples, RECIPE, limits, seed=0)))
    expected, found = (curve[["loss", "gradient_norm"]].head(COMPARED_STEPS).to_numpy() for curve in curves)
    difference = np.abs(found / expected - 1).max()
    learns = (curves[1].query("phase == 'grpo'")["gradient_norm"] > 0).all()
    return {
        "check": f"local trainer on {device}",
        "result": "passed" if difference < TOLERANCE and learns else "failed",
        "detail": f"loss and gradient norm differ from the CPU's by {difference:.2%}",
    }


def _check_verl(model: str, folder: Path) -> dict[str, str]:
    one_gpu = {"nodes": 1, "gpus_per_node": 1, "tensor_parallel": 1, "micro_batch": 4, "gpu_memory": 0.3}
    config = param("verl", VerlConfig).model_copy(update=one_gpu)
    if not shutil.which(config.python):
        return {"check": "verl", "result": "skipped", "detail": f"{config.python} does not exist"}
    curves = train_with_verl(
        model, folder, GRPO, param("llm", LanguageModelConfig), config, folder / "out", seed=0
    )
    load_model(str(folder / "out"))
    steps = len(curves.dropna(subset=["reward", "kl", "entropy", "gradient_norm"]))
    return {
        "check": "verl",
        "result": "passed" if steps == GRPO.steps else "failed",
        "detail": f"the merged model loads; {steps} of {GRPO.steps} steps are in the curves",
    }
