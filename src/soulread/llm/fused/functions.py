"""The kernels as torch functions with gradients.

torch allocates every result, since it always aligns them alike, and a product's last bits can depend on that.
"""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.autograd import Function

from soulread.llm.fused import kernels
from soulread.llm.fused.attention import attend, attention_gradient, rounded


def _arrays(*tensors: Tensor) -> tuple[NDArray, ...]:
    """The same memory, as the kernels take it."""
    plain = (tensor.detach().contiguous() for tensor in tensors)
    return tuple((t.view(torch.uint16) if t.dtype == torch.bfloat16 else t).numpy() for t in plain)


class RmsNorm(Function):
    @staticmethod
    def forward(context: Any, x: Tensor, weight: Tensor, epsilon: float, dtype: torch.dtype) -> Tensor:
        out = x.new_empty(x.shape, dtype=dtype)
        context.scales = kernels.rms_norm(*_arrays(x, weight, out), epsilon)  # type: ignore[call-arg, arg-type]
        context.save_for_backward(x, weight)
        return out

    @staticmethod
    def backward(context: Any, d_out: Tensor) -> tuple[Tensor | None, ...]:
        x, weight = context.saved_tensors
        gradients = x.new_empty(x.shape), torch.zeros_like(weight)
        kernels.rms_norm_gradient(context.scales, *_arrays(x, weight, d_out, *gradients))
        return *gradients, None, None


class Swiglu(Function):
    @staticmethod
    def forward(context: Any, gate: Tensor, up: Tensor) -> Tensor:
        out = gate.new_empty(gate.shape)
        kernels.swiglu(*map(np.ravel, _arrays(gate, up, out)))
        context.save_for_backward(gate, up)
        return out

    @staticmethod
    def backward(context: Any, d_out: Tensor) -> tuple[Tensor, ...]:
        gradients = d_out.new_empty(d_out.shape), d_out.new_empty(d_out.shape)
        kernels.swiglu_gradient(*map(np.ravel, _arrays(*context.saved_tensors, d_out, *gradients)))
        return gradients


class Rotate(Function):
    """Into float32."""

    @staticmethod
    def forward(context: Any, x: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
        out = cos.new_empty(x.shape)
        kernels.rotate(*_arrays(x, cos, sin, out))
        context.turn, context.dtype = (cos, sin), x.dtype
        return out

    @staticmethod
    def backward(context: Any, d_out: Tensor) -> tuple[Tensor | None, ...]:
        (cos, sin), d_x = context.turn, d_out.new_empty(d_out.shape, dtype=context.dtype)
        kernels.rotate(*_arrays(d_out, cos, -sin, d_x))
        return d_x, None, None


class Attention(Function):
    @staticmethod
    def forward(context: Any, queries: Tensor, keys: Tensor, values: Tensor, paths: NDArray) -> Tensor:
        nodes, heads, features = queries.shape
        kept = nodes if any(context.needs_input_grad) else 1
        context.layout = paths, (0,) * features, np.empty((kept, heads, rounded(paths.shape[1])), np.float32)
        out = queries.new_empty(queries.shape)
        attend(*context.layout, *_arrays(queries, keys, values, out))
        context.save_for_backward(queries, keys, values)
        return out

    @staticmethod
    def backward(context: Any, d_out: Tensor) -> tuple[Tensor | None, ...]:
        inputs = context.saved_tensors
        gradients = [tensor.new_zeros(tensor.shape) for tensor in inputs]
        given: tuple[Any, ...] = *context.layout, _arrays(*inputs), *_arrays(d_out), _arrays(*gradients)
        attention_gradient(*given)
        return *gradients, None
