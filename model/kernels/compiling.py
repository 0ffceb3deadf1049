"""How a function becomes a Numba kernel.

Numba's cache notices edits to a kernel's own file only. After editing a kernel that another
file's kernels call, delete the `__pycache__` folders.
"""

import contextlib
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, event
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from ..arrays import Array
from .cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile on first use, and release the GIL, so that threads can share the work."""
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    with contextlib.suppress(RuntimeError):  # No folder can be written: compile on every start.
        compiled._cache = KernelCache(function)
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """A piece of a kernel, which costs no call and counts no references."""
    return cast(Function, numba.njit(forceinline=True, _nrt=False, **_OPTIONS)(function))


class CompilerWatch(event.Listener):  # type: ignore[misc]
    """Hears of compiling in any thread. Loading a kernel from the cache is not compiling."""

    def __init__(self, heard: Callable[[], object] = lambda: None) -> None:
        self._heard = heard
        self._depth = self.count = 0

    @property
    def busy(self) -> bool:
        return self._depth > 0

    @contextlib.contextmanager
    def listening(self) -> Iterator[None]:
        with event.install_listener("numba:compile", self):
            yield

    def on_start(self, _event: object) -> None:
        self._depth += 1
        self.count += 1
        self._heard()

    def on_end(self, _event: object) -> None:
        self._heard()
        self._depth = max(0, self._depth - 1)  # It may have begun before the listening did.


@cache
def has_feature(name: str) -> bool:
    """Whether kernels are compiled for a processor with this feature, such as avx512f."""
    return f"+{name}" in cpu_target.target_context.codegen().magic_tuple()[2].split(",")


@kernel
def aligned_zeros(count: int, kind: Any) -> Array:
    """They start on a cache line, so that no vector straddles two."""
    room = np.zeros(count + 64, kind)
    skip = -np.int64(room.ctypes.data) % 64 // room.itemsize
    return room[skip : skip + count]


def repeated(builder: Any, value: Any, count: int) -> Any:
    """While compiling: a vector that holds the value `count` times."""
    first = builder.insert_element(ir.VectorType(value.type, count)(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), count)(None))


def call_llvm(builder: Any, name: str, gives: Any, *arguments: Any) -> Any:
    """While compiling: declare one of LLVM's own functions, and call it."""
    kind = ir.FunctionType(gives, [each.type for each in arguments])
    declared = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}")
    return builder.call(declared, arguments)


def reduced(builder: Any, operation: str, vector: Any) -> Any:
    """While compiling: the "add" or the "umin" of a vector's elements."""
    count, element = vector.type.count, vector.type.element
    return call_llvm(builder, f"vector.reduce.{operation}.v{count}{element}", element, vector)


def _compact(_context: Any) -> Any:
    def generate(_target: Any, builder: Any, _signature: Any, _arguments: Any) -> None:
        builder.function.attributes.add("optsize")

    return numba.void(), generate


# Inside a kernel whose loops are short, or vectors already: LLVM is not to unroll or widen them,
# which takes much of the time of compiling.
compact: Callable[[], None] = intrinsic(_compact)


def _popcount(_context: Any, word: Any) -> Any:
    def generate(_target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return word(word), generate


# Inside a kernel: the number of set bits, in the argument's own integer type.
popcount: Callable[[Any], Any] = intrinsic(_popcount)


def _lowest_bit(_context: Any, word: Any) -> Any:
    def generate(_target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.false_bit)

    return numba.int64(numba.uint64), generate


# Inside a kernel: the place of a word's lowest set bit, or 64 if it has none.
lowest_bit: Callable[[Any], int] = intrinsic(_lowest_bit)
