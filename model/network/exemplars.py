"""Training. An exemplar is one whole frame; a stored pattern is an exemplar seen through wires."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import BLACK, WHITE, Integers, Pixels, read_only
from ..kernels.hashing import Stream, random_pixels
from .description import Description


@dataclass(frozen=True, eq=False)
class Exemplars:
    """Exemplars in groups that teach one target at one value of C. Layers are flat.

    Group g holds `states[starts[g]:starts[g + 1]]`. The first groups are the memories, in order,
    each ending with the memory itself. Two-stage training adds all white and all black at C = 0.
    In every two-stage exemplar the input layer shows the target.
    """

    states: Pixels  # (exemplars, neurons)
    starts: Integers  # (groups + 1,)
    targets: Pixels  # (groups, neurons)
    controls: Integers  # (groups,)

    def __post_init__(self) -> None:
        for array in (self.states, self.starts, self.targets, self.controls):
            read_only(array)

    @cached_property
    def group_of(self) -> Integers:
        """Each exemplar's group."""
        return read_only(np.repeat(np.arange(len(self.targets)), np.diff(self.starts)))


def make_exemplars(description: Description) -> Exemplars:
    neurons, count, seed = description.neurons, len(description.memories), description.seed
    memories = np.empty((count, neurons), np.uint8)
    for row, memory in zip(memories, description.memories, strict=True):
        row[:] = description.layer(memory).ravel()
    if description.two_stage is None:
        return Exemplars(memories, np.arange(count + 1), memories, np.ones(count, np.int64))

    group = description.noise_starts + 1
    states = np.empty((description.exemplar_count, neurons), np.uint8)
    for exemplar in range(count * group):
        states[exemplar] = random_pixels(seed, Stream.EXEMPLARS, exemplar + 1, neurons)
    states[group - 1 : count * group : group] = memories
    # Both colours are taught from one state, so that at C = 0 only the input tells them apart.
    states[-2:] = random_pixels(seed, Stream.EXEMPLARS, 0, neurons)
    flat = np.repeat(np.array([[WHITE], [BLACK]], np.uint8), neurons, axis=1)
    return Exemplars(
        states,
        np.append(np.arange(count + 1) * group, [count * group + 1, count * group + 2]),
        np.vstack([memories, flat]),
        np.array([1] * count + [0, 0]),
    )
