"""Arithmetic on 512 numbers at once, for kernels.

A Number is a tuple of *planes*: plane b holds bit b of each lane's number. The functions here run
while a kernel is compiled, and leave only their gates, so that every plane stays in a register.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ...kernels.compiling import call_llvm, has_feature
from ...kernels.lanes import LANES_TYPE, VECTOR, Lanes, spread_value

Number = tuple[Lanes, ...]

_INT = ir.IntType(64)
# Each bit of each byte, as 0 or -1. Spreading one from memory takes no arithmetic.
_FILLS = -(np.arange(256)[:, None] >> np.arange(8) & 1).astype(np.int32)


@dataclass(frozen=True)
class _Wire:
    """Lanes, while they are being compiled."""

    builder: Any
    value: Any

    def gate(self, table: int, b: "_Wire", c: "_Wire") -> "_Wire":
        """Bit 4a + 2b + c of the truth table. AVX-512 has one instruction for any table."""
        builder, (x, y, z) = self.builder, (self.value, b.value, c.value)
        if has_feature("avx512f"):
            name = "x86.avx512.pternlog.q.512"
            value = call_llvm(builder, name, VECTOR, x, y, z, ir.IntType(32)(table))
        else:
            differ = builder.xor(x, y)
            value = {
                _SUM: lambda: builder.xor(differ, z),
                _CARRY: lambda: builder.xor(
                    x, builder.and_(differ, builder.xor(x, builder.not_(z)))
                ),
                _BORROW: lambda: builder.xor(z, builder.and_(differ, builder.xor(y, z))),
                _CHOICE: lambda: builder.xor(z, builder.and_(x, builder.xor(y, z))),
            }[table]()
        return _Wire(builder, value)

    @property
    def zero(self) -> "_Wire":
        return _Wire(self.builder, VECTOR(None))


# The carry is taken from two of the bits and the sum of all three. An instruction overwrites one
# of its inputs, and this way none of them has to be copied first.
_SUM, _CARRY, _BORROW, _CHOICE = 0x96, 0xD4, 0x8E, 0xCA


def _circuit(build: Callable[..., Any]) -> Callable[..., Any]:
    """It takes Lanes and Numbers, and gives Lanes or a Number like its first argument."""
    gives_lanes = build.__annotations__["return"] is _Wire

    def typed(_context: Any, *kinds: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            def wires(value: Any) -> Any:
                if value.type == VECTOR:
                    return _Wire(builder, value)
                return [wires(each) for each in cgutils.unpack_tuple(builder, value)]

            built = build(*wires(values[0]))
            if gives_lanes:
                return built.value
            return context.make_tuple(builder, signature.return_type, [w.value for w in built])

        result = LANES_TYPE if gives_lanes else kinds[0]
        return result(types.StarArgTuple.from_types(kinds)), generate

    compiled: Callable[..., Any] = intrinsic(typed)
    return compiled


@_circuit
def is_less(one: list[_Wire], other: list[_Wire]) -> _Wire:
    borrow = one[0].zero
    for a, b in zip(one, other, strict=True):
        borrow = a.gate(_BORROW, b, borrow)
    return borrow


@_circuit
def replaced(number: list[_Wire], lanes: _Wire, other: list[_Wire]) -> list[_Wire]:
    """The number, with the other in these lanes."""
    return [lanes.gate(_CHOICE, new, old) for old, new in zip(number, other, strict=True)]


@_circuit
def plus(number: list[_Wire], bits: list[_Wire]) -> list[_Wire]:
    """Add single bits, with carry-save adders: each plane passes half as many to the next."""
    planes = []
    for plane in number:
        carries, bits = [], bits + [plane.zero] * (len(bits) % 2)
        for a, b in zip(bits[::2], bits[1::2], strict=True):
            plane = plane.gate(_SUM, a, b)
            carries.append(a.gate(_CARRY, b, plane))
        planes.append(plane)
        bits = carries
    return planes


def _constant(_context: Any, value: Any, planes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        fills = context.make_constant_array(builder, types.int32[::1], _FILLS.ravel())
        table = context.make_array(types.int32[::1])(context, builder, fills).data
        bits = []
        for plane in range(len(planes)):
            byte = builder.and_(builder.lshr(values[0], _INT(plane // 8 * 8)), _INT(255))
            row = builder.gep(table, [builder.mul(byte, _INT(8))])
            bits.append(spread_value(builder, builder.load(builder.gep(row, [_INT(plane % 8)]))))
        return context.make_tuple(builder, signature.return_type, bits)

    return types.UniTuple(LANES_TYPE, len(planes))(types.int64, planes), generate


# The same value in every lane, with as many planes as a tuple has items.
constant: Callable[[int, tuple[int, ...]], Number] = intrinsic(_constant)
