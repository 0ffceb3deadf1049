"""The Relations workspace: expected float entropy of photographs, tables and the network."""

from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget

from ...model.files.labs.lab_file import Snapshot
from ...model.files.labs.studies import Study, study_from, study_snapshot
from ...model.files.tables.table import table_of
from ...model.float_entropy.relation import metric_name
from ...model.float_entropy.typical import TypicalData
from ..lab.document.lab import Lab
from ..widgets.controls import described, row, scrolling
from ..widgets.dialogs import complain
from ..workspace import Workspace
from .data_page import DataPage
from .document import StudyDocument
from .gaps_page import GapsPage
from .hiding_page import HidingPage
from .jigsaw_page import JigsawPage
from .relations_page import RelationsPage
from .sidebar import Sidebar


class RelationsWorkspace(Workspace):
    name, title = "relations", "Relations"

    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self.document = document = StudyDocument(self, self.undo_stack)
        self.sidebar, self.data, self.relations = (
            Sidebar(document),
            DataPage(document),
            RelationsPage(document),
        )
        self.hiding, self.gaps, self.jigsaw = (
            HidingPage(document),
            GapsPage(document),
            JigsawPage(document),
        )
        self.tabs = described(QTabWidget(), "Pages", "")
        described(self.tabs.tabBar(), "Pages", "")
        for page in (self.data, self.relations, self.hiding, self.gaps, self.jigsaw):
            self.tabs.addTab(page, page.title)
        self.tabs.setCurrentWidget(self.relations)
        side = scrolling(self.sidebar)
        side.setFixedWidth(self.fontMetrics().height() * 17)
        self.setLayout(row(side, self.tabs, spacing=0))
        self.sidebar.scored.connect(self.relations.show_score)
        document.edited.connect(self.edited)
        for signal in (
            document.changed,
            document.reading.busy_changed,
            document.fitting.busy_changed,
        ):
            signal.connect(self._show_status)
        lab.data_sent.connect(self._take_samples)

    def snapshot(self) -> Snapshot:
        study = self.document.study
        return study_snapshot(study, whole=True) if study else {}

    def restore(self, snapshot: Snapshot) -> None:
        self.document.resume(study_from(snapshot) if snapshot else None)
        if self.isVisible():
            self._fill()

    def drop(self, paths: list[Path]) -> None:
        if len(paths) > 1:
            complain(self, "Drop one table, one file of relations, or one folder of photographs.")
        elif paths[0].is_dir():
            self.sidebar.open_folder(paths[0])
        elif paths[0].suffix.lower() == ".json":
            self.document.load_relations(paths[0])
        else:
            self.sidebar.open_table(paths[0])

    def showEvent(self, event: QShowEvent) -> None:
        self._fill()

    def _fill(self) -> None:
        if self.document.study is None and not self.document.reading.busy:
            self.document.open_scenes()

    def _take_samples(self, data: TypicalData) -> None:
        self.document.take(Study("The network's probes", table_of(data, "probes")))
        self.tabs.setCurrentWidget(self.relations)
        self.wanted.emit()

    def _show_status(self) -> None:
        document, text = self.document, ""
        if document.reading.busy or document.fitting.busy:
            text = "Reading…" if document.reading.busy else "Fitting…"
        elif document.study and (relations := document.study.relations):
            states = f"{len(relations.U)}^{len(relations.R)} system states"
            metric = metric_name(relations.metric)
            text = f"{document.study.title}: {states}, under the metric {metric}"
        self.status.emit(text)
