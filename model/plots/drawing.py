"""Charts and pictures as Matplotlib figures. Matplotlib is loaded when the first is drawn."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Array
from ..errors import InputError
from .charts import Bars, Chart, Graph, HeatMap, Line, ReferenceLine, palette_colour, thinned
from .fonts import families_for

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MM_PER_INCH = 25.4
_CHARTS_A_ROW, _PICTURES_A_ROW, _PICTURE_INCHES = 3, 4, 1.4
_MOST_TICKS, _MOST_NAMED_DOTS = 16, 64
_WRITTEN_CELLS_AN_INCH = 2.75
_COLOUR_BAR_INCHES = 0.9
_STYLE: Any = {
    "font.size": 7.5,
    "axes.titlesize": 8.5,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "lines.linewidth": 1.1,
    "lines.markersize": 3,
    "legend.fancybox": False,  # It keeps its frame, or a dot in it would pass for a point.
    "pdf.fonttype": 42,  # Journals ask for TrueType.
    "svg.fonttype": "none",
    "svg.hashsalt": "iconlab",
    "text.parse_math": False,  # A name such as $x$ is text.
}
_drawing = threading.Lock()  # Matplotlib's style is global.


@contextmanager
def paper_style() -> Iterator[None]:
    from matplotlib import style

    with _drawing, style.context(["default", _STYLE]):
        yield


def charts_figure(charts: Sequence[Chart], width_mm: float = 150, axes: Any = None) -> Any:
    """A panel for each chart, in a new figure or on the user's own `axes`."""
    columns = min(len(charts), _CHARTS_A_ROW)
    square = any(isinstance(mark, HeatMap | Graph) for each in charts for mark in each.marks)
    shape = 1.05 if columns > 2 else 0.85 if square else 0.68
    width = width_mm / _MM_PER_INCH / columns
    with _panels(len(charts), columns, (width, width * shape), axes) as panels:
        for chart, panel in zip(charts, panels, strict=False):
            _draw(chart, panel)
    return panels[0].figure.figure


def pictures_figure(pictures: Sequence[tuple[str, Array]], instead: str, axes: Any = None) -> Any:
    """A panel for each captioned picture, or for lack of any, the words `instead`."""
    pictures = pictures or [(instead, np.full((1, 1), 255))]
    columns = min(len(pictures), _PICTURES_A_ROW)
    with _panels(len(pictures), columns, (_PICTURE_INCHES, _PICTURE_INCHES + 0.2), axes) as panels:
        for (caption, levels), panel in zip(pictures, panels, strict=False):
            panel.imshow(levels, cmap="gray", vmin=0, vmax=255)
            panel.set_title(caption, wrap=True)
            panel.set(xticks=[], yticks=[])
            panel.spines[:].set_visible(True)
    return panels[0].figure.figure


@contextmanager
def _panels(count: int, columns: int, inches: tuple[float, float], axes: Any) -> Iterator[Any]:
    from matplotlib.axes import Axes
    from matplotlib.text import Text

    from .figure import ShownFigure

    if axes is not None:
        panels = list(np.ravel(axes))
        if not panels or not all(isinstance(panel, Axes) for panel in panels):
            raise InputError("ax: must be Matplotlib Axes, or a list of them")
        yield panels
        return
    rows = -(-count // columns)
    with paper_style():
        figure = ShownFigure((inches[0] * columns, inches[1] * rows), layout="constrained")
        places = figure.subfigures(rows, columns, squeeze=False).flat[:count]
        yield [place.add_subplot() for place in places]
        texts = figure.findobj(Text)
        families = families_for("".join(text.get_text() for text in texts))
        for text in texts:
            text.set_fontfamily(families)


def _draw(chart: Chart, axes: "Axes") -> None:
    legend = []
    for mark in chart.marks:
        if isinstance(mark, HeatMap):
            _draw_heat_map(mark, axes)
        elif isinstance(mark, Graph):
            _draw_graph(mark, axes)
        elif (handle := _draw_series(mark, axes)) is not None and mark.label:
            legend.append((handle, mark.label))
    axes.set_title(chart.title, wrap=True)
    axes.set_xlabel(chart.x_label, wrap=True)
    axes.set_ylabel(chart.y_label, wrap=True)
    if chart.x_names:
        _label_columns(axes, chart.x_names)
        if len(chart.x_names) < 3:  # Or a lone bar would fill the plot.
            axes.set_xlim(-1.5, len(chart.x_names) + 0.5)
    elif _counts_along_x(chart):
        axes.locator_params("x", integer=True, min_n_ticks=1)
    if chart.y_range:
        axes.set_ylim(*chart.y_range)
    if chart.has_legend:
        axes.legend(*zip(*legend, strict=True))


def _counts_along_x(chart: Chart) -> bool:
    xs = [np.asarray(mark.x, float) for mark in chart.marks if isinstance(mark, Line | Bars)]
    return bool(xs) and not any((x % 1).any() for x in xs)


def _draw_series(mark: Line | Bars | ReferenceLine, axes: "Axes") -> object:
    colour = palette_colour(mark.colour)
    if isinstance(mark, ReferenceLine):
        across = axes.axvline if mark.upright else axes.axhline
        return across(mark.at, color=colour, linestyle="--", linewidth=0.9)
    handle: object
    if isinstance(mark, Bars):
        handle = axes.bar(mark.x, mark.y, mark.width, color=colour)
    else:
        dashes = ("--" if mark.dashed else "-") if mark.joined else "none"
        marker = "o" if mark.points else None
        face = "white" if mark.dashed else colour
        handle = axes.plot(mark.x, mark.y, color=colour, ls=dashes, marker=marker, mfc=face)[0]
    if mark.low is not None and mark.high is not None:
        if isinstance(mark, Line) and not mark.points:
            axes.fill_between(mark.x, mark.low, mark.high, color=colour, alpha=0.2, linewidth=0)
        else:
            low, high = np.asarray(mark.low, float), np.asarray(mark.high, float)
            colour = "black" if isinstance(mark, Bars) else colour
            middle, reach = (low + high) / 2, abs(high - low) / 2
            axes.errorbar(
                mark.x, middle, reach, fmt="none", ecolor=colour, elinewidth=0.7, capsize=2
            )
    return handle


def _draw_heat_map(mark: HeatMap, axes: "Axes") -> None:
    low, high = mark.value_range()
    image = axes.imshow(mark.values, vmin=low, vmax=high, aspect="auto", interpolation="none")
    axes.figure.colorbar(image, ax=axes, label=mark.label)
    if max(mark.values.shape) <= _WRITTEN_CELLS_AN_INCH * _inches(axes):
        for x, y, text, colour in mark.written():
            axes.text(x, y, text, color=colour, size=6, ha="center", va="center")
    _label_columns(axes, mark.column_labels, _COLOUR_BAR_INCHES)
    axes.set_yticks(*zip(*thinned(mark.row_labels, _MOST_TICKS), strict=True))


def _inches(axes: "Axes") -> float:
    return float(axes.figure.bbox.width / axes.figure.dpi)


def _label_columns(axes: "Axes", names: Any, taken_inches: float = 0) -> None:
    places, labels = zip(*thinned(names, _MOST_TICKS), strict=True)
    if sum(len(label) + 1 for label in labels) > 11 * (_inches(axes) - taken_inches):
        axes.set_xticks(places, labels, rotation=45, ha="right", rotation_mode="anchor")
    else:
        axes.set_xticks(places, labels)


def _draw_graph(mark: Graph, axes: "Axes") -> None:
    colour, weight = ("0.65", 0.5) if mark.colours else ("0.3", 0.8)
    for edges, dashes in ((mark.dashed, "--"), (mark.solid, "-")):
        for edge in edges:
            axes.plot(
                *mark.positions[list(edge)].T, color=colour, linestyle=dashes, linewidth=weight
            )
    named = len(mark.names) <= _MOST_NAMED_DOTS or not mark.colours
    bubble = {"boxstyle": "round", "facecolor": "white", "edgecolor": palette_colour(4)}
    style: Any = {"size": 4} if mark.colours else {"bbox": bubble}
    area = (70 if named else 14) if mark.colours else 0
    x, y = mark.positions.T
    axes.scatter(x, y, area, mark.colours or None, edgecolors="0.5", linewidths=0.3, zorder=2)
    for name, point in zip(mark.names, mark.positions, strict=True) if named else ():
        axes.text(point[0], point[1], name, ha="center", va="center", **style)
    axes.margins(0.06 if mark.colours else 0.12)
    axes.set_aspect("equal", adjustable="datalim")
    axes.invert_yaxis()
    axes.set_axis_off()
