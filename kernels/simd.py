"""Vectors of 16 floats inside kernels, for recurrences that LLVM does not vectorise well itself.

They add, subtract and multiply lane by lane. LLVM maps them onto whatever registers the processor
has, with the same rounding on each. Nothing here checks bounds.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

LANES = 16

_IR_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_IR_MASK = ir.VectorType(ir.IntType(1), LANES)


class _Vector(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Vector")


_VECTOR = _Vector()
register_model(_Vector)(lambda manager, kind: models.PrimitiveModel(manager, kind, _IR_VECTOR))


def aligned_zeros(size: int) -> NDArray[np.float64]:
    """Starting on a cache line: a load that straddles two has to wait for the store before it."""
    spare = np.zeros(size + LANES)
    return spare[-spare.ctypes.data % 64 // spare.itemsize :][:size]


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind = signature.args[0]
    if kind.dtype != types.float64 or kind.layout != "C":
        raise TypeError("vectors come from contiguous arrays of float64")
    array = context.make_array(kind)(context, builder, arguments[0])
    return builder.bitcast(cgutils.gep(builder, array.data, arguments[1]), _IR_VECTOR.as_pointer())


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """The lanes from a flat index on."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=8)

    return _VECTOR(array, types.int64), build


@intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=8)

    return types.none(array, types.int64, _VECTOR), build


@intrinsic
def splat(_: Any, value: Any) -> Any:
    """One value in every lane."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_IR_VECTOR(None), arguments[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

    return _VECTOR(types.float64), build


@intrinsic
def greater(_: Any, left: Any, right: Any) -> Any:
    """A mask with one bit for each lane, the first lowest."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.bitcast(builder.fcmp_ordered(">", *arguments), ir.IntType(LANES))

    return types.uint16(_VECTOR, _VECTOR), build


@intrinsic
def where(_: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.bitcast(arguments[0], _IR_MASK), *arguments[1:])

    return _VECTOR(types.uint16, _VECTOR, _VECTOR), build


def _define(python_operator: Any, instruction: str) -> None:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(*arguments)

    lower_builtin(python_operator, _Vector, _Vector)(build)
    type_callable(python_operator)(
        lambda _: lambda left, right: _VECTOR if left == right == _VECTOR else None
    )


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
