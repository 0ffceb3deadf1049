"""Cuts on the dynamic layer: showing, drawing, moving and deleting them."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QPen

from ....model.network.description import Cut, Region
from ....model.network.overlays import cut_colour
from ....model.pictures.placing import Point
from ...widgets.controls import DELETE
from ...widgets.painter import Painter, tinted
from ..document.lab import Lab
from .layer_display import LayerDisplay
from .layer_grid import LayerGrid
from .tool import RectangleTool

_HINT = (
    "Drag two regions that no wire may join. Drag a region to move it, or click its × to delete."
)
_CROSS = 9  # The radius of the button that deletes a cut.
_SIDES = "one", "other"


class CutTool(RectangleTool):
    """With Ctrl, a drag draws a new region even inside an old one."""

    def __init__(self, lab: Lab, display: LayerDisplay) -> None:
        super().__init__(_HINT, self._take_region)
        self._lab, self._display = lab, display
        self._first: Region | None = None
        self._moving: tuple[int, str, Region, Point] | None = None
        display.tool_changed.connect(self._begin)
        display.decorate(None, lambda painter, layer: paint_cuts(painter, layer, self._cuts))

    @property
    def _cuts(self) -> tuple[Cut, ...]:
        return self._lab.setup.description.wiring.cuts

    def add(self, cut: Cut) -> None:
        self._lab.rewire("Add a cut", lambda wiring: wiring.but(cuts=(*wiring.cuts, cut)))

    def press(self, layer: LayerGrid, point: Point) -> None:
        found = None if self._first else self._region_at(layer, point)
        with_ctrl = QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ControlModifier
        if found is None or with_ctrl:
            super().press(layer, point)
        elif _cross_of(layer, found[2]).contains(layer.position_of(point)):
            self._replace("Delete a cut", found[0])
        else:
            self._moving = *found, point

    def drag(self, layer: LayerGrid, point: Point) -> None:
        super().drag(layer, point)
        if self._moving and self._moving[0] < len(self._cuts):
            index, side, region, start = self._moving
            across, down = (round(point[k] - start[k]) / layer.shape[1 - k] for k in (0, 1))
            moved = self._cuts[index].but(**{side: region.shifted(across, down)})
            self._replace("Move a cut", index, moved, gesture=self._moving)

    def release(self, layer: LayerGrid, point: Point) -> None:
        self._moving = None
        super().release(layer, point)

    def key(self, layer: LayerGrid, key: int) -> bool:
        found = layer.pointer and self._region_at(layer, layer.pointer)
        if found and key in DELETE:
            self._replace("Delete a cut", found[0])
            return True
        return False

    def _take_region(self, layer: LayerGrid, region: Region) -> None:
        if self._first is None:
            self._first, self.hint = region, "Now drag the region to cut it from."
        else:
            self.add(Cut(one=self._first, other=region))
            self._begin()
        self._display.changed.emit()

    def paint(self, painter: Painter, layer: LayerGrid) -> None:
        super().paint(painter, layer)
        if self._first:
            painter.outline(layer.rect_of_region(self._first))
        for index, _, region in self._regions(layer):
            cross, arm = _cross_of(layer, region), _CROSS * 0.4
            painter.use("white", 1.6, cut_colour(index))
            painter.drawEllipse(cross)
            for slant in (QPointF(arm, arm), QPointF(arm, -arm)):
                painter.drawLine(cross.center() - slant, cross.center() + slant)

    def _begin(self) -> None:
        self._first, self.hint = None, _HINT

    def _regions(self, layer: LayerGrid) -> list[tuple[int, str, Region]]:
        cuts = enumerate(self._cuts if layer.is_dynamic else ())
        return [(index, side, getattr(cut, side)) for index, cut in cuts for side in _SIDES]

    def _region_at(self, layer: LayerGrid, point: Point) -> tuple[int, str, Region] | None:
        position = layer.position_of(point)
        for found in reversed(self._regions(layer)):
            if (layer.rect_of_region(found[2]) | _cross_of(layer, found[2])).contains(position):
                return found
        return None

    def _replace(self, text: str, index: int, *new: Cut, gesture: object = None) -> None:
        cuts = (*self._cuts[:index], *new, *self._cuts[index + 1 :])
        self._lab.rewire(text, lambda wiring: wiring.but(cuts=cuts), gesture)


def paint_cuts(painter: Painter, layer: LayerGrid, cuts: tuple[Cut, ...]) -> None:
    for index, cut in enumerate(cuts if layer.is_dynamic else ()):
        colour = QColor(cut_colour(index))
        painter.setPen(QPen(colour, 2.5, Qt.PenStyle.DashLine))
        painter.setBrush(tinted(colour, 36 / 255))
        for region in (cut.one, cut.other):
            painter.drawRect(layer.rect_of_region(region).adjusted(1, 1, -1, -1))


def _cross_of(layer: LayerGrid, region: Region) -> QRectF:
    corner = layer.rect_of_region(region).topRight()
    return QRectF(corner.x() - 2 * _CROSS - 3, corner.y() + 3, 2 * _CROSS, 2 * _CROSS)
