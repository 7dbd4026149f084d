"""The matrix products of a ReLU network. Most of its inputs and hidden units are 0, and these skip them."""

import numpy as np
from numba import njit
from numba.extending import register_jitable

from soulread.core.simd import (
    as_bits,
    lane_numbers,
    load,
    load_row,
    lowest_bit,
    multiply_add,
    store,
    store_row,
    where,
)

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


@njit(cache=True)
def layer_gradient(inputs: np.ndarray, upstream: np.ndarray, gradient: np.ndarray) -> None:
    """Fill `gradient` with inputs.T @ upstream, and its one further row with the sum of upstream's rows."""
    units, block = inputs.shape[1], _block(BLOCK)
    active = np.empty((1, units), np.uint64)  # For each unit, a bit for each of the rows at hand.
    gradient[:] = 0
    for top in range(0, len(inputs), BLOCK):
        rows = min(BLOCK, len(inputs) - top)
        for first in range(0, units, BLOCK):
            bits = lane_numbers(np.uint64, BLOCK) & 0
            for row in range(rows):
                bits = where(load(inputs, top + row, first, BLOCK) != 0, bits | 1 << row, bits)
            store(active, 0, first, bits)
        for column in range(0, upstream.shape[1], BLOCK):
            total = load(gradient, units, column, BLOCK)
            for row in range(rows):
                slope = load(upstream, top + row, column, BLOCK)
                store_row(block, row, slope)
                total = total + slope
            store(gradient, units, column, total)
            for unit in range(units):
                total, left = load(gradient, unit, column, BLOCK), np.int64(active[0, unit])
                while left:
                    row = lowest_bit(left)
                    total = multiply_add(
                        inputs[np.uint64(top + row), unit], load_row(block, row, BLOCK), total
                    )
                    left &= left - 1
                store(gradient, unit, column, total)
