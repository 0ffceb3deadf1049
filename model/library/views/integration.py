"""Views of small networks, and of their integration and liveliness."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ...integration.circuit import Circuit
from ...integration.iit4.complexes import Exclusion
from ...integration.iit4.system import SystemIntegration
from ...integration.liveliness import Liveliness
from ...integration.phi2008.complexes import Complex, Complexes
from ...integration.phi2008.phi import Integration
from ...integration.phi_map import PhiMap
from ...integration.small_network import SmallNetwork
from ...plots.charts import Bars, Chart, HeatMap, bar_chart
from ...plots.view import Columns, View, attributes
from ...result import view_of
from ...wording import counted

_MOST_DRAWN = 16


def _set(nodes: Iterable[int]) -> str:
    return "{" + ", ".join(map(str, nodes)) + "}"


def _wires_chart(network: SmallNetwork, names: Sequence[str]) -> Chart:
    wires = HeatMap("wired", network.connections().astype(float), names, names, (0, 1), bare=True)
    return Chart("Wires", [wires], "to", "from")


@view_of.register
def _small_network(network: SmallNetwork) -> View:
    labels = network.labels
    inputs = [tuple(labels[source] for source in node.inputs) for node in network.nodes]
    return View(
        f"{counted(len(network), 'node')}, {counted(sum(map(len, inputs)), 'wire')}",
        lambda: {"node": labels, "inputs": inputs},
        lambda: [_wires_chart(network, [str(label) for label in labels])],
    )


@view_of.register
def _circuit(circuit: Circuit) -> View:
    units = circuit.units
    names = [unit.name or str(node) for node, unit in enumerate(units)]
    inputs = [tuple(wire.source for wire in circuit.wires_into(k)) for k in range(len(units))]
    size = f"{counted(len(units), 'unit')}, {counted(len(circuit.wires), 'wire')}"
    return View(
        f"{circuit.title}: {size}" if circuit.title else size,
        lambda: {
            "name": names,
            **attributes(units, "kind"),
            "state": circuit.state,
            "inputs": inputs,
        },
        lambda: [_wires_chart(circuit.network(), names)] if units else [],
    )


@view_of.register
def _integration(found: Integration) -> View:
    summary = f"Φ {found.phi:.4g} bits across {' | '.join(map(_set, found.partition))}"
    return View(
        f"{summary}; ei {found.ei:.4g} bits",
        lambda: attributes([found], "nodes", "ei", "phi", "partition"),
        lambda: [bar_chart(summary, "bits", ["ei", "Φ"], [found.ei, found.phi])],
    )


def _ranked(sets: Sequence[Complex | SystemIntegration], measure: str, bits: list[float]) -> Chart:
    names = [_set(each.nodes) for each in sets[:_MOST_DRAWN]]
    title = "Complexes" if sets else "There is no complex"
    return bar_chart(title, f"{measure} (bits)", names, bits[:_MOST_DRAWN])


@view_of.register
def _complexes(found: Complexes) -> View:
    best = f"; the highest Φ is {found[0].phi:.4g} bits, of {_set(found[0].nodes)}" if found else ""
    return View(
        counted(len(found), "complex", "complexes") + best,
        lambda: attributes(found, "nodes", "phi", "main", "partition"),
        lambda: [_ranked(found, "Φ", [each.phi for each in found])],
    )


@view_of.register
def _complex(found: Complex) -> View:
    summary = f"{_set(found.nodes)}, Φ {found.phi:.4g} bits" + ", main" * found.main
    return replace(_complexes(Complexes([found])), summary=summary)


def _system_columns(systems: Sequence[SystemIntegration]) -> Columns:
    return {
        **attributes(systems, "nodes", "phi_s", "phi_c", "phi_e"),
        "cause": [system.cause.state for system in systems],
        "effect": [system.effect.state for system in systems],
        "partition": [str(system.partition) for system in systems],
    }


@view_of.register
def _system(found: SystemIntegration) -> View:
    summary = f"φ_s {found.phi_s:.4g} bits across {found.partition}"
    bits = [found.phi_c, found.phi_e, found.phi_s]
    return View(
        summary,
        lambda: _system_columns([found]),
        lambda: [bar_chart(summary, "bits", ["φ_c", "φ_e", "φ_s"], bits)],
    )


@view_of.register
def _exclusion(found: Exclusion) -> View:
    systems = found.complexes
    best = f"; the highest φ_s is {systems[0].phi_s:.4g} bits" if systems else ""
    tied = f"; {counted(len(found.tied), 'tied system')} left out" if found.tied else ""
    return View(
        counted(len(systems), "complex", "complexes") + best + tied,
        lambda: _system_columns(systems),
        lambda: [_ranked(systems, "φ_s", [each.phi_s for each in systems])],
    )


@view_of.register
def _phi_map(found: PhiMap) -> View:
    known = found.values[np.isfinite(found.values)]
    span = f", from {known.min():.3g} to {known.max():.3g} bits" if known.size else ""
    title = f"{found.values.size:,} patches of {found.side}×{found.side}{span}"
    title += "" if found.exact else " (estimated)"
    tops, lefts = np.meshgrid(found.tops, found.lefts, indexing="ij")
    heat = HeatMap("bits", found.values, list(map(str, found.tops)), list(map(str, found.lefts)))
    return View(
        title,
        lambda: {"top": tops.ravel(), "left": lefts.ravel(), "bits": found.values.ravel()},
        lambda: [Chart(title, [heat], "column", "row")],
    )


@view_of.register
def _liveliness(found: Liveliness) -> View:
    counts, nodes = np.bincount(found.incoming), np.arange(len(found.incoming))
    bars = Bars("nodes", np.arange(len(counts)), counts)
    return View(
        str(found),
        lambda: {"node": nodes, "lively_links_in": found.incoming, "cluster": found.cluster_of},
        lambda: [
            Chart(f"{found.share:.1%} of links are lively", [bars], "lively links in", "nodes")
        ],
    )
