"""Faster linear layers for generating one reply on a CPU.

Each new token reads every weight once, so memory sets the pace. torch's bfloat16 product for one row reads it
at under half the speed of a plain loop.
"""

from functools import partial

import numpy as np
import torch
from numba import njit
from torch import Tensor, nn


@njit(cache=True, fastmath={"reassoc", "contract"})
def _times_vector(weight: np.ndarray, vector: np.ndarray) -> np.ndarray:
    """`weight` holds the bits of bfloat16 numbers, which are the upper half of a float32's."""
    outputs = np.empty(len(weight), np.float32)
    for row in range(len(weight)):
        total = np.float32(0)
        for column in range(weight.shape[1]):
            total += np.uint32(np.uint32(weight[row, column]) << 16).view(np.float32) * vector[column]
        outputs[row] = total
    return outputs


def _forward(layer: nn.Linear, bits: np.ndarray, inputs: Tensor) -> Tensor:
    if inputs.requires_grad or not inputs.numel() == inputs.shape[-1] == layer.in_features:
        return nn.Linear.forward(layer, inputs)
    outputs = torch.from_numpy(_times_vector(bits, inputs.float().numpy().ravel()))
    if layer.bias is not None:
        outputs += layer.bias
    return outputs.to(inputs.dtype).view(*inputs.shape[:-1], -1)


def speed_single_tokens(model: nn.Module) -> None:
    """For a model that stays where it is and is not trained. Its outputs change by rounding at most."""
    for layer in model.modules():
        if type(layer) is nn.Linear and layer.weight.dtype == torch.bfloat16 and layer.weight.is_cpu:
            bits = layer.weight.detach().view(torch.uint16).numpy()
            layer.forward = partial(_forward, layer, bits)  # type: ignore[method-assign]
