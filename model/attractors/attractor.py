"""An attractor that a census found, and its effective information."""

from dataclasses import dataclass, field
from functools import cached_property
from math import log2
from typing import Literal

import numpy as np

from ..arguments import Like, checked
from ..arrays import Floats, Pixels, read_only
from ..network.network import Network
from ..network.runs.settling import SAME_STATE
from ..network.runs.verdict import MEMORY_ERROR, Spurious
from ..network.setup import Setup
from ..result import Result
from ..statistics import Interval, bound_text, estimate_text, share_interval
from .ends import WINDOW
from .grouping import Representative
from .starts import Starts


def mismatched_memories(network: Network, state: Pixels) -> tuple[str, ...]:
    """Where the first cut divides the whole layer: the two memories that its sides hold."""
    if not (cuts := network.description.wiring.cuts) or not len(network.memories):
        return ()
    outside, names = np.ones(network.shape, bool), []
    for rows, columns in (side.slices(network.shape) for side in (cuts[0].one, cuts[0].other)):
        outside[rows, columns], side = False, state[rows, columns]
        wrong = np.count_nonzero(network.memories[:, rows, columns] != side, axis=(1, 2))
        if wrong.min() >= MEMORY_ERROR * side.size:
            return ()
        names.append(network.description.names[wrong.argmin()])
    return () if outside.any() else tuple(names)


@dataclass(frozen=True, eq=False)
class Attractor(Result):
    """`runs` of the census's `census_runs` ended here.

    With `lower_bound`, it is one of many ends that did not repeat: its true share may be far below
    the one seen, and `ei` is a lower bound at 95% confidence.

    References
    ----------
    Aleksander and Gamez (2009), Iconic training and effective information.

    Examples
    --------
    >>> from iconlab.model import census
    >>> first = census("mini-4x4", runs=64).attractors[0]
    >>> first.state.shape, first.share == first.runs / 64
    ((4, 4), True)
    """

    runs: int
    census_runs: int
    lower_bound: bool
    example: Representative = field(repr=False)
    starts: Starts = field(repr=False)
    compared: int = field(repr=False)  # Its runs among those that `Census.compared` counts.

    @property
    def network(self) -> Network:
        return self.starts.network

    @property
    def share(self) -> float:
        return self.runs / self.census_runs

    @property
    def share_interval(self) -> Interval:
        low, high = share_interval(self.runs, self.census_runs)
        return 0.0 if self.lower_bound else low, high

    @property
    def ei(self) -> float:
        """−log2(share), in bits."""
        return self.ei_interval[0] if self.lower_bound else log2(self.census_runs / self.runs)

    @property
    def ei_interval(self) -> Interval:
        """A lower bound's interval reaches up to all the bits that the layer holds."""
        low, high = self.share_interval
        least = log2(1 / high)
        return least, log2(1 / low) if low else max(least, self.network.description.neurons)

    @property
    def ei_text(self) -> str:
        return bound_text(self.ei) if self.lower_bound else estimate_text(self.ei, self.ei_interval)

    @property
    def memory(self) -> str | None:
        """The name of the memory that this is, to within 10% of the pixels."""
        verdict = self.example.verdict
        return verdict.nearest if verdict.kind == "memory" else None

    @property
    def nearest(self) -> str:
        return str(self.example.verdict.nearest)

    @property
    def error(self) -> float:
        """The share of pixels that differ from the nearest memory."""
        return self.example.verdict.error

    @property
    def state(self) -> Pixels:
        """The state in which its first run settled."""
        shape = self.network.shape
        bits = np.unpackbits(self.example.frame, count=shape[0] * shape[1], bitorder="little")
        return read_only(bits.reshape(shape))

    @property
    def whiteness(self) -> Floats:
        """The share of the time for which each pixel is white."""
        early, late = self.example.activity
        whiteness: Floats = (early + late).reshape(self.network.shape) / (2 * WINDOW)
        return read_only(whiteness)

    @cached_property
    def mismatched(self) -> tuple[str, ...]:
        """The memories on the two sides of a cut, if this is a pair of them."""
        return () if self.memory else mismatched_memories(self.network, self.state)

    @cached_property
    def spurious(self) -> Spurious | None:
        """The inverted memory, or the mixture of three, that this is."""
        return None if self.memory or self.mismatched else self.network.taught.spurious(self.state)

    @cached_property
    def fused(self) -> tuple[str, ...]:
        """The two memories of a fused state, which keeps what they share and mixes the rest."""
        network, state = self.network, self.state
        is_mosaic = network.description.wiring.patch > 1
        is_named = self.memory or self.mismatched or self.spurious
        if is_named or is_mosaic or len(network.memories) < 2:
            return ()
        pair = np.sort(np.argsort(network.errors(state), kind="stable")[:2])
        one, other = network.memories[pair]
        shared = one == other
        if np.count_nonzero(shared & (state != one)) >= MEMORY_ERROR * np.count_nonzero(shared):
            return ()
        return tuple(network.description.names[index] for index in pair)

    @property
    def kind(self) -> Literal["memory", "mismatched", "inverted", "fused", "mosaic", "mixture"]:
        if self.memory:
            return "memory"
        if self.mismatched:
            return "mismatched"
        if self.spurious:
            return self.spurious.kind
        if self.network.description.wiring.patch > 1:
            return "mosaic"
        return "fused" if self.fused else "mixture"

    @property
    def name(self) -> str:
        if self.spurious:
            return self.spurious.name
        named = self.memory or " | ".join(self.mismatched) or " + ".join(self.fused)
        return named or self.kind.capitalize()

    def replay(self) -> Setup:
        """A run that ends here."""
        return self.starts.setup(self.example.number)

    @checked
    def holds(self, state: Like[Pixels]) -> bool:
        """Whether a state lies in this attractor: within 1% of it, less its flicker."""
        pixels = state.ravel()
        if self.example.states is not None:
            word = pixels @ (1 << np.arange(len(pixels)))
            return word in np.frombuffer(self.example.states, np.uint16)
        early, late = self.example.activity.astype(np.int16)
        frame = pixels * np.int16(WINDOW)
        flicker = WINDOW * (early + late) - 2 * early * late
        excess = (2 * (frame - early) * (frame - late) - flicker).mean() / (2 * WINDOW**2)
        return bool(excess < SAME_STATE)
