"""Complexes: the sets of nodes that are not part of any set with a higher Φ."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import comb

import numpy as np

from ...arguments import Like
from ...arrays import Floats
from ...jobs import Job, Progress, finish, job
from ...result import Result
from ...threads import map_chunks
from ..likelihoods import NOISE, Likelihoods, likelihoods, members
from ..small_network import MAX_COMPLEX_NODES, Bits, SmallNetwork, require_at_most
from .phi import Integration, iter_integration, phi_seconds
from .repertoires import TOLERANCE, posterior

_CHUNK_SECONDS = 0.03

_Subset = tuple[int, Likelihoods]


@dataclass(frozen=True)
class Complex(Result):
    """`phi` is in bits. A main complex has a higher Φ than every set inside it.

    References
    ----------
    Balduzzi and Tononi (2008), Integrated information in discrete dynamical systems.

    Examples
    --------
    >>> from iconlab.model import complexes
    >>> complexes([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1])[0]
    <Complex: {0, 1}, Φ 2 bits, main>
    """

    nodes: tuple[int, ...]
    phi: float
    main: bool
    partition: tuple[tuple[int, ...], ...]


class Complexes(Result, tuple[Complex, ...]):
    """A tuple of complexes: highest Φ first, then smallest.

    Examples
    --------
    >>> from iconlab.model import complexes
    >>> [each.nodes for each in complexes([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1])]
    [(0, 1)]
    """


@job
def complexes(
    network: Like[SmallNetwork],
    state: Bits,
    nodes: Iterable[int] | None = None,
    all_partitions: bool = False,
    threads: int | None = None,
) -> Job[Complexes]:
    """Every set with Φ > 0 that lies in no set of higher Φ: highest Φ first, then smallest.

    The search is among `nodes`, up to 16 of them. See `phi` for the parameters.

    Φ is in bits.

    References
    ----------
    Balduzzi and Tononi (2008), Integrated information in discrete dynamical systems.

    Examples
    --------
    >>> from iconlab.model import Node, SmallNetwork, complexes
    >>> couples = SmallNetwork([Node([source], [0, 1]) for source in (1, 0, 3, 2)])
    >>> [(each.nodes, each.phi) for each in complexes(couples, [0, 1, 1, 0])]
    [((0, 1), 2.0), ((2, 3), 2.0)]
    """
    positions = network.positions(nodes)
    require_at_most(MAX_COMPLEX_NODES, len(positions), "the search for complexes")
    factors = likelihoods(network, state, positions)
    posterior(factors)  # If the whole is reachable, so is every part.

    labels = [network.labels[position] for position in positions]

    def measure(chunk: list[_Subset]) -> list[tuple[int, Integration]]:
        return [
            (mask, finish(iter_integration(part, members(mask, labels), all_partitions)))
            for mask, part in chunk
        ]

    systems: dict[int, Integration] = {}
    done, total = 0.0, complexes_seconds(factors.size, 1)
    chunks = _chunks(_subsets((1 << factors.size) - 1, factors, factors.size))
    for measured in map_chunks(measure, chunks, threads):
        systems.update(measured)
        done += sum(phi_seconds(mask.bit_count(), 1) for mask, _ in measured)
        yield Progress(min(done, total), total)
    yield Progress(total, total, Complexes(_complexes_among(systems)))


def complexes_seconds(size: int, reach: float, all_partitions: bool = False) -> float:
    """A rough time for the search on one core, where a node reads a share `reach` of the set."""
    return sum(comb(size, k) * phi_seconds(k, reach, all_partitions) for k in range(1, size + 1))


def _subsets(mask: int, factors: Likelihoods, removable: int) -> Iterator[_Subset]:
    """This set, and every set left by removing some of its first `removable` nodes."""
    yield mask, factors
    if factors.size > 1:
        for node in range(removable):
            yield from _subsets(mask ^ 1 << node, factors.decided(node, NOISE), node)


def _chunks(subsets: Iterator[_Subset]) -> Iterator[list[_Subset]]:
    chunk, seconds = [], 0.0
    for subset in subsets:
        chunk.append(subset)
        seconds += phi_seconds(subset[1].size, 1)
        if seconds > _CHUNK_SECONDS:
            yield chunk
            chunk, seconds = [], 0.0
    yield chunk


def _complexes_among(systems: dict[int, Integration]) -> tuple[Complex, ...]:
    values = np.zeros(len(systems) + 1)
    values[list(systems)] = [system.phi for system in systems.values()]
    around = _highest_inside(values[::-1])[::-1]  # Reversing the masks complements the sets.
    main = _highest_inside(values) < values - TOLERANCE
    found = [
        Complex(systems[mask].nodes, systems[mask].phi, bool(main[mask]), systems[mask].partition)
        for mask in np.flatnonzero((values > TOLERANCE) & (around <= values + TOLERANCE)).tolist()
    ]
    return tuple(sorted(found, key=lambda c: (-round(c.phi, 8), len(c.nodes), c.nodes)))


def _highest_inside(values: Floats) -> Floats:
    """For each set, the highest value of any proper subset."""
    highest = np.zeros(len(values))
    for node in range(len(values).bit_length() - 1):
        pairs, own = highest.reshape(-1, 2, 1 << node), values.reshape(-1, 2, 1 << node)
        pairs[:, 1] = np.maximum(pairs[:, 1], np.maximum(pairs[:, 0], own[:, 0]))
    return highest
