"""φ_s: how much of a system's cause and effect is lost across its minimum partition."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ...arguments import Like
from ...arrays import Integers
from ...jobs import Job, Progress, job, stage
from ...result import Result
from ...threads import thread_count
from ..likelihoods import members
from ..phi2008.repertoires import without_rounding
from ..small_network import Bits, SmallNetwork
from .cuts import DirectedPartition, connections, most_connections, partition_of
from .sides import Side
from .states import maximal_causes, maximal_effects
from .substrate import TOLERANCE, Substrate


@dataclass(frozen=True)
class MaximalState:
    """A system's cause or effect: a bit for each node, and its intrinsic information in bits.

    `tied` counts the states with that much information, this one among them.
    """

    state: tuple[int, ...]
    information: float
    tied: int


@dataclass(frozen=True)
class SystemIntegration(Result):
    """φ_s in bits: the lesser of φ_c and φ_e, which are both taken across the minimum partition.

    Examples
    --------
    >>> from iconlab.model import phi_s
    >>> found = phi_s([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1])
    >>> found.phi_c, found.phi_e, found.phi_s
    (2.0, 2.0, 2.0)
    """

    nodes: tuple[int, ...]
    phi_s: float
    phi_c: float
    phi_e: float
    cause: MaximalState
    effect: MaximalState
    partition: DirectedPartition

    def __repr__(self) -> str:
        return (
            f"<φ_s {self.phi_s:.4g} bits (φ_c {self.phi_c:.4g}, φ_e {self.phi_e:.4g}) "
            f"across {self.partition}>"
        )


@job
def phi_s(
    network: Like[SmallNetwork],
    state: Bits,
    nodes: Iterable[int] | None = None,
    threads: int | None = None,
) -> Job[SystemIntegration]:
    """System integrated information, as IIT 4.0 defines it: exact, and in bits.

    The cause and effect are the states with the most intrinsic information. Across a partition,
    φ_c and φ_e are each ``selectivity × max(0, log₂(p / partitioned p))``. Then φ_s is
    ``min(φ_c, φ_e)``, across the partition where that is least for each connection cut. Among
    tied partitions, and among tied states, the highest φ_s counts. It is not the big Φ of a
    Φ-structure.

    Parameters
    ----------
    network
        Up to 22 nodes.
    state : (len(network),)
        The present state, 0 or 1 a node.
    nodes
        The system, of up to 16 nodes; by default the whole network. The others are background:
        held as they are for the effect, and weighted by their likely past for the cause.
    threads
        By default one a core. It never changes the result.

    Raises
    ------
    Unreachable
        If no previous state of the network leads to this one.

    References
    ----------
    Albantakis et al. (2023), Integrated information theory (IIT) 4.0, PLOS Computational Biology
    19(10): e1011465, Equations 3 to 23.

    Examples
    --------
    >>> from iconlab.model import Node, SmallNetwork, phi_s
    >>> couple = SmallNetwork([Node([1], [0, 1]), Node([0], [0, 1])])
    >>> found = phi_s(couple, [0, 1])
    >>> found.phi_s, found.cause.state, found.partition.parts
    (2.0, (1, 0), ((0,), (1,)))
    """
    threads = thread_count(threads)
    substrate = Substrate(network, state, nodes)
    system = System(substrate, substrate.whole)
    pair = yield from stage(system.iter_best_pair(0, threads), 0, 1)
    yield Progress(1, 1, system.integration(pair))


def effects_of(substrate: Substrate, nodes: int) -> Side:
    table = substrate.effect_table(nodes)
    return Side(table, maximal_effects(table))


class Pair(NamedTuple):
    """A cause and an effect, by their places in their sides, with their minimum partition."""

    phi: float
    cause: int
    effect: int
    cut: Integers


class System:
    """Some of a substrate's nodes, given as a mask."""

    def __init__(self, substrate: Substrate, nodes: int) -> None:
        self._labels = members(nodes, substrate.labels)
        self._state = members(nodes, substrate.state)
        table = substrate.cause_table(nodes)
        self._causes = Side(table, maximal_causes(table))
        self._effects = effects_of(substrate, nodes)

    def upper_bound(self) -> float:
        return min(self._causes.upper_bound(), self._effects.upper_bound())

    def iter_best_pair(self, floor: float, threads: int | None) -> Job[Pair]:
        """The cause and effect with the highest φ_s, which is given as 0 unless it is over `floor`.

        A tied state is searched only until its ratio is too low to beat the best pair yet.
        """
        causes, effects, best = self._causes, self._effects, None
        most = most_connections(len(self._labels))
        low, done = max(floor / most, TOLERANCE), 0.0
        for place, cause in enumerate(causes.strongest_first()):
            if causes.ratios[cause] <= low:
                continue
            for turn, effect in enumerate(effects.strongest_first()):
                for share in self._searches(cause, effect, low, threads):
                    share = (place + (turn + share) / len(effects.ratios)) / len(causes.ratios)
                    done = max(done, share)
                    yield Progress(done, 1)
                if min(causes.ratios[cause], effects.ratios[effect]) > low:
                    pair = self._pair(cause, effect)
                    if pair.phi > floor:
                        best, floor = pair, pair.phi + TOLERANCE
                        low = max(floor / most, TOLERANCE)
        yield Progress(1, 1, best or self._pair(0, 0)._replace(phi=0.0))

    def integration(self, pair: Pair) -> SystemIntegration:
        value, cause, effect, cut = pair
        phi_c, phi_e = self._causes.phi(cause, cut), self._effects.phi(effect, cut)
        return SystemIntegration(
            self._labels,
            value and min(phi_c, phi_e),
            without_rounding(phi_c),
            without_rounding(phi_e),
            self._maximal(self._causes, cause),
            self._maximal(self._effects, effect),
            partition_of(cut.tolist(), self._labels),
        )

    def _searches(
        self, cause: int, effect: int, low: float, threads: int | None
    ) -> Iterator[float]:
        """Search the side that looks weaker. The other then only has to be shown no weaker."""
        sides = [(self._causes, cause), (self._effects, effect)]
        if self._effects.ratios[effect] < self._causes.ratios[cause]:
            sides.reverse()
        for turn, (side, state) in enumerate(sides):
            high = min(self._causes.ratios[cause], self._effects.ratios[effect])
            if high > low:
                for progress in side.search(state, low, high, threads):
                    yield (turn + progress.done) / 2

    def _pair(self, cause: int, effect: int) -> Pair:
        """The side with the lower ratio gives the partition; if they tie, the larger cut."""
        ratio, cut = self._causes.ratios[cause], self._causes.cuts[cause]
        rival, other = self._effects.ratios[effect], self._effects.cuts[effect]
        tied = abs(ratio - rival) <= TOLERANCE
        if connections(other) > connections(cut) if tied else rival < ratio:
            ratio, cut = rival, other
        return Pair(float(ratio) * connections(cut), cause, effect, cut.copy())

    def _maximal(self, side: Side, index: int) -> MaximalState:
        flips = int(side.states.before[index] | side.states.after[index])
        state = tuple(bit ^ flips >> node & 1 for node, bit in enumerate(self._state))
        return MaximalState(state, without_rounding(side.states.information[index]), side.tied)
