"""What the Lab's panels share."""

from PySide6.QtGui import QHideEvent, QShowEvent

from ...workspace import Part
from ..canvas.layers import Layers
from ..canvas.tool import Tool
from ..document.lab import Lab


class Panel(Part):
    """It opens under the two measures, in a scrolling area about 300 pixels wide.

    Its `tool`, if it has one, is taken up when the user opens it, and put down on leaving.
    """

    tool: Tool | None = None
    icon = tip = ""  # For its button.

    def __init__(self, lab: Lab, layers: Layers) -> None:
        super().__init__()
        self.lab, self.layers = lab, layers

    def showEvent(self, event: QShowEvent) -> None:
        self.layers.changed.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.layers.tool is self.tool and not event.spontaneous():
            self.layers.use(None)
        self.layers.changed.emit()
