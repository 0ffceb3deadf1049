"""The efe of the probes, with R drawn on them."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from ....model.float_entropy.charts import strongest
from ....model.float_entropy.sampling import grid_positions
from ....model.network.runs.recording import Frame
from ....model.network.runs.series import series_chart
from ....model.plots.charts import Chart
from ....model.probes import Probed
from ...widgets.controls import button
from ...widgets.theme import MARK, colours
from .measure_card import MeasureCard

_GRID_AUC = 0.75  # From here on, R is said to have found the neighbours.


def strongest_pairs(probed: Probed, grid: int) -> list[tuple[int, int]]:
    """The most related pairs of probes: as many as are neighbours, or none if nothing varies."""
    pairs, _ = strongest(probed.relations.node_weights)
    return [] if probed.hardly_varies else list(pairs[: 2 * grid * (grid - 1)])


def efe_figure(probed: Probed) -> str:
    """From the start of the runs to their end."""
    start = f"{probed.at_start.efe:.1f} → " if probed.at_start else ""
    return f"{start}{probed.held_out.efe:.1f} bits"


def fe_chart(bits: dict[Frame, float]) -> Chart:
    return series_chart("fe of the run", "bits", bits, colour=5)


class ProbeGraph(QWidget):
    """The probes with the strongest entries of R, beside bars of the efe and its control."""

    def __init__(self) -> None:
        super().__init__(accessibleName="R, on the probes")
        self.setMinimumHeight(40)
        self._probed: Probed | None = None
        self._grid = 3

    def show_probed(self, probed: Probed | None, grid: int) -> None:
        self._probed, self._grid = probed, grid
        self.setEnabled(True)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, probed, grid = colours(), self._probed, self._grid
        side = (
            min(self.height(), self.width() - 7 * self.fontMetrics().height(), self.width() * 0.4)
            - 16
        )
        corner = QPointF(8, (self.height() - side) / 2)
        places = [corner + QPointF(x, y) * side / (grid - 1) for x, y in grid_positions(grid)]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(1 if self.isEnabled() else 0.35)
            painter.setPen(QPen(QColor(theme.accent), 2))
            for one, other in strongest_pairs(probed, grid) if probed else ():
                painter.drawLine(places[one], places[other])
            painter.setPen(QPen(QColor(theme.surface), 2))
            painter.setBrush(QColor(MARK))
            for place in places:
                painter.drawEllipse(place, *[min(6, side / grid / 2.5)] * 2)
            if probed:
                self._paint_bars(painter, probed, round(side) + 32)

    def _paint_bars(self, painter: QPainter, probed: Probed, left: int) -> None:
        theme, line, width = colours(), self.fontMetrics().height(), self.width() - left
        scores = (
            ("cue alone", probed.at_start, theme.accent),
            ("after run", probed.held_out, theme.accent),
            ("shuffled", probed.shuffled, theme.quiet),
        )
        room = max(1, self.height() // (line + 6))
        bars = [(name, score, ink) for name, score, ink in scores if score][:room]
        most = max(1, *(score.efe for _, score, _ in bars))
        pitch = min(line + 14, self.height() // len(bars))
        for index, (name, score, ink) in enumerate(bars):
            top = (self.height() - pitch * len(bars)) // 2 + index * pitch
            painter.setPen(QColor(theme.text))
            painter.drawText(left, top, width, line, Qt.AlignmentFlag.AlignLeft, name)
            painter.drawText(
                left, top, width, line, Qt.AlignmentFlag.AlignRight, f"{score.efe:.1f}"
            )
            painter.setPen(Qt.PenStyle.NoPen)
            for brush, length in ((theme.faint, 1), (ink, score.efe / most)):
                painter.setBrush(QColor(brush))
                painter.drawRoundedRect(left, top + line, round(width * length), 5, 2.5, 2.5)


class EfeCard(MeasureCard):
    def __init__(self) -> None:
        self.graph = ProbeGraph()
        super().__init__("EFE", "Expected float entropy", self.graph)
        tip = "Load Experiment 2A, where each neuron reads a 5×5 patch. Undo comes back."
        self.go_local = button("Try local wiring", tip)
        self.body.addWidget(self.go_local)
        self.go_local.hide()

    def show_probed(self, probed: Probed, grid: int) -> None:
        if probed.hardly_varies:
            sentence = (
                "Lower is more ordered. After the run the probes hardly vary: no shape shows."
            )
        elif probed.neighbour_auc >= _GRID_AUC:
            sentence = "Lower is more ordered. The states alone show which probes adjoin."
        else:
            sentence = "Lower is more ordered. The probes vary, but do not show which adjoin."
        self.show_measure(efe_figure(probed), "", sentence)
        self.graph.show_probed(probed, grid)
        self.go_local.setVisible(probed.hardly_varies or probed.neighbour_auc < _GRID_AUC)
