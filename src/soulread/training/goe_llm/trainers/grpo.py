"""GRPO in torch. A group holds few distinct replies, so each is scored once and weighted by its count."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from soulread.core.seeds import generator
from soulread.llm.decoding import sample
from soulread.llm.tree_model import Batch, TreeModel
from soulread.training.goe_llm.config import GrpoConfig, LanguageModelConfig
from soulread.training.goe_llm.objective import (
    clipped_surrogate,
    group_advantages,
    low_variance_kl,
    token_weights,
)
from soulread.training.goe_llm.rewards import compute_score
from soulread.training.goe_llm.trainers.examples import Example, batches, micro_batches, run_frozen_blocks
from soulread.training.goe_llm.trainers.optimiser import ClippedAdam


@dataclass(frozen=True)
class Reply:
    nodes: list[int]
    count: int
    advantage: float
    entropy: float  # Summed over its tokens.
    scores: dict[str, float]


class Grpo:
    """The KL reference is the model as it is when this is made."""

    def __init__(
        self,
        lm: TreeModel,
        examples: Sequence[Example],
        config: GrpoConfig,
        limits: LanguageModelConfig,
        seed: int,
    ) -> None:
        self._lm, self._examples, self.config, self._limits = lm, examples, config, limits
        self._order, self._rng = generator(seed, "grpo").spawn(2)
        self._optimiser, self._reference = ClippedAdam(lm, config), _Reference(lm)
        self.state = (self._optimiser.state, self._rng, self._reference.known)

    def batches(self) -> Iterator[list[Example]]:
        lm, draws = self._lm, self.config.steps * self.config.prompts
        run_frozen_blocks(lm, self._examples, draws, self._limits.micro_batch, lambda e: _ends(lm, e))
        return batches(self._examples, self.config.prompts, self._order)

    def step(self, step: int, examples: list[Example]) -> dict[str, float]:
        lm, config, limits = self._lm, self.config, self._limits
        parts = [
            _roll_out(lm, part, config, limits, self._rng)
            for part in micro_batches(examples, limits.micro_batch)
        ]
        replies = [reply for part in parts for reply in part]
        lengths = torch.tensor([len(reply.nodes) for reply in replies], device=lm.model.device)
        counts = torch.tensor([reply.count for reply in replies], device=lm.model.device)
        mask = torch.arange(int(lengths.max()), device=lm.model.device) < lengths[:, None]
        weights = token_weights(mask, counts, config.averaging).split([len(part) for part in parts])

        old_log_probs: dict[int, Tensor] = {}
        for _ in range(config.updates_per_batch):
            kl = 0.0
            for index, (part, weight) in enumerate(zip(parts, weights, strict=True)):
                nodes = _padded(part, weight.shape[1])
                log_probs = Batch(lm).log_probs(nodes).view_as(weight)
                old = old_log_probs.setdefault(index, log_probs.detach())
                advantages = weight.new_tensor([reply.advantage for reply in part])
                divergence = low_variance_kl(
                    log_probs, self._reference.log_probs(nodes).view_as(weight), config.kl_clamp
                )
                losses = clipped_surrogate(log_probs, old, advantages, config.clip)
                ((losses + config.kl_coefficient * divergence) * weight).sum().backward()
                kl += float((divergence.detach() * weight).sum())
            gradient_norm = self._optimiser.step(step)
        return _summary(replies) | {"kl": kl, "gradient_norm": gradient_norm}


def _ends(lm: TreeModel, example: Example) -> list[int]:
    return [example.reply_nodes(lm, action)[-1] for action in example.situation.legal]


@torch.no_grad()
def _roll_out(
    lm: TreeModel,
    examples: Sequence[Example],
    config: GrpoConfig,
    limits: LanguageModelConfig,
    rng: np.random.Generator,
) -> list[Reply]:
    usual = {
        prompt: [[lm.tree.tokens[node] for node in e.reply_nodes(lm, action)] for action in e.situation.legal]
        for prompt, e in {example.prompt: example for example in examples}.items()
    }
    prompts = [example.prompt for example in examples]
    # A limit that cut off the reply that was taught would punish it.
    longest = max(limits.max_reply_tokens, *(len(reply) for each in usual.values() for reply in each))
    samples = sample(Batch(lm), prompts, config.group, longest, config.min_probability, rng, usual)
    replies = []
    for example, ends, entropies in zip(examples, samples.ends, samples.entropies, strict=True):
        distinct, first, which, counts = np.unique(
            ends, return_index=True, return_inverse=True, return_counts=True
        )
        scores = [compute_score("", lm.text(example.prompt, end), example.label) for end in distinct]
        advantages = group_advantages(torch.tensor([[scores[index]["score"] for index in which]]))[0]
        replies += [
            Reply(
                lm.tree.between(example.prompt, int(end)),
                int(count),
                float(advantages[i]),
                entropies[i],
                score,
            )
            for end, i, count, score in zip(distinct, first, counts, scores, strict=True)
        ]
    return replies


def _padded(replies: Sequence[Reply], width: int) -> list[int]:
    """The replies' nodes in one list, each filled to `width` with its last node, which gets no weight."""
    return [node for reply in replies for node in reply.nodes + reply.nodes[-1:] * (width - len(reply.nodes))]


def _summary(replies: Sequence[Reply]) -> dict[str, float]:
    def mean(values: Sequence[float]) -> float:
        return float(np.average(values, weights=[reply.count for reply in replies]))

    return {
        "reward": mean([reply.scores["score"] for reply in replies]),
        "accuracy": mean([reply.scores["accuracy"] for reply in replies]),
        "valid_format": mean([reply.scores["valid_format"] for reply in replies]),
        "entropy": mean([reply.entropy for reply in replies]) / mean([len(reply.nodes) for reply in replies]),
    }


class _Reference:
    """The frozen reference policy. A node's log-probability under it never changes, so it is remembered."""

    def __init__(self, lm: TreeModel) -> None:
        self._lm = lm
        self._blocks: nn.ModuleList = lm.snapshot()
        self.known: dict[int, float] = {}

    @torch.no_grad()
    def log_probs(self, nodes: list[int]) -> Tensor:
        if new := sorted(set(nodes) - self.known.keys()):
            self.known.update(zip(new, Batch(self._lm, self._blocks).log_probs(new).tolist(), strict=True))
        return torch.tensor([self.known[node] for node in nodes], device=self._lm.model.device)
