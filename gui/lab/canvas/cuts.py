"""Cuts: drawing them, showing them on the dynamic layer, and removing them."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QWidget

from ....model.network.description import TOP_QUADRANTS_CUT, Cut, Region
from ....model.plots.charts import colour
from ...widgets.controls import button, column, label, row
from ..document.lab import Lab
from .layer import Layer
from .layers import Layers
from .tool import RectangleTool


class _CutTool(RectangleTool):
    def __init__(self, cuts: "Cuts", layers: Layers) -> None:
        self._cuts, self._layers = cuts, layers
        self._first: Region | None = None
        layers.tool_changed.connect(self._begin)
        self._begin()

    def chosen(self, layer: Layer, region: Region) -> None:
        if self._first is None:
            self._first, self.hint = region, "Now drag the region to cut it from."
            self._layers.changed.emit()
        else:
            self._cuts.add(Cut(one=self._first, other=region))
            self._layers.use(None)

    def paint(self, painter: QPainter, layer: Layer) -> None:
        super().paint(painter, layer)
        if self._first:
            layer.outline(painter, layer.rect_of_region(self._first))

    def _begin(self) -> None:
        self._first, self.hint = None, "Drag the first of two regions that no wire may join."


class Cuts(QWidget):
    def __init__(self, lab: Lab, layers: Layers) -> None:
        super().__init__()
        self._lab = lab
        self._count = label()
        tip = "Drag two rectangles on a layer; no wire will join them"
        self.draw = layers.tool_button(_CutTool(self, layers), "Draw a cut", tip)
        tip = "Experiment 3's cut, between the two top quadrants"
        self.quadrants = button("Top quadrants", tip, lambda: self.add(TOP_QUADRANTS_CUT))
        self.remove = button("Remove last", "Remove the newest cut", self._remove_last, "flat")
        buttons = row(self.draw, self.quadrants, spacing=4)
        self.setLayout(column(row(self._count, None, self.remove), buttons, spacing=4))
        layers.decorate(None, self._paint)
        lab.described.connect(self._show)
        self._show()

    @property
    def _cuts(self) -> tuple[Cut, ...]:
        return self._lab.setup.description.wiring.cuts

    def add(self, cut: Cut) -> None:
        self._lab.rewire("Add a cut", lambda wiring: wiring.but(cuts=(*wiring.cuts, cut)))

    def _remove_last(self) -> None:
        self._lab.rewire("Remove a cut", lambda wiring: wiring.but(cuts=wiring.cuts[:-1]))

    def _show(self) -> None:
        self._count.setText(f"Cuts: {len(self._cuts) or 'none'}")
        self.remove.setVisible(bool(self._cuts))
        self.quadrants.setEnabled(TOP_QUADRANTS_CUT not in self._cuts)

    def _paint(self, painter: QPainter, layer: Layer) -> None:
        for index, cut in enumerate(self._cuts if layer.is_dynamic else ()):
            painter.setPen(QPen(QColor(colour(5 + index)), 2, Qt.PenStyle.DashLine))
            for region in (cut.one, cut.other):
                painter.drawRect(layer.rect_of_region(region).adjusted(1, 1, -1, -1))
