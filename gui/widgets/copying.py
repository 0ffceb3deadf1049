"""Taking a picture or a table out of the window: to the clipboard, or as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Protocol, runtime_checkable

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QCursor, QImage
from PySide6.QtWidgets import QAbstractItemView, QApplication, QListView, QWidget

from ...model.files.destinations import TEXT_TABLE, require_destination
from ...model.files.spreadsheets import guarded, write_csv
from ..analysis import wait_for
from .controls import action
from .dialogs import complain, save_path
from .replacing import write_or_ask

Rows = Iterable[Iterable[object]]


@runtime_checkable
class Pictured(Protocol):
    """A widget that Ctrl+C copies as a picture."""

    def copied_picture(self) -> QImage | None: ...


@runtime_checkable
class Tabular(Protocol):
    def table_rows(self) -> Rows:
        """A header, then the rows. They are read in the background, so must touch no widget."""


def copy_pointed(window: QWidget) -> str:
    """Copy what is under the pointer or else has the focus, and say what was done."""
    for start in (QApplication.widgetAt(QCursor.pos()), window.focusWidget()):
        for widget in _outwards(start):
            if isinstance(widget, Pictured) and (picture := widget.copied_picture()):
                QApplication.clipboard().setImage(picture)
                return f"Copied “{widget.accessibleName()}” as a picture"
            if isinstance(widget, Tabular | QAbstractItemView):
                copy_table(widget)
                return f"Copied “{widget.accessibleName()}” as a table"
    return "Point at a picture or a table to copy it"


def exportable(table: QWidget) -> None:
    """Give a list, a table or a `Tabular` widget a menu that copies and exports it."""
    table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
    table.addAction(action(table, "Copy the table", partial(copy_table, table)))
    table.addAction(action(table, "Export as CSV…", partial(export_table, table)))


def copy_table(table: QWidget) -> None:
    """With tabs between the cells, as spreadsheets paste them."""
    rows = _rows_of(table)

    def as_text() -> str:
        text = io.StringIO()
        csv.writer(text, "excel-tab", lineterminator="\n").writerows(map(guarded, r) for r in rows)
        return text.getvalue()

    if text := wait_for(table, as_text):
        (data := QMimeData()).setText(text)
        QApplication.clipboard().setMimeData(data)


def export_table(table: QWidget) -> None:
    name, rows = table.accessibleName(), iter(_rows_of(table))
    if not (header := list(next(rows, ()))):
        complain(table, f"“{name}” is empty, so there is nothing to export.")
    elif path := save_path(table, f"Export “{name}”", f"{file_stem(name)}.csv", "CSV (*.csv)"):

        def write(force: bool) -> None:
            require_destination(path, TEXT_TABLE, force)
            write_csv(path, chain([header], rows))

        write_or_ask(table, write)


def file_stem(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower())[:6]) or "untitled"


def _outwards(widget: QWidget | None) -> Iterator[QWidget]:
    while widget:
        yield widget
        widget = widget.parentWidget()


def _rows_of(table: QWidget) -> Rows:
    """A plain list or table gives the text that it shows."""
    if isinstance(table, Tabular):
        return table.table_rows()
    assert isinstance(table, QAbstractItemView)
    cells = table.model()
    if isinstance(table, QListView):
        header = [table.accessibleName()]
    else:
        header = [
            cells.headerData(k, Qt.Orientation.Horizontal) for k in range(cells.columnCount())
        ]
    places = range(len(header))
    return [header, *([cells.index(r, k).data() for k in places] for r in range(cells.rowCount()))]
