"""Finding the patterns that a neuron was taught to answer in both colours."""

import numpy as np

from ...arrays import Array, Pixels
from ...kernels.compiling import inlined, kernel
from ...kernels.hashing import mix
from ..rule import DELETED
from .distances import BLOCK

_BOTH_COLOURS = 0b11


@kernel
def delete_contradicted(patterns: Array, outputs: Pixels, first: int, stop: int) -> None:
    """`patterns` is (blocks, exemplars, words, 32) and `outputs` is (exemplars, neurons).

    Equal patterns meet in a hash table, so the work grows with the exemplars, not with their pairs.
    """
    _, exemplars, words, _ = patterns.shape
    owners, colours = np.empty(4 * exemplars, np.int16), np.empty(4 * exemplars, np.uint8)
    places = np.empty(exemplars, np.int64)
    for neuron in range(np.uint64(first), np.uint64(stop)):
        owners[:], colours[:] = -1, 0
        own = patterns[neuron // np.uint64(BLOCK), :, :, neuron % np.uint64(BLOCK)]
        for exemplar in range(exemplars):
            key = np.uint64(0)
            for word in range(words):
                key = mix(key ^ np.uint64(own[exemplar, word]))
            place = np.int64((key >> np.uint64(32)) * np.uint64(len(owners)) >> np.uint64(32))
            while owners[place] >= 0 and _differ(own, exemplar, owners[place]):
                place = (place + 1) % len(owners)
            owners[place], places[exemplar] = exemplar, place
            colours[place] |= 1 << outputs[exemplar, neuron]
        for exemplar in range(exemplars):
            if colours[places[exemplar]] == _BOTH_COLOURS:
                outputs[exemplar, neuron] = DELETED


@inlined
def _differ(patterns: Array, one: int, other: int) -> bool:
    differences = np.int64(0)
    for word in range(patterns.shape[1]):
        differences |= np.int64(patterns[one, word] ^ patterns[other, word])
    return bool(differences)
