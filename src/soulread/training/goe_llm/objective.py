"""GRPO (Shao et al., 2024) as in equation 1 of GOE-LLM: the weighted sum of surrogate + beta KL."""

from typing import Literal

import torch
from torch import Tensor

STD_EPSILON = 1e-6
# Keeps exp() finite.
MAX_LOG_RATIO = 20.0


def group_advantages(rewards: Tensor) -> Tensor:
    """A = (R - mean R) / (std R + 1e-6) within each group, with the unbiased deviation. [group, sample].

    Equal rewards give exactly 0, although their float32 mean may differ from them.
    """
    shifted = rewards - rewards[:, :1]
    return (shifted - shifted.mean(1, keepdim=True)) / (shifted.std(1, keepdim=True) + STD_EPSILON)


def low_variance_kl(log_probs: Tensor, reference_log_probs: Tensor, clamp: float | None) -> Tensor:
    """KL(policy || reference) estimated per token as r - log r - 1, where r = reference / policy.

    verl clamps this at 10. A clamped token has no gradient, so a collapsed policy is not pulled back.
    """
    log_ratio = (reference_log_probs - log_probs).clamp(-MAX_LOG_RATIO, MAX_LOG_RATIO)
    kl = log_ratio.exp() - log_ratio - 1
    return kl if clamp is None else kl.clamp(max=clamp)


def clipped_surrogate(log_probs: Tensor, old_log_probs: Tensor, advantages: Tensor, clip: float) -> Tensor:
    """-min(r A, clip(r, 1 - e, 1 + e) A), where r = policy / old policy.

    Log-probabilities and the result are [reply, token]; advantages are [reply].
    """
    ratio = (log_probs - old_log_probs).clamp(-MAX_LOG_RATIO, MAX_LOG_RATIO).exp()
    return -torch.minimum(ratio * advantages[:, None], ratio.clamp(1 - clip, 1 + clip) * advantages[:, None])


def token_weights(mask: Tensor, counts: Tensor, averaging: Literal["sequence", "token"]) -> Tensor:
    """Weights that sum to 1. `mask` [reply, token] marks real tokens; a reply was drawn `counts` times.

    The paper gives each sequence the same weight, and verl by default each token.
    """
    weights = mask * counts[:, None]
    if averaging == "sequence":
        weights = weights / mask.sum(1, keepdim=True)
    return weights / weights.sum()
