"""A page of Relations: a widget that watches the study."""

from functools import partial

from PySide6.QtCore import SignalInstance
from PySide6.QtWidgets import QWidget

from ...model.files.labs.studies import Study
from ..analysis import Analysis
from ..watch import Watch
from .document import StudyDocument


class Page(QWidget):
    """`analysis` makes an Analysis whose job is cancelled whenever the page is outdated."""

    name = title = ""  # Scenes store the name.

    def __init__(self, document: StudyDocument, *signals: SignalInstance) -> None:
        super().__init__()
        self.document = document
        watch = Watch(self, lambda: document.study, signals, self.refresh, self.forget)
        self.outdate = watch.outdate
        self.analysis = partial(Analysis, self, until=watch.outdated)

    def forget(self) -> None:
        """Clear the results."""

    def refresh(self, study: Study) -> None: ...
