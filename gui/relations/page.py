"""A page of Relations: a widget that watches the study."""

from PySide6.QtCore import SignalInstance
from PySide6.QtWidgets import QWidget

from ...model.files.labs.studies import Study
from ..watch import Watch
from .document import StudyDocument


class Page(QWidget):
    title = ""

    def __init__(self, document: StudyDocument, *signals: SignalInstance) -> None:
        super().__init__()
        self.document = document
        self.outdate = Watch(
            self, lambda: document.study, signals, self.refresh, self.forget
        ).outdate

    def forget(self) -> None:
        """Cancel the work in hand, and clear its results."""

    def refresh(self, study: Study) -> None: ...
