"""A language model in training, as a part of a checkpoint."""

from typing import Any

import numpy as np
import torch

from soulread.core.torch_state import TorchState
from soulread.llm.tree_model import TreeModel


class ModelState:
    """The trained weights, and all that the model remembers.

    A frozen block's last bits depend on what shared its batch, so a resumed run must not compute them again.
    """

    def __init__(self, lm: TreeModel) -> None:
        self._lm, self._weights = lm, TorchState(lm.upper)

    def state_dict(self) -> dict[str, Any]:
        tree, frozen = self._lm.tree, self._lm.frozen
        outputs = torch.stack(list(frozen.values())) if frozen else torch.zeros(0)
        return {
            "weights": self._weights.state_dict(),
            "tree": np.array([tree.parents, tree.tokens]),
            "nodes": np.array(list(frozen)),
            "outputs": outputs.float().numpy(force=True),
        }

    def load_state_dict(self, saved: dict[str, Any]) -> None:
        lm = self._lm
        self._weights.load_state_dict(saved["weights"])
        # The tree so far is the start of the saved one, since both grew in the same order.
        for parent, token in saved["tree"].T.tolist():
            lm.tree.extend(parent, [token])
        outputs = torch.from_numpy(saved["outputs"]).to(lm.model.device, lm.model.dtype)
        lm.frozen = dict(zip(saved["nodes"].tolist(), outputs, strict=True))
