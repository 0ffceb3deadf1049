"""Names for the kinds of array that the model passes around."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Pixels = NDArray[np.uint8]
Layer = Annotated[Any, "layer"]  # As a user gives one, not yet checked.

BLACK, WHITE, UNDRAWN = 0, 1, 2
GREY_LEVELS = np.array([0, 255, 170], np.uint8)  # How black, white and undrawn are pictured.


def read_only(array: Array) -> Array:
    array.flags.writeable = False
    return array


def read_only_copy(array: Array) -> Array:
    """A read-only array as it is, and a read-only copy of any other."""
    return read_only(array.copy()) if array.flags.writeable else array


def shape_of(layer: Array) -> tuple[int, int]:
    return layer.shape[0], layer.shape[1]
