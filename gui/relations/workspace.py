"""The Relations workspace: expected float entropy of photographs, tables and the network."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget

from ...model.files.labs.saved_lab import Snapshot
from ...model.files.labs.studies import STUDY_PART, Study, study_from, study_snapshot
from ...model.files.tables.table import table_of
from ...model.float_entropy.relation import metric_name
from ...model.float_entropy.typical import TypicalData
from ..lab.document.lab import Lab
from ..widgets.controls import tabs
from ..widgets.dialogs import show_error
from ..widgets.layouts import column, row, scrolling
from ..workspace import SavedPart, Workspace
from .data_page import DataPage
from .document import StudyDocument
from .gaps_page import GapsPage
from .hiding_page import HidingPage
from .jigsaw_page import JigsawPage
from .overview_page import OverviewPage
from .page import Page
from .recordings_page import RecordingsPage
from .relations_page import RelationsPage
from .sidebar import Sidebar


class RelationsWorkspace(Workspace):
    name, title = STUDY_PART, "Relations"

    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self.document = document = StudyDocument(self, self.undo_stack)
        self.sidebar, self.relations = Sidebar(document), RelationsPage(document)
        self.data, self.hiding = DataPage(document), HidingPage(document)
        self.gaps, self.jigsaw = GapsPage(document), JigsawPage(document)
        self.overview = OverviewPage(document, self.sidebar.list_sources)
        self.recordings = RecordingsPage(self.undo_stack)
        studied = self.relations, self.data, self.hiding, self.gaps, self.jigsaw
        self._pages: list[Page | RecordingsPage] = [self.overview, *studied, self.recordings]
        self.tabs = tabs("Pages", "", (page.title for page in self._pages))
        self._stack = QStackedWidget()
        for page in self._pages:
            self._stack.addWidget(page)
        self._side = scrolling(self.sidebar, width=17)
        self._side.hide()
        body = row(self._side, self._stack, spacing=0)
        self.setLayout(column(row(self.tabs, None, margin=4), body, spacing=0))
        self.tabs.currentChanged.connect(self._show_page)
        self.overview.continued.connect(lambda: self.open(self.relations))
        self.sidebar.scored.connect(self.relations.show_score)
        document.edited.connect(self.edited)
        document.changed.connect(self._show_status)
        for analysis in (document.reading, document.fitting):
            analysis.busy_changed.connect(self._show_status)
        lab.data_sent.connect(self._take_samples)

    @property
    def parts(self) -> list[SavedPart]:
        return [self, self.recordings]

    @property
    def page(self) -> Page | RecordingsPage:
        return self._pages[self.tabs.currentIndex()]

    def open(self, page: Page | RecordingsPage) -> None:
        self.tabs.setCurrentIndex(self._pages.index(page))

    def open_named(self, name: str | None) -> None:
        self.open(next((page for page in self._pages if page.name == name), self.overview))
        self.wanted.emit()

    def shown_parts(self) -> dict[str, Snapshot]:
        """For a scene: the data of the page that is open. What it opens with needs no keeping."""
        if self.page is self.recordings:
            return {self.recordings.name: self.recordings.snapshot()}
        study = self.document.study
        return {self.name: study_snapshot(study)} if study and self.document.is_touched else {}

    def take_parts(self, parts: Mapping[str, Snapshot]) -> None:
        """From a scene. Undo brings back the data that was open."""
        if self.page is self.recordings:
            self.recordings.take(parts.get(self.recordings.name, {}))
        elif snapshot := parts.get(self.name):
            self.document.take(study_from(snapshot))
        elif self.document.is_touched:
            self.document.set_aside()
            self._fill()

    def snapshot(self) -> Snapshot:
        study = self.document.study
        return study_snapshot(study, whole=True) if study else {}

    def restore(self, snapshot: Snapshot) -> None:
        self.document.resume(study_from(snapshot) if snapshot else None)
        if self.isVisible():
            self._fill()

    def drop(self, paths: list[Path]) -> None:
        if self.page is self.recordings:
            self.recordings.sidebar.open_files(paths)
        elif len(paths) > 1:
            one = "one table, one file of relations, or one folder of photographs"
            show_error(self, f"Drop {one}. Several recordings go on the Recordings page.")
        elif paths[0].is_dir():
            self.sidebar.open_folder(paths[0])
        elif paths[0].suffix.lower() == ".json":
            self.document.load_relations(paths[0])
        else:
            self.sidebar.open_table(paths[0])

    def showEvent(self, event: QShowEvent) -> None:
        self._fill()

    def _show_page(self, index: int) -> None:
        self._side.setVisible(self.page not in (self.overview, self.recordings))
        self._stack.setCurrentIndex(index)
        self._show_status()

    def _fill(self) -> None:
        if self.document.study is None and not self.document.reading.busy:
            self.document.open_scenes()

    def _take_samples(self, data: TypicalData) -> None:
        self.document.take(Study("The network's probes", table_of(data, "probes")))
        self.open(self.relations)
        self.wanted.emit()

    def _show_status(self) -> None:
        document, text = self.document, ""
        if document.reading.busy or document.fitting.busy:
            text = "Reading…" if document.reading.busy else "Fitting…"
        elif document.study and (relations := document.study.relations):
            states = f"{len(relations.U)}^{len(relations.R)} system states"
            metric = metric_name(relations.metric)
            text = f"{document.study.title}: {states}, under the metric {metric}"
        self.status.emit("" if self.page is self.recordings else text)
