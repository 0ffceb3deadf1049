"""Views of recordings, and of their geometry and unity."""

from dataclasses import replace

import numpy as np

from ...float_entropy.geometry.charts import geometry_charts
from ...float_entropy.geometry.comparison import Comparison
from ...float_entropy.geometry.positions import Positions
from ...float_entropy.geometry.recording import Recording
from ...float_entropy.geometry.recovery import MEASURES, Geometry, Recovered
from ...float_entropy.geometry.unity import Unity
from ...plots.charts import Chart, Graph, HeatMap, bar_chart
from ...plots.view import Columns, View, attributes
from ...result import view_of
from ...wording import counted

_MOST_ROWS_DRAWN = 500


def _numbered(count: int) -> list[str]:
    return [str(number) for number in range(1, count + 1)]


@view_of.register
def _recording(recording: Recording) -> View:
    first = recording.values[:_MOST_ROWS_DRAWN]
    heat = HeatMap("value", first.T, recording.nodes, _numbered(len(first)))
    simulated = " (simulated)" * recording.simulated
    return View(
        f"{counted(len(recording), 'row')}, {counted(len(recording.nodes), 'node')}{simulated}",
        lambda: dict(zip(recording.nodes, recording.values.T, strict=True)),
        lambda: [Chart(f"The first {counted(len(first), 'row')}{simulated}", [heat], "row")],
    )


@view_of.register
def _positions(positions: Positions) -> View:
    names = positions.nodes or _numbered(len(positions.points))
    return View(
        counted(len(names), "node"),
        lambda: {"node": names, **dict(zip("xyz", positions.points.T, strict=False))},
        lambda: [Chart("Positions", [Graph("positions", positions.flat * (1, -1), names)])],
    )


@view_of.register
def _recovered(found: Recovered) -> View:
    names = found.nodes if isinstance(found, Geometry) else _numbered(len(found.layout))
    scores = "".join(f", {MEASURES[key]} {value:.2f}" for key, value in found.scores.items())
    return View(
        counted(len(names), "node") + scores,
        lambda: {"node": names, "x": found.layout[:, 0], "y": found.layout[:, 1]},
        lambda: [Chart("Layout", [Graph("layout", found.layout * (1, -1), names)])],
    )


@view_of.register
def _geometry(found: Geometry) -> View:
    view = _recovered(found)
    summary = " ".join([f"{view.summary}.", *found.verdicts])
    return replace(view, summary=summary, charts=lambda: geometry_charts(found))


@view_of.register
def _comparison(found: Comparison) -> View:
    def columns() -> Columns:
        tails = [found.tails.get(name) for name in found.conditions]
        return {
            "condition": list(found.conditions),
            **attributes(list(found.conditions.values()), "p", *MEASURES),
            "tail_over_surrogate": [tail.over_surrogate if tail else np.nan for tail in tails],
        }

    return View(", ".join(found.conditions), columns, lambda: geometry_charts(found))


@view_of.register
def _unity(found: Unity) -> View:
    summary = f"{found.unity:+.2f} bits, against {found.surrogate:+.2f} for the surrogate"
    bits = [found.unity, found.surrogate]
    spans = [(np.nan, np.nan), (min(found.surrogates), max(found.surrogates))]
    return View(
        summary,
        lambda: attributes([found], "unity", "surrogate", "parts", "part_efes", "whole_efe"),
        lambda: [bar_chart(summary, "bits", ["unity", "surrogate (range)"], bits, spans)],
    )
