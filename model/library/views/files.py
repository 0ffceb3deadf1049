"""Views of what is read from files and written to them."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ...experiments.report import Report
from ...files.labs.saved_lab import SavedLab
from ...files.photos import Photographs
from ...files.relation_files import SavedRelations
from ...files.tables.table import Table
from ...plots.charts import Chart, Row, bar_chart
from ...plots.view import Columns, View, columns_of
from ...result import view_of
from ...sweep.plots import sweep_chart
from ...sweep.results import Results, Summary
from ...wording import counted

_VERDICTS = {True: "hold", False: "fail", None: "undecided"}


@view_of.register
def _chart(chart: Chart) -> View:
    return View(chart.title, lambda: columns_of(chart.rows()), lambda: [chart])


@view_of.register
def _table(table: Table) -> View:
    view: View = view_of(table.data)
    return replace(view, summary=" ".join([f"{view.summary}.", *table.notes]))


@view_of.register
def _photographs(photographs: Photographs) -> View:
    view: View = view_of(photographs.data)
    skipped = f"; {len(photographs.skipped):,} skipped" * bool(photographs.skipped)
    source = counted(len(photographs.paths), "photograph")
    return replace(view, summary=f"{view.summary}, from {source}{skipped}")


@view_of.register
def _saved_relations(saved: SavedRelations) -> View:
    view: View = view_of(saved.relations)
    return view


@view_of.register
def _lab(lab: SavedLab) -> View:
    view: View = view_of(lab.setup)
    return replace(view, summary=f"{view.summary}, at step {lab.moment.step if lab.moment else 0}")


def _with_numbers(rows: Iterable[Row], keys: Iterable[str]) -> Columns:
    """A sweep's rows hold each measure as text."""
    cells = columns_of(rows)
    return {**cells, **{key: np.array(cells[key], float) for key in keys}}


@view_of.register
def _results(results: Results) -> View:
    return View(
        f"{results.done:,} of {counted(results.total, 'trial')}",
        lambda: _with_numbers(results.rows(), results.plan.columns),
        lambda: [sweep_chart(results.summary())],
    )


@view_of.register
def _summary(summary: Summary) -> View:
    return View(
        f"the means of {counted(summary.done, 'trial')}",
        lambda: _with_numbers(summary.rows(), ("mean", "low", "high")),
        lambda: [sweep_chart(summary)],
    )


@view_of.register
def _report(report: Report) -> View:
    claims, keys = report.claims, ("experiment", "claim", "paper", "measured", "holds")
    verdicts = [claim["holds"] for claim in claims]
    tally = {word: verdicts.count(verdict) for verdict, word in _VERDICTS.items()}
    return View(
        report.summary,
        lambda: {key: [claim[key] for claim in claims] for key in keys},
        lambda: [bar_chart("Claims", "claims", list(tally), list(tally.values()))],
    )
