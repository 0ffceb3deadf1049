"""The axes and marks of a chart, drawn by pyqtgraph."""

import html
import textwrap
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtWidgets import QSizePolicy

from ...model.plots.charts import Chart, Graph, HeatMap, Line, thinned
from .chart_items import items_of, legend_html
from .theme import MARK, current_theme

_LONGEST_NAME, _SHORTEST_LINE = 14, 5  # In letters.
_MOST_WRAPPED = 8


class Plot(pg.PlotWidget):  # type: ignore[misc]
    """The mouse and the keys are its owner's."""

    def __init__(self) -> None:
        super().__init__(enableMenu=False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.viewport().setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.hideButtons()
        for side in ("bottom", "left"):
            # Only before it has a label: later, this call itself rescales the axis's numbers.
            self.getAxis(side).enableAutoSIPrefix(False)
        self.getPlotItem().setContentsMargins(0, 4, 8, 0)
        self._view = self.getViewBox()
        self._view.disableAutoRange()
        self._highlight = pg.ScatterPlotItem(size=15, brush=None, pen=pg.mkPen(MARK, width=2))
        self._highlight.setZValue(1)
        self._view.addItem(self._highlight, ignoreBounds=True)
        self._chart = Chart("")
        self._items: list[Any] = []

    def draw(self, chart: Chart) -> str:
        """Gives the key to its colours, as HTML. Call `fit` next."""
        self._chart = chart
        self.setBackground(current_theme().surface)
        for item in self._items:
            self._view.removeItem(item)
        self._items = [item for mark in chart.marks for item in items_of(mark)]
        for item in self._items:
            self._view.addItem(item)
        return legend_html(chart)

    def fit(self, size: QSize, is_low: bool) -> None:
        """To the whole chart's size. If that `is_low`, the x axis has no name and short ticks."""
        self._label_axes(size, is_low)
        self._frame_marks()

    @property
    def heat_map(self) -> HeatMap | None:
        return next((mark for mark in self._chart.marks if isinstance(mark, HeatMap)), None)

    def points(self) -> list[tuple[float, float]]:
        """What can be picked: a heat map's cells, or the points of lines."""
        if heat := self.heat_map:
            return [(x, y) for y, x in np.ndindex(heat.values.shape)]
        lines = [mark for mark in self._chart.marks if isinstance(mark, Line)]
        points = (point for line in lines for point in zip(line.x, line.y, strict=True))
        return [(float(x), float(y)) for x, y in points if np.isfinite(y)]

    def index_at(self, position: QPoint) -> int:
        """Of the point there, or −1 where there is none."""
        point = self._view.mapSceneToView(self.mapToScene(position))
        if heat := self.heat_map:
            (rows, columns), x, y = heat.values.shape, round(point.x()), round(point.y())
            return int(y * columns + x) if 0 <= x < columns and 0 <= y < rows else -1
        offsets = np.reshape(self.points(), (-1, 2)) - (point.x(), point.y())
        reach = np.hypot(*(offsets / self._view.viewPixelSize()).T)
        return int(reach.argmin()) if len(reach) and reach.min() < 16 else -1

    def highlight(self, index: int) -> int:
        """Mark this point, or the last that there is, or with −1 none. Gives the one marked."""
        points = self.points() if index >= 0 else []
        index = min(index, len(points) - 1)
        if points or len(self._highlight.data):
            self._highlight.setData(pos=[points[index]] if points else [])
        return index

    @property
    def _graph(self) -> Graph | None:
        return next((mark for mark in self._chart.marks if isinstance(mark, Graph)), None)

    def _label_axes(self, size: QSize, is_low: bool) -> None:
        chart, heat = self._chart, self.heat_map
        theme, line = current_theme(), self.fontMetrics().height()
        for side, text in (("bottom", "" if is_low else chart.x_label), ("left", chart.y_label)):
            axis = self.getAxis(side)
            self.showAxis(side, bool(chart.marks) and not self._graph)
            axis.setPen(theme.line)
            axis.setTextPen(theme.quiet)
            axis.setStyle(tickFont=self.font(), maxTickLevel=1, tickLength=0 if heat else -3)
            axis.setLabel(html.escape(text) or None, color=theme.quiet)
            axis.label.setFont(self.font())
        rows = _shortened(heat.row_labels if heat else ())
        left = self._widest(rows) + 8 + line * bool(chart.y_label) if rows else 0
        self.getAxis("left").setWidth(left or None)
        fitting = max(1, size.height() // line - 3)
        self.getAxis("left").setTicks([thinned(rows, fitting)] if rows else None)
        room = size.width() - (left or 2 * line) - line
        names = heat.column_labels if heat else chart.x_names
        ticks = self._columns(names, room, 1 if is_low else 3) if names else []
        lines = max((name.count("\n") + 1 for _, name in ticks), default=1)
        self.getAxis("bottom").setTicks([ticks] if ticks else None)
        has_title = bool(chart.x_label) and not is_low
        self.getAxis("bottom").setHeight((lines + has_title) * line + 6 if lines > 1 else None)

    def _columns(self, names: Sequence[str], room: int, most_lines: int) -> list[tuple[int, str]]:
        """Of many names, some are left out. A few are all kept, on more lines if they must be."""
        gap = self.fontMetrics().height() // 2
        if len(names) > _MOST_WRAPPED:
            short = _shortened(names)
            return thinned(short, max(1, room // (self._widest(short) + gap)))
        words = [name.replace("_", " ") for name in names]
        for letters in range(max(1, *map(len, names)), 0, -1):
            most = most_lines if letters >= _SHORTEST_LINE else 1
            lines = [textwrap.wrap(each, letters)[:most] for each in words]
            if len(names) * (self._widest(chain(*lines)) + gap // 2) <= room:
                break
        return list(enumerate("\n".join(each) for each in lines))

    def _widest(self, texts: Iterable[str]) -> int:
        return max(map(self.fontMetrics().horizontalAdvance, texts), default=0)

    def _frame_marks(self) -> None:
        chart, heat, graph = self._chart, self.heat_map, self._graph
        self._view.invertY(bool(heat or graph))
        self._view.setAspectLocked(bool(graph))
        if graph and len(graph.names):
            x, y = ((axis.min(), axis.max()) for axis in np.asarray(graph.positions, float).T)
            line = self.fontMetrics().height()  # A name must fit around each outermost node.
            padding = max(0.11, 0.75 * line / max(self._view.height() - 1.5 * line, line))
            self._view.setRange(xRange=x, yRange=y, padding=padding)
        elif chart.marks:
            x, y = self._view.childrenBounds()
            y = chart.y_range or y
            xs = [at for mark in chart.marks if isinstance(mark, Line) for at in mark.x]
            if xs and not heat:
                if chart.x_label == "step":  # Over fewer, ticks would fall between steps.
                    x = min(xs), max(*xs, min(xs) + 10)
                elif min(xs) == max(xs):
                    x = xs[0] - 1, xs[0] + 1
            self._view.setRange(xRange=x or (0, 1), yRange=y or (0, 1), padding=0 if heat else 0.05)


def _shortened(names: Iterable[str]) -> list[str]:
    """The middle gives way, as names often differ only at one end."""
    half = _LONGEST_NAME // 2
    return [n if len(n) <= _LONGEST_NAME else f"{n[: half - 1]}…{n[-half:]}" for n in names]
