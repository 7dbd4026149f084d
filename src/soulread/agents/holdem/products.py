"""The matrix product of a ReLU network. Most of its inputs and hidden units are 0, and this skips them."""

import numpy as np
from numba import njit
from numba.extending import register_jitable

from soulread.core.simd import as_bits, load, load_row, lowest_bit, multiply_add, store, store_row, where

BLOCK = 64  # Columns at once. Their sums fit in the registers, and their weights in the fastest cache.
CACHE_LINE = 64  # Bytes.


@register_jitable
def _block(rows: int) -> np.ndarray:
    """[rows, BLOCK], not filled. It starts on a cache line, since a load across two takes twice as long."""
    spare = np.empty(rows * BLOCK + CACHE_LINE // 4, np.float32)
    start = -np.int64(spare.ctypes.data) % CACHE_LINE // 4
    return spare[start : start + rows * BLOCK].reshape(rows, BLOCK)


@njit(cache=True)
def product(
    inputs: np.ndarray, weight: np.ndarray, bias: np.ndarray, floor: float, gate: np.ndarray
) -> np.ndarray:
    """maximum(inputs @ weight + bias, floor), for a `bias` of one row. All are contiguous and float32.

    If `gate` has any rows it has the result's shape, and the result is 0 wherever it is not positive.
    """
    outputs, block = np.empty((len(inputs), weight.shape[1]), np.float32), _block(len(weight))
    for column in range(0, weight.shape[1], BLOCK):
        for unit in range(len(weight)):
            store_row(block, unit, load(weight, unit, column, BLOCK))
        start = load(bias, 0, column, BLOCK)
        for row in range(len(inputs)):
            total = start
            for first in range(0, len(weight), BLOCK):
                active = as_bits(load(inputs, row, first, BLOCK) != 0)
                while active:
                    unit = first + lowest_bit(active)
                    total = multiply_add(inputs[row, np.uint64(unit)], load_row(block, unit, BLOCK), total)
                    active &= active - 1
            total = where(total < floor, floor, total)
            if len(gate):
                total = where(load(gate, row, column, BLOCK) > 0, total, 0)
            store(outputs, row, column, total)
    return outputs
