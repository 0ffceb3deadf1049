"""What `iconlab phi` prints for each measure: data for --json, and lines of text."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from ..model.integration.iit4.report import PhiSReport
from ..model.integration.iit4.system import MaximalState, SystemIntegration
from ..model.integration.phi2008.report import PhiReport
from ..model.statistics import Interval
from ..model.wording import bits_text, interval_text
from .console import sublist

_COMPLEXES_PRINTED = 20
_SYSTEM_KEYS = (
    *("phi_s", "phi_c", "phi_e"),
    *("cause", "effect"),
    *("partition", "directions", "connections_cut"),
)


def phi_data(report: PhiReport) -> dict[str, Any]:
    whole = report.integration
    complexes = report.complexes and [
        {
            "nodes": found.nodes,
            "phi": found.phi,
            "phi_interval": report.complex_intervals.get(found.nodes),
            "main": found.main,
            "partition": found.partition,
        }
        for found in report.complexes
    ]
    return {
        "ei": whole and whole.ei,
        "ei_interval": report.ei_interval,
        "phi": whole and whole.phi,
        "phi_interval": report.phi_interval,
        "partition": whole and whole.partition,
        "undefined": report.undefined,
        "complexes": complexes,
    }


def phi_lines(report: PhiReport) -> list[str]:
    whole, complexes = report.integration, report.complexes
    if whole is None:
        return [f"ei and Φ are undefined: {report.undefined}"]
    total = " (the total partition)" * (len(whole.partition) == 1)
    lines = [
        f"ei: {exact_or_estimate(whole.ei, report.ei_interval)}",
        f"Φ:  {exact_or_estimate(whole.phi, report.phi_interval)}",
        f"Minimum information partition: {cut_text(whole.partition)}{total}",
    ]
    if complexes is not None:
        texts = []
        for found in complexes[:_COMPLEXES_PRINTED]:
            value = exact_or_estimate(found.phi, report.complex_intervals.get(found.nodes))
            texts.append(f"{value}  {'main' * found.main:4}  {listed(found.nodes)}")
        lines += [f"Complexes: {len(complexes):,}", *sublist(texts, len(complexes))]
    return lines


def phi_s_data(report: PhiSReport) -> dict[str, Any]:
    whole, found = report.integration, report.exclusion
    return {
        **(_system_data(whole) if whole else dict.fromkeys(_SYSTEM_KEYS)),
        "undefined": report.undefined,
        "complexes": found and [_system_data(system) for system in found.complexes],
        "tied_overlaps": found and [_system_data(system) for system in found.tied],
    }


def _system_data(system: SystemIntegration) -> dict[str, Any]:
    cut = system.partition
    values = (
        *(system.phi_s, system.phi_c, system.phi_e),
        *(asdict(system.cause), asdict(system.effect)),
        *(cut.parts, cut.directions, len(cut.connections)),
    )
    return {"nodes": system.nodes, **dict(zip(_SYSTEM_KEYS, values, strict=True))}


def phi_s_lines(report: PhiSReport) -> list[str]:
    whole, found = report.integration, report.exclusion
    if whole is None:
        return [f"φ_s is undefined: {report.undefined}"]
    cut = whole.partition
    lines = [
        f"φ_s: {bits_text(whole.phi_s)} (IIT 4.0; exact)",
        f"φ_c: {bits_text(whole.phi_c)}; the cause is {_state_text(whole.cause)}",
        f"φ_e: {bits_text(whole.phi_e)}; the effect is {_state_text(whole.effect)}",
        f"Minimum partition: {cut}; connections cut: {len(cut.connections)}",
    ]
    if found:
        lines += [f"Complexes: {len(found.complexes):,}", *_system_lines(found.complexes)]
    if found and found.tied:
        lines.append(
            f"Left out, because they tie and overlap: {len(found.tied):,} "
            "(PyPhi would go on to compare their big Φ)"
        )
        lines += _system_lines(found.tied)
    return lines


def _state_text(found: MaximalState) -> str:
    tied = f", one of {found.tied:,} that tie" * (found.tied > 1)
    return f"{listed(found.state)}{tied} (intrinsic information {bits_text(found.information)})"


def _system_lines(systems: Sequence[SystemIntegration]) -> list[str]:
    shown = systems[:_COMPLEXES_PRINTED]
    return sublist([f"{bits_text(s.phi_s)}  {listed(s.nodes)}" for s in shown], len(systems))


def exact_or_estimate(bits: float, interval: Interval | None) -> str:
    return f"{bits_text(bits)} ({f'estimate; {interval_text(interval)}' if interval else 'exact'})"


def listed(numbers: Sequence[int]) -> str:
    return ",".join(map(str, numbers))


def cut_text(blocks: Sequence[Sequence[int]]) -> str:
    return " / ".join(map(listed, blocks))
