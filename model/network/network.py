"""A trained network, which never changes, and a run of it, which moves from state to state."""

from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np

from ..arguments import Like, checked
from ..arrays import UNDRAWN, Array, Floats, Layer, Pixels, read_only
from ..errors import InputError
from ..jobs import Job, Progress, finish_shown, stage
from ..result import Result
from .coins import toss
from .description import Description
from .drawing import blank
from .exemplars import Exemplars, make_exemplars
from .memory import checked_layer
from .rule import FAR, Weightless
from .runs.settling import Settling
from .runs.verdict import Memories, Verdict
from .state import State, Step
from .voting import Voting
from .wires.feedback import Feedback
from .wires.hebb_weights import HebbWeights
from .wires.sources import ControlSignal, InputSource, InputWires, Lines, OwnPixel, Source
from .wires.wiring import Wires

_HELD_BYTES = 2**27  # For the distances of inputs that come again, as in a census.


class Network(Result):
    """Neurons, trained as a description says.

    Give a Description, its settings as keywords, or both::

        network = Network(memories=faces(), wiring="random:32", seed=1)

    Layers are arrays of `shape`: 0 is black, 1 is white, and 2 is an undrawn input pixel.

    A neuron answers as the stored pattern nearest to its inputs in Hamming distance, and tosses a
    coin if the nearest disagree. A setup, a preset's name or a lab does for a description, and
    paths or arrays for memories.

    Attributes
    ----------
    memories : (memories, rows, columns)
    outputs : (groups of exemplars, neurons)
        What each neuron answers for each group's patterns, or DELETED where contradicted.

    References
    ----------
    Aleksander and Gamez (2009), Iconic training and effective information.

    Examples
    --------
    >>> from iconlab.model import Network
    >>> Network("1a", size=32).memories.shape
    (4, 32, 32)
    """

    description: Description
    shape: tuple[int, int]
    wires: Wires
    exemplars: Exemplars
    memories: Pixels
    outputs: Pixels

    @checked
    def __init__(self, description: Like[Description] | None = None, **settings: Any) -> None:
        changed = description.changed(**settings) if description else Description(**settings)
        finish_shown(self._train(changed), "Network")

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy, as for another process, is trained again."""
        return Network, (self.description,)

    @classmethod
    def iter_train(cls, description: Description) -> Job["Network"]:
        """Build a network as a job, which a large one needs if it is to be cancelled."""
        return cls.__new__(cls)._train(description)

    def _train(self, description: Description) -> Job["Network"]:
        self.description, self.shape = description, description.size
        self._shapes = self.shape, (description.neurons,)
        for memory in description.memories:
            description.layer(memory)
            yield Progress(0, 1)
        self.rule = description.built_rule()
        votes = isinstance(self.rule, Voting)
        self.wires, self.exemplars = Wires(description), make_exemplars(description)
        self.memories = self.exemplars.targets[: len(description.memories)].reshape(-1, *self.shape)
        self.taught = Memories(description.names, self.memories, votes)

        exemplars, two_stage = self.exemplars, description.two_stage
        # Two-stage exemplars never contradict: opposite outputs have opposite input lines.
        # Votes that contradict simply cancel.
        storing = Feedback(exemplars, self.wires).iter_store(
            may_contradict=not (two_stage or votes)
        )
        self.feedback = yield from stage(storing, 0, 1)
        self.outputs = self.feedback.outputs
        self._weights = self.feedback.hebb_weights() if HebbWeights.serves(description) else None
        self.own_pixel = OwnPixel(exemplars, two_stage.input_lines if two_stage else 0)
        # In a sum, lines from C could only be a bias. So there C chooses the exemplars that vote.
        weight = 0 if two_stage is None else FAR if votes else two_stage.control_weight
        self.control_signal = ControlSignal(exemplars, weight)
        self.input_wires: InputWires | None = None
        self._held_sources: list[Source] = []
        if two_stage:
            self._held_sources += [self.own_pixel, self.control_signal]
        if two_stage and (count := two_stage.input_wires):
            self.input_wires = InputWires(exemplars, self.wires, count, description.seed)
            self._held_sources.append(self.input_wires)
        kept = max(2, _HELD_BYTES // (4 * self.outputs.size + 2 * description.neurons))
        shown: list[InputSource] = [
            source for source in (self.own_pixel, self.input_wires) if source and two_stage
        ]
        on_input = lru_cache(kept)(partial(_on_input, shown, self.outputs.shape))
        self._held = lru_cache(kept)(partial(_held, on_input, self.control_signal))
        counted = self.wires, self.own_pixel.weight, self.input_wires
        self._line_counts = lru_cache(kept)(partial(_line_counts, *counted))
        yield Progress(1, 1, self)

    @checked
    def start(
        self, image: Layer = None, control: int = 1, state: Layer = None, number: int = 0
    ) -> "Run":
        """Begin a run. Undrawn pixels of `state`, or all by default, start as noise.

        `number` picks the run's noise and coins.
        """
        if not 0 <= number < 2**63:
            raise InputError(f"a run's number must be from 0 to 2^63 - 1, not {number}")
        start, image = self._checked_layer(state, "the state"), self.checked_input(image)
        begun = State(start, image, checked_control(control), 0, number, True, start)
        return Run(self, self.given(begun, start))

    def given(self, state: State, pixels: Layer | None) -> State:
        """The state with another dynamic layer, whose undrawn pixels become noise."""
        start = self._checked_layer(pixels, "the state")
        # UNDRAWN and COIN are one value, so what is undrawn is tossed.
        tossed, _ = self._tossed(start.flatten(), state, state.step)
        return state._replace(pixels=tossed, start=start, last=None)

    def step(self, state: State) -> State:
        """The state that follows, when every neuron has updated at once."""
        if not isinstance(state, State):  # `checked` would add a third to the time of a step.
            raise InputError(
                f"state: must be a State, such as run.moment, not {type(state).__name__}"
            )
        control, image, step = self.next_control(state), state.image, state.step + 1
        glanced = control != state.control
        answers = self.answers(state.pixels, image, control)
        pixels, tosses = self._tossed(answers, state, step)
        last = Step(image, control, glanced, state.pixels, answers, tosses)
        number, start = state.run_number, state.start
        return State(pixels, image, state.control, step, number, False, start, last, state.seed)

    def next_control(self, state: State) -> int:
        """C in the step that follows a state, which a glance makes 0."""
        return 0 if self.description.glances(state.control, state.input_is_new) else state.control

    def answers(self, pixels: Pixels, image: Pixels | None = None, control: int = 1) -> Pixels:
        """What each neuron does next, flat: BLACK, WHITE or COIN. Layers may be flat too."""
        for name, layer in (("pixels", pixels), ("image", pixels if image is None else image)):
            if not (
                isinstance(layer, np.ndarray)
                and layer.shape in self._shapes
                and layer.dtype == np.uint8
            ):
                raise InputError(f"{name}: must be an array of uint8, of the shape {self.shape}")
        return self.answers_with(pixels, self.held(image, control), image)

    def answers_with(self, pixels: Pixels, held: Array, image: Pixels | None) -> Pixels:
        """The same, given the `held` distances. Of the input, only what is drawn matters."""
        if isinstance(rule := self.rule, Weightless):
            return rule.decide(self.feedback.nearest(pixels, held))
        if self._weights:
            return self._weights.answers(pixels)
        distances = self.feedback.distances(pixels, held)
        return rule.vote(distances, self.exemplar_outputs, self._line_counts(_key(image)))

    @cached_property
    def exemplar_outputs(self) -> Pixels:
        """`outputs`, as (exemplars, neurons)."""
        return read_only(self.outputs[self.exemplars.group_of])

    def line_counts(self, image: Pixels | None) -> Array:
        """How many lines each neuron reads, but for C and the undrawn input pixels."""
        return self._line_counts(_key(image))

    def held(self, image: Pixels | None, control: int) -> Array:
        """(groups, neurons): the part of each distance that the input layer and C give."""
        return self._held(_key(image), control)

    @checked
    def lines(self, neuron: int) -> Lines:
        """Every line that a neuron reads, from every source."""
        if not 0 <= neuron < self.description.neurons:
            raise InputError(f"a {self.description.size_text} layer has no neuron {neuron}")
        found = [source.lines(neuron) for source in (self.feedback, *self._held_sources)]
        return Lines(*(np.concatenate(arrays, axis=-1) for arrays in zip(*found, strict=True)))

    def outputs_of(self, neuron: int) -> Pixels:
        """What a neuron answers for each exemplar's pattern, or DELETED."""
        return np.asarray(self.outputs[self.exemplars.group_of, neuron])

    @checked
    def errors(self, state: Like[Pixels]) -> Floats:
        """For each memory, the share of pixels at which the state differs from it."""
        return self.taught.errors(state)

    def checked_input(self, pixels: Layer | None) -> Pixels | None:
        """A user's array as the input layer. None is all undrawn, if there is such a layer."""
        if self.description.two_stage:
            return self._checked_layer(pixels, "the input")
        if pixels is not None:
            raise InputError("this network has no input layer; give it a starting state")
        return None

    def _checked_layer(self, pixels: Layer, name: str) -> Pixels:
        if pixels is None:
            return read_only(blank(self.shape))
        return read_only(checked_layer(pixels, name, self.shape))

    def _tossed(self, answers: Pixels, state: State, step: int) -> tuple[Pixels, int]:
        seed = self.description.seed if state.seed is None else state.seed
        pixels, tosses = toss(answers, seed, state.run_number, step)
        return read_only(pixels.reshape(self.shape)), tosses


def _key(image: Pixels | None) -> bytes | None:
    return None if image is None else image.tobytes()


def _on_input(sources: list[InputSource], shape: tuple[int, ...], image: bytes | None) -> Array:
    pixels = np.frombuffer(image or bytes([UNDRAWN]) * shape[1], np.uint8)
    total = np.zeros(shape, np.uint16)
    for source in sources:
        total += source.distances(pixels)
    return total


def _held(
    on_input: Callable[[bytes | None], Array],
    signal: ControlSignal,
    image: bytes | None,
    control: int,
) -> Array:
    distances, penalties = on_input(image), signal.penalties(control).astype(np.uint16)
    return read_only(distances + penalties[:, None] if penalties.any() else distances)


def _line_counts(
    wires: Wires, own_lines: int, input_wires: InputWires | None, image: bytes | None
) -> Array:
    if image is None:
        return wires.counts
    drawn = np.frombuffer(image, np.uint8) != UNDRAWN
    across = input_wires.counts(drawn[None])[0] if input_wires else 0
    return read_only((wires.counts + own_lines * drawn + across).astype(np.int16))


def checked_control(control: Any) -> int:
    if control not in (0, 1):
        raise InputError(f"the control signal must be 0 or 1, not {control!r}")
    return int(control)


class Run(Result):
    """A network at a `moment`, which each step replaces with the next State.

    `image`, `control` and `state` (the dynamic layer) may be set between steps.

    Examples
    --------
    >>> from iconlab.model import Network
    >>> run = Network("mini-4x4").start()
    >>> run.step().shape, run.steps
    ((4, 4), 1)
    """

    @checked
    def __init__(self, network: Network, moment: State) -> None:
        self.network, self.moment = network, moment

    @property
    def state(self) -> Pixels:
        return self.moment.pixels

    @state.setter
    @checked
    def state(self, pixels: Layer | None) -> None:
        self.moment = self.network.given(self.moment, pixels)

    @property
    def image(self) -> Pixels | None:
        """The input layer, if the network has one. Setting None leaves it all undrawn."""
        return self.moment.image

    @image.setter
    @checked
    def image(self, pixels: Layer | None) -> None:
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
