"""Maximum likelihood: on the reply format alone (the warm start), or on the mixture's labels."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from zlib import crc32

import numpy as np
import torch

from soulread.core.seeds import generator
from soulread.llm.tree_model import Batch, TreeModel
from soulread.training.goe_llm.config import FitConfig, LanguageModelConfig
from soulread.training.goe_llm.prompts import BEFORE_STYLE, reply_opening
from soulread.training.goe_llm.trainers.examples import (
    Example,
    batches,
    micro_batches,
    run_frozen_blocks,
    through_bracket,
)
from soulread.training.goe_llm.trainers.optimiser import ClippedAdam

RUN_LENGTH = 8
# Scoring the format's tokens in one reply in eight keeps it in place.
FORMAT_EVERY = 8
# What follows the action needs a pass through the frozen blocks, so only these prompts ever teach it.
CLOSING_EVERY = 4


class Fit:
    """Without labels every legal action is taught equally: format, and no play."""

    def __init__(
        self,
        lm: TreeModel,
        examples: Sequence[Example],
        config: FitConfig,
        limits: LanguageModelConfig,
        seed: int,
        *,
        use_labels: bool,
    ) -> None:
        self._lm, self._examples, self.config, self._limits = lm, examples, config, limits
        self._use_labels = use_labels
        self._order, self._rng = generator(seed, "fit" if use_labels else "warm").spawn(2)
        self._optimiser = ClippedAdam(lm, config)
        self.state = (self._optimiser.state, self._rng)

    def batches(self) -> Iterator[list[Example]]:
        lm, examples, config = self._lm, self._examples, self.config
        draws, size = config.steps * config.prompts, self._limits.micro_batch
        if self._use_labels:
            run_frozen_blocks(lm, examples, draws, size, lambda e: [*chain(*_reply_parts(lm, e))])
            return batches(examples, config.prompts, self._order, RUN_LENGTH)
        # A warm start meets few of the examples, so only those are prepared.
        endless = batches(examples, config.prompts, self._order)
        planned = list(islice(endless, config.steps))
        run_frozen_blocks(lm, [*chain(*planned)], draws, size, lambda e: list(_format_targets(lm, [e])))
        return chain(planned, endless)

    def step(self, step: int, examples: list[Example]) -> dict[str, float]:
        lm, total = self._lm, 0.0
        for part in micro_batches(examples, self._limits.micro_batch):
            targets = _label_targets(lm, part, self._rng) if self._use_labels else _format_targets(lm, part)
            weights = torch.tensor(list(targets.values()), device=lm.model.device)
            loss = -(Batch(lm).log_probs(list(targets)) @ weights) / self.config.prompts
            loss.backward()
            total += loss.item()
        return {"loss": total, "gradient_norm": self._optimiser.step(step)}


def _format_targets(lm: TreeModel, examples: Sequence[Example]) -> dict[int, float]:
    targets: dict[int, float] = defaultdict(float)
    for example in examples:
        for action in example.situation.legal:
            for node in example.reply_nodes(lm, action):
                targets[node] += 1 / len(example.situation.legal)
    return targets


def _label_targets(lm: TreeModel, examples: Sequence[Example], rng: np.random.Generator) -> dict[int, float]:
    targets: dict[int, float] = defaultdict(float)
    for example in examples:
        opening, action, closing = _reply_parts(lm, example)
        choices = [*(opening if example.thought else _style_node(lm, example, opening)), *action]
        for node in choices if rng.integers(FORMAT_EVERY) else opening + action + closing:
            targets[node] += 1
    return targets


def _style_node(lm: TreeModel, example: Example, opening: list[int]) -> list[int]:
    """The first token of the style that the thought names, if it names one."""
    if not example.style:
        return []
    return [opening[len(lm.tree.between(example.prompt, lm.append(example.prompt, BEFORE_STYLE)))]]


def _reply_parts(lm: TreeModel, example: Example) -> tuple[list[int], list[int], list[int]]:
    """The nodes before the action, those that choose it, and for some prompts those after it.

    Poker's actions differ in their first token. Elsewhere only the bracket tells `Bid 1` from `Bid 10`.
    """
    nodes = example.reply_nodes(lm, example.label)
    text = reply_opening(example.situation, example.style, example.thought)
    opening = lm.tree.between(example.prompt, lm.append(example.prompt, text))
    at = sum(node in opening for node in nodes)
    length = len(f"{text}{example.label}]")
    end = at + 1 if example.situation.is_poker else len(through_bracket(lm, example.prompt, nodes, length))
    is_closed = crc32(f"{example.description}{example.situation.key}".encode()) % CLOSING_EVERY == 0
    return nodes[:at], nodes[at:end], nodes[end:] * is_closed
