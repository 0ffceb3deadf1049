"""R and U: as heat maps that can be edited, as graphs, as a layout, and against chance."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QGridLayout

from ...model.files.labs.studies import Study
from ...model.float_entropy import charts as drawings
from ...model.float_entropy.score.histogram import Histogram, histogram, shuffled_efe
from ...model.float_entropy.score.left_tail import LeftTail
from ...model.float_entropy.score.scoring import Score
from ..analysis import BACKGROUND_THREADS, Analysis
from ..widgets.chart_view import ChartView
from ..widgets.controls import Choice, show_value, slider
from ..widgets.labels import label, shrinkable
from ..widgets.layouts import column, grow, row
from .document import StudyDocument
from .page import Page


class RelationsPage(Page):
    name, title = "relations", "R and U"

    def __init__(self, document: StudyDocument) -> None:
        super().__init__(document, document.changed)
        chart = partial(ChartView, made_with=document.made_with)
        editable = "Click an entry to edit it"
        self.R, self.U = chart("R", editable, pickable=True), chart("U", editable, pickable=True)
        self.histogram = chart("efe-histogram", "The test rows' efe under random relations")
        self.R_graph = chart("Graph of R", "The strongest relations, as in the paper's Figure 2")
        self.U_graph = chart("Graph of U", "The strongest relations, as in the paper's Figure 2")
        self.places = chart("Layout", "Nodes placed so that strongly related ones lie near")
        self.R.picked.connect(partial(self._pick, "R"))
        self.U.picked.connect(partial(self._pick, "U"))
        self.weight = slider("Weight", "The chosen entry, from 0 to 1", 0, 256, 0, self._edit)
        self._entry = shrinkable(label())
        self._picked: tuple[str, int, int] | None = None
        self._found: Histogram | None = None
        self._test_efe: float | None = None
        self._shuffled_efe: float | None = None

        self._charts = self.R, self.U, self.histogram, self.R_graph, self.U_graph, self.places
        self._grid = QGridLayout()
        alone = (f"{each.accessibleName()} alone" for each in self._charts)
        views = dict(enumerate(["R, U and their efe", "All six charts", *alone]))
        self.shown = Choice("Charts", "Give one chart the whole page", views, self._arrange, 16)
        editor = row(grow(self._entry), grow(self.weight), self.shown)
        self.setLayout(column(grow(self._grid), editor, margin=8))
        self._arrange(0)
        refused, new_table = partial(self.histogram.show_chart, None), document.table_changed
        self._sampling = Analysis(self, self._sharpen, refused, sharpens=True, until=new_table)
        self._drawing = self.analysis(self.places.show_chart)
        self._shuffling = Analysis(self, self._show_shuffled, quiet=True, until=new_table)
        self._sampled: object = None
        self._shuffled: object = None
        new_table.connect(self._forget_table)
        self._forget_table()

    def show_score(self, score: Score | None) -> None:
        self._test_efe = score.efe if score else None
        self._show_histogram(self._found)

    def forget(self) -> None:
        if self.document.relations is None:
            for each in (self.R, self.U, self.R_graph, self.U_graph, self.places):
                each.show_chart(None, "No relations yet")
        self._show_entry()

    def refresh(self, study: Study) -> None:
        if relations := study.relations:
            self.R.show_chart(drawings.node_map(relations))
            self.U.show_chart(drawings.state_map(relations))
            self.R_graph.show_chart(drawings.node_graph(relations, study.grid))
            self.U_graph.show_chart(drawings.state_graph(relations))
            self._drawing.run(lambda: drawings.node_layout(relations))
        metric = relations.metric if relations else self.document.metric
        method: dict[str, Any] = {"metric": metric, "symmetric": self.document.symmetric}
        if self._sampled != method:
            self._sampled = method
            self._show_histogram(None)
            threads = BACKGROUND_THREADS
            self._sampling.start(lambda: histogram.job(study.split[1], threads=threads, **method))
        if relations and self._shuffled != method:
            self._shuffled = method
            self._show_shuffled(None)
            training, test = study.split
            self._shuffling.start(lambda: shuffled_efe.job(training, test, **method))

    def _arrange(self, number: int) -> None:
        """0 is R and U over the histogram, 1 is all the charts, and then comes each alone."""
        places = (
            {0: (0, 0, 1, 3), 1: (0, 3, 1, 3), 2: (1, 0, 1, 6)},
            {index: (index // 3, index % 3 * 2, 1, 2) for index in range(6)},
            {number - 2: (0, 0, 2, 6)},
        )[min(number, 2)]
        for index, each in enumerate(self._charts):
            self._grid.removeWidget(each)
            self._grid.addWidget(each, *places.get(index, (0, 0, 1, 1)))
            self._grid.setColumnStretch(index, 1)
            each.setVisible(index in places)
        self._grid.setRowStretch(0, 3)
        self._grid.setRowStretch(1, 3 if number else 2)

    def _forget_table(self) -> None:
        self._picked = self._sampled = self._shuffled = self._shuffled_efe = None
        self._show_histogram(None)
        self.forget()

    def _sharpen(self, found: Histogram) -> None:
        """A chart is drawn again only when the sample has doubled, or is whole."""
        shown = len(self._found.values) if self._found else 4
        if len(found.values) >= 2 * shown or not self._sampling.busy:
            self._show_histogram(found)

    def _show_shuffled(self, efe: float | None) -> None:
        self._shuffled_efe = efe
        self._show_histogram(self._found)

    def _show_histogram(self, found: Histogram | None) -> None:
        self._found, efe, chart = found, self._test_efe, None
        if found:
            tail = LeftTail(found, efe, self._shuffled_efe)
            shuffled = "…" if tail.shuffled_bits is None else f"{tail.shuffled_bits:.1f}"
            about = "" if found.exact else "about "
            title = f"Left tail: {about}{tail.bits:.1f} bits; shuffled, {shuffled}"
            marked = {} if efe is None else {"this R and U": efe}
            chart = drawings.histogram_chart(found, marked, title)
        self.histogram.show_chart(chart, "Sampling…")

    def _pick(self, name: str, x: float, y: float) -> None:
        self._picked = name, int(y), int(x)
        (self.U if name == "R" else self.R).unpick()
        self._show_entry()

    def _show_entry(self) -> None:
        relations = self.document.relations
        self.weight.setEnabled(bool(relations and self._picked))
        if not (relations and self._picked):
            self._entry.setText("Click an entry of R or U to edit it.")
            return
        name, a, b = self._picked
        names = relations.nodes if name == "R" else relations.states
        value = int(getattr(relations, name)[a, b])
        self._entry.setText(f"{name}({names[a]}, {names[b]}) = {value / relations.scale:.3f}")
        show_value(self.weight, value, most=relations.scale)

    def _edit(self, value: int) -> None:
        if (study := self.document.study) and study.relations and self._picked:
            name, a, b = self._picked
            relations = study.relations.with_entry(name, a, b, value, self.document.symmetric)
            self.document.edit(f"Edit {name}", replace(study, relations=relations), self._picked)
