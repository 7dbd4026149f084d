"""GRPO to 90% accuracy on Kuhn's best-response labels, beside TRL's GRPOTrainer."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks import kuhn
from benchmarks.measure import Line, Timing, apart, check, installed, peak_mb
from benchmarks.warm_model import job_folder, limits, recipe

GOAL = 0.9
GOAL_STEPS = 5  # The goal is for the mean accuracy of the replies that were sampled in this many steps.
CAP_VARIABLE, CAP_SECONDS = "SOULREAD_TRL_SECONDS", 60
TRL_PROMPTS = 4  # In one pass. It accumulates their gradients up to the recipe's batch.
ON_CPU = {"CUDA_VISIBLE_DEVICES": "", "HF_HUB_DISABLE_TELEMETRY": "1"}
WORK = "GRPO to 90% on Kuhn"


class _Stop(Exception):
    """TRL's own flag would let a whole step finish first."""


def trl() -> Iterator[Line]:
    name, cap = f"TRL {installed('trl')}", float(os.environ.get(CAP_VARIABLE, CAP_SECONDS))
    folder, config = job_folder(), recipe().grpo
    ours = apart(_train, folder, env=ON_CPU)
    steps = ours.answer
    check(_is_there(steps), f"soulread reaches {GOAL:.0%} in {config.steps} steps")
    peer = apart(_train_with_trl, folder, cap, env=ON_CPU)
    replies, learnt = peer.answer
    # Both start from one model, so their first replies must be as good.
    for score, tolerance in (("valid_format", 0.1), ("accuracy", 0.2)):
        theirs = fmean(reply[score] for reply in replies[: config.prompts * config.group])
        check(abs(theirs - steps[0][score]) < tolerance, f"both start at the same {score}")
    if learnt:
        yield Line(WORK, name, ours, peer, target_ratio=10)
        return
    needed = len(steps) * config.prompts * config.group
    detail = f"{name}, stopped at {len(replies):,} of the {needed:,} replies that soulread needed"
    yield Line(WORK, detail, ours, peer, basis="lower bound", target_ratio=10)
    whole = peer.times(needed / len(replies))
    yield Line(
        WORK, f"{name}, if it needs as many replies", ours, whole, basis="extrapolated", target_ratio=10
    )


def _is_there(steps: list[dict[str, Any]]) -> bool:
    return len(steps) >= GOAL_STEPS and fmean(step["accuracy"] for step in steps[-GOAL_STEPS:]) >= GOAL


def _train(folder: Path) -> Timing:
    import pandas as pd

    from soulread.games.game import load_game
    from soulread.llm.loading import load_model
    from soulread.llm.tree_model import TreeModel
    from soulread.training.goe_llm.trainers.examples import read_examples
    from soulread.training.goe_llm.trainers.local import train

    model, rows = load_model(str(folder / "model"), limits().dtype), pd.read_parquet(folder / "train.parquet")
    game, start, steps = load_game(kuhn.GAME), time.process_time(), []
    lm = TreeModel(*model, recipe().trained_blocks)
    examples = read_examples(lm, game, rows, limits().max_prompt_tokens)
    for step in train(lm, examples, recipe().model_copy(update={"warm_start": None}), limits(), seed=0):
        steps.append(step)
        if _is_there(steps):
            break
    return Timing([time.process_time() - start], peak_mb(), steps)


def _train_with_trl(folder: Path, cap: float) -> Timing:
    """The answer is each reply's scores, and whether it reached the goal."""
    import pandas as pd
    import torch
    from datasets import Dataset
    from transformers import TrainerCallback
    from trl import GRPOTrainer

    from soulread.llm.block_run import find_blocks
    from soulread.llm.loading import load_model
    from soulread.training.goe_llm.mixture import labels
    from soulread.training.goe_llm.rewards import compute_score

    model, tokenizer = load_model(str(folder / "model"), limits().dtype)
    settings = _trl_settings(folder, model.dtype == torch.bfloat16)
    model.requires_grad_(False)
    find_blocks(model)[1][-(recipe().trained_blocks or 0) :].float().requires_grad_(True)
    rows = pd.read_parquet(folder / "train.parquet")
    dataset = Dataset.from_dict({"prompt": list(map(list, rows["prompt"])), "label": labels(rows).tolist()})
    replies: list[dict[str, float]] = []
    recent = GOAL_STEPS * recipe().grpo.prompts * recipe().grpo.group

    def reward(completions: list[Any], label: list[str], **_: Any) -> list[float]:
        scores = [
            compute_score("", c[0]["content"], right) for c, right in zip(completions, label, strict=True)
        ]
        replies.extend(scores)
        return [score["score"] for score in scores]

    def has_learnt() -> bool:
        return len(replies) >= recent and fmean(reply["accuracy"] for reply in replies[-recent:]) >= GOAL

    class Watch(TrainerCallback):
        def on_substep_end(self, *_: Any, **__: Any) -> None:
            if has_learnt() or time.process_time() - start > cap:
                raise _Stop

        on_step_end = on_substep_end

    trainer = GRPOTrainer(
        model, reward, args=settings, train_dataset=dataset, processing_class=tokenizer, callbacks=[Watch()]
    )
    start = time.process_time()
    with suppress(_Stop):
        trainer.train()
    seconds = time.process_time() - start
    gradients = [weight.grad for weight in model.parameters() if weight.grad is not None]
    check(trainer.state.global_step or any(g.any() for g in gradients), "TRL computes gradients")
    return Timing([seconds], peak_mb(), (replies, has_learnt()))


def _trl_settings(folder: Path, bfloat16: bool) -> Any:
    from trl import GRPOConfig

    from soulread.training.goe_llm.trainers.optimiser import ADAM_BETAS, MAX_GRADIENT_NORM, RAMP_STEPS

    config = recipe().grpo
    return GRPOConfig(
        output_dir=str(folder / "trl"),
        use_cpu=True,
        bf16=bfloat16,
        activation_checkpointing=False,  # Its default, True, is slower.
        max_steps=config.steps,
        num_generations=config.group,
        per_device_train_batch_size=TRL_PROMPTS * config.group,
        gradient_accumulation_steps=config.prompts // TRL_PROMPTS,
        steps_per_generation=1,
        max_completion_length=limits().max_reply_tokens,
        learning_rate=config.learning_rate,
        lr_scheduler_type="warmup_stable_decay",
        lr_scheduler_kwargs={"num_decay_steps": int(config.decay * config.steps), "decay_type": "linear"},
        warmup_steps=RAMP_STEPS,
        adam_beta1=ADAM_BETAS[0],
        adam_beta2=ADAM_BETAS[1],
        max_grad_norm=MAX_GRADIENT_NORM,
        epsilon=config.clip,
        beta=config.kl_coefficient,
        loss_type="grpo",
        report_to="none",
        save_strategy="no",
        disable_tqdm=True,
    )
