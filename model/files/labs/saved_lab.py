"""All that a lab holds: a setup, its run, a comparison, and the scenes of a lesson."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...arguments import Like, checked
from ...errors import InputError
from ...network.network import Network, Run
from ...network.runs.comparison import NetworkComparison, forked
from ...network.runs.history import History
from ...network.runs.lockstep import Lockstep
from ...network.setup import Setup
from ...network.state import State
from ...result import Result

# A part of a lab, beside its network: JSON values, and NumPy arrays of numbers, at any depth.
Snapshot = dict[str, Any]


@checked
@dataclass(frozen=True, eq=False)
class SavedLab(Result):
    """`moment` is None for a run that has not begun. `parts` holds a snapshot for each name.

    In a comparison, this lab is B, and `pinned` holds the setup and the moment of A.
    `fork` is the moment of A from which both are replayed, if that is not their start.

    Examples
    --------
    >>> from iconlab.model import SavedLab, preset
    >>> SavedLab(preset("mini-4x4")).resume().steps
    0
    """

    setup: Setup
    moment: State | None = None
    parts: Mapping[str, Snapshot] = field(default_factory=dict)
    pinned: "SavedLab | None" = None
    scenes: "tuple[Scene, ...]" = ()
    open_scene: int = 0
    fork: State | None = None

    @classmethod
    def of_comparison(cls, comparison: NetworkComparison) -> "SavedLab":
        a, b = comparison.a.run, comparison.b.run
        return cls(Setup.of(b), b.moment, pinned=cls(Setup.of(a), a.moment))

    def resume_comparison(self) -> NetworkComparison:
        """Both runs, at the step at which they were saved."""
        if self.pinned is None:
            raise InputError("this lab holds no comparison")
        b = self.resume() if self.moment else Network(self.setup.description)
        return NetworkComparison(self.pinned.resume(), b)

    def resume(self, network: Like[Network] | None = None) -> Run:
        """The run, at the step at which it was saved. Pass the network if it is already built."""
        run = self.setup.begin(network)
        if self.moment:
            run.moment = self.moment
        return run

    def resume_sides(self, networks: Sequence[Network]) -> Lockstep:
        """On A's network, if there is one, and its own. Without a moment, B is forked from A."""
        runs = [self.resume(networks[-1])]
        if self.pinned:
            a = self.pinned.resume(networks[0])
            runs = [a, runs[0] if self.moment else forked(a, networks[-1])]
        sides = Lockstep([History(run) for run in runs])
        sides.set_input(self.setup.drawing, self.setup.control)
        return sides


@dataclass(frozen=True, eq=False)
class Scene:
    """One step of a lesson: a note in Markdown, a lab without scenes, and what to show."""

    note: str
    lab: SavedLab
    shown: Snapshot = field(default_factory=dict)
