"""The steps between a block's matrix products, compiled into one pass over the data each.

Arrays are float32, or bfloat16 held as uint16. The arithmetic is in float32.
"""

from typing import Any

import numpy as np
from numba import njit, types
from numba.extending import overload
from numpy import float32, int32, uint32
from numpy.typing import NDArray

# Sums may be reordered, so that they vectorise. NaN must still spread, since it shows that training diverged.
compiled = njit(cache=True, error_model="numpy", fastmath={"reassoc", "contract", "nsz"})
LOG2_E, LN_2 = float32(1 / np.log(2)), float32(np.log(2))


def widen(value: Any) -> Any:
    """An element of an array, as a float32."""


def narrow(value: Any, array: NDArray) -> Any:
    """A float32, as an element for `array`."""


@overload(widen)
def _compiled_widen(value):  # type: ignore[no-untyped-def]
    if value == types.uint16:
        return lambda value: uint32(uint32(value) << 16).view(float32)
    return lambda value: value


@overload(narrow)
def _compiled_narrow(value, array):  # type: ignore[no-untyped-def]
    def to_nearest_even(value, array):  # type: ignore[no-untyped-def]
        bits = float32(value).view(uint32)
        return np.uint16(uint32(bits + 0x7FFF + (bits >> 16 & 1)) >> 16)

    return to_nearest_even if array.dtype == types.uint16 else lambda value, array: value


@njit(inline="always")
def exp(x: float32) -> float32:
    """A power of 2 times a short series: the C library's takes one number at a time.

    The limits keep later products from becoming subnormal, which some processors are very slow at.
    """
    x = min(max(x, float32(-40)), float32(40))
    power = np.rint(x * LOG2_E)
    r = x - power * LN_2
    series = float32(1 / 24) + r * (float32(1 / 120) + r * float32(1 / 720))
    series = float32(1) + r * (float32(1) + r * (float32(1 / 2) + r * (float32(1 / 6) + r * series)))
    return series * int32((int32(power) + 127) << 23).view(float32)


@compiled
def rms_norm(x: NDArray, weight: NDArray, out: NDArray, epsilon: float) -> NDArray:
    """Fills `out`, and returns each row's scale."""
    scales = np.empty(len(x), float32)
    for row in range(len(x)):
        squares = float32(0)
        for i in range(weight.size):
            squares += widen(x[row, i]) * widen(x[row, i])
        scale = scales[row] = float32(1 / np.sqrt(squares / weight.size + epsilon))
        for i in range(weight.size):
            out[row, i] = narrow(widen(x[row, i]) * scale * weight[i], out)
    return scales


@compiled
def rms_norm_gradient(
    scales: NDArray, x: NDArray, weight: NDArray, d_out: NDArray, d_x: NDArray, d_weight: NDArray
) -> None:
    """Fills `d_x`, and adds to `d_weight`."""
    for row in range(len(x)):
        scale, along = scales[row], float32(0)
        for i in range(weight.size):
            product = widen(d_out[row, i]) * widen(x[row, i]) * scale
            d_weight[i] += product
            along += product * weight[i]
        along *= scale / float32(weight.size)
        for i in range(weight.size):
            d_x[row, i] = narrow(scale * (widen(d_out[row, i]) * weight[i] - widen(x[row, i]) * along), d_x)


@compiled
def swiglu(gate: NDArray, up: NDArray, out: NDArray) -> None:
    for i in range(gate.size):
        g = widen(gate[i])
        out[i] = narrow(g / (float32(1) + exp(-g)) * widen(up[i]), out)


@compiled
def swiglu_gradient(gate: NDArray, up: NDArray, d_out: NDArray, d_gate: NDArray, d_up: NDArray) -> None:
    for i in range(gate.size):
        g, d = widen(gate[i]), widen(d_out[i])
        sigmoid = float32(1) / (float32(1) + exp(-g))
        d_up[i] = narrow(d * g * sigmoid, d_up)
        d_gate[i] = narrow(d * widen(up[i]) * sigmoid * (float32(1) + g - g * sigmoid), d_gate)


@compiled
def rotate(x: NDArray, cos: NDArray, sin: NDArray, out: NDArray) -> None:
    """Rotary positions. `x` is [node, head, feature], and feature i pairs with the one half a head on."""
    half = x.shape[2] // 2
    for node in range(len(x)):
        for head in range(x.shape[1]):
            for i in range(half):
                j = np.uint64(half + i)
                a, b = widen(x[node, head, i]), widen(x[node, head, j])
                out[node, head, i] = narrow(a * cos[node, i] - b * sin[node, i], out)
                out[node, head, j] = narrow(b * cos[node, i] + a * sin[node, i], out)
