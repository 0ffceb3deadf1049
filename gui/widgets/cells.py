"""A read-only table of text, whose cells are made only when they are seen."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QImage, QKeyEvent
from PySide6.QtWidgets import QTableView

from ...model.plots.charts import Row
from .controls import ENTER
from .copying import exportable
from .labels import named, tip_text
from .painter import CENTRE, tinted
from .saving import Rows

Index = QModelIndex | QPersistentModelIndex
# From a row and a column: text or a picture, and a tint or "".
Cell = Callable[[int, int], tuple[str | QImage, str]]
_ROLE = Qt.ItemDataRole
_SHOWN = {_ROLE.DisplayRole, _ROLE.DecorationRole, _ROLE.BackgroundRole, _ROLE.ToolTipRole}


class _Cells(QAbstractTableModel):
    rows = 0
    names: Sequence[str] = ()
    cell: Cell
    align = CENTRE

    def rowCount(self, parent: Index | None = None) -> int:
        return self.rows

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.names)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        return self.names[section] if orientation == Qt.Orientation.Horizontal else section + 1

    def data(self, index: Index, role: int = 0) -> Any:
        if role not in _SHOWN:
            return self.align if role == _ROLE.TextAlignmentRole else None
        content, tint = self.cell(index.row(), index.column())
        if role == _ROLE.ToolTipRole:
            return tip_text(content) if isinstance(content, str) and len(content) > 8 else None
        if role == _ROLE.BackgroundRole:
            return tinted(tint, 90 / 255) if tint else None
        return content if isinstance(content, QImage) == (role == _ROLE.DecorationRole) else None


class CellTable(QTableView):
    picked = Signal(int, int)  # A row and a column, by a click or by Enter.

    def __init__(self, name: str, tip: str, align: Qt.AlignmentFlag = CENTRE) -> None:
        super().__init__(wordWrap=False)
        exportable(named(self, name, tip))
        self.setTabKeyNavigation(False)
        self._cells, self._longest = _Cells(self), ""
        self._cells.align = align
        self._values: Sequence[Row] | None = None
        self.setModel(self._cells)
        self.clicked.connect(self._pick)
        self.clear()

    def show_cells(self, rows: int, names: Sequence[str], cell: Cell, longest: str = "") -> None:
        """Columns fit the `longest` text. A table of the same size keeps its scroll position."""
        cells, self._values, self._longest = self._cells, None, longest
        resized = (rows, len(names)) != (cells.rows, len(cells.names))
        if resized:
            cells.beginResetModel()
        cells.rows, cells.names, cells.cell = rows, names, cell
        if resized:
            cells.endResetModel()
        self._fit()
        if names:
            cells.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(names) - 1)
        self.viewport().update()

    def show_rows(self, rows: Sequence[Row]) -> None:
        """A header and a few rows. Numbers are shown short, and exported in full."""
        header, *body = rows
        texts = [[f"{v:.3f}" if isinstance(v, float) else str(v) for v in row] for row in body]
        self.show_cells(len(body), list(map(str, header)), lambda r, k: (texts[r][k], ""))
        self._values = rows
        self._fit()

    def table_rows(self) -> Rows:
        names, cell, count = self._cells.names, self._cells.cell, self._cells.rows
        texts = ([cell(row, k)[0] for k in range(len(names))] for row in range(count))
        return self._values or chain([names], texts)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER and self.currentIndex().isValid():
            self._pick(self.currentIndex())
            event.ignore()  # In a dialog, it presses the default button too.
        else:
            super().keyPressEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            QTimer.singleShot(0, self, self._fit)  # Once the headers have the font too.

    def _fit(self) -> None:
        metrics, texts = self.fontMetrics(), (*self._cells.names, self._longest)
        widest = max(metrics.boundingRect(0, 0, 0, 0, 0, text).width() for text in texts)
        self.horizontalHeader().setDefaultSectionSize(
            min(max(widest + 16, 72), 15 * metrics.height())
        )
        self.verticalHeader().setDefaultSectionSize(metrics.height() + 6)
        if self._values:
            self.resizeColumnsToContents()

    def _pick(self, index: QModelIndex) -> None:
        self.picked.emit(index.row(), index.column())

    def clear(self) -> None:
        self.show_cells(0, (), lambda row, column: ("", ""))
