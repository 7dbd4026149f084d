"""The optimiser that every phase of training uses."""

import torch

from soulread.core.torch_state import TorchState
from soulread.llm.tree_model import TreeModel
from soulread.training.goe_llm.config import FitConfig

ADAM_BETAS = (0.9, 0.99)
MAX_GRADIENT_NORM = 1.0
RAMP_STEPS = 5


class ClippedAdam:
    """The learning rate rises for a few steps, holds, and falls to 0 over the last `decay` of the steps."""

    def __init__(self, lm: TreeModel, config: FitConfig) -> None:
        self._config = config
        self._weights = list(lm.trained_weights().values())
        self._adam = torch.optim.Adam(self._weights, betas=ADAM_BETAS, fused=True)
        self.state = TorchState(self._adam)

    def step(self, step: int) -> float:
        """Apply and clear the gradients. Returns their norm before clipping."""
        norm = torch.nn.utils.clip_grad_norm_(self._weights, MAX_GRADIENT_NORM)
        config = self._config
        falling = (config.steps - step) / max(1, config.decay * config.steps)
        self._adam.param_groups[0]["lr"] = config.learning_rate * min(1, (step + 1) / RAMP_STEPS, falling)
        self._adam.step()
        self._adam.zero_grad()
        return float(norm)
