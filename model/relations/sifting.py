"""Arrays of unsigned integers as whole registers, and sifting out those above a limit."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ..arrays import Array
from ..compiling import has_feature, repeated
from ..information.lanes import LANES, LANES_TYPE, Lanes

REGISTER_BYTES = LANES // 8


def can_sift() -> bool:
    return has_feature("avx512vbmi2")


def _generate_sift(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    register, limit, array, index = arguments
    bits = signature.args[2].dtype.bitwidth
    vector = ir.VectorType(ir.IntType(bits), LANES // bits)
    values, kept = builder.bitcast(register, vector), index.type(vector.count)
    if can_sift():  # Otherwise it is compiled, but never called.
        limits = repeated(builder, builder.trunc(limit, vector.element), vector.count)
        within = builder.icmp_unsigned("<=", values, limits)
        kind = ir.FunctionType(vector, [vector, vector, within.type])
        name = f"llvm.x86.avx512.mask.compress.v{vector.count}i{bits}"
        # Packed over itself and then stored: AMD's processors are slow at both shorter ways.
        compress = cgutils.get_or_insert_function(builder.module, kind, name)
        values = builder.call(compress, [values, values, within])
        flags = builder.bitcast(within, ir.IntType(vector.count))
        kept = builder.ctpop(builder.zext(flags, index.type))
    data = context.make_array(signature.args[2])(context, builder, array).data
    place = builder.bitcast(builder.gep(data, [index]), vector.as_pointer())
    builder.store(values, place, align=1)
    return builder.add(index, kept)


def _type_sift(_context: Any, register: Any, limit: Any, array: Any, index: Any) -> Any:
    return types.int64(LANES_TYPE, types.int64, array, types.int64), _generate_sift


# Inside a kernel: write those of a register's values that are within a limit into an array, from
# an index, and give the index after them. A whole register's room is overwritten.
sift: Callable[[Lanes, int, Array, int], int] = intrinsic(_type_sift)
