"""What the two layers show besides their pixels, and which tool is active. Panels add to it."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QPushButton, QWidget

from ....model.arrays import Pixels
from ....model.network.overlays import Overlay
from ...widgets.controls import button, down_while
from ...widgets.icons import IconButton
from ...widgets.painter import Painter
from ..document.lab import Lab
from .layer_grid import LayerGrid, Zoom
from .overlays import Overlays
from .tool import Tool

Decoration = Callable[[Painter, LayerGrid], None]


@dataclass(frozen=True, eq=False)
class TeachingFrame:
    """What the layers show in place of the run, as while training is watched."""

    pixels: Pixels
    overlay: Overlay
    headline: str
    detail: str


class LayerDisplay(QObject):
    changed = Signal()  # Emit it to have the layers painted again.
    tool_changed = Signal()
    zoomed = Signal()

    def __init__(self, owner: QWidget, lab: Lab, usual_tool: Tool) -> None:
        super().__init__(owner)
        self._lab = lab
        self.tool = self.usual_tool = usual_tool
        self.zoom = Zoom()
        self.traced: str | None = None  # The memory that shows faintly under the cue.
        self.teaching: TeachingFrame | None = None
        self._tools_by_button: dict[QObject, Tool] = {}
        self.decorations: list[tuple[QWidget | None, Decoration]] = []
        self.overlays = Overlays(owner, lab)
        self.overlays.changed.connect(self.changed)
        lab.switched.connect(lambda: self.set_zoom(Zoom()))
        lab.switched.connect(lambda: self.trace(None))

    def set_zoom(self, zoom: Zoom) -> None:
        self.zoom = zoom
        self.zoomed.emit()

    def zoom_by(self, factor: float) -> None:
        self.set_zoom(self.zoom.scaled(factor, self._lab.setup.description.size))

    def trace(self, name: str | None) -> None:
        self.traced = name
        self.changed.emit()

    def show_teaching(self, frame: TeachingFrame | None) -> None:
        self.teaching = frame
        self.changed.emit()

    def use(self, tool: Tool | None) -> None:
        """None goes back to the brush."""
        self.tool = tool or self.usual_tool
        self.tool_changed.emit()
        self.changed.emit()

    def tool_button(self, tool: Tool, text: str, tip: str, icon: str = "") -> QPushButton:
        """A button that is down while its tool is active. Hiding it ends the tool."""
        made = IconButton(icon, text, tip, role="") if icon else button(text, tip)
        made.clicked.connect(lambda: self.use(None if self.tool is tool else tool))
        down_while(made, lambda: self.tool is tool, self.tool_changed)
        self._tools_by_button[made] = tool
        made.installEventFilter(self)
        return made

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_hidden = event.type() == QEvent.Type.Hide and not event.spontaneous()
        if is_hidden and self._tools_by_button[watched] is self.tool:
            self.use(None)
        return False

    def decorate(self, owner: QWidget | None, paint: Decoration) -> None:
        """Paint over both layers, in the widget's coordinates: always, or while `owner` shows."""
        self.decorations.append((owner, paint))
