"""Everything random in a network, as a pure function of its seed.

NumPy's generators may change between releases, so none is used: a saved lab must continue
exactly, and a run must not depend on threads or batches.
"""

from enum import IntEnum

import numpy as np

from ..arrays import Array, Pixels
from ..kernels.compiling import inlined, kernel, lowest_bit, popcount

COIN = 2  # A neuron's answer when it cannot choose between black and white.
_EIGHT_COINS = np.uint64(COIN * 0x0101010101010101)
_FEW = 0.025  # Below this share of coins, finding them is quicker than tossing for every neuron.


class Stream(IntEnum):
    """The uses of a seed other than a run's coins. Each has random bits of its own."""

    WIRING = 1
    LESSONS = 2
    NOISE = 3
    SPLITS = 4
    INPUT_WIRING = 5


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


@kernel
def toss(answers: Pixels, seed: int, run: int, step: int) -> tuple[Pixels, int]:
    """Flat answers with each COIN tossed, and the number of tosses. Step 0 is the noise start."""
    padded = np.empty(len(answers) // 8 + 1, np.uint64)  # Coins are found eight at a time.
    state, tosses, padded[-1] = padded.view(np.uint8)[: len(answers)], np.uint64(0), 0
    for neuron in range(len(answers)):
        state[neuron] = answers[neuron]
    for eight in range(len(padded)):
        tosses += popcount(padded[eight] & _EIGHT_COINS)
    key, lane = step_key(seed, run // 64, step), np.uint64(run % 64)
    if tosses > _FEW * len(state):
        for neuron in range(len(state)):
            coin = np.uint8((mix(key ^ np.uint64(neuron)) >> lane) & np.uint64(1))
            state[neuron] = coin if answers[neuron] == COIN else answers[neuron]
    elif tosses:
        for eight in range(len(padded)):
            coins = padded[eight] & _EIGHT_COINS
            while coins:
                place = np.uint64(8 * eight + lowest_bit(coins) // 8)
                state[place] = (mix(key ^ place) >> lane) & np.uint64(1)
                coins &= coins - np.uint64(1)
    return state, int(tosses)


@kernel
def random_words(seed: int, stream: int, index: int, count: int) -> Array:
    """`count` random 64-bit words. Streams take negative blocks, which no run has."""
    key = step_key(seed, -stream, index)
    words = np.empty(count, np.uint64)
    for position in range(count):
        words[position] = mix(key ^ np.uint64(position))
    return words


def random_pixels(seed: int, stream: Stream, index: int, count: int) -> Pixels:
    words = random_words(seed, stream.value, index, -(-count // 64))
    return np.unpackbits(words.astype("<u8").view(np.uint8), count=count)
