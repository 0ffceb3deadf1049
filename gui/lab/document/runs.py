"""The lab's run or, in a comparison, both its runs, which move together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ....model.arrays import Pixels
from ....model.files.labs.lab_file import SavedLab
from ....model.network.network import Network, Run
from ....model.network.runs.comparison import forked
from ....model.network.runs.history import Frame, History
from ....model.network.setup import Setup


@dataclass(frozen=True)
class Runs:
    """`sides` holds A's recording, if there is one, and then the lab's own. So do `networks`."""

    sides: Sequence[History]

    @classmethod
    def begun(cls, lab: SavedLab, networks: Sequence[Network]) -> "Runs":
        """B, unless it has a moment of its own, is forked from A."""

        def run_of(saved: SavedLab, network: Network) -> Run:
            return Run(network, saved.moment) if saved.moment else saved.setup.begin(network)

        runs = [run_of(lab, networks[-1])]
        if lab.pinned:
            a = run_of(lab.pinned, networks[0])
            runs = [a, runs[0] if lab.moment else forked(a, networks[-1])]
        begun = cls([History(run) for run in runs])
        begun.show(lab.setup)
        return begun

    def carried_to(self, networks: Sequence[Network]) -> "Runs":
        pairs = list(zip(self.sides, networks, strict=True))
        if all(each.run.network is network for each, network in pairs):
            return self
        return Runs([each.carried_to(network) for each, network in pairs])

    @property
    def first_step(self) -> int:
        return max(each.first_step for each in self.sides)

    @property
    def last_step(self) -> int:
        return min(each.last_step for each in self.sides)

    @property
    def step_shown(self) -> int:
        return self.sides[-1].frame.step

    @property
    def at_rest(self) -> bool:
        return all(each.at_rest for each in self.sides)

    def frames(self) -> list[list[Frame]]:
        return [each.frames(self.first_step, self.last_step) for each in self.sides]

    def step(self) -> None:
        for each in self.sides:
            each.step()

    def seek(self, step: int) -> None:
        step = min(max(step, self.first_step), self.last_step)
        for each in self.sides:
            each.seek(step)

    def show(self, setup: Setup) -> None:
        """Give the cue and C to each side that has an input layer."""
        for each in self.sides:
            if each.run.image is not None:
                each.set_input(setup.drawing, setup.control)

    def paint(self, change: Callable[[Pixels], Pixels]) -> None:
        for each in self.sides:
            each.set_state(change(each.run.state))


class OtherState:
    """Undoes and redoes a change by hand, in the thread that alone knows the state at the time."""

    def __init__(self) -> None:
        self._states: list[Pixels] = []

    def swap(self, runs: Runs) -> None:
        others, self._states = self._states, [each.run.state for each in runs.sides]
        for history, other in zip(runs.sides, others, strict=False):
            history.set_state(other)
