"""The data: the steps from a photograph to its rows, and the rows themselves."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from ...model.arrays import Array
from ...model.files.labs.studies import Study
from ...model.float_entropy.sampling import Sample
from ...model.float_entropy.typical import MISSING, TypicalData
from ..analysis import Analysis
from ..widgets.cells import CellTable
from ..widgets.controls import column, described, holding, label, row, spin, stretched, unclaiming
from ..widgets.pixels import GREYS, indexed_image
from ..widgets.theme import MARK, colours
from .document import StudyDocument
from .page import Page

_MOST_GRIDS = 16


def show_rows(table: CellTable, data: TypicalData) -> None:
    def cell(row: int, node: int) -> tuple[str, str]:
        code = data.codes[row, node]
        return ("", "gray") if code == MISSING else (data.states[code], "")

    table.show_cells(len(data), data.nodes, cell, max(data.states, key=len))


class _Steps(QWidget):
    """The counterpart of the paper's Figure 1."""

    sample: Sample | None = None

    def copied_picture(self) -> QImage:
        return self.grab().toImage()

    def paintEvent(self, event: QPaintEvent) -> None:
        if (sample := self.sample) is None:
            return
        steps: list[tuple[str, Array]] = [
            ("1. Grey, 500 pixels long", sample.grey),
            ("2. Contrast stretched", sample.enhanced),
            ("3. A few shades, read at the dots", sample.posterised),
        ]
        (rows, columns), line = sample.grey.shape, self.fontMetrics().height() + 4
        slot = self.width() / len(steps)
        scale = min((slot - 8) / columns, (self.height() - line) / rows)
        with QPainter(self) as painter:
            painter.setPen(QColor(colours().text))
            for index, (caption, levels) in enumerate(steps):
                area = QRectF((index + 0.5) * slot - scale * columns / 2, line, 0, 0)
                area.setSize(QRectF(0, 0, scale * columns, scale * rows).size())
                painter.drawText(
                    QRectF(index * slot, 0, slot, line), Qt.AlignmentFlag.AlignCenter, caption
                )
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawImage(area, indexed_image(levels, GREYS))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(MARK))
            for y, x in sample.positions[:_MOST_GRIDS].reshape(-1, 2).tolist():
                painter.drawEllipse(area.topLeft() + QPointF(x, y) * scale, 1.8, 1.8)


class DataPage(Page):
    title = "Data"

    def __init__(self, document: StudyDocument) -> None:
        super().__init__(document, document.table_changed)
        self.steps = described(_Steps(), "Sampling steps", "How a photograph becomes rows")
        self.number = spin("Photograph", "Which photograph to show", 1, 1, 1, self._show_photograph)
        self._name, self.notes = unclaiming(label(role="quiet")), label(role="quiet", wrap=True)
        header = stretched(row(label("Photograph"), self.number, self._name), 0, 0, 1)
        self._photograph = holding(stretched(column(header, self.steps), 0, 1))
        self.rows = CellTable("Rows", "A row is an observation, and a column is a node")
        self.setLayout(
            stretched(column(self._photograph, self.notes, self.rows, margin=8), 1, 0, 1)
        )
        self._reading = Analysis(self, quiet=True)
        self._reading.finished.connect(self._show_steps)
        self._reading.failed.connect(self._name.setText)

    def forget(self) -> None:
        self._reading.cancel()
        self._show_steps(None)
        self.rows.clear()

    def refresh(self, study: Study) -> None:
        found = study.photographs
        show_rows(self.rows, study.data)
        notes = [f"Skipped {line}" for line in found.skipped] if found else list(study.table.notes)
        more = [f"… and {len(notes) - 8:,} more."] * (len(notes) > 8)
        self.notes.setText("\n".join(notes[:8] + more))
        self.notes.setVisible(bool(notes))
        self._photograph.setVisible(found is not None)
        if found:
            self.number.setMaximum(len(found.paths))
            self._show_photograph(self.number.value())

    def _show_photograph(self, number: int) -> None:
        if found := self.document.study and self.document.study.photographs:
            self._name.setText(found.paths[number - 1].name)
            self._reading.run(lambda: found.steps(number - 1))

    def _show_steps(self, sample: Sample | None) -> None:
        self.steps.sample = sample
        self.steps.update()
