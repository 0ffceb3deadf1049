"""Arithmetic on 512 numbers at once, for kernels.

A Number is a tuple of *planes*: plane b holds bit b of each lane's number. The functions here run
while a kernel is compiled, and leave only their gates, so that every plane stays in a register.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ...arrays import Array
from ...kernels.compiling import call_llvm, has_feature
from ...kernels.lanes import LANES_TYPE, VECTOR, Lanes, row_address, spread_value

Number = tuple[Lanes, ...]

_INT = ir.IntType(64)
# Each bit of each byte, as 0 or -1. Spreading one from memory takes no arithmetic.
_FILLS = -(np.arange(256)[:, None] >> np.arange(8) & 1).astype(np.int32)


@dataclass(frozen=True)
class _Signal:
    """Lanes, while they are being compiled."""

    builder: Any
    value: Any

    def __and__(self, other: "_Signal") -> "_Signal":
        return _Signal(self.builder, self.builder.and_(self.value, other.value))

    def __or__(self, other: "_Signal") -> "_Signal":
        return _Signal(self.builder, self.builder.or_(self.value, other.value))

    def __xor__(self, other: "_Signal") -> "_Signal":
        return _Signal(self.builder, self.builder.xor(self.value, other.value))

    def gate(self, table: int, b: "_Signal", c: "_Signal") -> "_Signal":
        """Bit 4a + 2b + c of the truth table, which is one instruction of AVX-512."""
        name, inputs = (
            "x86.avx512.pternlog.q.512",
            (self.value, b.value, c.value, ir.IntType(32)(table)),
        )
        return _Signal(self.builder, call_llvm(self.builder, name, VECTOR, *inputs))

    @property
    def zero(self) -> "_Signal":
        return _Signal(self.builder, VECTOR(None))


def _add_three(a: _Signal, b: _Signal, c: _Signal) -> tuple[_Signal, _Signal]:
    """The sum and the carry."""
    if has_feature("avx512f"):
        # An instruction overwrites one of its inputs. With the carry taken from the sum, none of
        # them has to be copied first.
        total = a.gate(0x96, b, c)
        return total, b.gate(0xD4, c, total)
    return a ^ b ^ c, (a & b) ^ ((a ^ b) & c)


def _borrow(a: _Signal, b: _Signal, borrow: _Signal) -> _Signal:
    """Of a − b − borrow."""
    if has_feature("avx512f"):
        return a.gate(0x8E, b, borrow)
    return borrow ^ ((a ^ b) & (b ^ borrow))


def _circuit(build: Callable[..., Any]) -> Callable[..., Any]:
    """It takes Lanes and Numbers, and gives Lanes or a Number like its first argument."""
    gives_lanes = build.__annotations__["return"] is _Signal

    def typed(_context: Any, *kinds: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            def wires(value: Any) -> Any:
                if value.type == VECTOR:
                    return _Signal(builder, value)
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
def is_less(one: list[_Signal], other: list[_Signal]) -> _Signal:
    borrow = one[0].zero
    for a, b in zip(one, other, strict=True):
        borrow = _borrow(a, b, borrow)
    return borrow


@_circuit
def differs(one: list[_Signal], other: list[_Signal]) -> _Signal:
    return reduce(_Signal.__or__, map(_Signal.__xor__, one, other))


@_circuit
def replaced(number: list[_Signal], lanes: _Signal, other: list[_Signal]) -> list[_Signal]:
    """The number, with the other in these lanes."""
    return [old ^ (lanes & (old ^ new)) for old, new in zip(number, other, strict=True)]


@_circuit
def plus(number: list[_Signal], bits: list[_Signal]) -> list[_Signal]:
    """Add single bits, a power of two of them, with carry-save adders.

    A bit waits at its plane only until a second comes, so that few need a register at once.
    """
    planes, waiting = list(number), dict[int, _Signal]()
    for bit in bits:
        place = 0
        while place in waiting:
            planes[place], bit = _add_three(planes[place], waiting.pop(place), bit)
            place += 1
        waiting[place] = bit
    ((first, carry),) = waiting.items()
    for place in range(first, len(planes)):
        planes[place], carry = planes[place] ^ carry, planes[place] & carry
    return planes


@_circuit
def added(number: list[_Signal], other: list[_Signal]) -> list[_Signal]:
    """The sum, which must fit the planes of the first."""
    planes, carry = [], number[0].zero
    for a, b in zip(number, other + [carry] * len(number), strict=False):
        plane, carry = _add_three(a, b, carry)
        planes.append(plane)
    return planes


@_circuit
def plus_minus_bit(number: list[_Signal], up: _Signal, down: _Signal) -> list[_Signal]:
    """Plus one in the lanes of `up`, and less one in those of `down`."""
    return _plus_minus_bit(number, up ^ down, down)


def _plus_minus_bit(number: list[_Signal], carry: _Signal, down: _Signal) -> list[_Signal]:
    planes = []
    for plane in number:
        planes.append(plane ^ carry)
        carry = carry & (plane ^ down)
    return planes


@_circuit
def plus_minus(number: list[_Signal], gained: list[_Signal], lost: list[_Signal]) -> list[_Signal]:
    """Plus one shorter number, and less another. Above their planes, it moves by one at most."""
    planes, carry, borrow = [], number[0].zero, number[0].zero
    for plane, more, less in zip(number, gained, lost, strict=False):
        plane, carry = _add_three(plane, more, carry)
        planes.append(plane ^ less ^ borrow)
        borrow = _borrow(plane, less, borrow)
    return planes + _plus_minus_bit(number[len(planes) :], carry ^ borrow, borrow)


def _load_number(_context: Any, array: Any, index: Any, planes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        rows = _rows(context, builder, signature, values, len(planes))
        bits = [builder.load(row, align=8) for row in rows]
        return context.make_tuple(builder, signature.return_type, bits)

    return types.UniTuple(LANES_TYPE, len(planes))(array, types.int64, planes), generate


def _store_number(_context: Any, array: Any, index: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        for plane, row in enumerate(_rows(context, builder, signature, values, len(number))):
            builder.store(builder.extract_value(values[2], plane), row, align=8)

    return types.void(array, types.int64, number), generate


def _rows(context: Any, builder: Any, signature: Any, values: Any, planes: int) -> list[Any]:
    first = row_address(
        context, builder, signature, [values[0], builder.mul(values[1], _INT(planes))]
    )
    return [builder.gep(first, [_INT(plane)]) for plane in range(planes)]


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
# An array holds Numbers one after another, with a row for each plane. The index counts Numbers.
load_number: Callable[[Array, int, tuple[int, ...]], Number] = intrinsic(_load_number)
store_number: Callable[[Array, int, Number], None] = intrinsic(_store_number)
