"""The data: the steps from a photograph to its rows, and the rows themselves."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from ...model.files.labs.studies import Study
from ...model.float_entropy.sampling import Sample
from ...model.float_entropy.typical import MISSING, TypicalData
from ...model.wording import and_more
from ..widgets.cells import CellTable
from ..widgets.controls import spin
from ..widgets.copying import Pictured
from ..widgets.labels import label, shrinkable
from ..widgets.layouts import as_widget, column, grow, row
from ..widgets.painter import Painted, Painter
from ..widgets.pixels import GREYS, indexed_image
from ..widgets.theme import MARK
from .document import StudyDocument
from .page import Page

_MOST_GRIDS = 16


def show_rows(table: CellTable, data: TypicalData) -> None:
    def cell(row: int, node: int) -> tuple[str, str]:
        code = data.codes[row, node]
        return ("", "gray") if code == MISSING else (data.states[code], "")

    table.show_cells(len(data), data.nodes, cell, max(data.states, key=len))


class _Steps(Painted, Pictured):
    """The counterpart of the paper's Figure 1."""

    sample: Sample | None = None

    def paint(self, painter: Painter) -> None:
        if (sample := self.sample) is None:
            return
        steps = {
            "1. Grey, 500 pixels long": sample.grey,
            "2. Contrast stretched": sample.enhanced,
            "3. A few shades, read at the dots": sample.posterised,
        }
        (rows, columns), line = sample.grey.shape, self.fontMetrics().height() + 4
        slot = self.width() / len(steps)
        scale = min((slot - 8) / columns, (self.height() - line) / rows)
        width, height = scale * columns, scale * rows
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        for index, (caption, levels) in enumerate(steps.items()):
            area = QRectF((index + 0.5) * slot - width / 2, line, width, height)
            painter.write(QRectF(index * slot, 0, slot, line), caption)
            painter.drawImage(area, indexed_image(levels, GREYS))
        painter.use(fill=MARK)
        for y, x in sample.positions[:_MOST_GRIDS].reshape(-1, 2).tolist():
            painter.dot(area.topLeft() + QPointF(x, y) * scale, 1.8)


class DataPage(Page):
    name, title = "data", "Data"

    def __init__(self, document: StudyDocument) -> None:
        super().__init__(document, document.table_changed)
        self.steps = _Steps("Sampling steps", "How a photograph becomes rows")
        self.number = spin("Photograph", "Which photograph to show", 1, 1, 1, self._show_photograph)
        self._name, self.notes = shrinkable(label(role="quiet")), label(role="quiet", wrap=True)
        header = row(label("Photograph"), self.number, grow(self._name))
        self._photograph = as_widget(column(header, grow(self.steps)))
        self.rows = CellTable("Rows", "A row is an observation, and a column is a node")
        self.setLayout(column(grow(self._photograph), self.notes, grow(self.rows), margin=8))
        self._reading = self.analysis(self._show_steps, self._name.setText)

    def forget(self) -> None:
        self._show_steps(None)
        self.rows.clear()

    def refresh(self, study: Study) -> None:
        found = study.photographs
        show_rows(self.rows, study.data)
        notes = [f"Skipped {line}" for line in found.skipped] if found else list(study.table.notes)
        self.notes.setText("\n".join(and_more(notes[:8], len(notes))))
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
