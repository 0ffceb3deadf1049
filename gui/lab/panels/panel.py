"""What the Lab's panels share: they work only while they are shown, and never show old results."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QEvent, QObject, QTimer, SignalInstance
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from ...workspace import Part
from ..canvas.layers import Layers
from ..canvas.tool import Tool
from ..document.lab import Lab
from ..document.simulation import View


class Watch(QObject):
    """Keeps part of a widget up to date.

    On any of the signals, `forget` is called at once. `refresh` follows when the widget is shown
    and the network is trained, and at most once in `delay_ms`. It begins as due.
    """

    def __init__(
        self,
        widget: QWidget,
        lab: Lab,
        signals: Iterable[SignalInstance],
        refresh: Callable[[View], object],
        forget: Callable[[], object] | None = None,
        delay_ms: int = 0,
    ) -> None:
        super().__init__(widget)
        self.due = True
        self._widget, self._lab, self._refresh, self._forget = widget, lab, refresh, forget
        self._timer = QTimer(self, singleShot=True, interval=delay_ms)
        self._timer.timeout.connect(self._fire)
        for signal in signals:
            signal.connect(self.outdate)
        lab.viewed.connect(self._schedule)
        widget.installEventFilter(self)

    def outdate(self) -> None:
        self.due = True
        if self._forget:
            self._forget()
        self._schedule()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._schedule()
        return False

    def _schedule(self) -> None:
        if self.due and not self._timer.isActive():
            self._timer.start()

    def _fire(self) -> None:
        if self.due and self._widget.isVisible() and self._lab.network and self._lab.view:
            self.due = False
            self._refresh(self._lab.view)


class Panel(Part):
    """A tab beside the layers, in a scrolling area about 300 pixels wide.

    Its `tool`, if it has one, is taken up when the user opens the tab, and put down on leaving.
    """

    tool: Tool | None = None

    def __init__(self, lab: Lab, layers: Layers) -> None:
        super().__init__()
        self.lab, self.layers = lab, layers

    def experiment_loaded(self) -> None:
        """An experiment whose preset names this panel has been loaded."""

    def showEvent(self, event: QShowEvent) -> None:
        self.layers.changed.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        self.layers.changed.emit()
