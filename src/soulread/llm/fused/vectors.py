"""A head's features as one value in compiled code, which LLVM keeps in the processor's vector registers."""

from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core.cgutils import get_or_insert_function

from soulread.core.simd import Vector, in_every_lane

intrinsic: Any = extending.intrinsic  # Its type hints count the first argument, which callers do not give.
FLOAT, FLAGS = ir.FloatType(), ("reassoc", "contract", "nsz")


def _address(context: Any, builder: Any, kind: Any, table: Any, row: Any, size: int) -> Any:
    data = context.make_array(kind)(context, builder, table).data
    first = builder.gep(data, [builder.mul(row, row.type(size))])
    return builder.bitcast(first, ir.VectorType(FLOAT, size).as_pointer())


def _is_table(kind: Any) -> bool:
    return kind.dtype == types.float32 and kind.layout == "C"


@intrinsic
def zeros(_: Any, width: Any) -> Any:
    """As long as the tuple `width`, since numba knows a tuple's length when it compiles."""
    return Vector(types.float32, len(width))(width), lambda *_: ir.VectorType(FLOAT, len(width))(None)


@intrinsic
def load(_: Any, table: Any, row: Any, like: Any) -> Any:
    """A row of a table whose last axis is as long as `like`. Rows are counted through all other axes."""

    def emit(context: Any, builder: Any, __: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, table, args[0], args[1], like.lanes), align=4)

    return (like(table, types.intp, like), emit) if _is_table(table) else None


@intrinsic
def store(_: Any, table: Any, row: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, __: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, table, args[0], args[1], vector.lanes), align=4)

    return (types.void(table, types.intp, vector), emit) if _is_table(table) else None


@intrinsic
def add_scaled(_: Any, total: Any, factor: Any, vector: Any) -> Any:
    def emit(__: Any, builder: Any, ___: Any, args: Any) -> Any:
        factors = in_every_lane(builder, args[1], total.lanes)
        return builder.fadd(args[0], builder.fmul(factors, args[2], flags=FLAGS), flags=FLAGS)

    return total(total, types.float32, total), emit


@intrinsic
def dot(_: Any, left: Any, right: Any) -> Any:
    def emit(__: Any, builder: Any, ___: Any, args: Any) -> Any:
        kind = ir.FunctionType(FLOAT, [FLOAT, args[0].type])
        summed = get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.fadd.v{left.lanes}f32")
        return builder.call(summed, [FLOAT(0), builder.fmul(*args, flags=FLAGS)], fastmath=FLAGS)

    return types.float32(left, left), emit
