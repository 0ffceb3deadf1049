"""A network's description with all that a run of it begins from."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..arguments import Like, checked
from ..arrays import Pixels, read_only_copy
from ..result import Result
from .description import Description
from .drawing import blank, rescaled
from .network import Network, Run


@checked
@dataclass(frozen=True, eq=False)
class Setup(Result):
    """A network's description, with all that a run of it begins from.

    `image` and `start` are (rows, columns), and `control` is C.
    `start` is noise where it is undrawn. `image` is None if there is no input layer.

    Examples
    --------
    >>> from iconlab.model import preset
    >>> preset("1a", size=32).begin().state.shape
    (32, 32)
    """

    description: Description
    image: Pixels | None
    start: Pixels
    control: int = 1
    run_number: int = 0

    def __post_init__(self) -> None:
        image = None if self.image is None else read_only_copy(self.image)
        vars(self).update(image=image, start=read_only_copy(self.start))

    @classmethod
    @checked
    def of(cls, run: Run) -> Self:
        """What a run was last given."""
        now = run.moment
        return cls(run.network.description, now.image, now.start, now.control, now.run_number)

    @property
    def drawing(self) -> Pixels:
        """What the user gives the network: its input or, if it has none, its starting state."""
        return self.start if self.image is None else self.image

    def with_drawing(self, drawing: Pixels) -> Self:
        return replace(self, start=drawing) if self.image is None else replace(self, image=drawing)

    @checked
    def with_description(self, description: Description) -> Self:
        """The drawing follows a change of size, and an input layer that comes or goes."""
        drawing, start = self.drawing, self.start
        if description.size != self.description.size:
            drawing, start = rescaled(drawing, description.size), rescaled(start, description.size)
        if description.two_stage is None:
            return replace(self, description=description, image=None, start=drawing, control=1)
        start = blank(description.size) if self.image is None else start
        return replace(self, description=description, image=drawing, start=start)

    def starts_as(self, other: "Setup") -> bool:
        """Whether a run of the other can go on under this: same start, layers and seed."""
        same_layers = (self.image is None) == (other.image is None)
        same_seed = self.description.seed == other.description.seed
        return same_layers and same_seed and _same(self.start, other.start)

    def is_cued_as(self, other: "Setup") -> bool:
        """Whether the start, the input and C are the other's."""
        same_pixels = _same(self.start, other.start) and _same(self.image, other.image)
        return same_pixels and self.control == other.control

    @checked
    def begin(self, network: Like[Network] | None = None) -> Run:
        """A run at step 0. Pass the network if it is already built."""
        network = network or Network(self.description)
        return network.start(self.image, self.control, self.start, self.run_number)


def _same(one: Pixels | None, other: Pixels | None) -> bool:
    return one is other or (one is not None and other is not None and np.array_equal(one, other))
