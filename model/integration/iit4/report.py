"""One system in one state: its φ_s and its complexes, or why it has none."""

from collections.abc import Iterable
from dataclasses import dataclass

from ...jobs import Job, Progress, stage
from ..phi2008.repertoires import Unreachable
from ..small_network import Bits, SmallNetwork
from .complexes import Exclusion, phi_s_complexes
from .system import SystemIntegration, phi_s


@dataclass(frozen=True)
class PhiSReport:
    """`integration` is None if φ_s is `undefined`, which then says why.

    `exclusion` is None unless complexes were sought.
    """

    integration: SystemIntegration | None = None
    undefined: str | None = None
    exclusion: Exclusion | None = None

    @property
    def bits(self) -> float | None:
        return self.integration.phi_s if self.integration else None

    @property
    def complex_count(self) -> int:
        return len(self.exclusion.complexes) if self.exclusion else 0


def iter_phi_s_report(
    network: SmallNetwork,
    state: Bits,
    nodes: Iterable[int] | None = None,
    with_complexes: bool = False,
    threads: int | None = None,
) -> Job[PhiSReport]:
    """The system's φ_s comes first, and then its complexes. See `phi_s` for the parameters."""
    question = network, state, None if nodes is None else list(nodes), threads
    measured = 0.05 if with_complexes else 1.0
    try:
        whole = yield from stage(phi_s.job(*question), 0, measured)
    except Unreachable as reason:
        yield Progress(1, 1, PhiSReport(undefined=str(reason)))
        return
    yield Progress(measured, 1, PhiSReport(whole))
    if with_complexes:
        exclusion = yield from stage(phi_s_complexes.job(*question), measured, 1)
        yield Progress(1, 1, PhiSReport(whole, exclusion=exclusion))
