"""What neurons see on their listed wires, as (words, neurons): 16 wires to a word.

The first wire of a word is its top bit. Reading a pixel from memory for each wire is most of a
step's work. With AVX-512, a small layer is looked up in registers instead, a page at a time.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ...arrays import Array, Pixels
from ...kernels.compiling import aligned_zeros, call_llvm, has_feature, kernel, repeated
from ..description import WIRES_PER_WORD

Reader = Callable[[Pixels], Array]

_ABREAST = 64  # Neurons to a register.
_PAGE_BYTES = 128  # Two registers, which one instruction can look up in.
_MOST_PAGED = 2**15  # A wire is two bytes: its byte within a page, and its page and bit.
_BYTES = ir.VectorType(ir.IntType(8), _ABREAST)
_WORDS = ir.VectorType(ir.IntType(16), _ABREAST)


def reader(wires: Array, neurons: int) -> Reader:
    """A function from a flat state of this many neurons to what these wires see of it."""
    if not wires.shape[1]:
        nothing = np.empty((0, len(wires)), np.uint16)
        return lambda _state: nothing
    if neurons >= _MOST_PAGED or not has_feature("avx512vbmi"):
        return lambda state: read_wires(state, wires)
    by_slot = _paged(wires)
    return lambda state: _read_pages(state, by_slot, len(wires))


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
def _paged(wires: Array) -> Pixels:
    """As (blocks of neurons, slots, 2, _ABREAST)."""
    blocks, slots = -(-len(wires) // _ABREAST), wires.shape[1]
    by_slot = aligned_zeros(blocks * slots * 2 * _ABREAST, np.uint8).reshape(-1, slots, 2, _ABREAST)
    for neuron in range(len(wires)):
        block, lane = divmod(neuron, _ABREAST)
        for slot in range(slots):
            page, byte = divmod(np.int64(wires[neuron, slot]) >> 3, _PAGE_BYTES)
            by_slot[block, slot, 0, lane] = byte
            by_slot[block, slot, 1, lane] = page << 3 | wires[neuron, slot] & 7
    return by_slot


@kernel
def _read_pages(state: Pixels, by_slot: Pixels, neurons: int) -> Array:
    pages = aligned_zeros((len(state) // (8 * _PAGE_BYTES) + 1) * _PAGE_BYTES, np.uint8)
    whole = len(state) // 8
    for byte, eight in enumerate(state[: 8 * whole].view(np.uint64)):
        pages[byte] = eight * np.uint64(0x0102040810204080) >> np.uint64(56)  # Bytes to bits.
    for pixel in range(8 * whole, len(state)):
        pages[whole] |= state[pixel] << pixel % 8
    blocks, words = len(by_slot), by_slot.shape[1] // WIRES_PER_WORD
    seen = np.empty(words * neurons + _ABREAST, np.uint16)
    for word in range(words):  # A last block spills into the next word, which then overwrites it.
        for block in range(blocks):
            first = (block * words + word) * WIRES_PER_WORD * 2 * _ABREAST
            _read_word(pages, by_slot, first, seen, word * neurons + block * _ABREAST)
    return seen[: words * neurons].reshape(words, neurons)


def _generate_read_word(context: Any, builder: Any, signature: Any, values: Any) -> None:
    pages, wires, seen = (
        context.make_array(signature.args[k])(context, builder, values[k]) for k in (0, 1, 3)
    )

    def register(array: Any, offset: Any, index: int, kind: Any = _BYTES) -> Any:
        first = builder.bitcast(builder.gep(array.data, [offset]), kind.as_pointer())
        return builder.gep(first, [offset.type(index)])

    def each(value: int) -> Any:
        return _BYTES([value] * _ABREAST)

    def look_up(low: Any, places: Any, high: Any) -> Any:
        return call_llvm(builder, "x86.avx512.vpermi2var.qi.512", _BYTES, low, places, high)

    def eight_wires(first: int) -> Any:
        planes = [builder.load(register(wires, values[2], 2 * first + k)) for k in range(16)]
        found = [cgutils.alloca_once_value(builder, byte) for byte in planes[::2]]
        count = pages.nitems.type
        with cgutils.for_range_slice(builder, count(0), pages.nitems, count(_PAGE_BYTES)) as loop:
            low, high = (builder.load(register(pages, loop[0], half)) for half in (0, 1))
            page = repeated(builder, builder.trunc(loop[1], _BYTES.element), _ABREAST)
            for slot, where in zip(found, planes[1::2], strict=True):
                # A lane holds its byte's place until its page comes, and from then on the byte.
                lanes = builder.load(slot)
                here = builder.icmp_unsigned("==", builder.lshr(where, each(3)), page)
                byte = look_up(low, lanes, high)
                builder.store(builder.select(here, byte, lanes), slot)
        bits, masks = each(0), _BYTES([1 << k % 8 for k in range(_ABREAST)])
        for wire, (slot, where) in enumerate(zip(found, planes[1::2], strict=True)):
            bit = builder.and_(builder.load(slot), look_up(masks, where, masks))
            is_set = builder.icmp_unsigned("!=", bit, each(0))
            bits = builder.select(is_set, builder.add(bits, each(128 >> wire)), bits)
        return builder.zext(bits, _WORDS)

    word = builder.or_(builder.shl(eight_wires(0), _WORDS([8] * _ABREAST)), eight_wires(8))
    builder.store(word, register(seen, values[4], 0, _WORDS), align=2)


def _type_read_word(_context: Any, pages: Any, wires: Any, first: Any, seen: Any, at: Any) -> Any:
    return types.void(pages, wires, types.intp, seen, types.intp), _generate_read_word


_read_word: Callable[[Pixels, Array, int, Array, int], None] = intrinsic(_type_read_word)
