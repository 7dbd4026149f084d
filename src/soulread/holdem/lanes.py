"""Rows of sixteen float32 numbers, which the walks of the betting tree work in. No bound is checked."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, njit, types
from numba.core import cgutils

from soulread.core.simd import Vector, as_bits, call_llvm, in_every_lane, load_row, store_row, where

LANES = 16
intrinsic: Any = extending.intrinsic  # Its type hints count the first argument, which callers do not give.
inlined: Any = njit(cache=True, nogil=True, error_model="numpy", forceinline=True)
store: Any = store_row
_ROW, _INT = Vector(types.float32, LANES), ir.IntType(32)
_FLOATS, _INTS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(_INT, LANES)


@njit("f4[:, ::1](i8)", cache=True)
def zero_rows(count: int) -> np.ndarray:
    """[count, LANES] zeros, each row within one cache line."""
    flat = np.zeros((count + 1) * LANES, np.float32)
    skip = (-np.int64(flat.ctypes.data)) % (4 * LANES) // 4
    return flat[skip : skip + count * LANES].reshape(count, LANES)


@inlined
def load(rows: np.ndarray, row: int) -> Any:
    return load_row(rows, row, LANES)


@inlined
def larger(first: Any, second: Any) -> Any:
    return where(first > second, first, second)


@inlined
def positive_bits(numbers: Any) -> int:
    return as_bits(numbers > 0)


@intrinsic
def splat(_: Any, number: Any) -> Any:
    return _ROW(types.float32), lambda _, builder, __, values: in_every_lane(builder, values[0], LANES)


@intrinsic
def sum_of(_: Any, numbers: Any) -> Any:
    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        summed, half = values[0], LANES
        while half := half // 2:
            swapped = builder.shuffle_vector(summed, summed, _INTS([lane ^ half for lane in range(LANES)]))
            summed = builder.fadd(summed, swapped)
        return builder.extract_element(summed, _INT(0))

    return types.float32(_ROW), emit


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Of a place in a contiguous array, counted as if the array were flat."""
    return builder.gep(context.make_array(signature.args[0])(context, builder, values[0]).data, [values[1]])


def _first_lanes(builder: Any, count: Any) -> Any:
    limit = in_every_lane(builder, builder.trunc(count, _INT), LANES)
    return builder.icmp_signed("<", _INTS(list(range(LANES))), limit)


@intrinsic
def repeat(_: Any, array: Any, place: Any) -> Any:
    """One number of an array, in every lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return in_every_lane(builder, builder.load(_address(context, builder, signature, values)), LANES)

    return _ROW(array, types.intp), emit


@intrinsic
def load_first(_: Any, array: Any, place: Any, count: Any) -> Any:
    """Up to `count` numbers from `place` on. The other lanes are 0."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address, mask = _address(context, builder, signature, values), _first_lanes(builder, values[2])
        return call_llvm(
            builder, "llvm.masked.load.{}.p0", _FLOATS, _FLOATS, address, _INT(4), mask, _FLOATS(None)
        )

    return _ROW(array, types.intp, types.intp), emit


@intrinsic
def store_first(_: Any, array: Any, place: Any, count: Any, numbers: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address, mask = _address(context, builder, signature, values), _first_lanes(builder, values[2])
        call_llvm(
            builder, "llvm.masked.store.{}.p0", _FLOATS, ir.VoidType(), values[3], address, _INT(4), mask
        )

    return types.void(array, types.intp, types.intp, _ROW), emit


@intrinsic
def prefetch(_: Any, array: Any, place: Any) -> Any:
    """Start to bring a place into the cache. It may lie outside the array."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, values), cgutils.voidptr_t)
        call_llvm(builder, "llvm.prefetch.p0", _FLOATS, ir.VoidType(), address, _INT(0), _INT(3), _INT(1))

    return types.void(array, types.intp), emit


def _part(builder: Any, first: Any, second: Any, start: int, count: int) -> Any:
    return builder.shuffle_vector(
        first, second, ir.VectorType(_INT, count)(list(range(start, start + count)))
    )


def _permuted_half(builder: Any, half: Any, lanes: list[Any]) -> Any:
    low, high = (
        call_llvm(builder, "llvm.x86.avx2.permps", half.type, half.type, half, part) for part in lanes
    )
    return _part(builder, low, high, 0, LANES)


@intrinsic
def permuted(_: Any, numbers: Any, places: Any) -> Any:
    """For each lane, the number in the lane that `places` names, modulo LANES."""

    # LLVM has no portable instruction for it, and going lane by lane takes many times longer.
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        table, lanes = values[0], builder.and_(values[1], _INTS([LANES - 1] * LANES))
        features = context.codegen().magic_tuple()[2].split(",")
        if "+avx512f" in features:
            return call_llvm(builder, "llvm.x86.avx512.permvar.sf.512", _FLOATS, _FLOATS, table, lanes)
        if "+avx2" in features:
            halves = [
                [_part(builder, whole, whole, start, 8) for start in (0, 8)] for whole in (table, lanes)
            ]
            found = [_permuted_half(builder, half, halves[1]) for half in halves[0]]
            return builder.select(builder.icmp_signed("<", lanes, _INTS([8] * LANES)), *found)
        picked = _FLOATS(None)
        for lane in map(_INT, range(LANES)):
            entry = builder.extract_element(table, builder.extract_element(lanes, lane))
            picked = builder.insert_element(picked, entry, lane)
        return picked

    return _ROW(_ROW, Vector(types.int32, LANES)), emit
