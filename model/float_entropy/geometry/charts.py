"""Geometry as charts. A node has one colour in all of them."""

from collections.abc import Sequence
from colorsys import hls_to_rgb
from itertools import chain

import numpy as np

from ...arrays import Array, Floats
from ...plots.charts import Bars, Chart, Graph, HeatMap, Line, Row
from ..charts import short_names
from .comparison import Comparison
from .layout import procrustes
from .recovery import FLOAT_ENTROPY, MEASURES, Geometry, title


def geometry_charts(found: Geometry | Comparison) -> list[Chart]:
    """The panels of a figure, for `write_figure`: the true positions, each layout, and the scores.

    Lines join true neighbours, so short lines mean a good layout. Without positions there are no
    lines, and the nearness stands in place of the scores.

    Examples
    --------
    >>> from iconlab.model import geometry, geometry_charts, simulated_ring
    >>> geometry_charts(geometry(simulated_ring(cells=6, rows=200)[0]))[-1].title
    'Nearness'
    """
    if isinstance(found, Comparison):
        return _comparison_charts(found)
    layouts = [
        layout_chart(found, title(name), each.layout, found) for name, each in found.methods.items()
    ]
    last = scores_chart(found) if found.scores else nearness_chart(found)
    return [*_true_charts(found), *layouts, last]


def geometry_rows(found: Geometry | Comparison) -> list[Row]:
    """A header, then a row for each method in each condition. What is not known yet is blank."""
    conditions = found.conditions if isinstance(found, Comparison) else {"": found}
    measures = list(next(iter(conditions.values())).scores)
    header = ["Method", *(text for key in measures for text in (MEASURES[key], "from", "to")), "p"]
    rows: list[Row] = []
    for name, one in conditions.items():
        for method, each in one.methods.items():
            scores = [(each.scores[key], *each.intervals.get(key, ("", ""))) for key in measures]
            cells: list[object] = [title(method), *chain(*scores), "" if one.p is None else one.p]
            if isinstance(found, Comparison):
                tail = found.tails.get(name) if method == FLOAT_ENTROPY else None
                shared = [found.shared(name, other)[method] for other in conditions]
                cells = [name, *cells, tail.over_surrogate if tail else "", *shared]
            rows.append(tuple(cells))
    if isinstance(found, Comparison):
        header = ["Condition", *header, "Tail (bits)", *(f"Shares with {n}" for n in conditions)]
    return [tuple(header), *rows]


def layout_chart(found: Geometry, name: str, points: Floats, coloured_as: Geometry) -> Chart:
    truth = coloured_as.positions
    edges = np.argwhere(np.triu(truth.neighbours)).tolist() if truth else []
    graph = Graph(
        name,
        points * (1, -1),
        short_names(found.nodes),
        [(a, b) for a, b in edges],
        colours=_colours(truth.flat if truth else coloured_as.layout),
    )
    return Chart(name + " (simulated)" * found.simulated, [graph])


def nearness_chart(found: Geometry) -> Chart:
    """With the nodes in their order round the layout."""
    order, names = np.argsort(_bearings(found.layout)), short_names(found.nodes)
    values = np.where(np.eye(len(order)), np.nan, found.nearness)[np.ix_(order, order)]
    labels = [names[node] for node in order]
    return Chart("Nearness", [HeatMap("", values, labels, labels)])


def scores_chart(found: Geometry) -> Chart:
    marks, methods = [], found.methods.values()
    for index, key in enumerate(found.scores):
        ends = np.array([each.intervals.get(key, (np.nan, np.nan)) for each in methods]).T
        x, y = np.arange(len(methods)) + 0.2 * index - 0.1, [each.scores[key] for each in methods]
        marks.append(
            Line(MEASURES[key], x, y, ends[0], ends[1], 4 + index, points=True, joined=False)
        )
    names = [title(name).removesuffix(" correlation") for name in found.methods]
    return Chart("Against the truth (95%)", marks, x_names=names)


def _true_charts(found: Geometry) -> list[Chart]:
    truth = found.positions
    return [layout_chart(found, "True positions", truth.flat, found)] if truth else []


def _comparison_charts(found: Comparison) -> list[Chart]:
    names, first = list(found.conditions), next(iter(found.conditions.values()))
    target = first.positions.flat if first.positions else first.layout
    layouts = [
        layout_chart(each, name, procrustes(each.layout, target), first)
        for name, each in found.conditions.items()
    ]
    shared = np.array([[found.shared(a, b)[FLOAT_ENTROPY] for a in names] for b in names])
    tails = [tail.over_surrogate for tail in found.tails.values()]
    return [
        *_true_charts(first),
        *layouts,
        Chart("Geometry shared", [HeatMap("rank correlation", shared, names, names, (0, 1))]),
        Chart(
            "Tail over its surrogate", [Bars("tail", range(len(tails)), tails)], "", "bits", names
        ),
    ]


def _bearings(points: Floats) -> Array:
    x, y = (points - points.mean(axis=0)).T
    return np.asarray(np.arctan2(y, x) / (2 * np.pi) % 1)


def _colours(points: Floats) -> Sequence[str]:
    """The hue is the bearing from the middle, where the colours fade."""
    reach = np.linalg.norm(points - points.mean(axis=0), axis=1)
    lightness = 0.95 - 0.25 * reach / max(reach.max(), 1e-12)
    mixes = (hls_to_rgb(*each, 0.85) for each in zip(_bearings(points), lightness, strict=True))
    return ["#" + bytes(round(255 * part) for part in mix).hex() for mix in mixes]
