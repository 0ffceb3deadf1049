"""How a function becomes a Numba kernel.

Numba's cache notices edits to a kernel's own file only. After editing a kernel that another
file's kernels call, delete the `__pycache__` folders.
"""

import contextlib
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, and release the GIL, so that threads can share the work."""
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    with contextlib.suppress(RuntimeError):  # No folder can be written: compile on every start.
        compiled.enable_caching()
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """A piece of a kernel, which costs no call and counts no references."""
    return cast(Function, numba.njit(forceinline=True, error_model="numpy", _nrt=False)(function))


def _popcount(_context: Any, word: Any) -> Any:
    def generate(_target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return word(word), generate


# Inside a kernel: the number of set bits, in the argument's own integer type.
popcount: Callable[[Any], Any] = intrinsic(_popcount)
