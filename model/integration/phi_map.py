"""A map of the integrated information of small patches over a layer."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import Literal

import numpy as np

from ..arguments import Like
from ..arrays import Array, Floats, Integers, Layer
from ..errors import InputError
from ..jobs import Job, Progress, job, stage
from ..network.memory import checked_state
from ..network.network import Network, checked_control
from ..network.wires.sources import line_values
from ..result import Result
from .chosen_neurons import ChosenNeurons
from .iit4.system import phi_s
from .outside_noise import iter_layer_nodes, noise_values
from .phi2008.phi import phi
from .phi2008.repertoires import Unreachable
from .small_network import Bits, SmallNetwork

MeasureName = Literal["2008", "iit4"]

MAX_PATCH_SIDE = 4
_MEASURES: dict[MeasureName, Callable[[SmallNetwork, Bits], float]] = {
    "2008": lambda patch, state: phi(patch, state, threads=1).phi,
    "iit4": lambda patch, state: phi_s(patch, state, threads=1).phi_s,
}


@dataclass(frozen=True, eq=False)
class PhiMap(Result):
    """`values[i, j]` is in bits, for the patch whose top left neuron is at `tops[i]`, `lefts[j]`.

    It is NaN where nothing leads to the patch's state, and, until the job ends, where it has not
    yet been measured. `exact` is False if the noise at some patch was sampled.

    Examples
    --------
    >>> from iconlab.model import phi_map, preset
    >>> run = preset("mini-4x4").begin()
    >>> phi_map(run.network, run.step()).overlay().shape
    (4, 4)
    """

    values: Floats
    tops: Integers
    lefts: Integers
    side: int
    shape: tuple[int, int]
    exact: bool

    def overlay(self) -> Floats:
        """(rows, columns): the mean over the patches that hold each neuron, or NaN for none."""
        sums, counts = np.zeros((2, *self.shape))
        for down, across in product(range(self.side), repeat=2):
            neurons = np.ix_(self.tops + down, self.lefts + across)
            sums[neurons] += np.nan_to_num(self.values)
            counts[neurons] += ~np.isnan(self.values)
        means: Floats = np.divide(sums, counts, out=np.full(self.shape, np.nan), where=counts > 0)
        return means


@job
def phi_map(
    network: Like[Network],
    state: Layer,
    image: Layer = None,
    control: int = 1,
    *,
    side: int = 2,
    stride: int | None = None,
    measure: MeasureName = "2008",
) -> Job[PhiMap]:
    """The Φ or the φ_s of square patches of the dynamic layer, in bits.

    Parameters
    ----------
    state, image, control
        The dynamic layer, the input layer and C.
    side
        Of a patch, up to 4 neurons.
    stride
        From one patch to the next. By default they tile the layer, and with 1 every patch is taken.
    measure
        "2008" is `phi` of `chosen_neurons`, and "iit4" is `phi_s` of `held_neurons`. With many
        memories the map samples the noise sooner than `chosen_neurons` does, and an eighth as much.

    References
    ----------
    Aleksander and Gamez (2009), Iconic training and effective information, Discussion.

    Examples
    --------
    >>> from iconlab.model import phi_map, preset
    >>> run = preset("mini-4x4").begin()
    >>> phi_map(run.network, run.step(), side=2).values.shape
    (2, 2)
    """
    shape, stride = network.shape, side if stride is None else stride
    pixels, largest = checked_state(state, "the state", shape), min(MAX_PATCH_SIDE, *shape)
    if not 1 <= side <= largest:
        raise InputError(f"a patch's side must be from 1 to {largest}, not {side}")
    if stride < 1:
        raise InputError(f"the stride must be at least 1, not {stride}")
    tops, lefts = (np.arange(0, length - side + 1, stride) for length in shape)
    image, control, flat = network.checked_input(image), checked_control(control), pixels.ravel()
    if measure == "iit4":
        on_lines, pasts = line_values(pixels, image, control), [pixels]
    else:
        on_lines, pasts = noise_values(network, image, control), [pixels, *network.memories]
    leads = np.empty((len(pasts), len(flat)), bool)
    for index, past in enumerate(pasts):
        leads[index] = network.answers(past, image, control) != 1 - flat
        yield Progress(0, 1)
    numbers = np.arange(pixels.size).reshape(shape)
    values, exact = np.full((len(tops), len(lefts)), np.nan), True
    for row, top in enumerate(tops):
        for column, left in enumerate(lefts):
            neurons, done = numbers[top : top + side, left : left + side].ravel(), row * len(lefts)
            if _is_surely_zero(network, neurons, leads[:, neurons]):
                values[row, column] = 0
                continue
            making = iter_layer_nodes(network, neurons.tolist(), on_lines, image, rough=True)
            share = (done + column) / values.size
            patch = ChosenNeurons((yield from stage(making, share, share)), neurons.tolist())
            exact &= patch.exact
            with suppress(Unreachable):
                values[row, column] = _MEASURES[measure](patch, flat[neurons])
        so_far = PhiMap(values.copy(), tops, lefts, side, shape, exact)
        yield Progress(row + 1, len(tops), so_far)


def _is_surely_zero(network: Network, neurons: Integers, leads: Array) -> bool:
    """Whether the patch falls into parts that no wire joins, and something leads to its state.

    `leads[past, neuron]` says whether that previous state could give the neuron its colour. Only
    the neurons that read the patch need one past in common.
    """
    reads = (network.wires.table(neurons)[:, :, None] == neurons).any(axis=1)
    paths = np.linalg.matrix_power(reads | reads.T | np.eye(len(reads), dtype=bool), len(reads))
    in_common = leads[:, reads.any(axis=1)].all(axis=1)
    return bool(not paths.all() and leads.any(axis=0).all() and in_common.any())
