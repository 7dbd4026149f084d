"""GRPO to 90% accuracy on Kuhn's best-response labels, beside TRL's GRPOTrainer. Both sides finish."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks import kuhn
from benchmarks.measure import Line, Timing, apart, check, installed, peak_mb
from benchmarks.small_model import GRPO, limits, prepare, recipe

GOAL = 0.9
GOAL_STEPS = 5  # The goal is for the mean accuracy of the replies that were sampled in this many steps.
SEEDS = (0, 1, 2)
ON_CPU = {"CUDA_VISIBLE_DEVICES": "", "HF_HUB_DISABLE_TELEMETRY": "1"}

Accuracies = list[float]  # One for each step.


def trl() -> Iterator[Line]:
    name = f"TRL {installed('trl')}"
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        apart(prepare, folder, env=ON_CPU)
        ours, peer = (apart(race, train, folder, env=ON_CPU) for train in (train_here, train_with_trl))
    for side, timing in (("soulread", ours), (name, peer)):
        check(all(map(is_there, timing.answer)), f"{side} reaches {GOAL:.0%} in {GRPO['steps']} steps")
    starts = [fmean(fmean(run[:GOAL_STEPS]) for run in side.answer) for side in (ours, peer)]
    check(
        max(starts) < GOAL - 0.1 and abs(starts[0] - starts[1]) < 0.1, "both start alike, far from the goal"
    )
    ours_steps, peer_steps = (", ".join(str(len(run)) for run in side.answer) for side in (ours, peer))
    detail = f"{name}: {peer_steps} steps, to soulread's {ours_steps}"
    yield Line(f"GRPO to {GOAL:.0%} on Kuhn, a small model", detail, ours, peer, target_ratio=10)


def is_there(steps: Accuracies) -> bool:
    return len(steps) >= GOAL_STEPS and fmean(steps[-GOAL_STEPS:]) >= GOAL


def race(train: Any, folder: Path) -> Timing:
    """The answer is each seed's accuracies. One untimed step first does the imports and the compiling."""
    from soulread.core.memory import keep_freed_memory

    keep_freed_memory()  # As the training stage does. It speeds up both sides.
    train(folder, 0, steps=1)
    seconds, runs = zip(*(train(folder, seed, GRPO["steps"]) for seed in SEEDS), strict=True)
    return Timing(list(seconds), peak_mb(), runs)


def train_here(folder: Path, seed: int, steps: int) -> tuple[float, Accuracies]:
    import pandas as pd

    from soulread.games.game import load_game
    from soulread.llm.loading import load_model
    from soulread.llm.tree_model import TreeModel
    from soulread.training.goe_llm.trainers.examples import read_examples
    from soulread.training.goe_llm.trainers.local import train

    settings, game, accuracies = recipe(grpo=GRPO | {"steps": steps}), load_game(kuhn.GAME), []
    model, rows = load_model(str(folder / "model"), limits().dtype), pd.read_parquet(folder / "train.parquet")
    start = time.process_time()
    lm = TreeModel(*model, settings.trained_blocks)
    for step in train(
        lm, read_examples(lm, game, rows, limits().max_prompt_tokens), settings, limits(), seed
    ):
        accuracies.append(step["accuracy"])
        if is_there(accuracies):
            break
    return time.process_time() - start, accuracies


def train_with_trl(folder: Path, seed: int, steps: int) -> tuple[float, Accuracies]:
    import pandas as pd
    from datasets import Dataset
    from transformers import TrainerCallback
    from trl import GRPOTrainer

    from soulread.llm.architecture import find_blocks
    from soulread.llm.loading import load_model
    from soulread.training.goe_llm.mixture import labels
    from soulread.training.goe_llm.rewards import compute_score

    model, tokenizer = load_model(str(folder / "model"), limits().dtype)
    model.requires_grad_(False)
    find_blocks(model)[1].requires_grad_(True)
    rows, accuracies = pd.read_parquet(folder / "train.parquet"), Accuracies()
    dataset = Dataset.from_dict({"prompt": list(map(list, rows["prompt"])), "label": labels(rows).tolist()})

    def reward(completions: list[Any], label: list[str], **_: Any) -> list[float]:
        """TRL calls it once a step."""
        scores = [
            compute_score("", c[0]["content"], right) for c, right in zip(completions, label, strict=True)
        ]
        accuracies.append(fmean(score["accuracy"] for score in scores))
        return [score["score"] for score in scores]

    class Watch(TrainerCallback):
        def on_step_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
            control.should_training_stop |= is_there(accuracies)

    settings = _trl_settings(folder, seed, steps)
    trainer = GRPOTrainer(
        model, reward, args=settings, train_dataset=dataset, processing_class=tokenizer, callbacks=[Watch()]
    )
    start = time.process_time()
    trainer.train()
    return time.process_time() - start, accuracies


def _trl_settings(folder: Path, seed: int, steps: int) -> Any:
    from trl import GRPOConfig

    from soulread.training.goe_llm.trainers.optimiser import ADAM_BETAS, MAX_GRADIENT_NORM, RAMP_STEPS

    config = recipe(grpo=GRPO).grpo
    return GRPOConfig(
        output_dir=str(folder / "trl"),
        seed=seed,
        use_cpu=True,
        bf16=False,
        activation_checkpointing=False,  # Its default, True, is slower.
        max_steps=steps,
        num_generations=config.group,
        per_device_train_batch_size=config.prompts * config.group,  # Several smaller passes are slower.
        max_completion_length=limits().max_reply_tokens,
        min_p=config.min_probability,
        learning_rate=config.learning_rate,
        lr_scheduler_type="constant_with_warmup",
        warmup_steps=RAMP_STEPS,
        adam_beta1=ADAM_BETAS[0],
        adam_beta2=ADAM_BETAS[1],
        max_grad_norm=MAX_GRADIENT_NORM,
        epsilon=config.clip,
        beta=config.kl_coefficient,
        use_bias_correction_kl=False,
        loss_type="grpo",
        report_to="none",
        logging_strategy="no",
        save_strategy="no",
        disable_tqdm=True,
    )
