"""How many pieces of memories a state is made of."""

import numpy as np

from ..arrays import Integers, Pixels
from ..network.memory import checked_layer
from ..network.network import Network

SQUARE = 5


def fragment_map(network: Network, state: Pixels, square: int = SQUARE) -> Integers:
    """Each pixel's memory: the one that best matches the square around it.

    Where several match equally, the pixel goes with the nearest pixel that has a clear best. The
    square is the same under every wiring, so that counts can be compared between wirings.
    """
    from scipy.ndimage import correlate1d, distance_transform_edt

    state, ones = checked_layer(state, "the state", network.shape), np.ones(square)
    least = np.full(network.shape, square**2 + 1, np.int16)
    best, tied = np.zeros(network.shape, np.int64), np.ones(network.shape, bool)
    for index, memory in enumerate(network.memories):
        distance = (memory != state).astype(np.int16)
        for axis in (0, 1):
            distance = correlate1d(distance, ones, axis, mode="constant")
        tied = (distance == least) | (tied & (distance > least))
        best[distance < least] = index
        least = np.minimum(least, distance)
    if tied.all():
        return best
    nearest_clear = distance_transform_edt(tied, return_distances=False, return_indices=True)
    filled: Integers = best[tuple(nearest_clear)]
    return filled


def fragment_count(network: Network, state: Pixels, square: int = SQUARE) -> int:
    """The connected regions of `fragment_map`. One under half a square's area is a speck."""
    from scipy.ndimage import label

    memories, count = fragment_map(network, state, square), 0
    for index in np.unique(memories):
        areas = np.bincount(label(memories == index)[0].ravel())[1:]
        count += int(np.count_nonzero(2 * areas > square**2))
    return max(1, count)
