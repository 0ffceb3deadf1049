"""The preview of a table, in which to choose its nodes and order its states."""

import re
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QLineEdit, QListWidget, QWidget

from ...model.errors import InputError
from ...model.files.tables.options import TableOptions
from ...model.files.tables.reading import iter_sheet
from ...model.files.tables.sheet import Sheet
from ...model.files.tables.states import USUAL_BINS
from ...model.files.tables.table import Table, iter_coded
from ...model.float_entropy.typical import MAX_STATES
from ..analysis import Analysis, ProgressLine
from ..widgets.cells import CellTable
from ..widgets.controls import button, check, spin
from ..widgets.dialogs import Dialog, closing_buttons
from ..widgets.labels import label, named
from ..widgets.layouts import as_widget, column, form, grow, row

_USES = {
    "keep": ("States", "The chosen columns' values are states"),
    "bin": ("Bin", "Cut the chosen columns of numbers into bins"),
    "drop": ("Drop", "The chosen columns are not nodes. They stay in an exported table."),
}
_OF_THE_FILE = {"sheet", "encoding", "separator", "header_row", "transposed"}
_OF_THE_CELLS = {"skip_rows", "decimal"}
_LISTS = "missing", "skip_rows"
_OF_COLUMNS = {"keep": (), "bin": (), "drop": (), "states": (), "group": None}
# The control for each of the command's options that a message may suggest.
_CONTROLS = {use: name for use, (name, _) in _USES.items()} | {
    "as-is": "As is",
    "decimal": "Decimal mark",
    "encoding": "Encoding",
    "header-row": "Header row",
    "match-case": "Match case",
    "missing": "Also a gap",
    "separator": "Separator",
    "skip-rows": "Skip rows",
}
_OPTION = re.compile(f"--({'|'.join(_CONTROLS)})")
_PREVIEW_ROWS = 200


class TableDialog(Dialog):
    """Give a file, or a table that is already read. `table` is the result."""

    def __init__(self, parent: QWidget, source: Path | Table) -> None:
        is_read = isinstance(source, Table)
        self._path = Path(source.sheet.source) if isinstance(source, Table) else source
        super().__init__(parent, f"The table in {self._path.name}")
        self.options = source.options if isinstance(source, Table) else TableOptions()
        self._sheet = source.sheet if isinstance(source, Table) else None
        self.table: Table | None = None

        self.preview = CellTable("Preview", "Choose columns here, then say what they are")
        self.preview.setSelectionBehavior(CellTable.SelectionBehavior.SelectColumns)
        self.uses = {use: button(*words, partial(self._use, use)) for use, words in _USES.items()}
        tip = "Rows that agree in the chosen column are never split between training and test"
        chosen = row(
            label("Chosen columns:"), *self.uses.values(), button("Group", tip, self._group), None
        )
        self.states = named(QListWidget(), "States", "The states that all nodes share, in order")
        order = row(
            label("States"),
            None,
            button("Up", "Move the chosen state up", partial(self._move, -1)),
            button("Down", "Move the chosen state down", partial(self._move, 1)),
        )
        settings = form(*self._file_settings(is_read), *self._value_settings())
        side = as_widget(column(settings, order, self.states))
        side.setFixedWidth(270)
        self.message = label(wrap=True)
        self._buttons = closing_buttons(self, "Use this table")
        self._reading, self._coding = Analysis(self, quiet=True), Analysis(self, quiet=True)
        self._reading.finished.connect(self._code)
        self._coding.finished.connect(self._show)
        for analysis in (self._reading, self._coding):
            analysis.failed.connect(self._refused)
            self.finished.connect(analysis.stop)
        progress = ProgressLine("Reading", self._reading, self._coding)
        middle = row(grow(column(chosen, self.preview)), side, spacing=12)
        self.setLayout(column(grow(middle), progress, self.message, self._buttons, margin=12))
        self.resize(980, 560)
        self.change()

    def _file_settings(self, is_read: bool) -> list[tuple[str, QWidget]]:
        tip = "Each row of the file is a node, and each column an observation"
        self.transposed = self._check("transposed", "Transposed", tip)
        tip, given = "The row that names the columns; 0 for none", self.options.header_row
        header = spin("Header row", tip, -1, 999, -1 if given is None else given, self._set_header)
        header.setSpecialValueText("automatic")
        settings: list[tuple[str, QWidget]] = [
            ("", self.transposed),
            ("Header row", header),
            self._text("skip_rows", "Skip rows", "The file's rows to leave out, parted by spaces"),
            self._text("separator", "Separator", "comma, semicolon, tab, bar or space"),
            self._text("decimal", "Decimal mark", "A point or a comma, where that is unclear"),
            self._text("sheet", "Sheet", "A workbook's sheet, or a .mat file's variable"),
            self._text("encoding", "Encoding", "Such as utf-8, utf-16 or cp1252"),
        ]
        for _, control in settings:  # A saved lab keeps the table, but not where its file was.
            control.setEnabled(not is_read or self._path.is_absolute())
        return settings

    def _value_settings(self) -> list[tuple[str, QWidget]]:
        bins = self.options.bins or USUAL_BINS
        tip = "Each bin gets about as many rows"
        self.bins = spin("Bins", tip, 2, MAX_STATES, bins, lambda n: self.change(bins=n, states=()))
        tip = "A column, row or value that is unlike all the rest is data all the same"
        return [
            ("Bins", self.bins),
            self._text("missing", "Also a gap", "More spellings of a gap, parted by spaces"),
            ("", self._check("match_case", "Match case", "High and high are two states")),
            ("", self._check("as_is", "As is", tip)),
        ]

    def _check(self, key: str, name: str, tip: str) -> QCheckBox:
        made = check(name, tip, lambda on: self.change(**{key: on}))
        with QSignalBlocker(made):
            made.setChecked(getattr(self.options, key))
        return made

    def _text(self, key: str, name: str, tip: str) -> tuple[str, QLineEdit]:
        given = getattr(self.options, key)
        text = " ".join(map(str, given)) if key in _LISTS else given or ""
        made = named(QLineEdit(text), name, tip)

        def changed() -> None:
            if made.isModified():
                made.setModified(False)
                value = made.text().split() if key in _LISTS else made.text().strip() or None
                self.change(**{key: value})

        made.editingFinished.connect(changed)
        return name, made

    def change(self, **changes: object) -> None:
        self.table = None
        self._buttons.buttons()[0].setEnabled(False)
        self._coding.cancel()
        of_the_file = bool(changes.keys() & _OF_THE_FILE)
        try:
            self.options = options = self.options.but(
                **(_OF_COLUMNS if of_the_file else {}) | changes
            )
        except InputError as error:
            self._refused(str(error))
            return
        if self._sheet is None or of_the_file or changes.keys() & _OF_THE_CELLS:
            self._sheet = None
            self.preview.clear()
            self._reading.start(lambda: iter_sheet(self._path, options))
        else:
            self._code(self._sheet)

    def accept(self) -> None:
        if self.table:
            super().accept()

    def _set_header(self, number: int) -> None:
        self.change(header_row=None if number < 0 else number)

    def _chosen(self) -> list[str]:
        columns = sorted({index.column() for index in self.preview.selectedIndexes()})
        return [self._sheet.names[index] for index in columns] if self._sheet else []

    def _lists_without(self, names: list[str]) -> dict[str, list[str]]:
        return {use: [n for n in getattr(self.options, use) if n not in names] for use in _USES}

    def _use(self, use: str) -> None:
        chosen = self._chosen()
        lists = self._lists_without(chosen)
        lists[use] += chosen
        group = None if self.options.group in chosen else self.options.group
        self.change(**lists, states=(), group=group)

    def _group(self) -> None:
        if chosen := self._chosen()[:1]:
            lists = self._lists_without(chosen)
            self.change(**lists, states=(), group=chosen[0])

    def _move(self, by: int) -> None:
        here = self.states.currentRow()
        if self.table and here >= 0 and 0 <= here + by < self.states.count():
            states = list(self.table.data.states)
            states.insert(here + by, states.pop(here))
            self.states.setCurrentRow(here + by)
            self.change(states=states)

    def _code(self, sheet: Sheet) -> None:
        self._sheet, options = sheet, self.options
        self._coding.start(lambda: iter_coded(sheet, options))

    def _refused(self, error: str) -> None:
        self.message.setText(_OPTION.sub(lambda option: f"“{_CONTROLS[option[1]]}”", error))
        self.message.setStyleSheet("color: #D55E00; font-weight: bold")
        self._show_sheet()

    def _show(self, table: Table) -> None:
        self.table, data, here = table, table.data, self.states.currentRow()
        self._buttons.buttons()[0].setEnabled(True)
        self.states.clear()
        self.states.addItems(list(data.states))
        self.states.setCurrentRow(here)
        self.message.setStyleSheet("")
        self.message.setText(" ".join([f"{data}.", *table.notes[:6]]))
        self._show_sheet()

    def _show_sheet(self) -> None:
        if (sheet := self._sheet) is None:
            return
        uses = [role.use for role in self.table.roles] if self.table else [""] * len(sheet.names)
        said = {"keep": "states", "bin": "binned", "drop": "dropped", "": ""}

        def cell(row: int, index: int) -> tuple[str, str]:
            cells = sheet.columns[index]
            return cells.text(row), "gray" if uses[index] == "drop" else ""

        names = [f"{name}\n{said[use]}" for name, use in zip(sheet.names, uses, strict=True)]
        self.preview.show_cells(min(len(sheet), _PREVIEW_ROWS), names, cell)
