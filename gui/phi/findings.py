"""The reports of the two measures, in words and marks."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ...model.integration.chosen_over_run import ChosenOverRun
from ...model.integration.iit4.report import PhiSReport, iter_phi_s_report
from ...model.integration.iit4.system import MaximalState
from ...model.integration.phi2008.report import PhiReport, iter_phi_report
from ...model.integration.phi_map import MeasureName
from ...model.jobs import Job
from ...model.statistics import Interval
from ...model.wording import bits_text, counted, interval_text
from .marks import Marks

Report = PhiReport | PhiSReport
Naming = Callable[[Sequence[int]], str]

_CUTS = {"inputs": "inputs cut", "outputs": "outputs cut", "both": "cut both ways"}
_MOST_PARTS_NAMED = 3
_MOST_BITS_SHOWN = 8


class Finding(NamedTuple):
    figure: str
    details: str = ""
    partition: Marks = Marks()


class Listed(NamedTuple):
    """A complex, or a set that tied to be one. Those that are `drawn` come first."""

    nodes: tuple[int, ...]
    text: str
    drawn: bool


class PhiMeasure(NamedTuple):
    """A measure's names, the jobs that give its report, and how that report is put in words."""

    name: MeasureName
    symbol: str
    theory: str
    tip: str
    of_network: Callable[..., Job[Any]]
    of_frame: Callable[..., Job[Any]]
    finding: Callable[[Any, Naming], Finding]
    complexes: Callable[[Any, Naming], list[Listed]]

    def finding_of(self, report: Report, names: Naming) -> Finding:
        if report.undefined:
            return Finding("undefined", f"{report.undefined.capitalize()}.")
        return self.finding(report, names)


def count_of(report: Report) -> str:
    """How many complexes were found."""
    if report.undefined:
        return ""
    count = report.complex_count
    return counted(count, "complex", "complexes") if count else "No complexes"


def _bits(value: float, interval: Interval | None) -> str:
    return f"≈ {bits_text(value)}" if interval else bits_text(value)


def _phi_complexes(report: PhiReport, names: Naming) -> list[Listed]:
    found = []
    for each in sorted(report.complexes or (), key=lambda each: not each.main):
        bits = _bits(each.phi, report.complex_intervals.get(each.nodes))
        text = f"{names(each.nodes)}: {bits}{', main' * each.main}"
        found.append(Listed(each.nodes, text, each.main))
    return found


def _phi_s_complexes(report: PhiSReport, names: Naming) -> list[Listed]:
    if (found := report.exclusion) is None:
        return []
    return [
        Listed(each.nodes, f"{names(each.nodes)}: {bits_text(each.phi_s)}{note}", not note)
        for systems, note in ((found.complexes, ""), (found.tied, ", tied and excluded"))
        for each in systems
    ]


def _phi(report: PhiReport, names: Naming) -> Finding:
    found = report.integration
    assert found
    is_total = len(found.partition) == 1
    blocks = [(node,) for node in found.nodes] if is_total else found.partition
    lines = ["Every wire is cut" if is_total else f"Cut: {' | '.join(map(names, blocks))}"]
    lines.append(f"ei: {_bits(found.ei, report.ei_interval)}")
    if interval := report.phi_interval:
        lines.append(f"An estimate; {interval_text(interval)}")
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
    return Finding(bits_text(found.phi_s), "\n".join(lines), marks)


def _side(name: str, maximal: MaximalState, phi: float) -> str:
    ties = f" ({maximal.tied:,} tie)" * (maximal.tied > 1)
    state = f" {''.join(map(str, maximal.state))}" * (len(maximal.state) <= _MOST_BITS_SHOWN)
    return f"{name}{state}{ties}: {bits_text(phi)}"


PHI_S = PhiMeasure(
    "iit4",
    "φₛ",
    "IIT 4.0",
    "System integrated information, φ_s (Albantakis et al. 2023): the lesser of what the system's "
    "cause and its effect lose across the minimum partition",
    iter_phi_s_report,
    ChosenOverRun.iter_phi_s,
    _phi_s,
    _phi_s_complexes,
)
PHI = PhiMeasure(
    "2008",
    "Φ",
    "IIT of 2008",
    "Integrated information (Balduzzi and Tononi 2008): the ei across the minimum information "
    "partition",
    iter_phi_report,
    ChosenOverRun.iter_phi,
    _phi,
    _phi_complexes,
)
