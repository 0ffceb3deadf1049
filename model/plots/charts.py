"""A plot as plain data. drawing.py draws it with Matplotlib."""

from collections.abc import Iterator, Sequence
from colorsys import hls_to_rgb
from dataclasses import dataclass
from itertools import islice, repeat

import numpy as np

from ..arrays import Array
from ..result import Result

Numbers = Sequence[float] | Array
Row = tuple[object, ...]

# Okabe and Ito's palette, which stays distinct under the common forms of colour blindness.
# Their black is a grey here, so that it shows on a dark ground too.
PALETTE = ("#E69F00", "#56B4E9", "#009E73", "#CC79A7", "#0072B2", "#D55E00", "#C9BC1C", "#8C8C8C")
_GOLDEN_TURN = (3 - 5**0.5) / 2


def palette_colour(index: int) -> str:
    """Past the palette, hues a golden angle apart, so that none comes twice."""
    if index < len(PALETTE):
        return PALETTE[index]
    levels = hls_to_rgb(index * _GOLDEN_TURN % 1, (0.42, 0.62)[index % 2], 0.6)
    return "#" + "".join(f"{round(255 * level):02X}" for level in levels)


def thinned(labels: Sequence[str], most: int) -> list[tuple[int, str]]:
    """Evenly spaced labels, with their places, few enough to read."""
    return list(enumerate(labels))[:: max(1, -(-len(labels) // most))]


@dataclass(frozen=True, eq=False)
class Line:
    """A series. `low` and `high` bound each point's interval; `colour` indexes the palette.

    A dashed line has hollow points.
    """

    label: str
    x: Numbers
    y: Numbers
    low: Numbers | None = None
    high: Numbers | None = None
    colour: int = 0
    points: bool = False
    joined: bool = True
    dashed: bool = False

    def rows(self) -> Iterator[Row]:
        low, high = (repeat("") if edge is None else edge for edge in (self.low, self.high))
        return zip(repeat(self.label), self.x, self.y, repeat(""), low, high)


@dataclass(frozen=True, eq=False)
class Bars:
    """Bars centred on `x`, with optional intervals."""

    label: str
    x: Numbers
    y: Numbers
    width: float = 0.8
    low: Numbers | None = None
    high: Numbers | None = None
    colour: int = 1

    def rows(self) -> Iterator[Row]:
        return Line(self.label, self.x, self.y, self.low, self.high).rows()


@dataclass(frozen=True, eq=False)
class ReferenceLine:
    """A reference line across the whole plot: upright at x = `at`, or level at y = `at`."""

    label: str
    at: float
    upright: bool = True
    colour: int = 5

    def rows(self) -> Iterator[Row]:
        yield (self.label, *((self.at, "") if self.upright else ("", self.at)), "", "", "")


@dataclass(frozen=True, eq=False)
class HeatMap:
    """A matrix with row 0 on top; cell (row, column) is centred on x = column, y = row."""

    label: str
    values: Array
    row_labels: Sequence[str]
    column_labels: Sequence[str]
    limits: tuple[float, float] | None = None
    bare: bool = False  # Whether its cells must be left unwritten, for other marks to lie on.

    def value_range(self) -> tuple[float, float]:
        known = self.values[np.isfinite(self.values)]
        low, high = self.limits or ((known.min(), known.max()) if known.size else (0, 1))
        return float(low), float(high if high > low else low + 1)

    def written(self) -> Iterator[tuple[int, int, str, str]]:
        """For a map with room to write in its cells: x, y, the value, and a colour that shows."""
        low, high = self.value_range()
        decimals = 2 if high < 10 else 1 if high < 100 else 0
        for y, x in np.argwhere(np.isfinite(self.values) & (not self.bare)).tolist():
            value = self.values[y, x]
            colour = "black" if value > low + 0.55 * (high - low) else "white"
            yield x, y, f"{value:.{decimals}f}", colour

    def rows(self) -> Iterator[Row]:
        for (row, column), value in np.ndenumerate(self.values):
            yield self.label, self.column_labels[column], self.row_labels[row], value, "", ""


@dataclass(frozen=True, eq=False)
class Graph:
    """Named nodes at (x, y) positions, y downward, joined by solid and dashed edges.

    Nodes that have `colours`, as #rrggbb, are small dots, so that many can be told apart.
    """

    label: str
    positions: Array
    names: Sequence[str]
    solid: Sequence[tuple[int, int]] = ()
    dashed: Sequence[tuple[int, int]] = ()
    colours: Sequence[str] = ()

    def rows(self) -> Iterator[Row]:
        for name, (x, y) in zip(self.names, self.positions, strict=True):
            yield "node", x, y, name, "", ""
        for kind, edges in (("solid edge", self.solid), ("dashed edge", self.dashed)):
            for a, b in edges:
                yield kind, self.names[a], self.names[b], "", "", ""


Mark = Line | Bars | ReferenceLine | HeatMap | Graph


@dataclass(frozen=True, eq=False)
class Chart(Result):
    """Marks on shared axes. `x_names` labels x = 0, 1, 2, ... where x is a category.

    Examples
    --------
    >>> from iconlab.model import Chart
    >>> Chart("Nothing yet", x_label="step")
    <Chart: Nothing yet>
    """

    title: str
    marks: Sequence[Mark] = ()
    x_label: str = ""
    y_label: str = ""
    x_names: Sequence[str] = ()
    y_range: tuple[float, float] | None = None

    @property
    def has_legend(self) -> bool:
        """A lone series needs none, and a crowd of them would hide the plot."""
        series = [mark for mark in self.marks if isinstance(mark, Line | Bars | ReferenceLine)]
        return 1 < sum(bool(mark.label) for mark in series) <= 12

    def rows(self) -> Iterator[Row]:
        """Everything that is drawn, as a table with a header."""
        yield "series", self.x_label or "x", self.y_label or "y", "value", "low", "high"
        for mark in self.marks:
            named = self.x_names and isinstance(mark, Line | Bars)
            for label, x, *values in mark.rows():
                rest = ["" if value != value else value for value in values]  # NaN is unknown.
                yield label, self.x_names[round(float(str(x)))] if named else x, *rest


def panel_rows(charts: Sequence[Chart]) -> Iterator[Row]:
    """As `Chart.rows`, for the panels of one figure. Each series bears its panel's title."""
    yield "series", "x", "y", "value", "low", "high"
    for chart in charts:
        for series, *rest in islice(chart.rows(), 1, None):
            yield f"{chart.title}: {series}", *rest


def bar_chart(
    title: str,
    unit: str,
    names: Sequence[str],
    values: Numbers,
    intervals: Sequence[tuple[float, float]] = (),
) -> Chart:
    """A bar for each name."""
    low, high = zip(*intervals, strict=True) if intervals else (None, None)
    bars = Bars(unit, range(len(names)), values, 0.7, low, high)
    return Chart(title, [bars], y_label=unit, x_names=names)
