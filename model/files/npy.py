"""Arrays in NumPy's .npy format, whose header can claim far more than the file holds."""

from typing import IO, Any

import numpy as np


def npy_header(file: IO[bytes]) -> tuple[tuple[int, ...], np.dtype[Any]]:
    """An array's shape and type, to be checked before it is read. The file is left at its start."""
    npy: Any = np.lib.format
    short = npy.read_magic(file) == (1, 0)
    shape, _, kind = (npy.read_array_header_1_0 if short else npy.read_array_header_2_0)(file)
    file.seek(0)
    return shape, kind
