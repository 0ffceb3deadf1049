"""What the pages of Relations share: they work only while shown, and never show old results."""

from PySide6.QtCore import QTimer, SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from ...model.files.labs.studies import Study
from .document import StudyDocument


class Page(QWidget):
    title = ""

    def __init__(self, document: StudyDocument, *signals: SignalInstance) -> None:
        super().__init__()
        self.document, self._due = document, True
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._fire)
        for signal in signals:
            signal.connect(self.outdate)

    def forget(self) -> None:
        """Cancel the work in hand, and clear its results."""

    def refresh(self, study: Study) -> None: ...

    def outdate(self) -> None:
        self._due = True
        self.forget()
        self._timer.start()

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()

    def _fire(self) -> None:
        if self._due and self.isVisible() and self.document.study:
            self._due = False
            self.refresh(self.document.study)
