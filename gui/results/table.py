"""The results table: the setup and the figures of each trial that the user adds."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from ...model.files.labs.saved_lab import Snapshot
from ...model.wording import counted
from ..edits import Edit
from ..lab.workspace import LabWorkspace
from ..widgets.cells import CellTable
from ..widgets.controls import button, text_box
from ..widgets.copying import export_table
from ..widgets.labels import label
from ..widgets.layouts import column, grow, row
from ..workspace import SavedPart
from .rows import ResultRow, result_row, table_of_results

_POLL_MS = 100
_EMPTY = "Run something in the Lab, then add it. The table is saved with the lab."


class ResultsTable(SavedPart):
    """A window of its own. A trial waits for its figures, unless the lab changes first."""

    name, title = "results", "Results"

    def __init__(self, window: QWidget, laboratory: LabWorkspace) -> None:
        super().__init__(window, Qt.WindowType.Dialog)
        self.setWindowTitle(self.title)
        self._laboratory, self._lab = laboratory, laboratory.lab
        self.trials: tuple[ResultRow, ...] = ()
        self._waiting: ResultRow | None = None
        self.table = CellTable("Results", "A row for each trial: its figures, then its setup")
        self.table.setSelectionBehavior(CellTable.SelectionBehavior.SelectRows)
        tip = "It goes in the next trial's row"
        self.remark = text_box("Remark", tip, "A remark (optional)")
        self.remark.returnPressed.connect(self.add)
        adding = button("Add this trial", "What the Lab shows now (Ctrl+T)", self.add, "primary")
        self.remove = button("Remove", "Remove the chosen rows. It can be undone.", self._remove)
        undo = button("Undo", "Undo the last change in the Lab", self._lab.undo_stack.undo)
        self.export = button("Export CSV…", "For a spreadsheet", partial(export_table, self.table))
        self.state = label(role="quiet")
        below = row(self.state, None, undo, self.remove, self.export)
        self.setLayout(column(row(grow(self.remark), adding), self.table, below, margin=12))
        self.resize(900, 300)
        QShortcut(QKeySequence("Esc"), self).activated.connect(self.close)
        self._polling = QTimer(self, interval=_POLL_MS)
        self._polling.timeout.connect(self._poll)
        self._lab.changed.connect(self._keep)
        self.restore({})

    def snapshot(self) -> Snapshot:
        return {"trials": list(self.trials)} if self.trials else {}

    def restore(self, snapshot: Snapshot) -> None:
        self._polling.stop()
        self._waiting = None
        self._show(tuple(map(dict, snapshot.get("trials", ()))))

    def open(self) -> None:
        self.show()
        self.raise_()

    def add(self) -> None:
        self._laboratory.wanted.emit()  # The measures work only while visible.
        self._say("Waiting for this trial's figures…")
        self._polling.start()
        self._poll()

    def _poll(self) -> None:
        laboratory, lab, view = self._laboratory, self._lab, self._lab.view
        if not (view and lab.network and lab.caught_up):
            return
        ei, efe, cards = laboratory.ei, laboratory.efe, laboratory.phi.cards
        bits = {c.measure.name: c.report.bits for c in cards if c.report and c.isVisible()}
        figures = view.verdict, ei.census, efe.probed, bits
        is_measuring = any(card.isVisible() and card.measuring.busy for card in cards)
        remark: ResultRow = {"Remark": self.remark.text().strip() or None}
        self._waiting = remark | result_row(lab.setup, view.frame.step, *figures)
        is_final = ei.card.is_final and efe.card.is_final and not is_measuring
        if is_final and (view.verdict or not lab.playing):
            self._keep()

    def _keep(self) -> None:
        waiting, self._waiting = self._waiting, None
        if waiting:
            self._polling.stop()
            self.remark.clear()
            # The lab may be in the middle of a change of its own, which must be recorded first.
            QTimer.singleShot(0, self, lambda: self._edit("Add a trial", (*self.trials, waiting)))

    def _remove(self) -> None:
        chosen = {index.row() for index in self.table.selectedIndexes()}
        kept = tuple(each for number, each in enumerate(self.trials) if number not in chosen)
        if chosen:
            self._edit("Remove trials", kept)

    def _edit(self, text: str, trials: tuple[ResultRow, ...]) -> None:
        self._lab.undo_stack.push(Edit(text, self._apply, self.trials, trials))

    def _apply(self, trials: tuple[ResultRow, ...]) -> None:
        self._show(trials)
        self._say(f"The results table has {counted(len(trials), 'trial')}")
        self.edited.emit()

    def _say(self, text: str) -> None:
        self.state.setText(text)
        self._lab.noted.emit(text)

    def _show(self, trials: tuple[ResultRow, ...]) -> None:
        self.trials = trials
        self.table.show_rows(table_of_results(trials))
        self.table.scrollToBottom()
        self.state.setText("" if trials else _EMPTY)
        for each in (self.remove, self.export):
            each.setEnabled(bool(trials))
