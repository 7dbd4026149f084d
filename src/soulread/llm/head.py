"""A model's frozen output layer, over all of its tokens or a shortlist."""

from collections.abc import Collection
from typing import Any

import numpy as np
from torch import Tensor, nn

from soulread.llm.architecture import settings


class Head:
    """Column c of the logits belongs to `tokens[c]`, and `columns` is the way back."""

    def __init__(self, model: Any, tokens: Collection[int] | None = None) -> None:
        layer = model.get_output_embeddings()
        self._weight, self._bias = layer.weight, layer.bias
        declared = settings(model)
        # Cohere multiplies its logits, Granite divides them, and Gemma caps them softly.
        self._scale = (declared.get("logit_scale") or 1) / (declared.get("logits_scaling") or 1)
        self._cap = declared.get("final_logit_softcapping")
        size = len(layer.weight)
        self.tokens = np.arange(size) if tokens is None else np.unique(list(tokens))
        # Out of range, so that asking for a token off the list fails.
        self.columns = np.full(size, size)
        self.columns[self.tokens] = np.arange(self.tokens.size)
        if tokens is not None:
            self._weight = layer.weight[self.tokens]
            self._bias = None if layer.bias is None else layer.bias[self.tokens]

    def logits(self, outputs: Tensor) -> Tensor:
        logits = nn.functional.linear(outputs, self._weight, self._bias)
        if self._scale != 1:
            logits = logits * self._scale
        return (logits / self._cap).tanh() * self._cap if self._cap else logits


def shortlist(model: Any, needed: Collection[int], rivals: int) -> Head:
    """The needed tokens, and for each the `rivals` whose logits rise most along with its own."""
    weight, tokens = model.get_output_embeddings().weight.float(), sorted(needed)
    alike = (weight[tokens] - weight.mean(0)) @ weight.T
    return Head(model, [*tokens, *alike.topk(min(rivals, len(weight))).indices.flatten().tolist()])
