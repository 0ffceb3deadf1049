"""The coins that undecided neurons toss."""

import numpy as np

from ..arrays import Pixels
from ..kernels.byte_vectors import BYTES, differing
from ..kernels.compiling import kernel, lowest_bit
from ..kernels.hashing import mix, step_key

COIN = 2  # A neuron's answer when it cannot choose between black and white.


def toss(answers: Pixels, seed: int, run: int, step: int) -> tuple[Pixels, int]:
    """Flat answers with each COIN tossed, and the number of tosses. Step 0 is the noise start."""
    pixels = np.empty(len(answers), np.uint8)
    return pixels, _toss_into(pixels, answers, seed, run, step)


@kernel
def _toss_into(pixels: Pixels, answers: Pixels, seed: int, run: int, step: int) -> int:
    key, lane, tosses = step_key(seed, run >> 6, step), np.uint64(run & 63), 0
    for neuron in range(len(answers)):
        pixels[neuron] = answers[neuron] & 1
    for first in range(0, len(answers), BYTES):
        coins = differing(pixels, answers, first)
        while coins:
            place = np.uint64(first + lowest_bit(coins))
            pixels[place] = (mix(key ^ place) >> lane) & np.uint64(1)
            coins &= coins - np.uint64(1)
            tosses += 1
    return tosses
