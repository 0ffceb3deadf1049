"""A chart's marks as pyqtgraph items."""

import html
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter

from ...model.plots.charts import (
    Bars,
    Chart,
    Graph,
    HeatMap,
    Line,
    Mark,
    ReferenceLine,
    palette_colour,
)
from .painter import CENTRE, tinted
from .theme import current_theme

_DASHED = Qt.PenStyle.DashLine
_MOST_LARGE_DOTS, _MOST_NAMED_DOTS = 4, 40
_SMALLEST_TYPE = 0.72  # As a share of the usual size.


def items_of(mark: Mark) -> Iterator[Any]:
    if isinstance(mark, HeatMap):
        yield _HeatMapImage(mark)
    elif isinstance(mark, Graph):
        yield from _graph(mark)
    elif isinstance(mark, ReferenceLine):
        pen = pg.mkPen(palette_colour(mark.colour), width=1.5, style=_DASHED)
        yield pg.InfiniteLine(mark.at, 90 if mark.upright else 0, pen)
    else:
        yield from _series(mark)


def _series(mark: Line | Bars) -> Iterator[Any]:
    colour, x, y = palette_colour(mark.colour), np.asarray(mark.x, float), np.asarray(mark.y, float)
    known = np.isfinite(y)
    if isinstance(mark, Bars):
        if known.any():
            bars = {"x": x[known], "height": y[known], "width": mark.width}
            yield pg.BarGraphItem(**bars, brush=colour, pen=pg.mkPen(None))
    else:
        if mark.joined:
            pen = pg.mkPen(colour, width=2, style=_DASHED if mark.dashed else Qt.PenStyle.SolidLine)
            curve = pg.PlotCurveItem(x, y, pen=pen, connect="finite", antialias=True)
            curve.setSegmentedLineMode("off" if mark.dashed else "on")  # A wide path is slow.
            yield curve
        if mark.points:
            brush = current_theme().surface if mark.dashed else colour
            yield pg.ScatterPlotItem(x[known], y[known], size=7, brush=brush, pen=colour)
    if mark.low is None or mark.high is None:
        return
    low, high = np.asarray(mark.low, float), np.asarray(mark.high, float)
    known = np.isfinite(low) & np.isfinite(high)
    if not known.any():
        return
    if isinstance(mark, Line) and not mark.points:
        edges = (pg.PlotCurveItem(x[known], edge[known]) for edge in (low, high))
        yield pg.FillBetweenItem(*edges, brush=tinted(colour, 0.2))
    else:
        pen = pg.mkPen(current_theme().text if isinstance(mark, Bars) else colour, width=1.5)
        ends = np.column_stack([low[known], high[known]]).ravel()
        yield pg.PlotCurveItem(x[known].repeat(2), ends, pen=pen, connect="pairs")


class _HeatMapImage(pg.ImageItem):  # type: ignore[misc]
    """It writes each value in its cell, if there is room."""

    def __init__(self, mark: HeatMap) -> None:
        values, (low, high) = np.asarray(mark.values, float), mark.value_range()
        known = np.isfinite(values)
        rgba = pg.colormap.get("viridis").map(np.where(known, (values - low) / (high - low), 0))
        rgba[..., 3] = 255 * known
        super().__init__(rgba, axisOrder="row-major", levels=(0, 255))
        self.setRect(QRectF(-0.5, -0.5, values.shape[1], values.shape[0]))
        self._mark = mark

    def paint(self, painter: QPainter, *options: Any) -> None:
        super().paint(painter, *options)
        to_screen, font = painter.transform(), painter.font()
        cell = to_screen.mapRect(QRectF(0, 0, 1, 1))
        need = painter.fontMetrics().boundingRect("0.00").adjusted(0, 0, 5, 0)
        scale = min(1, cell.width() / need.width(), cell.height() / need.height())
        if scale >= _SMALLEST_TYPE:
            painter.resetTransform()
            font.setPointSizeF(font.pointSizeF() * scale)
            painter.setFont(font)
            for x, y, text, colour in self._mark.written():
                painter.setPen(QColor(colour))
                box = to_screen.mapRect(QRectF(x, y, 1, 1))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


class _Names(pg.UIGraphicsItem):  # type: ignore[misc]
    """A graph's names, small enough to leave most of them clear of each other."""

    def __init__(self, graph: Graph, boxed: bool) -> None:
        super().__init__()
        self._names, self._boxed = graph.names, boxed
        self._places = np.asarray(graph.positions, float)
        apart = np.sort(np.linalg.norm(self._places[:, None] - self._places, axis=2))
        self._gaps = apart[:, min(1, len(apart) - 1)]

    def paint(self, painter: QPainter, *_options: Any) -> None:
        theme, to_screen, font = current_theme(), painter.transform(), self.getViewWidget().font()
        widths = [QFontMetrics(font).horizontalAdvance(name) + 10 for name in self._names]
        scale = float(np.clip(np.median(self._gaps * to_screen.m11() / widths), _SMALLEST_TYPE, 1))
        font.setPointSizeF(font.pointSizeF() * scale)
        painter.resetTransform()
        painter.setFont(font)
        painter.setBrush(QColor(theme.surface))
        margin = 6 if scale == 1 else 2
        for name, (x, y) in zip(self._names, self._places.tolist(), strict=True):
            box = QRect(QPoint(), painter.fontMetrics().size(0, name) + QSize(margin, margin))
            box.moveCenter(to_screen.map(QPointF(x, y)).toPoint())
            if self._boxed:
                painter.setPen(QColor(theme.accent))
                painter.drawRect(box)
            painter.setPen(QColor(theme.text if self._boxed else "black"))
            painter.drawText(box, CENTRE, name)


def _graph(mark: Graph) -> Iterator[Any]:
    theme, count = current_theme(), len(mark.names)
    is_crowd = bool(mark.colours) and count > _MOST_LARGE_DOTS
    for edges, pen in (
        (mark.dashed, pg.mkPen(theme.quiet, width=1, style=_DASHED)),
        (mark.solid, pg.mkPen(theme.quiet) if is_crowd else pg.mkPen(theme.text, width=1.5)),
    ):
        if len(edges):
            x, y = np.asarray(mark.positions, float)[np.ravel(edges)].T
            yield pg.PlotCurveItem(x, y, pen=pen, connect="pairs", antialias=True)
    is_named = count > 0
    if mark.colours:
        is_named = is_crowd and count <= _MOST_NAMED_DOTS and max(map(len, mark.names)) < 5
        size = 20 if is_named else 8 if is_crowd else 40
        points = np.asarray(mark.positions, float)
        yield pg.ScatterPlotItem(pos=points, size=size, brush=list(mark.colours), pen=theme.quiet)
    if is_named:
        yield _Names(mark, boxed=not mark.colours)


def legend_html(chart: Chart) -> str:
    """The key to a chart's colours."""
    entries = []
    for mark in chart.marks:
        name = html.escape(mark.label)
        if isinstance(mark, HeatMap):
            low, high = mark.value_range()
            shades = pg.colormap.get("viridis").map(np.linspace(0, 1, 12), "qcolor")
            ramp = "".join(f'<span style="background:{s.name()}">&nbsp;</span>' for s in shades)
            entries.append(f"{name} {low:.3g}&nbsp;{ramp}&nbsp;{high:.3g}")
        elif not isinstance(mark, Graph) and name and chart.has_legend:
            sign = "┅" if isinstance(mark, ReferenceLine) or getattr(mark, "dashed", False) else "■"
            sign = "○" if isinstance(mark, Line) and mark.dashed and mark.points else sign
            entries.append(
                f'<span style="color:{palette_colour(mark.colour)}">{sign}</span>&nbsp;{name}'
            )
    return " &nbsp; ".join(entries)
