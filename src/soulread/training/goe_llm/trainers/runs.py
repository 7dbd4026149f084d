"""Train an agent's runs with the trainer that its recipe names."""

from pathlib import Path

import pandas as pd

from soulread.core.jobs import UNRECORDED, Job
from soulread.games.game import Game
from soulread.training.goe_llm.config import LanguageModelConfig, RecipeConfig, VerlConfig
from soulread.training.goe_llm.trainers.local import train_locally
from soulread.training.goe_llm.trainers.verl import train_with_verl

SCORES = ["loss", "reward", "accuracy", "valid_format", "kl", "entropy", "gradient_norm"]


def train_runs(
    base: str,
    game: Game,
    mixture: Path,
    recipe: RecipeConfig,
    limits: LanguageModelConfig,
    verl: VerlConfig,
    runs: dict[Path, int],
    job: Job = UNRECORDED,
) -> pd.DataFrame:
    """Train `base` once for each output folder and seed in `runs`, and return the curves."""
    if recipe.trainer == "verl" and recipe.grpo:
        curves = [train_with_verl(base, mixture, recipe.grpo, limits, verl, *run) for run in runs.items()]
        for folder, curve in zip(runs, curves, strict=True):
            job.tracker.curves(f"{folder.name} grpo", curve.drop(columns="phase").to_dict("records"), "step")
    else:
        rows = pd.read_parquet(mixture / "train.parquet")
        curves = list(train_locally(base, game, rows, recipe, limits, runs, job))
    numbered = pd.concat(curve.assign(run=number) for number, curve in enumerate(curves))
    return numbered.reindex(columns=["run", "phase", "step", *SCORES])
