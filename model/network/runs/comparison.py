"""Two networks side by side, with the same cue, the same starting noise and the same coins."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...arguments import Like, checked
from ...arrays import Array, Layer, read_only
from ...errors import InputError
from ...jobs import Job, Progress, job, stage
from ...plots.charts import Chart, Line
from ...result import Result
from ..description import Description
from ..network import Network, Run
from ..setup import Setup
from .differences import differences
from .history import Frame, History
from .lockstep import Lockstep
from .settling import MAX_STEPS

COLOURS = {"A": 4, "B": 5}  # In the palette, past the four shipped memories.
_GREY = 7

NamedFrames = tuple[Sequence[str], Sequence[Frame]]  # A network's memories' names, and its frames.


def forked(run: Run, network: Network) -> Run:
    """Another network at this run's moment. It tosses the run's coins, whatever its own seed.

    If only one of the two has an input layer, the cue is that one's input and the other's start.
    """
    old, moment = run.network.description, run.moment
    require_same_size(old, network.description)
    setup = Setup.of(run).with_description(network.description)
    seed = old.seed if moment.seed is None else moment.seed
    state = moment._replace(image=setup.image, control=setup.control, last=None, seed=seed)
    if (moment.image is None) != (setup.image is None):
        state = state._replace(start=setup.start, input_is_new=True)
        state = state if moment.step else network.given(state, setup.start)
    return Run(network, state)


def differing(a: Frame, b: Frame) -> Array:
    """The pixels at which two dynamic layers differ, as a mask."""
    return np.asarray(a.state != b.state)


def comparison_chart(a: NamedFrames, b: NamedFrames) -> Chart:
    """Each run's likeness to the memory that it ends nearest to, and theirs to each other."""
    lines = []
    for (label, colour), (names, frames) in zip(COLOURS.items(), (a, b), strict=True):
        if names:
            nearest, steps = int(frames[-1].errors.argmin()), [frame.step for frame in frames]
            percents = [100 - 100 * frame.errors[nearest] for frame in frames]
            label = f"{label} to {names[nearest]}"
            lines.append(Line(label, steps, percents, colour=colour, points=len(steps) == 1))
    of_a, (rows, columns) = {frame.step: frame for frame in a[1]}, a[1][0].shape
    pairs = [(of_a[frame.step], frame) for frame in b[1] if frame.step in of_a]
    apart = np.array([np.bitwise_count(one.bits ^ other.bits).sum() for one, other in pairs])
    alike, steps = 100 - 100 * apart / (rows * columns), [frame.step for frame, _ in pairs]
    lines.append(Line("A to B", steps, alike, colour=_GREY, dashed=True))
    lowest = min(40, *(min(line.y) for line in lines))
    return Chart("Likeness", lines, "step", "%", y_range=(lowest, 100))


def require_same_size(a: Description, b: Description) -> None:
    if a.size != b.size:
        raise InputError(
            f"networks that are compared must have one size, but A is {a.size_text} "
            f"and B is {b.size_text}"
        )


def require_same_step(a: int, b: int) -> None:
    if a != b:
        raise InputError(f"A is at step {a:,}, but B is at step {b:,}")


class NetworkComparison(Lockstep, Result):
    """`a` and `b` are the runs' histories, which step and are wound back together.

    B is a network, which is forked from A's run, or a run that was forked from it earlier.

    Examples
    --------
    >>> from iconlab.model import Network, NetworkComparison, preset
    >>> both = NetworkComparison(preset("1a", size=32), Network("2a", size=32))
    >>> both.step()
    >>> bool(both.differing.any())
    True
    """

    @checked
    def __init__(self, a: Like[Run], b: Like[Network | Run]) -> None:
        b = forked(a, b) if isinstance(b, Network) else b
        require_same_size(a.network.description, b.network.description)
        require_same_step(a.steps, b.steps)
        super().__init__([History(Run(each.network, each.moment)) for each in (a, b)])

    @property
    def a(self) -> History:
        return self.sides[0]

    @property
    def b(self) -> History:
        return self.sides[1]

    @property
    def network(self) -> Network:
        """A's, on whose layer a picture is placed."""
        return self.a.run.network

    @property
    def differences(self) -> tuple[str, ...]:
        """A line for each setting in which the networks differ."""
        return differences(self.network.description, self.b.run.network.description)

    @property
    def differing(self) -> Array:
        """The pixels at which the two dynamic layers differ, as a mask."""
        return read_only(differing(self.a.frame, self.b.frame))

    @property
    def ended(self) -> bool:
        """Whether both runs have a verdict."""
        return bool(self.a.verdict and self.b.verdict)

    @checked
    def fork(self, network: Like[Network], step: int | None = None) -> None:
        """Make this network B, from A's state at a kept step; by default, the current one."""
        require_same_size(self.network.description, network.description)
        self.a.seek(self.steps if step is None else step)
        self.sides = [self.a, History(forked(self.a.run, network))]

    @checked
    def set_input(self, image: Layer | None, control: int = 1) -> None:
        """Show this to each network that has an input layer."""
        if self.a.run.image is None and self.b.run.image is None:
            self.a.set_input(image, control)  # Which refuses an image.
        super().set_input(image, control)

    @checked
    def set_state(self, state: Layer) -> None:
        """Give both this dynamic layer. Its undrawn pixels become the same noise in both."""
        self.a.set_state(state)
        self.b.set_state(state)

    def chart(self) -> Chart:
        """Each run's likeness to the memory that it ends nearest to, and theirs to each other."""
        a, b = (
            (each.run.network.description.names, each.frames(last=self.b.last_step))
            for each in (self.a, self.b)
        )
        return comparison_chart(a, b)

    def __str__(self) -> str:
        return "\n".join(
            [
                *(self.differences or ["The networks are the same"]),
                f"A: {self.a.verdict or 'not settled yet'}",
                f"B: {self.b.verdict or 'not settled yet'}",
                f"At step {self.steps:,}, {self.differing.mean():.1%} of the pixels differ",
            ]
        )


@job
def compare(
    a: Like[Run],
    b: Like[Network] | None = None,
    steps: int | None = None,
    **changes: Any,
) -> Job[NetworkComparison]:
    """Run two networks on A's cue, noise and coins, until both have settled or for `steps` steps.

    Parameters
    ----------
    a
        A run is forked where it has got to, and is itself left there. A setup or a preset begins.
    b, changes
        B is this network, or else A's, with these settings changed as by `Description.changed`.

    Examples
    --------
    >>> from iconlab.model import compare, preset
    >>> compare(preset("1a", size=32), wiring="local:5").differences
    ('Wiring: random:32 in A, local:5 in B',)
    """
    if steps is not None and steps < 0:
        raise InputError(f"steps must be 0 or more, not {steps}")
    b = b or a.network
    if changes:
        b = yield from stage(Network.iter_train(b.description.changed(**changes)), 0, 0)
    comparison, most = NetworkComparison(a, b), MAX_STEPS if steps is None else steps
    for done in range(most):
        if steps is None and comparison.ended:
            break
        comparison.step()
        yield Progress(done, most)
    yield Progress(1, 1, comparison)
