"""The dialog that saves a chart as a figure."""

import re

from PySide6.QtWidgets import QWidget

from ..model.charts import Chart
from ..model.files.figures import KINDS, MAX_WIDTH_MM, MIN_WIDTH_MM, write_figure
from ..model.files.provenance import Record
from .analysis import Analysis
from .controls import choice, column, form, label, spin
from .dialogs import Dialog, closing_buttons, save_path


class FigureDialog(Dialog):
    def __init__(self, parent: QWidget, chart: Chart, made_with: Record) -> None:
        super().__init__(parent, "Export a figure")
        self._chart, self._made_with = chart, made_with
        self.kind = choice("Format", "PDF and SVG are vectors", map(str.upper, KINDS))
        self.kind.setCurrentText("PDF")
        tip = "One column of a journal is about 85 mm, and two are about 170 mm"
        self.width_mm = spin("Width", tip, MIN_WIDTH_MM, MAX_WIDTH_MM, 85, suffix=" mm")
        note = label("Its data is saved beside it, as CSV.", "quiet")
        self._buttons = closing_buttons(self, "Export…")
        settings = form(("Format", self.kind), ("Width", self.width_mm))
        self.setLayout(column(settings, note, self._buttons, spacing=10, margin=14))
        self._writing = Analysis(self)
        self._writing.busy_changed.connect(self._buttons.setDisabled)
        self._writing.finished.connect(self._written)

    def accept(self) -> None:
        chart, record, width = self._chart, self._made_with, self.width_mm.value()
        kind = self.kind.currentText()
        name = "-".join(re.findall(r"\w+", chart.title.lower())[:6]) or "figure"
        kinds = f"{kind} (*.{kind.lower()})"
        if path := save_path(self, "Export a figure", f"{name}.{kind.lower()}", kinds):
            self._writing.run(lambda: write_figure(path, chart, width, record))

    def _written(self) -> None:
        super().accept()
