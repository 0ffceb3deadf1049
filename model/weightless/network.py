"""A trained network: a wiring and a list of lessons. It never changes, so threads can share it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import UNDRAWN, Array, Floats, Integers, Pixels
from ..jobs import Job, Progress, finish
from .contradictions import delete_contradicted
from .description import MAX_INPUTS, WIRES_PER_WORD, Description
from .distances import decide, nearest_patterns
from .lessons import Lessons, make_lessons
from .run import Run
from .sight import Reader, reader
from .wiring import Wires

_PATTERNS_A_CHUNK = 2**18


@dataclass(frozen=True, eq=False)
class _Bank:
    """Neurons that one call of the kernel serves."""

    neurons: slice | Integers
    read: Reader
    patch: int
    patterns: Array
    outputs: Pixels


class Network:
    """Weightless neurons, trained as a description says.

    Give a Description, its settings as keywords, or both::

        network = Network(memories=faces(), wiring="random:32", seed=1)

    Layers are arrays of `shape`: 0 is black, 1 is white, and 2 is an undrawn input pixel.

    Attributes
    ----------
    memories : (memories, rows, columns)
    outputs : (groups of lessons, neurons)
        What each neuron answers for each group's patterns, or DELETED where contradicted.
    penalties : for each value of C, (groups of lessons,)
        What the control lines add to each group's distances.
    """

    description: Description
    shape: tuple[int, int]
    wires: Wires
    lessons: Lessons
    memories: Pixels
    outputs: Pixels

    def __init__(self, description: Description | None = None, **settings: Any) -> None:
        finish(self._train((description or Description()).but(**settings)))

    @classmethod
    def iter_train(cls, description: Description) -> Job["Network"]:
        """Build a network as a job, which a large one needs if it is to be cancelled."""
        return cls.__new__(cls)._train(description)

    def _train(self, description: Description) -> Job["Network"]:
        self.description, self.shape = description, description.size
        count, two_stage = description.lessons, description.two_stage
        for memory in description.memories:
            description.layer(memory)
            yield Progress(0, 2 * count)
        self.wires, self.lessons = Wires(description), make_lessons(description)
        self.memories = self.lessons.targets[: len(description.memories)].reshape(-1, *self.shape)
        self._no_image = np.full(description.neurons, UNDRAWN, np.uint8)
        self.input_lines = two_stage.input_lines if two_stage else 0
        self._radius = MAX_INPUTS if description.radius is None else description.radius
        control_lines = two_stage.control_lines if two_stage else 0
        self.penalties = [control_lines * (self.lessons.controls != value) for value in (0, 1)]

        self._banks = [self._bank(slice(None), self.wires.random, self.wires.patch)]
        if len(irregular := self.wires.irregular):
            self._banks.append(self._bank(irregular, self.wires.table(irregular), 0))
        for lesson, state in enumerate(self.lessons.states):
            for bank in self._banks:
                bank.patterns[lesson] = bank.read(state)
            yield Progress(lesson, 2 * count)

        # Two-stage lessons never contradict: opposite outputs have opposite input lines.
        # Nor do patches, for a patch holds the neuron's own pixel, which is its output.
        self.outputs = self._banks[0].outputs
        for bank in self._banks:
            neurons, chunk = bank.outputs.shape[1], 1 + _PATTERNS_A_CHUNK // (count + 1)
            for first in range(0, 0 if two_stage or bank.patch else neurons, chunk):
                delete_contradicted(bank.patterns, bank.outputs, first, min(first + chunk, neurons))
                yield Progress(count + count * first / neurons, 2 * count)
            self.outputs[:, bank.neurons] = bank.outputs
        yield Progress(1, 1, self)

    def _bank(self, neurons: slice | Integers, wires: Array, patch: int) -> _Bank:
        shape = (len(self.lessons.states), wires.shape[1] // WIRES_PER_WORD, len(wires))
        read, outputs = reader(wires, self.description.neurons), self.lessons.targets[:, neurons]
        return _Bank(neurons, read, patch, np.empty(shape, np.uint16), outputs.copy())

    def start(self, image: Any = None, control: int = 1, state: Any = None, number: int = 0) -> Run:
        """Begin a run. Undrawn pixels of `state`, or all by default, start as noise.

        `number` picks the run's noise and coins.
        """
        return Run(self, image, control, state, number)

    def answers(self, state: Pixels, image: Pixels | None = None, control: int = 1) -> Pixels:
        """What each neuron does next, flat: BLACK, WHITE or COIN. The layers are not checked."""
        pixels = self._no_image if image is None else image.ravel()
        return self.decide(self.nearest(state, control), pixels)

    def decide(self, nearest: Array, pixels: Pixels) -> Pixels:
        """The answers of neurons with these nearest patterns and these input pixels."""
        return decide(nearest, pixels, self.input_lines, self._radius)

    def nearest(self, state: Pixels, control: int = 1, group: int | None = None) -> Array:
        """Each neuron's distance to its nearest black and white pattern, without the input lines.

        Returns (2, neurons), with FAR where there is no such pattern. `group` leaves out all other
        groups of lessons.
        """
        flat, lessons, found = state.ravel(), self.lessons, []
        first, stop = (0, len(self.outputs)) if group is None else (group, group + 1)
        for bank in self._banks:
            nearest = nearest_patterns(
                flat,
                bank.read(flat),
                bank.patterns,
                lessons.states,
                lessons.starts,
                bank.outputs,
                self.penalties[control],
                self.shape[1],
                bank.patch,
                first,
                stop,
            )
            found.append(nearest)
        if len(found) > 1:
            found[0][:, self.wires.irregular] = found[1]
        return found[0]

    def errors(self, state: Pixels) -> Floats:
        """For each memory, the share of pixels at which the state differs from it."""
        return (
            np.array([np.count_nonzero(memory != state) for memory in self.memories]) / state.size
        )
