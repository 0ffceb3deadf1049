"""Four Markov chains side by side: a 64-bit word holds a 16-bit lane for each.

A neuron's row has one word for each exemplar, and is worked on a block of four words at a time.
That is written as vectors, because LLVM leaves so short a loop scalar. Where distances are small,
exemplars are *paired*: a lane holds a byte for each of two, which halves the row.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ..arrays import Array
from ..kernels.compiling import inlined

CHAINS = BLOCK = 4
MOST_IN_A_LANE = 0xFFFF
ONES = np.uint64(0x0001_0001_0001_0001)
# These mark the distances to exemplars that teach the other colour.
OPPOSING, OPPOSING_BYTE = 0x8000, 0x80
_VECTOR = ir.VectorType(ir.IntType(16), CHAINS * BLOCK)


@inlined
def lane(word: np.uint64, chain: int) -> int:
    return np.int64(word >> np.uint64(16 * chain)) & MOST_IN_A_LANE  # type: ignore[return-value]


def _blocks(
    target: Any, builder: Any, signature: Any, arguments: Any, bits: int
) -> tuple[Any, Any]:
    """The number of blocks in a row, and a function from a block to its address and moved value."""
    table, move = (
        target.make_array(signature.args[i])(target, builder, arguments[i]) for i in (0, 2)
    )
    start = builder.gep(table.data, [builder.mul(arguments[1], move.nitems)])

    def moved(block: Any) -> tuple[Any, Any]:
        place, step = (
            builder.gep(builder.bitcast(words, _VECTOR.as_pointer()), [block])
            for words in (start, move.data)
        )
        lanes = builder.add(builder.load(place, align=8), builder.load(step, align=8))
        return place, builder.bitcast(lanes, ir.VectorType(ir.IntType(bits), 64 * BLOCK // bits))

    return builder.udiv(move.nitems, move.nitems.type(BLOCK)), moved


def _shift(_context: Any, distances: Any, _row: Any, move: Any) -> Any:
    def generate(target: Any, builder: Any, signature: Any, arguments: Any) -> None:
        count, moved = _blocks(target, builder, signature, arguments, 16)

        def shifted(block: Any) -> None:
            place, lanes = moved(block)
            builder.store(lanes, place, align=8)

        shifted(count.type(0))
        with cgutils.for_range(builder, count, count.type(1)) as loop:
            shifted(loop.index)

    return types.void(distances, types.uint64, move), generate


def _nearest(bits: int) -> Callable[[Array, Any, Array], tuple[np.uint64, np.uint64]]:
    def generate(target: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def least(one: Any, other: Any, compare: Any = builder.icmp_unsigned) -> Any:
            return builder.select(compare("<", one, other), one, other)

        def words(one: Any, other: Any, *which: int) -> Any:
            width = 64 // bits
            places = [width * word + place for word in which for place in range(width)]
            return builder.shuffle_vector(
                one, other, ir.VectorType(ir.IntType(32), len(places))(places)
            )

        count, moved = _blocks(target, builder, signature, arguments, bits)
        first = moved(count.type(0))[1]
        agreeing, opposing = (cgutils.alloca_once_value(builder, first) for _ in range(2))
        with cgutils.for_range(builder, count, count.type(1)) as loop:
            lanes = moved(loop.index)[1]
            builder.store(least(builder.load(agreeing), lanes), agreeing)
            # Read as signed, the marked distances are the lowest.
            builder.store(least(builder.load(opposing), lanes, builder.icmp_signed), opposing)
        marks = first.type([1 << bits - 1] * first.type.count)
        colours = builder.load(agreeing), builder.xor(builder.load(opposing), marks)
        pairs = least(words(*colours, 0, 4, 2, 6), words(*colours, 1, 5, 3, 7))
        found = least(words(pairs, pairs, 0, 1), words(pairs, pairs, 2, 3))
        if bits == 8:
            lanes = builder.bitcast(found, ir.VectorType(ir.IntType(16), 2 * CHAINS))
            low, eight = (lanes.type([value] * 2 * CHAINS) for value in (0xFF, 8))
            found = least(builder.and_(lanes, low), builder.lshr(lanes, eight))
        found = builder.bitcast(found, ir.VectorType(count.type, 2))
        return cgutils.pack_array(
            builder, [builder.extract_element(found, count.type(i)) for i in range(2)]
        )

    def typed(_context: Any, distances: Any, _row: Any, move: Any) -> Any:
        return types.UniTuple(types.uint64, 2)(distances, types.uint64, move), generate

    return intrinsic(typed)  # type: ignore[no-any-return]


# Inside a kernel: add `move` to one row of `distances`, lane by lane.
shift: Callable[[Array, Any, Array], None] = intrinsic(_shift)
# The least agreeing and the least opposing distances that the row would have after that shift.
nearest, nearest_of_paired = _nearest(16), _nearest(8)
