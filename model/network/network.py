"""A trained network, which never changes, and a run of it, which moves from state to state."""

from functools import lru_cache, partial
from typing import Any

import numpy as np

from ..arrays import UNDRAWN, Array, Floats, Pixels, read_only
from ..errors import InputError
from ..jobs import Job, Progress, finish, stage
from .coins import toss
from .description import Description
from .lessons import Lessons, make_lessons
from .memory import checked_layer
from .rule import UNLIMITED, Rule
from .runs.settling import Settling
from .runs.verdict import Memories, Verdict
from .state import State, Step
from .wires.feedback import Feedback
from .wires.sources import ControlSignal, HeldSource, InputWires, Lines, OwnPixel
from .wires.wiring import Wires

_HELD_BYTES = 2**27  # For the distances of inputs that come again, as in a census.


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
        for memory in description.memories:
            description.layer(memory)
            yield Progress(0, 1)
        self.rule = Rule(UNLIMITED if description.radius is None else description.radius)
        self.wires, self.lessons = Wires(description), make_lessons(description)
        self.memories = self.lessons.targets[: len(description.memories)].reshape(-1, *self.shape)
        self.taught = Memories(description.names, self.memories)

        lessons, two_stage = self.lessons, description.two_stage
        # Two-stage lessons never contradict: opposite outputs have opposite input lines.
        storing = Feedback(lessons, self.wires).iter_store(may_contradict=not two_stage)
        self.feedback = yield from stage(storing, 0, 1)
        self.outputs = read_only(self.feedback.outputs.view())
        self.own_pixel = OwnPixel(lessons, two_stage.input_lines if two_stage else 0)
        self.control_signal = ControlSignal(lessons, two_stage.control_weight if two_stage else 0)
        self.input_wires: InputWires | None = None
        self._held_sources: list[HeldSource] = []
        if two_stage:
            self._held_sources += [self.own_pixel, self.control_signal]
        if two_stage and (count := two_stage.input_wires):
            self.input_wires = InputWires(lessons, self.wires, count, description.seed)
            self._held_sources.append(self.input_wires)
        kept = max(2, _HELD_BYTES // (2 * self.outputs.size + description.neurons))
        self._held = lru_cache(kept)(partial(_held, self._held_sources, self.outputs.shape))
        yield Progress(1, 1, self)

    def start(
        self, image: Any = None, control: int = 1, state: Any = None, number: int = 0
    ) -> "Run":
        """Begin a run. Undrawn pixels of `state`, or all by default, start as noise.

        `number` picks the run's noise and coins.
        """
        if not 0 <= number < 2**63:
            raise InputError(f"a run's number must be from 0 to 2^63 - 1, not {number}")
        start, image = self._checked_layer(state, "the state"), self.checked_input(image)
        begun = State(start, image, checked_control(control), 0, number, True, start)
        return Run(self, self.given(begun, start))

    def given(self, state: State, pixels: Any) -> State:
        """The state with another dynamic layer, whose undrawn pixels become noise."""
        start = self._checked_layer(pixels, "the state")
        # UNDRAWN and COIN are one value, so what is undrawn is tossed.
        tossed, _ = self._tossed(start.ravel(), state.run_number, state.step)
        return state._replace(pixels=tossed, start=start, last=None)

    def step(self, state: State) -> State:
        """The state that follows, when every neuron has updated at once."""
        glanced = self.description.glances(state.control, state.input_is_new)
        control, image, number = 0 if glanced else state.control, state.image, state.run_number
        answers = self.answers(state.pixels, image, control)
        pixels, tosses = self._tossed(answers, number, state.step + 1)
        last = Step(image, control, glanced, state.pixels, answers, tosses)
        return State(pixels, image, state.control, state.step + 1, number, False, state.start, last)

    def answers(self, pixels: Pixels, image: Pixels | None = None, control: int = 1) -> Pixels:
        """What each neuron does next, flat: BLACK, WHITE or COIN. The layers are not checked."""
        return self.rule.decide(self.feedback.nearest(pixels, self.held(image, control)))

    def held(self, image: Pixels | None, control: int) -> Array:
        """(groups, neurons): the part of each distance that the input layer and C give."""
        return self._held(None if image is None else image.tobytes(), control)

    def lines(self, neuron: int) -> Lines:
        """Every line that a neuron reads, from every source."""
        if not 0 <= neuron < self.description.neurons:
            raise InputError(f"a {self.description.size_text} layer has no neuron {neuron}")
        found = [source.lines(neuron) for source in (self.feedback, *self._held_sources)]
        return Lines(*(np.concatenate(arrays, axis=-1) for arrays in zip(*found, strict=True)))

    def outputs_of(self, neuron: int) -> Pixels:
        """What a neuron answers for each lesson's pattern, or DELETED."""
        return np.asarray(self.outputs[self.lessons.group_of, neuron])

    def errors(self, state: Pixels) -> Floats:
        """For each memory, the share of pixels at which the state differs from it."""
        return self.taught.errors(state)

    def checked_input(self, pixels: Any) -> Pixels | None:
        """A user's array as the input layer. None is all undrawn, if there is such a layer."""
        if self.description.two_stage:
            return self._checked_layer(pixels, "the input")
        if pixels is not None:
            raise InputError("this network has no input layer; give it a starting state")
        return None

    def _checked_layer(self, pixels: Any, name: str) -> Pixels:
        if pixels is None:
            return read_only(np.full(self.shape, UNDRAWN, np.uint8))
        return read_only(checked_layer(pixels, name, self.shape))

    def _tossed(self, answers: Pixels, run_number: int, step: int) -> tuple[Pixels, int]:
        pixels, tosses = toss(answers, self.description.seed, run_number, step)
        return read_only(pixels.reshape(self.shape)), tosses


def _held(
    sources: list[HeldSource], shape: tuple[int, ...], image: bytes | None, control: int
) -> Array:
    pixels = np.frombuffer(image or bytes([UNDRAWN]) * shape[1], np.uint8)
    total = np.zeros(shape, np.uint16)
    for source in sources:
        total += source.distances(pixels, control)
    return read_only(total)


def checked_control(control: Any) -> int:
    if control not in (0, 1):
        raise InputError(f"the control signal must be 0 or 1, not {control!r}")
    return int(control)


class Run:
    """A network at a `moment`, which each step replaces with the next State.

    `image`, `control` and `state` (the dynamic layer) may be set between steps.
    """

    def __init__(self, network: Network, moment: State) -> None:
        self.network, self.moment = network, moment

    @property
    def state(self) -> Pixels:
        return self.moment.pixels

    @state.setter
    def state(self, pixels: Any) -> None:
        self.moment = self.network.given(self.moment, pixels)

    @property
    def image(self) -> Pixels | None:
        """The input layer, if the network has one. Setting None leaves it all undrawn."""
        return self.moment.image

    @image.setter
    def image(self, pixels: Any) -> None:
        self.moment = self.moment.shown(self.network.checked_input(pixels), self.control)

    @property
    def control(self) -> int:
        """C: 0 copies the input, and 1 recalls."""
        return self.moment.control

    @control.setter
    def control(self, value: int) -> None:
        self.moment = self.moment.shown(self.image, checked_control(value))

    @property
    def steps(self) -> int:
        """The steps taken so far."""
        return self.moment.step

    def step(self) -> Pixels:
        """Update every neuron at once, and return the new dynamic layer."""
        self.moment = self.network.step(self.moment)
        return self.moment.pixels

    def settle(self) -> Verdict:
        """Step until the run recalls or settles, proves to be noise, or runs out of steps."""
        settling = Settling(self.network.taught, self.moment)
        while settling.verdict is None:
            self.step()
            settling.observe(self.moment)
        return settling.verdict
