"""The controls of Relations: where the data comes from, the fit, and its efe."""

import math
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu

from ...model.files.labs.studies import Study
from ...model.files.photos import SCENES
from ...model.files.relation_files import BUILT_IN, write_relations
from ...model.files.tables.table import Table
from ...model.float_entropy.relation import metric_name
from ...model.float_entropy.sampling import SAMPLING_MEANINGS, Sampling
from ...model.float_entropy.score.scoring import score
from ..analysis import BACKGROUND_THREADS, ProgressLine, job_button
from ..widgets.controls import Choice, Reading, button, check, menu_button, show_value, spin
from ..widgets.dialogs import TABLES, folder_path, open_path, save_path
from ..widgets.labels import label
from ..widgets.layouts import as_widget, column, form, row
from ..widgets.saving import write_or_ask
from .document import StudyDocument
from .page import Page
from .table_dialog import TableDialog

_RELATIONS = "Relations (*.json)"
_METRICS = (1.0, 2.0, 3.0, math.inf)
_RANGES = {"grid": (2, 16), "spacing": (1, 200), "shades": (2, 16), "samples": (1, 1000)}


class Sidebar(Page):
    scored = Signal(object)  # The test rows' Score, or None.

    def __init__(self, document: StudyDocument) -> None:
        super().__init__(document, document.changed)
        self.about, self.size_text = label(role="strong", wrap=True), label(role="quiet", wrap=True)
        tip = "Drop, bin or transpose columns; order states"
        self.adjust = button("Adjust…", tip, self._adjust)
        self.sampling = {
            key: spin(key.capitalize(), meaning.capitalize(), *_RANGES[key], changed=self._resample)
            for key, meaning in SAMPLING_MEANINGS.items()
        }
        self._sampling = as_widget(form(*self.sampling.values()))
        tip = "How the differences between two relations add up to a distance"
        self.metrics = Choice("Metric", tip, {}, self._set_method, letters=2)
        self.asymmetric = check("Asymmetric", "Let R(a, b) differ from R(b, a)", self._set_method)
        tip = "Search for the R and U that give the training rows their least efe"
        self.fit = job_button(document.fitting, "Fit", tip, self._fit, "primary")
        tip = "The paper's relations, for a 3×3 grid of four shades"
        self.table_3 = button("Table 3", tip, partial(document.load_relations, BUILT_IN))
        self.save = button("Save…", "Save R and U to a file", self._save)
        tip = "A third of the rows, which the fit does not see"
        self.test = Reading("efe of the test rows", tip)
        self.training = Reading("efe of the training rows", "The other two thirds")
        opening = menu_button("Open", "Choose the typical data", self.list_sources)
        data = column(row(opening, self.adjust), self.about, self.size_text, self._sampling)
        progress = ProgressLine("Progress", document.reading, document.fitting)
        relations = column(
            label("RELATIONS", "heading"),
            row(label("Metric"), self.metrics, self.asymmetric),
            row(self.fit, self.table_3),
            row(button("Load…", "Read R and U from a file", self._load), self.save),
        )
        pieces = label("DATA", "heading"), data, progress, relations, self.test, self.training
        self.setLayout(column(*pieces, None, margin=8))
        self._testing = self.analysis(self.test.show_value, self.test.show_value)
        self._training = self.analysis(self.training.show_value, self.training.show_value)
        self._testing.finished.connect(self.scored)
        document.reading.failed.connect(self.outdate)
        self.forget()

    def open_table(self, source: Path | Table) -> None:
        dialog = TableDialog(self, source)

        def take() -> None:
            assert dialog.table
            self.document.take(Study(Path(dialog.table.sheet.source).name, dialog.table))

        dialog.accepted.connect(take)
        dialog.open()

    def open_folder(self, folder: Path) -> None:
        study = self.document.study
        self.document.sample(folder, (study and study.sampling) or Sampling())

    def forget(self) -> None:
        study = self.document.study
        self.test.show_value(None)
        self.training.show_value(None)
        self.scored.emit(None)
        self.about.setText(study.title if study else "Reading…")
        self.size_text.setText(str(study.data) if study else "")
        self.adjust.setEnabled(bool(study and not study.sampling))
        self.table_3.setEnabled(bool(study and len(study.data.nodes) == 9))
        self.save.setEnabled(self.document.relations is not None)
        self.metrics.offer({each: metric_name(each) for each in (*_METRICS, self.document.metric)})
        self.metrics.value = self.document.metric
        self.asymmetric.setChecked(not self.document.symmetric)
        self._sampling.setVisible(bool(study and study.sampling))
        self._sampling.setEnabled(bool(study and study.photographs))
        for key, each in self.sampling.items():
            show_value(each, getattr((study and study.sampling) or Sampling(), key))

    def refresh(self, study: Study) -> None:
        if relations := study.relations:
            scored = partial(score.job, relations, threads=BACKGROUND_THREADS)
            self._testing.start(lambda: scored(study.split[1]))
            self._training.start(lambda: scored(study.split[0]))

    def list_sources(self, menu: QMenu) -> None:
        menu.addAction("A table…", self._choose_table)
        menu.addAction("A folder of photographs…", self._choose_folder)
        menu.addAction("The shipped scenes", partial(self.open_folder, SCENES))

    def _choose_table(self) -> None:
        if path := open_path(self, "Open a table", TABLES):
            self.open_table(path)

    def _choose_folder(self) -> None:
        if folder := folder_path(self, "Choose a folder of photographs"):
            self.open_folder(folder)

    def _adjust(self) -> None:
        if self.document.study:
            self.open_table(self.document.study.table)

    def _resample(self, _value: int) -> None:
        if found := self.document.study and self.document.study.photographs:
            sampling = Sampling(**{key: each.value() for key, each in self.sampling.items()})
            self.document.sample(found.paths[0].parent, sampling)

    def _set_method(self, _value: object) -> None:
        self.document.metric = self.metrics.value
        self.document.symmetric = not self.asymmetric.isChecked()

    def _fit(self) -> None:
        self.document.is_touched = True
        self.document.fit()

    def _load(self) -> None:
        if path := open_path(self, "Load relations", _RELATIONS):
            self.document.load_relations(path)

    def _save(self) -> None:
        study = self.document.study
        assert study and study.relations
        saved = study.table.saved(study.relations)
        if path := save_path(self, "Save the relations", "relations.json", _RELATIONS):
            write_or_ask(self, lambda force: write_relations(path, saved, force=force, seed=1))
