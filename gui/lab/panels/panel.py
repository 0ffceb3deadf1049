"""What the Lab's panels share."""

from PySide6.QtGui import QHideEvent, QShowEvent

from ...workspace import SavedPart
from ..canvas.layer_display import LayerDisplay
from ..canvas.tool import Tool
from ..document.lab import Lab


class Panel(SavedPart):
    """It opens under the two measures, in a scrolling area about 300 pixels wide.

    Its `tool`, if it has one, is taken up when the user opens it, and put down on leaving.
    """

    tool: Tool | None = None
    icon = tip = ""  # For its button.

    def __init__(self, lab: Lab, display: LayerDisplay) -> None:
        super().__init__()
        self.lab, self.display = lab, display

    def showEvent(self, event: QShowEvent) -> None:
        self.display.changed.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.display.tool is self.tool and not event.spontaneous():
            self.display.use(None)
        self.display.changed.emit()
