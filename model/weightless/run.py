"""One run of a network, a step at a time."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import UNDRAWN, Pixels
from ..errors import InputError
from .coins import toss
from .memory import checked_layer
from .settling import Settling, Verdict

if TYPE_CHECKING:
    from .network import Network


@dataclass(frozen=True, eq=False)
class Moment:
    """How far a run has got. With its setup, this is all that decides how it goes on."""

    state: Pixels
    step: int
    input_is_new: bool = False


class Run:
    """A state that moves. `image`, `control` and `state` may be set between steps.

    Attributes
    ----------
    steps : int
        Steps taken so far.
    answers : (neurons,) or None
        What each neuron answered in the last step: BLACK, WHITE or COIN.
    tosses : int
        The number of coins in the last step.
    input_is_new : bool
        Whether the input has changed since the last step, so that a glance may be due.
    glanced : bool
        Whether the last step was a glance.
    """

    def __init__(self, network: "Network", image: Any, control: int, state: Any, number: int):
        if not 0 <= number < 2**63:
            raise InputError(f"a run's number must be from 0 to 2^63 - 1, not {number}")
        self.network, self.number, self.steps = network, number, 0
        self.answers: Pixels | None = None
        self.tosses, self.glanced, self.input_is_new = 0, False, True
        self._image: Pixels | None = None
        self.image, self.control = image, control
        self.state = np.full(network.shape, UNDRAWN, np.uint8) if state is None else state

    @property
    def state(self) -> Pixels:
        return self._state

    @state.setter
    def state(self, pixels: Any) -> None:
        layer = checked_layer(pixels, "the state", self.network.shape)
        self._land(layer.ravel())  # UNDRAWN and COIN are one value: what is undrawn is tossed.

    @property
    def image(self) -> Pixels | None:
        """The input layer, if the network has one. Setting None leaves it all undrawn."""
        return self._image

    @image.setter
    def image(self, pixels: Any) -> None:
        if self.network.description.two_stage is None:
            if pixels is not None:
                raise InputError("this network has no input layer; give it a starting state")
            return
        blank = np.full(self.network.shape, UNDRAWN, np.uint8)
        layer = blank if pixels is None else checked_layer(pixels, "the input", blank.shape[:2])
        if self._image is None or not np.array_equal(layer, self._image):
            layer.flags.writeable = False
            self._image, self.input_is_new = layer, True

    @property
    def control(self) -> int:
        """C: 0 copies the input, and 1 recalls."""
        return self._control

    @control.setter
    def control(self, value: int) -> None:
        if value not in (0, 1):
            raise InputError(f"the control signal must be 0 or 1, not {value!r}")
        self._control = int(value)

    @property
    def moment(self) -> Moment:
        return Moment(self._state, self.steps, self.input_is_new)

    @moment.setter
    def moment(self, moment: Moment) -> None:
        self.steps, self.input_is_new = moment.step, moment.input_is_new
        self.state = moment.state

    def step(self) -> Pixels:
        """Update every neuron at once, and return the new state."""
        self.glanced = self.network.description.glances(self._control, self.input_is_new)
        self.input_is_new = False
        self.answers = self.network.answers(self._state, self._image, self.last_control)
        self.steps += 1
        self.tosses = self._land(self.answers)
        return self._state

    @property
    def last_control(self) -> int:
        return 0 if self.glanced else self._control

    @property
    def last_step_repeats(self) -> bool:
        """Whether the state before the last step will always lead to this one."""
        return not (self.tosses or self.glanced)

    def settle(self) -> Verdict:
        """Step until the run settles, proves to be noise, or runs out of steps."""
        settling = Settling(self.network, self._state)
        while settling.verdict is None:
            settling.observe(self.step(), self.last_step_repeats)
        return settling.verdict

    def _land(self, answers: Pixels) -> int:
        state, tosses = toss(answers, self.network.description.seed, self.number, self.steps)
        self._state: Pixels = state.reshape(self.network.shape)
        return tosses
