"""A sweep's means as a chart. The first varied setting runs along x; the rest make the series."""

from dataclasses import dataclass

import numpy as np

from ..arguments import Like
from ..arrays import Array
from ..errors import InputError
from ..plots.charts import Chart, HeatMap, Line, Mark
from ..wording import counted
from .measures import MEASURES, Quantity
from .point import LABELS
from .results import Summary

_SHARES = (-0.03, 1.03)
_GREY = 7


@dataclass(frozen=True, eq=False)
class Plot:
    """A chart, and for each dot or cell on it, its (x, y) and its point."""

    chart: Chart
    positions: Array
    points: Array


def views(summary: Summary) -> dict[str, tuple[Quantity, ...]]:
    """What can be plotted, by key: each quantity and, where they fit one plot, a measure's pair."""
    recipe = summary.plan.recipe
    found: dict[str, tuple[Quantity, ...]] = {}
    for name in recipe.measure:
        quantities = MEASURES[name].quantities
        comparable = len(quantities) > 1 and len({each.unit for each in quantities}) == 1
        if comparable and len(recipe.vary) < 2:
            found["+".join(each.key for each in quantities)] = quantities
        found |= {each.key: (each,) for each in quantities}
    return found


def sweep_plot(summary: Summary, view: str | None = None, heat_map: bool | None = None) -> Plot:
    """By default: the first of `views`, and a heat map if more than one setting is varied."""
    choices = views(summary)
    if view is not None and view not in choices:
        raise InputError(f"{view!r} was not measured; choose from {', '.join(choices)}")
    quantities, grid = choices[view or next(iter(choices))], _Grid(summary)
    if len(summary.plan.recipe.vary) > 1 and heat_map is not False:
        return grid.heat_map(quantities[0])
    return grid.lines(quantities)


def sweep_chart(
    summary: Like[Summary], view: str | None = None, heat_map: bool | None = None
) -> Chart:
    """A sweep's means with their 95% intervals. `view` is the key of a quantity.

    Examples
    --------
    >>> from iconlab.model import Recipe, run_sweep, sweep_chart
    >>> recipe = Recipe(preset="mini-4x4", repeats=2, runs=8, vary={"nf": [3, 4]})
    >>> list(map(int, sweep_chart(run_sweep(recipe, "by-nf")).marks[0].x))
    [3, 4]
    """
    return sweep_plot(summary, view, heat_map).chart


def mean_text(summary: Summary, quantity: Quantity, point: int) -> str:
    """One mean in words, with its unit and its interval."""
    means = summary.means[quantity.key]
    mean, low, high = (f"{edge[point]:.3g}" for edge in (means.mean, means.low, means.high))
    if not (count := int(means.count[point])):
        return f"{quantity.name}: no value"
    over = counted(count, "repeat")
    if means.lower_bound[point]:
        return f"{quantity.name}: at least {mean} {quantity.unit} (a lower bound; {over})"
    interval = f"95%: {low} to {high}" if count > 1 else "no interval"
    unit = quantity.unit.removeprefix("share ")
    return f"{quantity.name}: {mean} {unit} ({interval}; {over})"


class _Grid:
    def __init__(self, summary: Summary) -> None:
        self._summary, recipe = summary, summary.plan.recipe
        self._repeats_done = summary.done // recipe.points
        key, *self._other_keys = list(recipe.vary) or [""]
        values = recipe.vary.get(key, ("this network",))
        self._x_label, self._names = LABELS.get(key, ""), [str(value) for value in values]
        self._numeric = not any(isinstance(value, str) for value in values)
        self._x = np.array(values, float) if self._numeric else np.arange(len(values), dtype=float)
        self._points = np.arange(recipe.points).reshape(len(values), -1)
        self._others = [recipe.varied(point) for point in range(self._points.shape[1])]

    def lines(self, quantities: tuple[Quantity, ...]) -> Plot:
        order = np.argsort(self._x)
        x = self._x[order]
        marks: list[Mark] = []
        positions, owners = [], []
        series = [(each, row) for each in quantities for row in range(len(self._others))]
        for ink, (quantity, row) in enumerate(series):
            means, points = self._summary.means[quantity.key], self._points[order, row]
            label = ", ".join(f"{key} = {self._others[row][key]}" for key in self._other_keys)
            label = label or quantity.name
            known, bound = np.isfinite(means.mean[points]), means.lower_bound[points]
            rare = known & ~bound & (2 * means.count[points] < self._repeats_done)
            if len(at := points[usual := known & ~bound & ~rare]):
                spread = means.mean[at], means.low[at], means.high[at]
                marks.append(Line(label, x[usual], *spread, ink, True, self._numeric))
            if len(at := points[rare]):
                spread = means.mean[at], means.low[at], means.high[at]
                name = f"{label}: under half of the repeats had one"
                marks.append(Line(name, x[rare], *spread, _GREY, points=True, joined=False))
            if len(at := points[bound]):
                y, label = means.mean[at], f"{label}: lower bound"
                marks.append(Line(label, x[bound], y, colour=ink, points=True, dashed=True))
            positions.append(np.column_stack([x[known], means.mean[points[known]]]))
            owners.append(points[known])
        first = quantities[0]
        y_label = first.label if len(quantities) == 1 else first.unit.capitalize()
        if len(marks) == 1 and self._summary.means[first.key].lower_bound.any():
            y_label = f"{first.name}, lower bound ({first.unit})"
        chart = Chart(
            self._title(),
            marks,
            self._x_label,
            y_label,
            x_names=() if self._numeric else self._names,
            y_range=_SHARES if first.of_runs else None,
        )
        return Plot(chart, np.vstack(positions), np.concatenate(owners))

    def heat_map(self, quantity: Quantity) -> Plot:
        means, points = self._summary.means[quantity.key], self._points.T[::-1]
        rows = [", ".join(str(at[key]) for key in self._other_keys) for at in self._others][::-1]
        limits = (0.0, 1.0) if quantity.of_runs else None
        y, x = np.nonzero(means.lower_bound[points])
        label = f"{quantity.label}; dots mark lower bounds" if len(x) else quantity.label
        values = means.mean[points]
        marks: list[Mark] = [HeatMap(label, values, rows, self._names, limits, bare=len(x) > 0)]
        if len(x):
            marks.append(Line("Lower bound", x, y, colour=5, points=True, joined=False))
        y_label = ", ".join(LABELS[key] for key in self._other_keys)
        y, x = np.indices(points.shape).reshape(2, -1)
        chart = Chart(self._title(), marks, self._x_label, y_label)
        return Plot(chart, np.column_stack([x, y]).astype(float), points.ravel())

    def _title(self) -> str:
        """An unfinished figure says so."""
        done, recipe = self._summary.done, self._summary.plan.recipe
        if done == recipe.trials:
            return recipe.title
        return f"{recipe.title} (unfinished: {done:,} of {recipe.trials:,} trials)".strip()
