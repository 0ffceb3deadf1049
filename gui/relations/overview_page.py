"""What Relations opens on: where a row comes from, and then the R and U that the rows give."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from ...model.files.labs.studies import Study
from ...model.files.photos import SCENES
from ...model.float_entropy.charts import node_graph, state_graph
from ...model.float_entropy.sampling import Sample
from ..analysis import Analysis, ProgressLine
from ..widgets.cells import CellTable
from ..widgets.chart_view import ChartView
from ..widgets.controls import button, menu_button
from ..widgets.copying import Pictured
from ..widgets.labels import label
from ..widgets.layouts import as_widget, column, grow, row
from ..widgets.painter import Painted, Painter
from ..widgets.pixels import GREYS, indexed_image
from ..widgets.theme import MARK, current_theme
from .data_page import show_rows
from .document import StudyDocument
from .page import Page

_GAP = 28
_COVER = SCENES / "skimage_camera.jpg"


class _SampledPhotograph(Painted, Pictured):
    """A photograph with one grid on it, and beside it the shades that the grid reads."""

    def __init__(self) -> None:
        super().__init__("A photograph and its samples", "Click the photograph to move the points")
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.sample: Sample | None = None

    def show_sample(self, sample: Sample | None) -> None:
        self.sample = sample
        if sample:
            self._image = indexed_image(sample.grey, GREYS)
            self.points = sample.positions[sample.most_varied]
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.sample and (area := self._areas()[0]).contains(event.position()):
            at = (event.position() - area.topLeft()) * self._image.width() / area.width()
            offsets = self.points - self.points[0]
            corner = np.rint([at.y(), at.x()] - offsets[-1] / 2).astype(int)
            self.points = offsets + corner.clip(0, self.sample.grey.shape - offsets[-1] - 1)
            self.update()

    mouseMoveEvent = mousePressEvent

    def paint(self, painter: Painter) -> None:
        if self.sample is None:
            return
        photograph, square = self._areas()
        scale, side = photograph.width() / self._image.width(), round(len(self.points) ** 0.5)
        dots = [photograph.topLeft() + QPointF(x, y) * scale for y, x in self.points.tolist()]
        around = QRectF(dots[0], dots[-1]).adjusted(-5, -5, 5, 5)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(photograph, self._image)
        painter.use(MARK, 1.5)
        painter.drawRect(around)
        painter.drawLine(around.topRight(), square.topLeft())
        painter.drawLine(around.bottomRight(), square.bottomLeft())
        painter.drawRoundedRect(square, 4, 4)
        painter.use(MARK, 1.5, MARK)
        for dot in dots:
            painter.dot(dot, 1)
        pitch = (square.width() - 8) / side
        for node, level in enumerate(self.sample.posterised[tuple(self.points.T)].tolist()):
            corner = square.topLeft() + QPointF(node % side, node // side) * pitch
            cell = QRectF(corner.x() + 6, corner.y() + 6, pitch - 4, pitch - 4)
            painter.use(current_theme().quiet, fill=GREYS[level])
            painter.drawEllipse(cell)
            if pitch > 2 * self.fontMetrics().height():
                painter.write(cell, str(node + 1), "black" if level > 127 else "white")

    def _areas(self) -> tuple[QRectF, QRectF]:
        side, middle = min(self.width() / 3.4, self.height() - 4), self.height() / 2
        room = QRectF(0, 0, self.width() - side - _GAP - 2, self.height())
        size = self._image.size().toSizeF().scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
        photograph = QRectF(QPointF(0, middle - size.height() / 2), size)
        return photograph, QRectF(photograph.right() + _GAP, middle - side / 2, side, side)


class OverviewPage(Page):
    name, title = "overview", "Overview"
    continued = Signal()

    def __init__(self, document: StudyDocument, list_sources: Callable[[QMenu], object]) -> None:
        super().__init__(document, document.changed)
        self._number = 0
        self.sentence = label(role="lead", wrap=True)
        self.photograph = _SampledPhotograph()
        self.rows = CellTable("First rows", "A row is an observation, and a column is a node")
        self.another = button("Another", "Show the next photograph", self._next, "flat")
        self.R = ChartView("Graph of R", "The most related pairs of nodes", document.made_with)
        self.U = ChartView("Graph of U", "The most related pairs of states", document.made_with)
        self._captions = [label(role="quiet", wrap=True) for _ in range(3)]
        self._source = label(role="heading")
        heading = row(self._source, None, self.another)
        pieces = as_widget(column(heading, grow(self.photograph), grow(self.rows))), self.R, self.U
        cards = row(*map(grow, map(_card, pieces, self._captions), (9, 5, 4)), spacing=12)
        opening = menu_button("Use your own", "A table, or a folder of photographs", list_sources)
        tip = "Their efe beside that of random relations, and every entry to edit"
        onward = button("How good are R and U?", tip, self.continued.emit, "primary")
        progress = ProgressLine("Progress", document.reading, document.fitting)
        buttons = row(opening, None, onward)
        self.setLayout(column(self.sentence, progress, grow(cards), buttons, spacing=8, margin=20))
        self._reading = Analysis(self, self.photograph.show_sample, self._captions[0].setText)
        document.table_changed.connect(self._forget_table)
        self._forget_table()
        self.forget()

    def forget(self) -> None:
        for chart in (self.R, self.U):
            chart.show_chart(None, "Fitting…" if self.document.relations is None else "")

    def refresh(self, study: Study) -> None:
        data, found = study.data, study.photographs
        nodes, states = len(data.nodes), len(data.states)
        node, state = ("points", "shades") if study.sampling else ("nodes", "states")
        self.sentence.setText(
            f"From {len(data):,} rows of {nodes} {node}, and nothing else, float entropy finds "
            f"which {node} belong together and which {state} are alike."
        )
        self._source.setText("A photograph" if found else study.title)
        captions = (
            f"{nodes} points, each read as one of {states} shades, make one row. Click the "
            "photograph to move them."
            if found
            else f"Each row is one observation of {nodes} nodes, each in one of {states} states.",
            f"R relates the {node}, and lines join the most related. "
            + "The fit is never told where they lie." * bool(study.sampling),
            f"U relates the {state}. The fit is never told their order.",
        )
        for each, text in zip(self._captions, captions, strict=True):
            each.setText(text)
        for widget in (self.photograph, self.another):
            widget.setVisible(found is not None)
        self.rows.setVisible(found is None)
        if found is None:
            show_rows(self.rows, data)
        elif self.photograph.sample is None:
            self._read()
        if relations := study.relations:
            U = state_graph(relations, shaded=bool(study.sampling))
            self.R.show_chart(replace(node_graph(relations, study.grid), title=f"R: the {node}"))
            self.U.show_chart(replace(U, title=f"U: the {state}"))

    def _forget_table(self) -> None:
        self._reading.cancel()
        self._number = 0
        self.photograph.show_sample(None)
        self.rows.clear()
        self.rows.hide()
        self.sentence.setText("Reading…")

    def _next(self) -> None:
        self._number += 1
        self._read()

    def _read(self) -> None:
        if found := self.document.study and self.document.study.photographs:
            first = found.paths.index(_COVER) if _COVER in found.paths else 0
            index = (first + self._number) % len(found.paths)
            self._reading.run(lambda: found.steps(index))


def _card(content: QWidget, caption: QWidget) -> QFrame:
    caption.setMinimumHeight(3 * caption.fontMetrics().height())
    return as_widget(column(grow(content), caption, margin=14), card=True)
