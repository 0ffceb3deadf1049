"""Integrated information, Φ, as Balduzzi and Tononi defined it in 2008."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ...arguments import Like
from ...jobs import Job, Progress, job, stage
from ...result import Result
from ...threads import thread_count
from ..likelihoods import Likelihoods, likelihoods, members
from ..small_network import MAX_PHI_NODES, Bits, SmallNetwork, require_at_most
from .block_costs import iter_block_costs, walk_seconds
from .partitions import iter_minimum_partition, total_partition
from .repertoires import without_rounding


@dataclass(frozen=True)
class Integration(Result):
    """A system's ei and Φ in bits, and its minimum information partition.

    The partition is a single block where the total partition is the minimum; then Φ = ei.

    Examples
    --------
    >>> from iconlab.model import phi
    >>> phi([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1]).ei
    2.0
    """

    nodes: tuple[int, ...]
    ei: float
    phi: float
    partition: tuple[tuple[int, ...], ...]

    @property
    def connections(self) -> set[tuple[int, int]]:
        """The pairs of a source and a target that the partition cuts. The total one cuts all."""
        uncut = self.partition if len(self.partition) > 1 else ()
        inside = {(source, target) for block in uncut for source in block for target in block}
        return {(source, target) for source in self.nodes for target in self.nodes} - inside


@job
def phi(
    network: Like[SmallNetwork],
    state: Bits,
    nodes: Iterable[int] | None = None,
    all_partitions: bool = False,
    threads: int | None = None,
) -> Job[Integration]:
    """Φ: the ei across the minimum information partition (Aleksander and Gamez, Equation 4).

    A partition's ei is divided by (blocks − 1) × its smallest block's size, and the total
    partition's by the number of nodes. The lowest wins, and among equals the lowest ei.
    Φ is that ei, undivided. This is not the Φ of PyPhi.

    Parameters
    ----------
    state : (len(network),)
        The state just entered, 0 or 1 a node.
    nodes
        The system, of up to 22 nodes; by default the whole network. Other inputs are noise.
    all_partitions
        Search every partition, and not only the bipartitions and the total partition.

    Raises
    ------
    Unreachable
        If no previous state leads to this one.

    References
    ----------
    Aleksander and Gamez (2009), Iconic training and effective information.
    Balduzzi and Tononi (2008), Integrated information in discrete dynamical systems.

    Examples
    --------
    >>> from iconlab.model import Node, SmallNetwork, phi
    >>> couple = SmallNetwork([Node([1], [0, 1]), Node([0], [0, 1])])  # Each copies the other.
    >>> phi(couple, [0, 1]).phi
    2.0
    """
    positions = network.positions(nodes)
    require_at_most(MAX_PHI_NODES, len(positions), "Φ")
    labels = [network.labels[position] for position in positions]
    factors = likelihoods(network, state, positions)
    return iter_integration(factors, labels, all_partitions, thread_count(threads))


def iter_integration(
    factors: Likelihoods, labels: Sequence[int], all_partitions: bool, threads: int = 1
) -> Job[Integration]:
    """Φ of a system whose likelihoods are at hand."""
    walked = 0.6 if all_partitions else 1.0  # The walk's share of the work.
    costs = yield from stage(iter_block_costs(factors, threads), 0, walked)
    minimum = yield from stage(iter_minimum_partition(costs, all_partitions), walked, 1)
    blocks = sorted(members(block, labels) for block in minimum.blocks)
    ei, least = map(without_rounding, (total_partition(costs).ei, minimum.ei))
    yield Progress(1, 1, Integration(tuple(labels), ei, least, tuple(blocks)))


def phi_seconds(size: int, reach: float, all_partitions: bool = False) -> float:
    """A rough time for Φ on one core, where a node reads a share `reach` of the system."""
    search = 3.0**size * (size // 3 + 2) * 0.15e-9 if all_partitions else 0
    return 70e-6 + walk_seconds(size, reach) + search
