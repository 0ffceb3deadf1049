"""Everything that a network's next step depends on."""

from typing import NamedTuple

import numpy as np

from ..arrays import UNDRAWN, Pixels


class Step(NamedTuple):
    """What a step was shown, and what came of it. A saved lab keeps only the first three."""

    image: Pixels | None
    control: int
    glanced: bool
    before: Pixels | None = None
    answers: Pixels | None = None  # Flat: BLACK, WHITE or COIN.
    tosses: int = 0

    @property
    def repeats(self) -> bool:
        """Whether the state before it will always lead to the same state."""
        return not (self.tosses or self.glanced)


class State(NamedTuple):
    """One moment of a run. Its layers are read-only, so it can be kept, shared and gone on from.

    Attributes
    ----------
    pixels : (rows, columns)
        The dynamic layer.
    image, control
        The input layer, or None if the network has none, and C.
    step, run_number
        With the network's seed, these decide the coins.
    input_is_new
        Whether the input has changed since the last step, so that a glance may be due.
    start : (rows, columns)
        The dynamic layer as it was last given, before its undrawn pixels became noise.
    last
        The step that led here, or None if the dynamic layer was given.
    seed
        Stands in for the network's seed in the coins, so that two networks can share them.

    Examples
    --------
    >>> from iconlab.model import Network
    >>> network = Network("mini-4x4")
    >>> network.step(network.start().moment)
    <State: step 1, 4×4, C = 1>
    """

    pixels: Pixels
    image: Pixels | None
    control: int
    step: int
    run_number: int
    input_is_new: bool
    start: Pixels
    last: Step | None = None
    seed: int | None = None

    def __repr__(self) -> str:
        rows, columns = self.pixels.shape
        return f"<State: step {self.step:,}, {rows}×{columns}, C = {self.control}>"

    def shown(self, image: Pixels | None, control: int) -> "State":
        """This state with another input and C."""
        if image is None or self.image is None or np.array_equal(image, self.image):
            return self._replace(control=control)
        return self._replace(image=image, control=control, input_is_new=True)

    def under(self, control: int) -> "State":
        """This state with C held at a value, for its next step and for its measures."""
        return self._replace(control=control, last=None)

    @property
    def measured(self) -> tuple[Pixels | None, int]:
        """The input and C under which this state is measured: those of the step that led to it."""
        return (self.last.image, self.last.control) if self.last else (self.image, self.control)

    @property
    def cue(self) -> Pixels | None:
        """What a recall goes on: the input or, if that is blank, the start. It may have none."""
        if not self.control:
            return None
        if (self.start != UNDRAWN).any() and (self.image is None or (self.image == UNDRAWN).all()):
            return self.start
        return self.image
