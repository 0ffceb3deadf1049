"""Likeness, the ei of each step and fe, against the step. It is also the history's slider."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QAbstractSlider, QSizePolicy

from ...model.network.runs.comparison import COLOURS, comparison_chart
from ...model.network.runs.likeness import likeness_chart
from ...model.plots.charts import Chart, Line, Numbers, palette_colour
from ..widgets.copying import Pictured
from ..widgets.labels import named
from ..widgets.painter import LEFT, RIGHT, Painter, tinted
from ..widgets.theme import current_theme
from .document.lab import Lab
from .document.simulation import RunView, Side

LIKENESS, STEP_EI, FE = "likeness", "step's ei", "fe"
_LEAST_STEPS = 10
_WIDEST = "8,888–8,888 bits", "A 8.8k–8.8k  B 8.8k–8.8k"  # Of a reading, alone and in a comparison.
_TIP = (
    "By step: the share of pixels that agree with each memory; how much each step tells of the "
    "one before it, which is not the ei of an attractor; and the float entropy at the probes. "
    "Drag to wind back."
)


class Timeline(QAbstractSlider, Pictured):
    def __init__(self, lab: Lab) -> None:
        super().__init__(orientation=Qt.Orientation.Horizontal, maximum=0)
        named(self, "Timeline", _TIP).setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._lab = lab
        self.charts: dict[str, Chart | None] = dict.fromkeys((LIKENESS, STEP_EI, FE))
        self._given: dict[tuple[str, str], Chart | None] = {}
        self.valueChanged.connect(lab.seek)
        lab.viewed.connect(self._follow)
        lab.pinned.connect(self._relabel)
        lab.watch(self, [lab.frame_changed], self._plot_likeness, delay_ms=60)

    def sizeHint(self) -> QSize:
        return QSize(320, 4 * self.fontMetrics().height())

    def show_chart(self, lane: str, chart: Chart | None, side: Side = "B") -> None:
        """In a comparison, a lane joins the charts of both sides."""
        self._given[lane, side] = chart
        given = {name: each for name in COLOURS if (each := self._given.get((lane, name)))}
        shown = _joined(given) if self._lab.pin and given else given.get("B")
        if shown is not self.charts[lane]:
            self.charts[lane] = shown
            self.update()

    def _relabel(self) -> None:
        for lane in (STEP_EI, FE):
            self.show_chart(lane, self._given.get((lane, "B")))
        self.update()

    def _plot_likeness(self, view: RunView) -> None:
        names = view.network.description.names
        if view.pinned:
            a, b = ((side.network.description.names, side.overview) for side in view.sides)
            self.charts[LIKENESS] = comparison_chart(a, b)
        else:
            self.charts[LIKENESS] = likeness_chart(names, view.overview) if names else None
        self.update()

    def _follow(self) -> None:
        view = self._lab.view
        if view and not self.isSliderDown() and (self._lab.caught_up or self._lab.playing):
            with QSignalBlocker(self):
                self.setRange(view.first_step, view.last_step)
                self.setValue(view.frame.step)

    @property
    def _plot(self) -> QRectF:
        width_of = self.fontMetrics().horizontalAdvance
        names, readings = width_of(STEP_EI) + 10, width_of(_WIDEST[self._lab.pin is not None]) + 6
        return QRectF(self.rect()).adjusted(names, 0, -readings, 0)

    @property
    def _steps(self) -> int:
        return max(_LEAST_STEPS, self.maximum() - self.minimum())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(True)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        share = (event.position().x() - self._plot.left()) / self._plot.width()
        self.setValue(self.minimum() + round(share * self._steps))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, plot, height = current_theme(), self._plot, self.height() / len(self.charts)
        with (painter := Painter(self)):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, (name, chart) in enumerate(self.charts.items()):
                lane = QRectF(plot.left(), index * height + 1, plot.width(), height - 2)
                painter.rounded(lane.adjusted(-3, 0, 3, 0), 3, theme.window)
                words = QRectF(0, lane.top(), self.width(), lane.height())
                painter.write(words, name, theme.quiet, LEFT)
                if chart:
                    painter.write(words, self._reading(chart), align=RIGHT)
                    self._paint_lines(painter, lane.adjusted(0, 2.5, 0, -2.5), chart)
            x = plot.left() + plot.width() * (self.value() - self.minimum()) / self._steps
            painter.use(theme.accent, 3 if self.hasFocus() else 1.5)
            painter.drawLine(QPointF(x, 0), QPointF(x, self.height()))

    def _reading(self, chart: Chart) -> str:
        """The highest value at the current step, or its bracket. In a comparison, each side's."""
        step = self.value()
        ranges = {
            line.label: (line.y[k], line.y[k])
            if line.low is None or line.high is None
            else (line.low[k], line.high[k])
            for line in _lines(chart)
            if not line.dashed
            for k in np.flatnonzero(np.equal(line.x, step)).tolist()
        }
        if not ranges:
            return ""
        unit = "%" if chart.y_label == "%" else ""
        if self._lab.pin:
            sides = (f"{side[0]} {_range_text(ends, unit, True)}" for side, ends in ranges.items())
            return "  ".join(sides)
        return _range_text(max(ranges.values()), unit or " bits")

    def _paint_lines(self, painter: Painter, lane: QRectF, chart: Chart) -> None:
        least, most = chart.y_range or (0, 1)

        def placed(steps: Numbers, values: Numbers) -> list[QPointF]:
            across = (np.asarray(steps, float) - self.minimum()) / self._steps
            up = (np.asarray(values, float) - least) / (most - least)
            xs, ys = lane.left() + lane.width() * across, lane.bottom() - lane.height() * up
            kept = (across >= 0) & (across <= 1)
            return list(map(QPointF, xs[kept].tolist(), ys[kept].tolist()))

        for line in _lines(chart):
            points, colour = placed(line.x, line.y), QColor(palette_colour(line.colour))
            if line.low is not None and line.high is not None:
                painter.use(fill=tinted(colour, 55 / 255))
                painter.drawPolygon(placed(line.x, line.low) + placed(line.x, line.high)[::-1])
            painter.use(colour, 0)
            # Qt draws a wide pen many times slower than hairlines side by side.
            polyline, pixel = QPolygonF(points), 1 / self.devicePixelRatioF()
            for shift in [0.0] if line.dashed else np.arange(-0.4, 0.8, 0.8 * pixel).tolist():
                painter.drawPolyline(polyline.translated(shift / 2, shift))
            painter.setPen(QPen(colour, 4, c=Qt.PenCapStyle.RoundCap))
            painter.drawPoints(points[-1:])


def _joined(charts: dict[str, Chart]) -> Chart:
    lines = [
        replace(line, label=side, colour=COLOURS[side])
        for side, chart in charts.items()
        for line in _lines(chart)
    ]
    most = max(chart.y_range[1] if chart.y_range else 1 for chart in charts.values())
    return replace(next(iter(charts.values())), marks=lines, y_range=(0, most))


def _range_text(ends: tuple[float, float], unit: str, brief: bool = False) -> str:
    decimals = int(unit != "%" and ends[1] < 100)
    texts = (f"{x / 1000:.1f}k" if brief and x >= 1000 else f"{x:,.{decimals}f}" for x in ends)
    return "–".join(dict.fromkeys(texts)) + unit


def _lines(chart: Chart) -> list[Line]:
    return [mark for mark in chart.marks if isinstance(mark, Line)]
