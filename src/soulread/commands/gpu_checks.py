"""`soulread check-gpu`: CUDA must agree with the CPU, and both trainers must teach a tiny model."""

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
from soulread.training.goe_llm.mixture import labels, play_mixture
from soulread.training.goe_llm.pairings import pair_up
from soulread.training.goe_llm.rewards import FORMAT_WEIGHT, TAG_WEIGHT
from soulread.training.goe_llm.tabulate import tabulate
from soulread.training.goe_llm.trainers.examples import read_examples
from soulread.training.goe_llm.trainers.local import train, train_locally
from soulread.training.goe_llm.trainers.verl import train_with_verl

GRPO = GrpoConfig(
    steps=16,
    prompts=8,
    learning_rate=3e-4,
    decay=0,
    group=8,
    min_probability=0,
    updates_per_batch=1,
    clip=0.2,
    kl_coefficient=0.001,
    kl_clamp=10,
    averaging="sequence",
)
RECIPE = RecipeConfig(
    trained_blocks=2,
    warm_start=FitConfig(steps=30, prompts=4, learning_rate=1e-2, decay=1),
    grpo=GRPO.model_copy(update={"steps": 2, "learning_rate": 1e-4, "group": 4}),
)
WARM_START = FitConfig(steps=200, prompts=12, learning_rate=3e-3, decay=0.5)
# Rounding differs between devices and grows with each step, so only the first few are compared.
COMPARED_STEPS = 4
TOLERANCE = 0.01
# In the chance of the labelled action. GRPO takes it from 0.5 to about 0.75.
LEAST_GAIN = 0.1


def check_gpu() -> list[dict[str, str]]:
    """One row for each check, whose `result` is passed, failed or skipped."""
    if not torch.cuda.is_available():
        raise SoulreadError("torch finds no CUDA device, so there is nothing to check.")
    with tempfile.TemporaryDirectory() as scratch:
        return run_checks(Path(scratch), "cuda")


def run_checks(folder: Path, device: str) -> list[dict[str, str]]:
    model = write_tiny_job(folder)
    agreement, warm = compare_with_cpu(model, folder, device), warm_start(model, folder, folder / "warm")
    return [agreement, check_local_learning(warm, folder, GRPO), check_verl_learning(warm, folder)]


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
    limits, curves = tiny_limits(), []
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


def tiny_limits() -> LanguageModelConfig:
    fixed = {"dtype": "float32", "prompt": "compact", "max_prompt_tokens": 256, "max_reply_tokens": 20}
    return param("llm", LanguageModelConfig).model_copy(update=fixed | {"micro_batch": 24, "device": "auto"})


def warm_start(model: str, mixture: Path, out: Path) -> str:
    """Teach the reply format and no poker, so that GRPO has a signal. Returns a whole model's name."""
    lm, limits = TreeModel(*load_model(model, "float32"), None), tiny_limits()
    rows = pd.read_parquet(mixture / "train.parquet")
    examples = read_examples(lm, load_game("kuhn_poker"), rows, limits.max_prompt_tokens)
    list(train(lm, examples, RecipeConfig(warm_start=WARM_START), limits, seed=0))
    lm.model.save_pretrained(out)
    lm.tokenizer.save_pretrained(out)
    return str(out)


def label_chance(model: str, mixture: Path) -> float:
    """The exact chance that a saved model takes the labelled action, over the training rows."""
    rows, lm = pd.read_parquet(mixture / "train.parquet"), TreeModel.for_asking(model, "float32")
    table = tabulate(lm, load_game("kuhn_poker"), "", tiny_limits()).set_index("situation")
    return float(np.mean([table.loc[pair] for pair in zip(rows["situation"], labels(rows), strict=True)]))


def judge_learning(
    check: str, warm: str, trained: str, mixture: Path, curves: pd.DataFrame
) -> dict[str, str]:
    """The saved model must be better, and so must the replies that were sampled late in training.

    The second fails alone if the sampler never gets the new weights.
    """
    before, after = label_chance(warm, mixture), label_chance(trained, mixture)
    rewards = curves["reward"].dropna()
    # The most that the first model could expect, with every reply well formed.
    start, late = before + TAG_WEIGHT + FORMAT_WEIGHT, rewards.tail(len(rewards) // 2).mean()
    return {
        "check": check,
        "result": "passed" if after > before + LEAST_GAIN and late > start + LEAST_GAIN else "failed",
        "detail": f"the labelled action's chance went from {before:.2f} to {after:.2f}, "
        f"and the reward from {start:.2f} to {late:.2f}",
    }


def check_local_learning(warm: str, mixture: Path, grpo: GrpoConfig) -> dict[str, str]:
    rows, out = pd.read_parquet(mixture / "train.parquet"), mixture / "local"
    game, recipe = load_game("kuhn_poker"), RecipeConfig(grpo=grpo)
    (curves,) = train_locally(warm, game, rows, recipe, tiny_limits(), {out: 0})
    return judge_learning("the local trainer learns", warm, str(out), mixture, curves)


def check_verl_learning(warm: str, mixture: Path) -> dict[str, str]:
    one_gpu = {"nodes": 1, "gpus_per_node": 1, "tensor_parallel": 1, "gpu_memory": 0.3, "check_memory": False}
    config = param("verl", VerlConfig).model_copy(update=one_gpu | {"mini_batch": 8, "micro_batch": 16})
    check, out = "verl", mixture / "verl"
    if not shutil.which(config.python):
        return {"check": check, "result": "skipped", "detail": f"{config.python} does not exist"}
    try:
        curves = train_with_verl(warm, mixture, GRPO, tiny_limits(), config, out, seed=0)
    except SoulreadError as error:
        return {"check": check, "result": "failed", "detail": str(error)}
    return judge_learning(check, warm, str(out), mixture, curves)
