"""Taking a picture or a table out of the window: to the clipboard, or as CSV."""

import csv
import io
from functools import partial
from itertools import chain
from typing import Protocol, cast, runtime_checkable

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QCursor, QImage
from PySide6.QtWidgets import QApplication, QListWidget, QWidget

from ...model.files.spreadsheets import guarded
from ..analysis import wait_for
from .controls import action
from .dialogs import show_error
from .saving import Rows, save_rows


class Pictured:
    """A widget that Ctrl+C copies as a picture."""

    def copied_picture(self) -> QImage | None:
        return cast(QWidget, self).grab().toImage()


@runtime_checkable
class Tabular(Protocol):
    def table_rows(self) -> Rows:
        """A header, then the rows. They are read in the background, so must touch no widget."""


def copy_pointed(window: QWidget) -> str:
    """Copy what is under the pointer or else has the focus, and say what was done."""
    for widget in (QApplication.widgetAt(QCursor.pos()), window.focusWidget()):
        while widget:
            if isinstance(widget, Pictured) and (picture := widget.copied_picture()):
                QApplication.clipboard().setImage(picture)
                return f"Copied “{widget.accessibleName()}” as a picture"
            if isinstance(widget, Tabular | QListWidget):
                copy_table(widget)
                return f"Copied “{widget.accessibleName()}” as a table"
            widget = widget.parentWidget()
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
        show_error(table, f"“{name}” is empty, so there is nothing to export.")
    else:
        save_rows(table, f"Export “{name}”", name, chain([header], rows))


def _rows_of(table: QWidget) -> Rows:
    if isinstance(table, Tabular):
        return table.table_rows()
    assert isinstance(table, QListWidget)
    return [[table.accessibleName()], *([table.item(k).text()] for k in range(table.count()))]
