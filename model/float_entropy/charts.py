"""Relations and histograms as charts."""

from collections.abc import Mapping, Sequence
from math import floor

import numpy as np

from ..arrays import Array, Floats
from ..plots.charts import Bars, Chart, Graph, HeatMap, ReferenceLine
from ..statistics import Z
from .completion.contest import SHORT_NAMES, Contest
from .geometry.layout import layout
from .relation import Relations
from .score.histogram import Histogram

Edges = list[tuple[int, int]]

# Where solid and dashed lines begin, as shares of the entries' range. Only ratios among entries
# have meaning, and on Table 3 these draw the same lines as the thresholds of the paper's Figure 2.
_R_TIERS, _U_TIERS = (0.7, 0.4), (0.45, 0.02)


def node_map(relations: Relations) -> Chart:
    return _heat_map("R, between nodes", relations.node_weights, relations.nodes)


def state_map(relations: Relations) -> Chart:
    return _heat_map("U, between states", relations.state_weights, relations.states)


def node_graph(relations: Relations, positions: Array | None = None) -> Chart:
    """By default the nodes stand in a ring."""
    return _graph("R", relations.node_weights, relations.nodes, _R_TIERS, positions)


def state_graph(relations: Relations, shaded: bool = False) -> Chart:
    """If `shaded`, each state is a dot of its own shade."""
    levels = np.linspace(0, 255, len(relations.states)).round().astype(int)
    greys = ["#" + f"{level:02x}" * 3 for level in levels] if shaded else ()
    return _graph("U", relations.state_weights, relations.states, _U_TIERS, None, greys)


def node_layout(relations: Relations) -> Chart:
    marks = node_graph(relations, layout(relations.R)).marks
    return Chart("The layout that R implies", marks)


def histogram_chart(
    found: Histogram, marked: Mapping[str, float], title: str = "efe-histogram"
) -> Chart:
    counts, edges = np.histogram(found.values, 40)
    bars = Bars("random relations", (edges[1:] + edges[:-1]) / 2, counts, edges[1] - edges[0])
    rules = [
        ReferenceLine(name, at, colour=(5, 2, 3)[k % 3])
        for k, (name, at) in enumerate(marked.items())
    ]
    return Chart(title, [bars, *rules], "efe (bits)", "count")


def contest_chart(contest: Contest) -> Chart:
    """With 95% intervals over the rows."""
    methods = list(contest.correct)
    means = np.array([contest.mean(method) for method in methods])
    margins = Z * np.array([contest.standard_error(method) for method in methods])
    bars = Bars("right", range(len(methods)), means, 0.7, means - margins, means + margins)
    title, most = f"Right, of {contest.hidden_a_row:.3g} hidden cells a row", contest.hidden_a_row
    names = [SHORT_NAMES[method] for method in methods]
    return Chart(title, [bars], y_label="cells", x_names=names, y_range=(0, most))


def strongest(weights: Floats) -> tuple[Edges, Floats]:
    """Every pair, the most related first, and its weight in both directions together."""
    ones, others = np.triu_indices(len(weights), 1)
    strengths = (weights + weights.T)[ones, others] / 2
    order = np.argsort(-strengths, kind="stable")
    return list(zip(ones[order].tolist(), others[order].tolist(), strict=True)), strengths[order]


def _heat_map(title: str, weights: Floats, names: Sequence[str]) -> Chart:
    names = short_names(names) if names[0] in ("node 1", "probe 1") else names
    return Chart(
        title, [HeatMap("weight", weights, names, names, (floor(10 * weights.min()) / 10, 1.0))]
    )


def _graph(
    name: str,
    weights: Floats,
    names: Sequence[str],
    tiers: tuple[float, float],
    positions: Array | None,
    colours: Sequence[str] = (),
) -> Chart:
    pairs, strengths = strongest(weights)
    if positions is None:
        angles = 2 * np.pi * (np.arange(len(names)) + 0.5) / len(names)
        positions = np.column_stack([-np.sin(angles), -np.cos(angles)])
    low, span = (strengths[-1], np.ptp(strengths)) if pairs else (0, 0)
    most = 2 * len(names)  # Of each kind. More would hide the nodes.
    solid = min(most, int((strengths >= low + tiers[0] * span).sum()))
    drawn = min(solid + most, int((strengths >= low + tiers[1] * span).sum()))
    title = name + (f": solid from {strengths[solid - 1]:.2f}" if solid else "")
    title += f", dashed from {strengths[drawn - 1]:.2f}" if drawn > solid else ""
    graph = Graph(name, positions, short_names(names), pairs[:solid], pairs[solid:drawn], colours)
    return Chart(title, [graph])


def short_names(names: Sequence[str]) -> Sequence[str]:
    """Names such as channel 1 µV, channel 2 µV, … lose the first and last word that they share."""
    first, last = names[0].partition(" ")[0] + " ", " " + names[0].rpartition(" ")[2]
    if all(name.startswith(first) for name in names):
        names = [name.removeprefix(first) for name in names]
    if all(name.endswith(last) for name in names):
        names = [name.removesuffix(last) for name in names]
    return names
