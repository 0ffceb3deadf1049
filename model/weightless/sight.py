"""What neurons see on their listed wires, as (words, neurons): 16 wires to a word.

The first wire of a word is its top bit. Reading a pixel from memory for each wire is most of a
step's work. With AVX-512, a layer of the paper's size fits in the registers instead.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ..arrays import Array, Pixels
from ..compiling import has_feature, kernel
from .description import WIRES_PER_WORD

Reader = Callable[[Pixels], Array]

_ABREAST = 32  # Neurons to a register.
_PAGES, _PAGE_BITS = 10, 1024  # A page is two registers, which one instruction can look up in.
_VECTOR = ir.VectorType(ir.IntType(16), _ABREAST)


def reader(wires: Array, neurons: int) -> Reader:
    """A function from a flat state of this many neurons to what these wires see of it."""
    if not wires.shape[1]:
        nothing = np.empty((0, len(wires)), np.uint16)
        return lambda _state: nothing
    if neurons >= _PAGES * _PAGE_BITS or not has_feature("avx512bw"):
        return lambda state: read_wires(state, wires)
    padded = np.pad(wires, ((0, -len(wires) % _ABREAST), (0, 0)))
    blocks = padded.reshape(len(padded) // _ABREAST, _ABREAST, wires.shape[1])
    by_slot = np.ascontiguousarray(blocks.transpose(0, 2, 1))
    return lambda state: _read_from_registers(
        np.packbits(state, bitorder="little"), by_slot, len(wires)
    )


@kernel
def read_wires(state: Pixels, wires: Array) -> Array:
    lines = np.zeros(len(state) + 1, np.uint8)
    for neuron in range(len(state)):
        lines[neuron] = state[neuron]
    words = wires.shape[1] // WIRES_PER_WORD
    seen = np.empty((words, len(wires)), np.uint16)
    for neuron in range(len(wires)):
        for word in range(words):
            first = np.uint64(word * WIRES_PER_WORD)
            bits = np.uint64(0)
            for wire in range(WIRES_PER_WORD):
                bits = bits + bits + np.uint64(lines[wires[neuron, first + np.uint64(wire)]])
            seen[word, neuron] = bits
    return seen


@kernel
def _read_from_registers(bits: Pixels, by_slot: Array, neurons: int) -> Array:
    pages = np.zeros(_PAGES * _PAGE_BITS // 8, np.uint8)
    for index in range(len(bits)):
        pages[index] = bits[index]
    blocks, words = len(by_slot), by_slot.shape[1] // WIRES_PER_WORD
    seen = np.empty(words * neurons + _ABREAST, np.uint16)
    for word in range(words):  # A last block spills into the next word, which then overwrites it.
        for block in range(blocks):
            first = (block * words + word) * WIRES_PER_WORD * _ABREAST
            _read_word(pages, by_slot, first, seen, word * neurons + block * _ABREAST)
    return seen[: words * neurons].reshape(words, neurons)


def _generate_read_word(context: Any, builder: Any, signature: Any, values: Any) -> None:
    def vectors(argument: int, offset: Any) -> Callable[[int], Any]:
        data = context.make_array(signature.args[argument])(context, builder, values[argument]).data
        first = builder.bitcast(builder.gep(data, [offset]), _VECTOR.as_pointer())
        return lambda index: builder.gep(first, [ir.IntType(32)(index)])

    def each(value: int) -> Any:
        return _VECTOR([value] * _ABREAST)

    name, kind = "llvm.x86.avx512.vpermi2var.hi.512", ir.FunctionType(_VECTOR, [_VECTOR] * 3)
    look_up = cgutils.get_or_insert_function(builder.module, kind, name)
    half_at, slot_at, seen = vectors(0, ir.IntType(64)(0)), vectors(1, values[2]), each(0)
    halves = [builder.load(half_at(half), align=1) for half in range(2 * _PAGES)]
    for slot in range(WIRES_PER_WORD):
        pixel = builder.load(slot_at(slot), align=2)
        place, page_bit = builder.lshr(pixel, each(4)), _PAGE_BITS
        found = [
            builder.call(look_up, [low, place, high])
            for low, high in zip(halves[::2], halves[1::2], strict=True)
        ]
        while len(found) > 1:  # Each bit of the page's number halves the candidates.
            is_odd = builder.icmp_unsigned("!=", builder.and_(pixel, each(page_bit)), each(0))
            pairs = zip(found[::2], found[1::2], strict=False)
            odd_one_out = found[len(found) // 2 * 2 :]
            found = [builder.select(is_odd, odd, even) for even, odd in pairs] + odd_one_out
            page_bit *= 2
        bit = builder.and_(builder.lshr(found[0], builder.and_(pixel, each(15))), each(1))
        seen = builder.or_(builder.add(seen, seen), bit)
    builder.store(seen, vectors(3, values[4])(0), align=2)


def _type_read_word(_context: Any, pages: Any, wires: Any, first: Any, seen: Any, at: Any) -> Any:
    return types.void(pages, wires, types.intp, seen, types.intp), _generate_read_word


_read_word: Callable[[Pixels, Array, int, Array, int], None] = intrinsic(_type_read_word)
