"""IIT 4.0's complexes: the systems whose φ_s excludes every system that overlaps them."""

from collections.abc import Generator, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arguments import Like
from ...arrays import Floats
from ...jobs import Job, Progress, job, stage
from ...result import Result
from ...threads import map_chunks, thread_count
from ..small_network import Bits, SmallNetwork
from .substrate import TOLERANCE, Substrate
from .system import System, SystemIntegration, effects_of

_CHUNK_SETS = 64
_BOUNDING = 0.3  # The share of the work that goes on bounds.


@dataclass(frozen=True)
class Exclusion(Result):
    """`complexes` share no node, and the highest φ_s is first.

    `tied` holds the systems that would have been complexes, had they not overlapped another with
    the same φ_s. If there are any, PyPhi may differ, since it goes on to compare their big Φ.

    Examples
    --------
    >>> from iconlab.model import phi_s_complexes
    >>> phi_s_complexes([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1])
    <Exclusion: 1 complex; the highest φ_s is 2 bits>
    """

    complexes: tuple[SystemIntegration, ...]
    tied: tuple[SystemIntegration, ...]


@job
def phi_s_complexes(
    network: Like[SmallNetwork],
    state: Bits,
    nodes: Iterable[int] | None = None,
    threads: int | None = None,
) -> Job[Exclusion]:
    """The complexes of IIT 4.0, each with its φ_s in bits.

    The system with the highest positive φ_s is a complex. All that overlap it are discarded, and so
    on. Systems that tie and overlap all drop out. The search is among `nodes`, up to 16 of them.
    See `phi_s` for the parameters.

    References
    ----------
    Marshall et al. (2023), System integrated information, Entropy 25(2): 334, Algorithm A1.

    Examples
    --------
    >>> from iconlab.model import Node, SmallNetwork, phi_s_complexes
    >>> couples = SmallNetwork([Node([source], [0, 1]) for source in (1, 0, 3, 2)])
    >>> [(c.nodes, c.phi_s) for c in phi_s_complexes(couples, [0, 1, 1, 0]).complexes]
    [((0, 1), 2.0), ((2, 3), 2.0)]
    """
    threads = thread_count(threads)
    substrate = Substrate(network, state, nodes)
    upper_bounds = yield from stage(_iter_upper_bounds(substrate, threads), 0, _BOUNDING)
    candidates = _Candidates(substrate, upper_bounds, threads)
    complexes: list[SystemIntegration] = []
    tied: list[SystemIntegration] = []
    while leaders := (yield from candidates.leaders()):
        taken = shared = 0
        for mask in leaders:
            shared |= taken & mask
            taken |= mask
        for mask, system in sorted(leaders.items(), key=lambda leader: leader[1].nodes):
            if mask & shared:
                tied.append(system)
                upper_bounds[mask] = 0
            else:
                complexes.append(system)
                overlaps = np.arange(len(upper_bounds)) & mask > 0
                upper_bounds[overlaps] = 0  # A complex excludes them.
    yield Progress(1, 1, Exclusion(tuple(complexes), tuple(tied)))


def _iter_upper_bounds(substrate: Substrate, threads: int) -> Job[Floats]:
    """For each set, a bound on its φ_s from its effects, which are far cheaper than its causes."""

    def bounded(chunk: range) -> list[float]:
        return [effects_of(substrate, mask).upper_bound() for mask in chunk]

    sets = range(1, substrate.whole + 1)
    chunks = (sets[start : start + _CHUNK_SETS] for start in range(0, len(sets), _CHUNK_SETS))
    upper_bounds = [0.0]
    for found in map_chunks(bounded, chunks, threads):
        upper_bounds += found
        yield Progress(len(upper_bounds), len(sets) + 1)
    yield Progress(1, 1, np.array(upper_bounds))


class _Candidates:
    """The sets that may yet be complexes. One is measured only if its bound lets it lead."""

    def __init__(self, substrate: Substrate, upper_bounds: Floats, threads: int) -> None:
        self._substrate, self._upper_bounds, self._threads = substrate, upper_bounds, threads
        self._measured: dict[int, SystemIntegration] = {}
        self._done = _BOUNDING

    def leaders(self) -> Generator[Progress[Any], None, dict[int, SystemIntegration]]:
        """By mask, the sets that tie for the highest positive φ_s."""
        upper_bounds, floor, start, seen = self._upper_bounds, 0.0, self._done, []
        order = np.argsort(-upper_bounds, kind="stable")[: np.count_nonzero(upper_bounds)]
        descending = -upper_bounds[order]
        for place, mask in enumerate(order.tolist()):
            if upper_bounds[mask] <= floor:
                break
            if mask not in self._measured:
                # Later rounds have few sets left, so each round is given most of what remains.
                share = place / np.searchsorted(descending, -floor)
                self._done = start + 0.9 * (1 - start) * float(share)
                yield from self._measure(mask, floor)
            if mask in self._measured:
                seen.append(mask)
                floor = max(floor, upper_bounds[mask] - TOLERANCE)
        return {mask: self._measured[mask] for mask in seen if upper_bounds[mask] >= floor}

    def _measure(self, mask: int, floor: float) -> Generator[Progress[Any], None, None]:
        system = System(self._substrate, mask)
        pair = yield from stage(system.iter_best_pair(floor, self._threads), self._done, self._done)
        self._upper_bounds[mask] = pair.phi or min(floor, system.upper_bound())
        if pair.phi:
            self._measured[mask] = system.integration(pair)
