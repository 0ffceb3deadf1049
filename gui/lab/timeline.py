"""Likeness, the ei of each step and fe, against the step. It is also the history's slider."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractSlider, QSizePolicy

from ...model.network.runs.likeness import likeness_chart
from ...model.plots.charts import Chart, Line, colour
from ..widgets.controls import described
from ..widgets.theme import colours
from .document.lab import Lab
from .document.simulation import View

LIKENESS, STEP_EI, FE = "likeness", "step's ei", "fe"
_LEAST_STEPS = 10
_TIP = (
    "By step: the share of pixels that agree with each memory; how much each step tells of the "
    "one before it, which is not the ei of an attractor; and the float entropy at the probes. "
    "Drag to wind back."
)
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Timeline(QAbstractSlider):
    def __init__(self, lab: Lab) -> None:
        super().__init__(orientation=Qt.Orientation.Horizontal, maximum=0)
        described(self, "Timeline", _TIP).setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._lab = lab
        self.charts: dict[str, Chart | None] = dict.fromkeys((LIKENESS, STEP_EI, FE))
        self.valueChanged.connect(lab.seek)
        lab.viewed.connect(self._follow)
        lab.watch(self, [lab.moved], self._plot_likeness, delay_ms=60)

    def sizeHint(self) -> QSize:
        return QSize(320, 4 * self.fontMetrics().height())

    def show_chart(self, lane: str, chart: Chart | None) -> None:
        self.charts[lane] = chart
        self.update()

    def _plot_likeness(self, view: View) -> None:
        names = view.network.description.names
        self.show_chart(LIKENESS, likeness_chart(names, view.overview) if names else None)

    def _follow(self) -> None:
        view = self._lab.view
        if view and not self.isSliderDown() and (self._lab.caught_up or self._lab.playing):
            self.blockSignals(True)
            self.setRange(view.first_step, view.last_step)
            self.setValue(view.frame.step)
            self.blockSignals(False)

    @property
    def _plot(self) -> QRectF:
        width_of = self.fontMetrics().horizontalAdvance
        return QRectF(self.rect()).adjusted(
            width_of(STEP_EI) + 10, 0, -width_of("≈ 8,888 bits") - 6, 0
        )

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
        theme, plot, height = colours(), self._plot, self.height() / len(self.charts)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, (name, chart) in enumerate(self.charts.items()):
                lane = QRectF(plot.left(), index * height + 1, plot.width(), height - 2)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(theme.window))
                painter.drawRoundedRect(lane.adjusted(-3, 0, 3, 0), 3, 3)
                words = QRectF(0, lane.top(), self.width(), lane.height())
                painter.setPen(QColor(theme.quiet))
                painter.drawText(words, _LEFT, name)
                if chart:
                    painter.setPen(QColor(theme.text))
                    painter.drawText(words, _RIGHT, self._reading(name, chart))
                    self._paint_lines(painter, lane.adjusted(0, 2.5, 0, -2.5), chart)
            x = plot.left() + plot.width() * (self.value() - self.minimum()) / self._steps
            painter.setPen(QPen(QColor(theme.accent), 3 if self.hasFocus() else 1.5))
            painter.drawLine(QPointF(x, 0), QPointF(x, self.height()))

    def _reading(self, name: str, chart: Chart) -> str:
        """The highest value at the step on show."""
        lines = (line for line in chart.marks if isinstance(line, Line))
        now = [
            y for line in lines for x, y in zip(line.x, line.y, strict=True) if x == self.value()
        ]
        if not now:
            return ""
        if name == LIKENESS:
            return f"{max(now):.0f}%"
        return f"{'≈ ' * (name == STEP_EI)}{max(now):,.{int(max(now) < 100)}f} bits"

    def _paint_lines(self, painter: QPainter, lane: QRectF, chart: Chart) -> None:
        low, high = chart.y_range or (0, 1)
        for line in chart.marks:
            assert isinstance(line, Line)
            steps = np.asarray(line.x, float)
            xs = lane.left() + lane.width() * (steps - self.minimum()) / self._steps
            ys = lane.bottom() - lane.height() * (np.asarray(line.y, float) - low) / (high - low)
            kept = (steps >= self.minimum()) & (steps <= self.maximum())
            points = list(map(QPointF, xs[kept].tolist(), ys[kept].tolist()))
            pen = QPen(QColor(colour(line.colour)), 1.6, c=Qt.PenCapStyle.RoundCap)
            painter.setPen(pen)
            painter.drawLines([end for pair in pairwise(points) for end in pair])  # A path is slow.
            pen.setWidthF(4)
            painter.setPen(pen)
            painter.drawPoints(points[-1:])
