"""The dialog that saves a chart as a figure."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from ...model.files.exports.figures import KINDS, MAX_WIDTH_MM, MIN_WIDTH_MM, write_figure
from ...model.files.exports.provenance import Record
from ...model.plots.charts import Chart
from .controls import choice, column, form, label, spin
from .copying import file_stem
from .dialogs import Dialog, closing_buttons, save_path, sources_box
from .replacing import write_or_ask


class FigureDialog(Dialog):
    def __init__(
        self, parent: QWidget, chart: Chart | Sequence[Chart], made_with: Callable[[bool], Record]
    ) -> None:
        super().__init__(parent, "Export a figure")
        self._chart, self._records = chart, (made_with(False), made_with(True))
        self.include_sources = sources_box()
        self.kind = choice("Format", "PDF and SVG are vectors", map(str.upper, KINDS))
        self.kind.setCurrentText("PDF")
        usual = 85 if isinstance(chart, Chart) else 170
        tip = "One column of a journal is about 85 mm, and two are about 170 mm"
        self.width_mm = spin("Width", tip, MIN_WIDTH_MM, MAX_WIDTH_MM, usual, suffix=" mm")
        note = label("Its data is saved beside it, as CSV.", "quiet")
        buttons = closing_buttons(self, "Export…")
        settings = form(("Format", self.kind), ("Width", self.width_mm))
        self.setLayout(column(settings, self.include_sources, note, buttons, spacing=10, margin=14))

    def accept(self) -> None:
        chart, width = self._chart, self.width_mm.value()
        record = self._records[self.include_sources.isChecked()]
        kind = self.kind.currentText()
        name = file_stem(chart.title) if isinstance(chart, Chart) else "figure"
        kinds = f"{kind} (*.{kind.lower()})"
        path = save_path(self, "Export a figure", f"{name}.{kind.lower()}", kinds)
        if path and write_or_ask(
            self, lambda force: write_figure(path, chart, width, record, force=force)
        ):
            super().accept()
