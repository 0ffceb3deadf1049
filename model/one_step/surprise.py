"""Each neuron's surprise: −log2 of the chance that it takes its colour, one step after noise.

This is a map, and not a part of ei. Neurons share their inputs, so the sum overstates it.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import WHITE, Floats, shape_of
from ..errors import InputError
from ..jobs import Job, Progress, job, stage
from ..network.coins import COIN
from ..network.memory import checked_state
from ..network.network import Network
from .ei import MAX_EXACT_NEURONS
from .likelihood import iter_likelihood
from .predecessors import AGREES, TOSSES, iter_every_state

_FIRST_RESULT = 32


@dataclass(frozen=True, eq=False)
class Marginals:
    """Each neuron's chance of turning `white`, from `samples` noise states, or exact if None.

    It depends on the input and C but not on the state, so one serves a whole run.
    """

    white: Floats
    samples: int | None

    def surprise(self, state: Any) -> Floats:
        """In bits, in the layer's shape. A colour that no sample gave counts as half a sample;
        where the chances are exact, an impossible colour is infinite."""
        layer = checked_state(state, "the state", shape_of(self.white))
        chance = np.where(layer == WHITE, self.white, 1 - self.white)
        with np.errstate(divide="ignore"):
            return np.asarray(np.log2(1 / np.maximum(chance, 0.5 / (self.samples or np.inf))))


@job
def expectation(
    network: Network, image: Any = None, control: int = 1, samples: int = 1024
) -> Job[Marginals]:
    """What each neuron does one step after noise. Exact up to 20 neurons, and sampled beyond."""
    if samples < 1:
        raise InputError(f"samples must be at least 1, not {samples}")
    image, neurons = network.start(image, control).image, network.description.neurons
    if neurons <= MAX_EXACT_NEURONS:
        white = np.full(neurons, WHITE, np.uint8)
        likelihood = yield from stage(iter_likelihood(network, white, image, control), 0, 0)
        _, by_stance = yield from stage(iter_every_state(likelihood), 0, 1)
        chances = (by_stance[:, AGREES] + by_stance[:, TOSSES] / 2) / 2**neurons
        yield Progress(1, 1, Marginals(chances.reshape(network.shape), None))
        return
    halves, best = np.zeros(neurons, np.int64), None
    for done in range(1, samples + 1):
        answers = network.answers(network.start(number=done - 1).state, image, control)
        halves += (answers == WHITE) * np.uint8(2) + (answers == COIN)
        if done == samples or (done >= _FIRST_RESULT and done.bit_count() == 1):
            best = Marginals(halves.reshape(network.shape) / (2 * done), done)
        yield Progress(done, samples, best)
