"""The reports of the two measures, in words and marks."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...model.integration.iit4.report import PhiSReport
from ...model.integration.iit4.system import MaximalState
from ...model.integration.phi2008.report import PhiReport
from ...model.statistics import Interval
from .painting import Marks

Report = PhiReport | PhiSReport
Naming = Callable[[Sequence[int]], str]

_CUTS = {"inputs": "inputs cut", "outputs": "outputs cut", "both": "cut both ways"}
_MOST_PARTS_NAMED = 3
_MOST_BITS_SHOWN = 8


class PhiMeasure(NamedTuple):
    symbol: str
    theory: str
    tip: str


PHI_S = PhiMeasure(
    "φₛ",
    "IIT 4.0",
    "System integrated information, φ_s (Albantakis et al. 2023): the lesser of what the system's "
    "cause and its effect lose across the minimum partition",
)
PHI = PhiMeasure(
    "Φ",
    "IIT of 2008",
    "Integrated information (Balduzzi and Tononi 2008): the ei across the minimum information "
    "partition",
)


class Finding(NamedTuple):
    figure: str
    details: str = ""
    partition: Marks = Marks()


class Listed(NamedTuple):
    """A complex, or a set that tied to be one. Those that are `drawn` come first."""

    nodes: tuple[int, ...]
    text: str
    drawn: bool


def finding_of(report: Report, names: Naming) -> Finding:
    if report.integration is None:
        return Finding("undefined", f"{str(report.undefined).capitalize()}.")
    return _phi(report, names) if isinstance(report, PhiReport) else _phi_s(report, names)


def complexes_of(report: Report, names: Naming) -> list[Listed]:
    if isinstance(report, PhiReport):
        found = []
        for each in sorted(report.complexes or (), key=lambda each: not each.main):
            bits = _bits(each.phi, report.complex_intervals.get(each.nodes))
            text = f"{names(each.nodes)}: {bits}{', main' * each.main}"
            found.append(Listed(each.nodes, text, each.main))
        return found
    if report.exclusion is None:
        return []
    return [
        Listed(each.nodes, f"{names(each.nodes)}: {_bits(each.phi_s)}{note}", not note)
        for systems, note in (
            (report.exclusion.complexes, ""),
            (report.exclusion.tied, ", tied and excluded"),
        )
        for each in systems
    ]


def count_of(report: Report) -> str:
    """How many complexes were found."""
    if report.integration is None:
        return ""
    if isinstance(report, PhiReport):
        count = len(report.complexes or ())
    else:
        count = len(report.exclusion.complexes) if report.exclusion else 0
    return f"{count or 'No'} complex{'es' * (count != 1)}"


def _bits(value: float, interval: Interval | None = None) -> str:
    digits = f"{value:.3f}" if value == 0 or value >= 0.001 else f"{value:.1e}"
    return f"{digits} bits" if interval is None else f"≈ {digits} bits"


def _phi(report: PhiReport, names: Naming) -> Finding:
    found = report.integration
    assert found
    is_total = len(found.partition) == 1
    blocks = [(node,) for node in found.nodes] if is_total else found.partition
    lines = ["Every wire is cut" if is_total else f"Cut: {' | '.join(map(names, blocks))}"]
    lines.append(f"ei: {_bits(found.ei, report.ei_interval)}")
    if interval := report.phi_interval:
        lines.append(f"An estimate; 95%: {interval[0]:.3f} to {interval[1]:.3f}")
    figure = _bits(found.phi, report.phi_interval)
    return Finding(figure, "\n".join(lines), Marks(blocks, frozenset(found.connections)))


def _phi_s(report: PhiSReport, names: Naming) -> Finding:
    found = report.integration
    assert found
    partition = found.partition
    parts = zip(partition.parts, partition.directions, strict=True)
    cut = "\n".join(f"{names(part)}: {_CUTS[direction]}" for part, direction in parts)
    if len(partition.parts) > _MOST_PARTS_NAMED:
        cut = f"{len(partition.parts)} parts, {len(partition.connections)} connections cut"
    lines = [
        cut,
        _side("Cause", found.cause, found.phi_c),
        _side("Effect", found.effect, found.phi_e),
    ]
    marks = Marks(partition.parts, frozenset(partition.connections))
    return Finding(_bits(found.phi_s), "\n".join(lines), marks)


def _side(name: str, maximal: MaximalState, phi: float) -> str:
    ties = f" ({maximal.tied:,} tie)" * (maximal.tied > 1)
    state = f" {''.join(map(str, maximal.state))}" * (len(maximal.state) <= _MOST_BITS_SHOWN)
    return f"{name}{state}{ties}: {_bits(phi)}"
