"""Random bits, as a pure function of a seed and a place.

NumPy's generators may change between releases, so none is used: a saved lab must continue
exactly, and a run must not depend on threads or batches.
"""

from enum import IntEnum

import numpy as np

from ..arrays import Array, Pixels
from .compiling import inlined, kernel


class Stream(IntEnum):
    """The uses of a seed other than a run's coins. Each has random bits of its own."""

    WIRING = 1
    EXEMPLARS = 2
    NOISE = 3
    SPLITS = 4
    INPUT_WIRING = 5
    CUTS = 6


@inlined
def mix(word: np.uint64) -> np.uint64:
    """SplitMix64's output function."""
    word = word + np.uint64(0x9E3779B97F4A7C15)
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


@kernel
def step_key(seed: int, block: int, step: int) -> np.uint64:
    """Bit r of `mix(key ^ neuron)` is that neuron's coin in run 64 * block + r."""
    return mix(mix(mix(np.uint64(seed)) ^ np.uint64(block)) ^ np.uint64(step))


def random_words(seed: int, stream: int, index: int, count: int) -> Array:
    """`count` random 64-bit words. Streams take negative blocks, which no run has."""
    words = np.empty(count, np.uint64)
    _fill(words, seed, -stream, index)
    return words


@kernel
def _fill(words: Array, seed: int, block: int, index: int) -> None:
    key = step_key(seed, block, index)
    for position in range(len(words)):
        words[position] = mix(key ^ np.uint64(position))


def random_pixels(seed: int, stream: Stream, index: int, count: int) -> Pixels:
    words = random_words(seed, stream.value, index, -(-count // 64))
    return np.unpackbits(words.astype("<u8").view(np.uint8), count=count)
