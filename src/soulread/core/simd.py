"""Vectors of a fixed length for compiled code, where numba's own vectoriser cannot be relied on.

LLVM splits a vector among whatever registers the processor has. Operators work lane by lane, a number beside
a vector stands for every lane, and a comparison gives a vector of booleans. Integer lanes are unsigned and
wrap around. A length that is no power of two is slow. Nothing here checks an index, or runs in plain Python.

numba's cache does not notice a change to this file: after one, delete the `.nbi` files of those that use it.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

intrinsic: Any = extending.intrinsic  # Its type hints count the first argument, which callers do not give.
_INT32, _INT64 = ir.IntType(32), ir.IntType(64)


class Vector(types.Type):
    def __init__(self, dtype: Any, lanes: int) -> None:
        self.dtype, self.lanes = dtype, lanes
        super().__init__(f"Vector({dtype}, {lanes})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        lane = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(lane, vector.lanes))


def in_every_lane(builder: Any, value: Any, lanes: int) -> Any:
    blank = ir.Constant(ir.VectorType(value.type, lanes), None)
    first = builder.insert_element(blank, value, _INT32(0))
    return builder.shuffle_vector(first, blank, ir.Constant(ir.VectorType(_INT32, lanes), None))


def _as(context: Any, builder: Any, vector: Vector, kinds: Any, values: Any) -> list[Any]:
    """The values, with each number among them spread over the lanes of `vector`."""
    return [
        value
        if kind == vector
        else in_every_lane(builder, context.cast(builder, value, kind, vector.dtype), vector.lanes)
        for kind, value in zip(kinds, values, strict=True)
    ]


def _shared(*kinds: Any) -> Any:
    """The one type of vector among these vectors and numbers, or None."""
    vectors = {kind for kind in kinds if not isinstance(kind, types.Number | types.Boolean)}
    return vector if len(vectors) == 1 and isinstance(vector := vectors.pop(), Vector) else None


def call_llvm(builder: Any, name: str, vector: Any, result: Any, *values: Any) -> Any:
    """The LLVM intrinsic whose `name` has a place for the type of `vector`."""
    lane = "f32" if vector.element == ir.FloatType() else str(vector.element)
    kind = ir.FunctionType(result, [value.type for value in values])
    function = cgutils.get_or_insert_function(builder.module, kind, name.format(f"v{vector.count}{lane}"))
    return builder.call(function, values)


def _define(function: Callable[..., Any], instruction: str) -> None:
    """`instruction` is a comparison's sign, or a method of LLVM's builder."""
    compares = not instruction[0].isalpha()

    def typer(left: Any, right: Any) -> Any:
        vector = _shared(left, right)
        return Vector(types.boolean, vector.lanes) if vector and compares else vector

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = _shared(*signature.args)
        values, is_float = (
            _as(context, builder, vector, signature.args, values),
            vector.dtype == types.float32,
        )
        if not compares:
            return getattr(builder, "f" * is_float + instruction)(*values)
        compare_floats = builder.fcmp_unordered if instruction == "!=" else builder.fcmp_ordered
        return (compare_floats if is_float else builder.icmp_unsigned)(instruction, *values)

    type_callable(function)(lambda _: typer)
    for pair in ((Vector, Vector), (Vector, types.Number), (types.Number, Vector)):
        lower_builtin(function, *pair)(emit)


_ARITHMETIC = {"add": "add", "sub": "sub", "mul": "mul", "truediv": "div"}
_BITWISE = {"and_": "and_", "or_": "or_", "xor": "xor", "lshift": "shl", "rshift": "lshr"}
_COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
for _name, _instruction in (_ARITHMETIC | _BITWISE | _COMPARISONS).items():
    _define(getattr(operator, _name), _instruction)


@intrinsic(prefer_literal=True)
def lane_numbers(_: Any, dtype: Any, lanes: Any) -> Any:
    """0, 1, 2 and so on. Here and in the loads, `lanes` is a constant."""
    vector = Vector(dtype.instance_type, lanes.literal_value)
    return vector(dtype, lanes), lambda context, *_: context.get_value_type(vector)(list(range(vector.lanes)))


@intrinsic
def resized(_: Any, vector: Any, dtype: Any) -> Any:
    """Integers or booleans as integers of another size."""
    result = Vector(dtype.instance_type, vector.lanes)

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        kind = context.get_value_type(result)
        grows = kind.element.width > values[0].type.element.width
        return (builder.zext if grows else builder.trunc)(values[0], kind)

    return result(vector, dtype), emit


@intrinsic
def as_floats(_: Any, vector: Any) -> Any:
    """Integers as float32."""
    result = Vector(types.float32, vector.lanes)
    return result(vector), lambda context, builder, _, values: builder.uitofp(
        *values, context.get_value_type(result)
    )


@intrinsic
def where(_: Any, condition: Any, chosen: Any, otherwise: Any) -> Any:
    vector = _shared(chosen, otherwise)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(values[0], *_as(context, builder, vector, signature.args[1:], values[1:]))

    return vector(condition, chosen, otherwise), emit


@intrinsic
def multiply_add(_: Any, left: Any, right: Any, added: Any) -> Any:
    """Of floats, in one instruction where the processor has it."""
    vector = _shared(left, right, added)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        values = _as(context, builder, vector, signature.args, values)
        return call_llvm(builder, "llvm.fmuladd.{}", values[0].type, values[0].type, *values)

    return vector(left, right, added), emit


@intrinsic
def bit_count(_: Any, value: Any) -> Any:
    """The bits that are set in an integer, or in each lane."""

    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        if isinstance(value, Vector):
            return call_llvm(builder, "llvm.ctpop.{}", values[0].type, values[0].type, *values)
        return builder.ctpop(*values)

    return value(value), emit


@intrinsic
def as_bits(_: Any, condition: Any) -> Any:
    """Up to 64 booleans as one integer, the first lane lowest."""

    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        return builder.zext(builder.bitcast(values[0], ir.IntType(condition.lanes)), _INT64)

    return types.int64(condition), emit


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The place of the lowest bit that is set. There must be one."""
    return types.int64(types.int64), lambda _, builder, __, values: builder.cttz(*values, cgutils.true_bit)


def _locate(context: Any, builder: Any, kind: Any, vector: Vector, values: Any) -> tuple[Any, Any, Any]:
    """For a matrix, a row and a column: the address, whether the vector fits, and the lanes that do."""
    if kind.ndim != 2 or kind.layout != "C" or kind.dtype != vector.dtype:
        raise TypeError(f"A {vector} cannot lie in {kind}.")
    matrix, row, column = context.make_array(kind)(context, builder, values[0]), values[1], values[2]
    width = builder.extract_value(matrix.shape, 1)
    address = builder.gep(matrix.data, [builder.add(builder.mul(row, width), column)])
    room = builder.sub(width, column)
    numbers = ir.Constant(ir.VectorType(_INT32, vector.lanes), list(range(vector.lanes)))
    return (
        builder.bitcast(address, context.get_value_type(vector).as_pointer()),
        builder.icmp_signed(">=", room, _INT64(vector.lanes)),
        builder.icmp_signed("<", numbers, in_every_lane(builder, builder.trunc(room, _INT32), vector.lanes)),
    )


@intrinsic(prefer_literal=True)
def load_row(_: Any, matrix: Any, row: Any, lanes: Any) -> Any:
    """A row of a matrix that is exactly `lanes` wide."""
    vector = Vector(matrix.dtype, lanes.literal_value)

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        first, _, _ = _locate(context, builder, matrix, vector, [values[0], _INT64(0), _INT64(0)])
        return builder.load(builder.gep(first, [values[1]]), align=1)

    return vector(matrix, types.int64, lanes), emit


@intrinsic
def store_row(_: Any, matrix: Any, row: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        first, _, _ = _locate(context, builder, matrix, vector, [values[0], _INT64(0), _INT64(0)])
        builder.store(values[2], builder.gep(first, [values[1]]), align=1)

    return types.void(matrix, types.int64, vector), emit


@intrinsic(prefer_literal=True)
def load(_: Any, matrix: Any, row: Any, column: Any, lanes: Any) -> Any:
    """Part of a row, from `column` on. Lanes past the row's end are 0."""
    vector = Vector(matrix.dtype, lanes.literal_value)

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        address, fits, inside = _locate(context, builder, matrix, vector, values)
        kind = context.get_value_type(vector)
        loaded = cgutils.alloca_once(builder, kind)
        with builder.if_else(fits) as (whole, part):  # A mask is slow on some processors.
            with whole:
                builder.store(builder.load(address, align=1), loaded)
            with part:
                masked = address, _INT32(1), inside, kind(None)
                builder.store(call_llvm(builder, "llvm.masked.load.{}.p0", kind, kind, *masked), loaded)
        return builder.load(loaded)

    return vector(matrix, types.int64, types.int64, lanes), emit


@intrinsic
def store(_: Any, matrix: Any, row: Any, column: Any, vector: Any) -> Any:
    """Lanes past the row's end are dropped."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        address, fits, inside = _locate(context, builder, matrix, vector, values)
        with builder.if_else(fits) as (whole, part):
            with whole:
                builder.store(values[3], address, align=1)
            with part:
                masked = values[3], address, _INT32(1), inside
                call_llvm(builder, "llvm.masked.store.{}.p0", values[3].type, ir.VoidType(), *masked)

    return types.void(matrix, types.int64, types.int64, vector), emit
