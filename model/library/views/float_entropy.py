"""Views of typical data, relations and float entropy."""

from dataclasses import replace

import numpy as np

from ...arrays import Array
from ...files.tables.cells import number, number_text
from ...float_entropy.charts import contest_chart, histogram_chart, node_map, state_map
from ...float_entropy.completion.completing import Completion
from ...float_entropy.completion.contest import Contest
from ...float_entropy.fit.fitting import Fit
from ...float_entropy.relation import Relations
from ...float_entropy.score.histogram import Histogram
from ...float_entropy.score.scoring import Score
from ...float_entropy.typical import TypicalData
from ...plots.charts import Bars, Chart, HeatMap, bar_chart
from ...plots.view import Columns, View
from ...probes import Probed
from ...result import view_of
from ...wording import counted


@view_of.register
def _data(data: TypicalData) -> View:
    def columns() -> Columns:
        states = _state_values(data)
        return {node: states[codes] for node, codes in zip(data.nodes, data.codes.T, strict=True)}

    def charts() -> list[Chart]:
        shares = np.array([(data.codes == code).mean(axis=0) for code in range(len(data.states))])
        heat = HeatMap("share of rows", shares, data.states, data.nodes, (0, 1))
        return [Chart("How often each node is in each state", [heat], "node", "state")]

    return View(str(data), columns, charts, index=data.index)


def _state_values(data: TypicalData) -> Array:
    """Numbers, if every state is one. A gap comes last, where MISSING, −1, picks it."""
    values = list(map(number, data.states))
    if tuple(map(number_text, values)) != data.states or np.isnan(values).any():
        return np.array([*data.states, None], object)
    is_whole = not data.has_gaps and all(each.is_integer() for each in values)
    return np.array(values, int) if is_whole else np.array([*values, np.nan])


@view_of.register
def _relations(relations: Relations) -> View:
    def columns() -> Columns:
        R, U = relations.node_weights, relations.state_weights
        nodes, states = relations.nodes, relations.states
        return {
            "relation": ["R"] * R.size + ["U"] * U.size,
            "from": [one for names in (nodes, states) for one in names for _ in names],
            "to": [other for names in (nodes, states) for _ in names for other in names],
            "weight": np.concatenate([R.ravel(), U.ravel()]),
        }

    def pictures() -> list[tuple[str, np.ndarray]]:
        both = {"R": relations.node_weights, "U": relations.state_weights}
        return [(f"{name} (white is 1)", 255 * weights) for name, weights in both.items()]

    size = f"{counted(len(relations.nodes), 'node')}, {counted(len(relations.states), 'state')}"
    return View(size, columns, lambda: [node_map(relations), state_map(relations)], pictures, False)


@view_of.register
def _fit(fit: Fit) -> View:
    view, notes = _relations(fit.relations), ". " * bool(fit.notes) + " ".join(fit.notes)
    return replace(view, summary=f"efe {fit.score}; {view.summary}{notes}")


@view_of.register
def _score(score: Score) -> View:
    def charts() -> list[Chart]:
        counts, edges = np.histogram(score.fe, 30)
        bars = Bars("rows", (edges[1:] + edges[:-1]) / 2, counts, edges[1] - edges[0])
        return [Chart(f"efe {score}", [bars], "fe (bits)", "rows")]

    summary = f"efe {score}, over {counted(len(score.fe), 'row')}"
    return View(summary, lambda: {"fe": score.fe}, charts, tabulated=False, index=score.index)


@view_of.register
def _histogram(found: Histogram) -> View:
    return View(
        str(found),
        lambda: {"efe": found.values},
        lambda: [histogram_chart(found, {})],
        tabulated=False,
    )


@view_of.register
def _completion(completion: Completion) -> View:
    data, filled = completion.data, completion.filled.sum(axis=0)
    return View(
        str(completion),
        _data(data).columns,
        lambda: [bar_chart("Gaps filled", "cells", data.nodes, filled)],
        index=data.index,
    )


@view_of.register
def _contest(contest: Contest) -> View:
    methods = list(contest.correct)
    right = [contest.mean(method) for method in methods]
    errors = [contest.standard_error(method) for method in methods]
    return View(
        f"{methods[0]} gets {right[0]:.2f} of {contest.hidden_a_row:.3g} hidden cells a row right",
        lambda: {"method": methods, "right": right, "standard_error": errors},
        lambda: [contest_chart(contest)],
    )


@view_of.register
def _probed(probed: Probed) -> View:
    return replace(
        _relations(probed.relations),
        summary=f"held-out efe {probed.held_out}; shuffled {probed.shuffled}; "
        f"neighbour AUC {probed.neighbour_auc:.2f}",
    )
