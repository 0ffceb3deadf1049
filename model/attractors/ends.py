"""How the runs of a batch ended, and the plain way to find out: one run at a time."""

from collections.abc import Generator
from dataclasses import dataclass, field
from typing import Self, get_args

import numpy as np

from ..arrays import Array, Integers, Pixels
from ..network.network import Network
from ..network.runs.settling import Settling
from ..network.runs.verdict import Kind, Verdict
from .starts import Starts

KINDS: tuple[Kind, ...] = get_args(Kind)
MEMORY, MIXTURE, NOISE, UNSETTLED = map(KINDS.index, ("memory", "mixture", "noise", "unsettled"))
WINDOW = 16  # Frames in each of the two windows of an activity.


def layer_rows(network: Network) -> int:
    """Whole words of neurons, with at least one to spare for the slots that hold no wire."""
    return (network.description.neurons // 64 + 1) * 64


@dataclass(frozen=True, eq=False)
class Ends:
    """The verdicts on the runs `numbers`, as arrays.

    A run's *activity* is how often each pixel is white in each of the two windows of frames after
    it has settled, as (2, neurons). It stands for an attractor, whatever its phase and its flicker.

    Attributes
    ----------
    kinds, nearest, errors, steps : (runs,)
        As in a Verdict, with indices into KINDS and into the memories.
    frames : (runs, 2, bytes)
        The last state and the one before it, as packed bits, lowest first, in whole words.
    flickering
        The activities of the settled runs that do not simply alternate those two frames.
    classes
        In a tiny network, each settled run's closed class: its states as sorted 16-bit words.
    """

    network: Network
    numbers: range
    kinds: Integers
    nearest: Integers
    errors: Array
    steps: Integers
    frames: Pixels
    flickering: dict[int, Pixels] = field(default_factory=dict)
    classes: dict[int, bytes] = field(default_factory=dict)

    @classmethod
    def blank(cls, network: Network, numbers: range) -> Self:
        kinds, nearest, steps = np.zeros((3, len(numbers)), np.int64)
        frames = np.zeros((len(numbers), 2, layer_rows(network) // 8), np.uint8)
        return cls(network, numbers, kinds, nearest, np.zeros(len(numbers)), steps, frames)

    @property
    def settled(self) -> Array:
        return np.asarray((self.kinds == MEMORY) | (self.kinds == MIXTURE))

    def set_frames(self, index: int, last: Pixels, before: Pixels) -> None:
        bits = np.packbits([last.ravel(), before.ravel()], axis=1, bitorder="little")
        self.frames[index, :, : bits.shape[1]] = bits

    def verdict(self, index: int) -> Verdict:
        name = self.network.description.names[self.nearest[index]]
        kind = KINDS[self.kinds[index]]
        return Verdict(kind, name, float(self.errors[index]), int(self.steps[index]))

    def state(self, index: int) -> Pixels:
        return np.asarray(self._unpacked(index)[0].reshape(self.network.shape))

    def activity(self, index: int) -> Pixels:
        if index in self.flickering:
            return self.flickering[index]
        frames = self._unpacked(index)
        return np.asarray((frames + frames[::-1]) * np.uint8(WINDOW // 2))

    def _unpacked(self, index: int) -> Pixels:
        neurons = self.network.description.neurons
        return np.unpackbits(self.frames[index], axis=1, count=neurons, bitorder="little")


Batch = Generator[None, None, Ends]  # It yields wherever it may be cancelled.


def ends_alone(starts: Starts, numbers: range, activities: bool) -> Batch:
    """Step each run by itself. This needs little memory, and no kernels but a Run's own."""
    network = starts.network
    ends = Ends.blank(network, numbers)
    for index, number in enumerate(numbers):
        run = starts.setup(number).begin(network)
        settling = Settling(network.taught, run.moment, for_census=True)
        while (verdict := settling.verdict) is None:
            before = run.state
            run.step()
            settling.observe(run.moment)
            yield
        ends.kinds[index] = KINDS.index(verdict.kind)
        ends.nearest[index] = network.description.names.index(str(verdict.nearest))
        ends.errors[index], ends.steps[index] = verdict.error, verdict.steps
        ends.set_frames(index, run.state, before)
        if activities and verdict.settled and not settling.alternates:
            activity = ends.flickering[index] = np.zeros((2, run.state.size), np.uint8)
            for frame in range(2 * WINDOW):
                activity[frame // WINDOW] += run.step().ravel()
                yield
    return ends
