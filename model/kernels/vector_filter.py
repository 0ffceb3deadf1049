"""Registers of unsigned integers, against a limit: counting those within it, and keeping them.

Each function is for kernels, and takes an array whose type says how wide the integers are.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from ..arrays import Array
from .compiling import call_llvm, has_feature, reduced, repeated
from .lanes import LANES, LANES_TYPE, VECTOR, Lanes

REGISTER_BYTES = LANES // 8


def can_compress() -> bool:
    return has_feature("avx512vbmi2")


def _integers(builder: Any, register: Any, like: Any) -> Any:
    bits = like.dtype.bitwidth
    return builder.bitcast(register, ir.VectorType(ir.IntType(bits), LANES // bits))


def _within(builder: Any, values: Any, limit: Any) -> Any:
    limits = repeated(builder, builder.trunc(limit, values.type.element), values.type.count)
    return builder.icmp_unsigned("<=", values, limits)


def _keep_within(_context: Any, register: Any, limit: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        register, limit, target, index = arguments
        values = _integers(builder, register, array)
        within = _within(builder, values, limit)
        if can_compress():  # Otherwise it is compiled, but never called.
            # Packed over itself and then stored: AMD's processors are slow at both shorter ways.
            name = f"x86.avx512.mask.compress.v{values.type.count}{values.type.element}"
            values = call_llvm(builder, name, values.type, values, values, within)
        place = builder.gep(context.make_array(array)(context, builder, target).data, [index])
        builder.store(values, builder.bitcast(place, values.type.as_pointer()), align=1)
        flags = builder.bitcast(within, ir.IntType(values.type.count))
        return builder.add(index, builder.ctpop(builder.zext(flags, index.type)))

    return types.int64(LANES_TYPE, types.int64, array, types.int64), generate


def _plus_within(_context: Any, counts: Any, register: Any, limit: Any, like: Any) -> Any:
    def generate(_target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        counts, values = (_integers(builder, each, like) for each in arguments[:2])
        ones = builder.zext(_within(builder, values, arguments[2]), counts.type)
        return builder.bitcast(builder.add(counts, ones), VECTOR)

    return LANES_TYPE(LANES_TYPE, LANES_TYPE, types.int64, like), generate


def _total(_context: Any, counts: Any, like: Any) -> Any:
    def generate(_target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        counts = _integers(builder, arguments[0], like)
        return builder.zext(reduced(builder, "add", counts), ir.IntType(64))

    return types.int64(LANES_TYPE, like), generate


# Write the values within the limit into the array from an index, and give the index after them.
# A whole register's room is overwritten.
keep_within: Callable[[Lanes, int, Array, int], int] = intrinsic(_keep_within)
# The counts, each one higher if the value in its place is within the limit.
plus_within: Callable[[Lanes, Lanes, int, Array], Lanes] = intrinsic(_plus_within)
# The sum of the counts, which must fit their type.
total: Callable[[Lanes, Array], int] = intrinsic(_total)
