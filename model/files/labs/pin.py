"""The network A of a comparison, and the step from which B is forked."""

from dataclasses import dataclass

import numpy as np

from ...network.description import Description
from ...network.setup import Setup
from ...network.state import State
from .saved_lab import SavedLab


@dataclass(frozen=True, eq=False)
class Pin:
    """A has no cue of its own: it is given the lab's.

    `fork` is a moment of A, with the setup that led to it. It lapses when the start or the noise
    changes, for the run then never comes that way.
    """

    description: Description
    fork: tuple[Setup, State] | None = None

    @classmethod
    def of(cls, saved: SavedLab) -> "Pin | None":
        fork = (saved.setup, saved.fork) if saved.fork else None
        return cls(saved.pinned.setup.description, fork) if saved.pinned else None

    def setup(self, own: Setup) -> Setup:
        """A's, given the lab's own."""
        return own.with_description(self.description)

    def starts_anew(self, old: Setup, new: Setup) -> bool:
        """Whether this change to the lab gives A another start."""
        same_start = np.array_equal(self.setup(old).start, self.setup(new).start)
        return old.run_number != new.run_number or not same_start

    def fork_for(self, own: Setup) -> State | None:
        return self.fork[1] if self.fork and not self.starts_anew(self.fork[0], own) else None

    def beside(self, own: Setup, moment: State | None = None) -> SavedLab:
        """A with the lab's cue, at this moment, or else at the fork or the start."""
        setup, moment = self.setup(own), moment or self.fork_for(own)
        return SavedLab(setup, moment and moment.shown(setup.image, setup.control))
