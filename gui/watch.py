"""Keeping a widget up to date: it works only while it is shown, and never shows old results."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from PySide6.QtCore import QEvent, QObject, QTimer, Signal, SignalInstance
from PySide6.QtWidgets import QWidget

Subject = TypeVar("Subject")


class Watch(QObject, Generic[Subject]):
    """On any of the signals, `outdated` is emitted and `forget` is called, at once.

    `refresh` follows when the widget is shown and there is a `subject`, and at most once in
    `delay_ms`. It begins as due. Call `schedule` when a subject that was missing may have come.
    """

    outdated = Signal()  # For an Analysis to run `until`.

    def __init__(
        self,
        widget: QWidget,
        subject: Callable[[], Subject | None],
        signals: Iterable[SignalInstance],
        refresh: Callable[[Subject], object],
        forget: Callable[[], object] | None = None,
        delay_ms: int = 0,
    ) -> None:
        super().__init__(widget)
        self.due = True
        self._widget, self._subject, self._refresh, self._forget = widget, subject, refresh, forget
        self._timer = QTimer(self, singleShot=True, interval=delay_ms)
        self._timer.timeout.connect(self._fire)
        for signal in signals:
            signal.connect(self.outdate)
        widget.installEventFilter(self)

    def outdate(self) -> None:
        self.due = True
        self.outdated.emit()
        if self._forget:
            self._forget()
        self.schedule()

    def schedule(self) -> None:
        if self.due and not self._timer.isActive():
            self._timer.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self.schedule()
        return False

    def _fire(self) -> None:
        if self.due and self._widget.isVisible() and (subject := self._subject()) is not None:
            self.due = False
            self._refresh(subject)
