"""The coins that undecided neurons toss."""

import numpy as np

from ..arrays import Pixels
from ..kernels.compiling import kernel, lowest_bit, popcount
from ..kernels.hashing import mix, step_key

COIN = 2  # A neuron's answer when it cannot choose between black and white.
_EIGHT_COINS = np.uint64(COIN * 0x0101010101010101)
_FEW = 0.025  # Below this share of coins, finding them is quicker than tossing for every neuron.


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
