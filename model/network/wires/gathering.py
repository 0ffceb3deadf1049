"""What neurons see on their listed wires, as (words, neurons): 16 wires to a word.

The first wire of a word is its top bit. Reading a pixel from memory for each wire is most of a
step's work. With AVX-512, a small layer is looked up in registers instead, a page at a time.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ...arrays import Array, Pixels
from ...kernels.compiling import call_llvm, has_feature, kernel, repeated
from ...kernels.lanes import zeros
from ..description import WIRES_PER_WORD

Reader = Callable[[Pixels], Array]

_ABREAST = 64  # Neurons to a register.
_PAGE_BYTES = 128  # Two registers, which one instruction can look up in.
_MOST_PAGED = 2**15  # A wire is two bytes: its byte within a page, and its page and bit.
_BYTES = ir.VectorType(ir.IntType(8), _ABREAST)
_WORDS = ir.VectorType(ir.IntType(16), _ABREAST)


def is_paged(neurons: int) -> bool:
    return neurons < _MOST_PAGED and has_feature("avx512vbmi")


def reader(wires: Array, neurons: int) -> Reader:
    """A function from a flat state of this many neurons to what these wires see of it."""
    if not wires.shape[1]:
        nothing = np.empty((0, len(wires)), np.uint16)
        return lambda _state: nothing
    if not is_paged(neurons):
        return partial(read_wires, wires=wires)
    return partial(_read_paged, _paged(wires), len(wires))


def read_wires(state: Pixels, wires: Array) -> Array:
    lines = np.empty(len(state) + 1, np.uint8)
    lines[:-1], lines[-1] = state, 0
    seen = np.empty((wires.shape[1] // WIRES_PER_WORD, len(wires)), np.uint16)
    _read_lines(lines, wires, seen)
    return seen


@kernel
def _read_lines(lines: Pixels, wires: Array, seen: Array) -> None:
    for neuron in range(len(wires)):
        for word in range(len(seen)):
            first = np.uint64(word * WIRES_PER_WORD)
            bits = np.uint64(0)
            for wire in range(WIRES_PER_WORD):
                bits = bits + bits + np.uint64(lines[wires[neuron, first + np.uint64(wire)]])
            seen[word, neuron] = bits


def _paged(wires: Array) -> Pixels:
    """As (blocks of neurons, slots, 2, _ABREAST): a wire's byte in its page; its page and bit."""
    padded = np.pad(wires, ((0, -len(wires) % _ABREAST), (0, 0)))
    blocks = padded.reshape(-1, _ABREAST, wires.shape[1]).transpose(0, 2, 1).copy()
    by_slot = zeros(2 * blocks.size // _ABREAST).view(np.uint8)
    by_slot = by_slot.reshape(len(blocks), -1, 2, _ABREAST)
    by_slot[:, :, 0] = blocks >> 3 & _PAGE_BYTES - 1
    by_slot[:, :, 1] = blocks // (8 * _PAGE_BYTES) << 3 | blocks & 7
    return by_slot


def _read_paged(by_slot: Pixels, readers: int, state: Pixels) -> Array:
    pages = np.zeros((len(state) // (8 * _PAGE_BYTES) + 1) * _PAGE_BYTES, np.uint8)
    pages[: -(-len(state) // 8)] = np.packbits(state, bitorder="little")
    words = by_slot.shape[1] // WIRES_PER_WORD
    seen = np.empty(words * readers + _ABREAST, np.uint16)
    _read_pages(pages, by_slot, readers, seen)
    return seen[: words * readers].reshape(words, readers)


@kernel
def _read_pages(pages: Pixels, by_slot: Pixels, readers: int, seen: Array) -> None:
    words = by_slot.shape[1] // WIRES_PER_WORD
    for word in range(words):  # A last block spills into the next word, which then overwrites it.
        for block in range(len(by_slot)):
            first = (block * words + word) * WIRES_PER_WORD * 2 * _ABREAST
            _read_word(pages, by_slot, first, seen, word * readers + block * _ABREAST)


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
            low, high = (builder.load(register(pages, loop[0], half), align=1) for half in (0, 1))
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
