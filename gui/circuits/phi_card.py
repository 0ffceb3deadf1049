"""One measure of one system: its value, a picture of its partition, and its complexes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QSizePolicy

from ..analysis import Analysis, ProgressLine
from ..widgets.controls import button
from ..widgets.copying import exportable
from ..widgets.labels import described, label
from ..widgets.layouts import column, grow, row
from ..widgets.painter import Painted, Painter, tinted
from ..widgets.theme import MARK, current_theme
from .document import Ends
from .findings import (
    Finding,
    Listed,
    Naming,
    PhiMeasure,
    Report,
    complexes_of,
    count_of,
    finding_of,
)
from .painting import CROWD, Marks, paint_wire
from .shapes import Shapes

_PATIENCE_MS = 150  # A result that comes sooner replaces the last with no blank between.
_MOST_LISTED = 500


@dataclass(frozen=True)
class NodeLayout:
    """What a card needs of a network: how to name its nodes, their places and their wires."""

    names: Naming
    places: Mapping[int, Sequence[float]]
    wires: Sequence[Ends]


class PartitionPicture(Painted):
    def __init__(self, name: str, lines: int) -> None:
        super().__init__(
            name, "The minimum partition: a colour for each part, and cut wires in pink"
        )
        side = lines * self.fontMetrics().height()
        self.setFixedSize(side, side)
        self._nodes, self._marks = NodeLayout(str, {}, ()), Marks()

    def show_partition(self, layout: NodeLayout, marks: Marks) -> None:
        self._nodes, self._marks = layout, marks
        self.update()

    def paint(self, painter: Painter) -> None:
        parts = enumerate(self._marks.groups)
        colours = {node: self._marks.colour(k) for k, part in parts for node in part}
        nodes = [node for node in self._nodes.places if node in colours]
        if not nodes:
            return
        radius = self.width() * (0.085 if len(nodes) <= 6 else 0.045)
        wires = [ends for ends in self._nodes.wires if colours.keys() >= set(ends)]
        numbered = {(nodes.index(s), nodes.index(t)): (s, t) in self._marks.cut for s, t in wires}
        shapes = Shapes(self._fitted(nodes, 2.6 * radius), radius, numbered)
        is_sparse, metrics = len(wires) <= CROWD, self.fontMetrics()
        width = 1.3 if is_sparse else 0.7
        for ends, is_cut in sorted(numbered.items(), key=lambda wire: wire[1]):
            colour = QColor(MARK) if is_cut else tinted(current_theme().quiet, 0.45 * width)
            paint_wire(
                painter, shapes.wires[ends], colour, width, 0.8 * radius, is_cut and is_sparse
            )
        for node, point in zip(nodes, shapes.points, strict=True):
            painter.use(fill=colours[node])
            painter.dot(point, radius)
            name = self._nodes.names([node])
            if max(metrics.height(), metrics.horizontalAdvance(name)) < 2 * radius:
                box = QRectF(point, point).adjusted(-radius, -radius, radius, radius)
                painter.write(box, name, "black")

    def _fitted(self, nodes: list[int], margin: float) -> list[QPointF]:
        xs, ys = zip(*(self._nodes.places[node] for node in nodes), strict=True)
        middle = QPointF(min(xs) + max(xs), min(ys) + max(ys)) / 2
        scale = (self.width() - 2 * margin) / (max(max(xs) - min(xs), max(ys) - min(ys)) or 1)
        centre = QPointF(self.width(), self.height()) / 2
        return [centre + (QPointF(x, y) - middle) * scale for x, y in zip(xs, ys, strict=True)]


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
        self.search = button("Find complexes", "", self._search_or_cancel, "flat")
        described(self.search, f"Find or cancel {symbol} complexes", "Every subset is measured")
        tip = "Click one to measure it alone. Sets that tie and overlap exclude each other."
        self.complexes = described(QListWidget(), f"Complexes by {symbol}", tip)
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
        described(self, f"{symbol}, {measure.theory}", measure.tip)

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

    def _search_or_cancel(self) -> None:
        self.searching.cancel() if self.searching.busy else self.search_wanted.emit()

    def _show_when_due(self) -> None:
        if not self._waiting.isActive() or (self.report and not self.searching.busy):
            self._show()

    def _show(self) -> None:
        self._waiting.stop()
        names, found, is_busy = self._nodes.names, self.search_report, self.searching.busy
        self.finding = finding_of(self.report, names) if self.report else self._instead
        self.figure.setText(self.finding.figure)
        self.details.setText(self.finding.details)
        self.picture.show_partition(self._nodes, self.finding.partition)
        listed = complexes_of(found, names) if found else []
        if listed != self.listed:
            self.listed = listed
            self._list()
        self.count.setText(count_of(found) if found else "Searching…" if is_busy else self._offer)
        self.search.setText("Cancel" if is_busy else "Find complexes")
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
