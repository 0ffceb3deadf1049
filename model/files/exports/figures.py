"""A chart as a figure for a paper: PNG, SVG or PDF, on white, at a true width."""

import json
import threading
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ...errors import InputError
from ...plots.charts import Bars, Chart, Graph, HeatMap, Line, Rule, colour, panel_rows, thinned
from ...plots.fonts import families_for
from ..destinations import PDF, PNG, SVG, FileKind, require_destination
from ..disk import PathLike, writing
from ..spreadsheets import write_csv
from .provenance import KEY, Record
from .provenance import made_with as plain_record

if TYPE_CHECKING:
    from matplotlib.axes import Axes

KINDS = {"png": PNG, "svg": SVG, "pdf": PDF}
_DATA = FileKind("a table", (".csv",), None, rb"\A\W*series,.{0,999},value,low,high\r?\n")
MIN_WIDTH_MM, MAX_WIDTH_MM = 50, 500
_MM_PER_INCH = 25.4
_MOST_TICKS, _MOST_NAMED_DOTS = 16, 64
_WRITTEN_CELLS_AN_INCH = 2.75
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


def write_figure(
    path: PathLike,
    chart: Chart | Sequence[Chart],
    width_mm: float = 170,
    made_with: Record | None = None,
    *,
    force: bool = False,
) -> Path:
    """Write the figure, and its data beside it. Returns the data's path: `figure.pdf.csv`.

    Several charts are the panels of one figure, three to a row.
    """
    kind, data = require_figure_path(path, force)
    figure = figure_bytes(chart, kind, width_mm, made_with)
    with writing(path) as file:
        file.write(figure)
    write_csv(data, chart.rows() if isinstance(chart, Chart) else panel_rows(chart))
    return data


def require_figure_path(
    path: PathLike, force: bool = False, inputs: Sequence[PathLike] = ()
) -> tuple[str, Path]:
    """The kind of figure that may be written there, and the path of its data."""
    path = Path(path)
    kind = path.suffix.lower().removeprefix(".")
    require_destination(path, _file_kind(kind), force, inputs)
    data = path.with_name(f"{path.name}.csv")  # Not figure.csv, which may be the user's own.
    require_destination(data, _DATA, force, inputs)
    return kind, data


def _file_kind(kind: str) -> FileKind:
    if kind not in KINDS:
        raise InputError(f"a figure's name must end in .png, .svg or .pdf, not .{kind}")
    return KINDS[kind]


def figure_bytes(
    chart: Chart | Sequence[Chart],
    kind: str,
    width_mm: float = 170,
    made_with: Record | None = None,
) -> bytes:
    if not MIN_WIDTH_MM <= width_mm <= MAX_WIDTH_MM:
        raise InputError(f"a figure must be {MIN_WIDTH_MM} to {MAX_WIDTH_MM} mm wide")
    from matplotlib import style
    from matplotlib.figure import Figure
    from matplotlib.text import Text

    record = json.dumps(made_with or plain_record())
    metadata: dict[str, Any] = {
        "png": {KEY: record},
        "svg": {"Description": record, "Date": None},
        "pdf": {"Subject": record, "CreationDate": None},
    }
    panels = [chart] if isinstance(chart, Chart) else chart
    columns, rows = min(len(panels), 3), -(-len(panels) // 3)
    square = any(isinstance(mark, HeatMap | Graph) for each in panels for mark in each.marks)
    height = (1.05 if columns > 1 else 0.85 if square else 0.68) * rows / columns
    width = width_mm / _MM_PER_INCH
    with _drawing, style.context(["default", _STYLE]):
        figure = Figure((width, width * height), layout="constrained")
        for panel, place in zip(panels, figure.subfigures(rows, columns, False).flat, strict=False):
            _draw(panel, place.add_subplot())
        texts = figure.findobj(Text)
        families = families_for("".join(text.get_text() for text in texts))
        for text in texts:
            text.set_fontfamily(families)
        figure.savefig(data := BytesIO(), format=kind, dpi=300, metadata=metadata[kind])
    return data.getvalue()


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
    if chart.y_range:
        axes.set_ylim(*chart.y_range)
    if chart.has_legend:
        axes.legend(*zip(*legend, strict=True))


def _draw_series(mark: Line | Bars | Rule, axes: "Axes") -> object:
    ink = colour(mark.colour)
    if isinstance(mark, Rule):
        across = axes.axvline if mark.upright else axes.axhline
        return across(mark.at, color=ink, linestyle="--", linewidth=0.9)
    handle: object
    if isinstance(mark, Bars):
        handle = axes.bar(mark.x, mark.y, mark.width, color=ink)
    else:
        dashes = ("--" if mark.dashed else "-") if mark.joined else "none"
        marker = "o" if mark.points else None
        face = "white" if mark.dashed else ink
        handle = axes.plot(mark.x, mark.y, color=ink, ls=dashes, marker=marker, mfc=face)[0]
    if mark.low is not None and mark.high is not None:
        if isinstance(mark, Line) and not mark.points:
            axes.fill_between(mark.x, mark.low, mark.high, color=ink, alpha=0.2, linewidth=0)
        else:
            low, high = np.asarray(mark.low, float), np.asarray(mark.high, float)
            ink = "black" if isinstance(mark, Bars) else ink
            middle, reach = (low + high) / 2, abs(high - low) / 2
            axes.errorbar(mark.x, middle, reach, fmt="none", ecolor=ink, elinewidth=0.7, capsize=2)
    return handle


def _draw_heat_map(mark: HeatMap, axes: "Axes") -> None:
    low, high = mark.value_range()
    image = axes.imshow(mark.values, vmin=low, vmax=high, aspect="auto", interpolation="none")
    axes.figure.colorbar(image, ax=axes, label=mark.label)
    if max(mark.values.shape) <= _WRITTEN_CELLS_AN_INCH * _inches(axes):
        for x, y, text, ink in mark.written():
            axes.text(x, y, text, color=ink, size=6, ha="center", va="center")
    _label_columns(axes, mark.column_labels)
    axes.set_yticks(*zip(*thinned(mark.row_labels, _MOST_TICKS), strict=True))


def _inches(axes: "Axes") -> float:
    return float(axes.figure.bbox.width / axes.figure.dpi)


def _label_columns(axes: "Axes", names: Any) -> None:
    places, labels = zip(*thinned(names, _MOST_TICKS), strict=True)
    if sum(len(label) + 1 for label in labels) > 11 * _inches(axes):
        axes.set_xticks(places, labels, rotation=45, ha="right", rotation_mode="anchor")
    else:
        axes.set_xticks(places, labels)


def _draw_graph(mark: Graph, axes: "Axes") -> None:
    ink, weight = ("0.65", 0.5) if mark.colours else ("0.3", 0.8)
    for edges, dashes in ((mark.dashed, "--"), (mark.solid, "-")):
        for edge in edges:
            axes.plot(*mark.positions[list(edge)].T, color=ink, linestyle=dashes, linewidth=weight)
    named = len(mark.names) <= _MOST_NAMED_DOTS or not mark.colours
    bubble = {"boxstyle": "round", "facecolor": "white", "edgecolor": colour(4)}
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
