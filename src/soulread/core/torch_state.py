"""A torch module or optimiser as a part of a state. It is apart from `state`, which imports no torch."""

from typing import Any

import numpy as np
import torch

from soulread.core.state import map_leaves


class TorchState:
    """For tensors of the types that NumPy has, which leaves out bfloat16."""

    def __init__(self, owner: torch.nn.Module | torch.optim.Optimizer) -> None:
        self.owner = owner

    def state_dict(self) -> Any:
        return map_leaves(
            lambda leaf: leaf.numpy(force=True) if isinstance(leaf, torch.Tensor) else leaf,
            self.owner.state_dict(),
        )

    def load_state_dict(self, saved: Any) -> None:
        self.owner.load_state_dict(
            map_leaves(lambda leaf: torch.tensor(leaf) if isinstance(leaf, np.ndarray) else leaf, saved)
        )
