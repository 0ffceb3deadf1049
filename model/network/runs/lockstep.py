"""Runs that step, are wound back and are changed together."""

from collections.abc import Sequence

from ...arguments import checked
from ...arrays import Pixels
from .history import Frame, History


class Lockstep:
    """`sides` holds the history of one run or, in a comparison, A's and then B's."""

    def __init__(self, sides: Sequence[History]) -> None:
        self.sides = sides

    @property
    def first_step(self) -> int:
        """The first that every side still keeps."""
        return max(each.first_step for each in self.sides)

    @property
    def last_step(self) -> int:
        """The last that every side keeps."""
        return min(each.last_step for each in self.sides)

    @property
    def steps(self) -> int:
        """The current step."""
        return self.sides[0].frame.step

    @property
    def at_rest(self) -> bool:
        """Whether every side has settled."""
        return all(each.at_rest for each in self.sides)

    def frames(self) -> list[list[Frame]]:
        """Each side's frames, over the steps that all keep."""
        return [each.frames(self.first_step, self.last_step) for each in self.sides]

    def step(self) -> None:
        for each in self.sides:
            each.step()

    @checked
    def seek(self, step: int) -> None:
        """Wind to the nearest step that every side keeps."""
        step = min(max(step, self.first_step), self.last_step)
        for each in self.sides:
            each.seek(step)

    def set_input(self, image: Pixels | None, control: int = 1) -> None:
        """Show this to each network that has an input layer."""
        for each in self.sides:
            if each.run.image is not None:
                each.set_input(image, control)
