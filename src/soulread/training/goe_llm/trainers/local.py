"""Train in this process, on a CPU or CUDA: warm start, then supervised fit, then GRPO."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from soulread.core.jobs import UNRECORDED, Job
from soulread.core.progress import progress
from soulread.games.game import Game
from soulread.llm.head import Head, shortlist
from soulread.llm.loading import load_model, save_tuned
from soulread.llm.tree_model import TreeModel
from soulread.training.goe_llm.config import LanguageModelConfig, RecipeConfig
from soulread.training.goe_llm.trainers.examples import Example, read_examples, reply_tokens
from soulread.training.goe_llm.trainers.grpo import Grpo
from soulread.training.goe_llm.trainers.model_state import ModelState
from soulread.training.goe_llm.trainers.supervised import Fit

Log: TypeAlias = dict[str, Any]


def train_locally(
    base: str,
    game: Game,
    rows: pd.DataFrame,
    recipe: RecipeConfig,
    limits: LanguageModelConfig,
    runs: dict[Path, int],
    job: Job = UNRECORDED,
) -> Iterator[pd.DataFrame]:
    """Yield the curves of each output folder and seed. The runs share the frozen blocks' output."""
    lm = TreeModel(*load_model(base, limits.dtype), recipe.trained_blocks)
    examples = read_examples(lm, game, rows, limits.max_prompt_tokens, recipe.name_style)
    untrained = lm.snapshot().state_dict()
    for folder, seed in runs.items():
        lm.upper.load_state_dict(untrained)
        curves = pd.DataFrame(train(lm, examples, recipe, limits, seed, job, folder.name))
        save_tuned(folder, base, lm.trained_weights())
        yield curves


def train(
    lm: TreeModel,
    examples: list[Example],
    recipe: RecipeConfig,
    limits: LanguageModelConfig,
    seed: int,
    job: Job = UNRECORDED,
    run: str = "run",
) -> Iterator[Log]:
    """Yield each step's log, those from before a checkpoint included."""
    for name, phase in _phases(lm, examples, recipe, limits, seed):
        label, logs = f"{run} {name}", list[Log]()
        steps = job.checkpoints.steps(label, phase.config.steps, (logs, ModelState(lm), phase.state))
        job.tracker.curves(label, logs, "step")
        yield from ({"phase": name, **log} for log in logs)
        bar = progress(steps, label)
        for step, batch in zip(bar, islice(phase.batches(), len(logs), None), strict=False):
            scores = phase.step(step, batch)
            bar.set_postfix(scores, refresh=False)
            logs.append({"step": step + 1, **scores})
            job.tracker.curves(label, logs, "step")
            yield {"phase": name, **logs[-1]}


def _phases(
    lm: TreeModel, examples: list[Example], recipe: RecipeConfig, limits: LanguageModelConfig, seed: int
) -> Iterator[tuple[str, Fit | Grpo]]:
    """Each is made once the one before has been trained."""
    lm.head = Head(lm.model)
    if recipe.warm_start:
        yield "warm_start", Fit(lm, examples, recipe.warm_start, limits, seed, use_labels=False)
    if recipe.candidate_tokens:
        lm.head = shortlist(lm.model, reply_tokens(lm, examples), recipe.candidate_tokens)
    if recipe.supervised:
        yield "supervised", Fit(lm, examples, recipe.supervised, limits, seed, use_labels=True)
    if recipe.grpo:
        yield "grpo", Grpo(lm, examples, recipe.grpo, limits, seed)
