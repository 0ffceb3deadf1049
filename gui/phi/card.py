"""One measure of one system: its value, a picture of its partition, and its complexes."""

from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QSizePolicy

from ..analysis import Analysis, ProgressLine, job_button
from ..widgets.copying import exportable
from ..widgets.labels import label, named
from ..widgets.layouts import column, grow, row
from .findings import Finding, Listed, PhiMeasure, Report, count_of
from .marks import Marks
from .partition_picture import NodeLayout, PartitionPicture

_PATIENCE_MS = 150  # A result that comes sooner replaces the last with no blank between.
_MOST_LISTED = 500


class PhiCard(QFrame):
    """Its owner gives `measuring` and `searching` jobs that end in a report.

    `report` and `search_report` are None whenever they would be out of date. With `list_lines`,
    the list of complexes takes only the room that it needs, up to that many lines.
    """

    changed = Signal()
    search_wanted = Signal()
    picked = Signal(tuple)  # The nodes of a complex.

    def __init__(
        self, measure: PhiMeasure, picture_lines: int, note: str = "", list_lines: int | None = None
    ) -> None:
        super().__init__()
        self._list_lines, self._offer = list_lines, ""
        self.measure, symbol = measure, measure.symbol
        self.report: Report | None = None
        self.search_report: Report | None = None
        self.finding, self.listed = Finding("…"), list[Listed]()
        self._nodes, self._instead = NodeLayout(str, {}, ()), Finding("…")
        self.count = label(role="quiet")
        self.measuring = Analysis(self, self._measured, partial(self.say, "not measured"))
        self.searching = Analysis(self, self._searched, self.count.setText)
        self.searching.busy_changed.connect(self._show_when_due)
        self._waiting = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._waiting.timeout.connect(self._show)

        self.title = label(f"{symbol}  ·  {measure.theory}", "heading")
        self.figure, self.details = label(role="figure"), label(role="quiet", wrap=True)
        self.details.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.picture = PartitionPicture(f"Partition for {symbol}", picture_lines)
        self.search = job_button(
            self.searching, "Find complexes", "", self.search_wanted.emit, "flat"
        )
        named(self.search, f"Find or cancel {symbol} complexes", "Every subset is measured")
        tip = "Click one to measure it alone. Sets that tie and overlap exclude each other."
        self.complexes = named(QListWidget(), f"Complexes by {symbol}", tip)
        exportable(self.complexes)
        self.complexes.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.complexes.setFrameShape(QFrame.Shape.NoFrame)
        self.complexes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.complexes.itemClicked.connect(self._pick)
        self.complexes.itemActivated.connect(self._pick)
        self._progress = ProgressLine(symbol, self.measuring, self.searching)

        words = column(self.title, self.figure, grow(self.details), spacing=3)
        top = row(grow(words), column(self.picture, None))
        counting = row(self.count, None, self.search)
        self.note = label(note, "quiet", wrap=True)
        pieces = top, self.note, counting, self._progress, grow(self.complexes)
        self.setLayout(column(*pieces, spacing=3))
        self.note.setVisible(bool(note))
        self._list()
        named(self, f"{symbol}, {measure.theory}", measure.tip)

    def show_layout(self, layout: NodeLayout) -> None:
        """Results that linger are of nodes that may be gone, so then they go at once."""
        is_same = layout.places.keys() == self._nodes.places.keys()
        self._nodes = layout
        if is_same and self._waiting.isActive():
            return
        self._show()

    def forget(self, with_complexes: bool = True) -> None:
        if not self._waiting.isActive():
            self._waiting.start()
        self.report, self._instead = None, Finding("…")
        self.measuring.cancel()
        if with_complexes:
            self.search_report = None
            self.searching.cancel()

    def say(self, figure: str, details: str = "") -> None:
        """In place of a result."""
        self.report, self._instead = None, Finding(figure, details)
        self._show()

    def offer(self, words: str) -> None:
        """Shown beside the button that finds complexes."""
        self._offer = words
        self._show_when_due()

    def _measured(self, report: Report) -> None:
        self.report = report
        self._show_when_due()

    def _searched(self, report: Report) -> None:
        self.search_report = report
        self._show_when_due()

    def _pick(self, item: QListWidgetItem) -> None:
        self.picked.emit(self.listed[self.complexes.row(item)].nodes)

    def _show_when_due(self) -> None:
        if not self._waiting.isActive() or (self.report and not self.searching.busy):
            self._show()

    def _show(self) -> None:
        self._waiting.stop()
        names, found, is_busy = self._nodes.names, self.search_report, self.searching.busy
        self.finding = self.measure.finding_of(self.report, names) if self.report else self._instead
        self.figure.setText(self.finding.figure)
        self.details.setText(self.finding.details)
        self.picture.show_partition(self._nodes, self.finding.partition)
        listed = self.measure.complexes(found, names) if found else []
        if listed != self.listed:
            self.listed = listed
            self._list()
        self.count.setText(count_of(found) if found else "Searching…" if is_busy else self._offer)
        self.search.setVisible(found is None)
        self.changed.emit()

    def _list(self) -> None:
        self.complexes.clear()
        for index, each in enumerate(self.listed[:_MOST_LISTED]):
            swatch = QPixmap(11, 11)
            swatch.fill(QColor(Marks().colour(index)) if each.drawn else Qt.GlobalColor.transparent)
            self.complexes.addItem(QListWidgetItem(QIcon(swatch), each.text))
        if self._list_lines:
            rows = min(len(self.listed), self._list_lines)
            self.complexes.setFixedHeight(rows * self.complexes.sizeHintForRow(0))
