"""One system in one state: its Φ, its complexes and their intervals, or why it has none."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ...jobs import Job, Progress, stage
from ...statistics import Interval
from ..chosen_neurons import Blocks, ChosenNeurons
from ..small_network import Bits, SmallNetwork
from .complexes import Complex, complexes
from .phi import Integration, phi
from .repertoires import Unreachable, effective_information


@dataclass(frozen=True)
class PhiReport:
    """`integration` is None if Φ is `undefined`, which then says why.

    Intervals are at 95%, and None where the value is exact. `complexes` is None unless they were
    sought, and `complex_intervals` is by their nodes.
    """

    integration: Integration | None = None
    undefined: str | None = None
    ei_interval: Interval | None = None
    phi_interval: Interval | None = None
    complexes: tuple[Complex, ...] | None = None
    complex_intervals: dict[tuple[int, ...], Interval] = field(default_factory=dict)

    @property
    def bits(self) -> float | None:
        return self.integration.phi if self.integration else None

    @property
    def complex_count(self) -> int:
        return len(self.complexes or ())


def iter_phi_report(
    network: SmallNetwork,
    state: Bits,
    nodes: Iterable[int] | None = None,
    all_partitions: bool = False,
    with_complexes: bool = False,
    threads: int | None = None,
) -> Job[PhiReport]:
    """Φ, with intervals if the network's noise was sampled. See `phi` for the parameters."""
    question = network, state, None if nodes is None else list(nodes), all_partitions, threads
    sampled = _sampled(network)
    measured, found = 0.9 if sampled else 1.0, None
    searched = 0.95 * measured if with_complexes else 0.0
    try:
        if with_complexes:
            found = yield from stage(complexes.job(*question), 0, searched)
        whole = yield from stage(phi.job(*question), searched, measured)
        report = PhiReport(whole, complexes=found)
        if sampled:
            parts = found or ()
            cuts: list[Blocks] = [[whole.nodes], whole.partition, *(c.partition for c in parts)]
            ei, integration, *others = yield from stage(
                sampled.iter_intervals(state, cuts), measured, 1
            )
            intervals = dict(zip((c.nodes for c in parts), others, strict=True))
            report = PhiReport(whole, None, ei, integration, found, intervals)
    except Unreachable as reason:
        report = PhiReport(undefined=str(reason))
    yield Progress(1, 1, report)


def iter_ei_across(
    network: SmallNetwork, state: Bits, nodes: Sequence[int], blocks: Blocks
) -> Job[tuple[float, Interval | None]]:
    """The ei across a partition, with its interval if the network's noise was sampled."""
    bits, interval = effective_information(network, state, nodes, blocks), None
    if sampled := _sampled(network):
        [interval] = yield from stage(sampled.iter_intervals(state, [blocks]), 0, 1)
    yield Progress(1, 1, (bits, interval))


def _sampled(network: SmallNetwork) -> ChosenNeurons | None:
    return network if isinstance(network, ChosenNeurons) and not network.exact else None
