import re

import numpy as np
import openpyxl
import pytest
from PySide6.QtWidgets import QDialog

from iconlab.gui.relations.table_dialog import TableDialog
from iconlab.gui.widgets.saving import FigureDialog
from iconlab.model import efe, mason2019, write_relations
from iconlab.model.plots.charts import Chart, HeatMap, Line
from tests.model.float_entropy.systems import random_relations

from .driving import (
    caught_up,
    choose,
    click,
    drop,
    message,
    pause,
    position_of,
    press,
    shown,
    type_into,
    until,
)

pytestmark = pytest.mark.usefixtures("unmeasured")


def fitted(window):
    return until(lambda: window.relations.document.relations)


def test_relations_opens_on_the_scenes_and_efe_follows_an_edit(window, picks, tmp_path):
    press(window, "Ctrl+2")
    relations, document = window.relations, window.relations.document
    ours = fitted(window)
    assert not window.isWindowModified()
    until(lambda: relations.overview.photograph.sample and relations.overview.R.chart)
    relations.overview.continued.emit()
    tail = relations.relations.histogram
    title = r"Left tail: 1\d\.\d bits; shuffled, [12]\.\d"
    until(lambda: tail.chart and re.fullmatch(title, tail.chart.title))
    picks += [tmp_path / "ours.json"] * 2
    click(relations.sidebar.save)
    click(relations.sidebar.table_3)
    test = document.study.split[1]
    until(lambda: relations.sidebar.test.text() == f"{efe(mason2019(), test):.2f} bits (exact)")
    chart = relations.relations.R
    click(chart, position_of(chart, 8, 0))
    relations.relations.weight.setValue(64)
    edited = document.study.relations
    assert edited.R[0, 8] == edited.R[8, 0] == 64
    until(lambda: relations.sidebar.test.text().startswith(f"{efe(edited, test):.2f}"))
    drop(window, tmp_path / "ours.json")
    until(lambda: np.array_equal(document.study.relations.node_weights, ours.node_weights))

    relations.open(relations.hiding)
    click(relations.hiding.hide_some)
    assert until(lambda: relations.hiding.contest).mean("Float entropy") > 2.5
    relations.open(relations.data)
    until(lambda: relations.data.steps.sample)


def test_loaded_relations_keep_their_metric_and_an_edit_keeps_them_asymmetric(
    window, tmp_path, rng
):
    theirs = random_relations(rng, 9, 4, 16, metric=4, symmetric=False)
    write_relations(tmp_path / "theirs.json", theirs)
    press(window, "Ctrl+2")
    fitted(window)
    window.relations.open(window.relations.relations)
    drop(window, tmp_path / "theirs.json")
    document, sidebar, page = (
        window.relations.document,
        window.relations.sidebar,
        window.relations.relations,
    )
    until(lambda: sidebar.metrics.currentText() == "d4" and sidebar.asymmetric.isChecked())
    until(lambda: page.R.chart)
    assert document.made_with()["settings"]["symmetric"] is False
    click(page.R, position_of(page.R, 8, 0))
    page.weight.setValue(int(theirs.R[0, 8] + 1) % 16)
    assert np.argwhere(document.relations.R != theirs.R).tolist() == [[0, 8]]


def test_thirty_channels_with_gaps_get_relations_and_a_completed_table(
    window, picks, tmp_path, rng
):
    values = np.round(rng.normal(size=(300, 30)).cumsum(axis=1), 2).astype(object)
    values[gaps := rng.random(values.shape) < 0.03] = None
    book = openpyxl.Workbook()
    book.active.append(["trial", *(f"ch{k}" for k in range(30)), "spare"])
    for number, row in enumerate(values.tolist()):
        book.active.append([f"t{number}", *row, row[0]])
    book.save(tmp_path / "eeg.xlsx")

    press(window, "Ctrl+2")
    drop(window, tmp_path / "eeg.xlsx")
    dialog = shown(window, TableDialog)
    until(lambda: dialog.table)
    dialog.preview.selectColumn(31)
    click(dialog.uses["drop"])
    until(lambda: dialog.table)
    dialog.accept()
    R = fitted(window).R
    assert R.shape == (30, 30) and np.diagonal(R, 1).mean() > np.diagonal(R, 10).mean()

    charts = window.relations.relations
    window.relations.open(charts)
    choose(charts.shown, "All six")
    pause(0.1)
    usual = charts.places.width()
    choose(charts.shown, "Layout")
    until(lambda: charts.places.width() > 2.5 * usual and not charts.R.isVisible())

    page = window.relations.gaps
    window.relations.open(page)
    until(lambda: page.completion)
    picks.append(tmp_path / "out.xlsx")
    click(page.export)
    until((tmp_path / "out.xlsx").exists)
    cells = np.array(
        [row[1:31] for row in openpyxl.load_workbook(tmp_path / "out.xlsx").active][1:]
    )
    assert [cell.value for cell in cells[~gaps]] == values[~gaps].tolist()
    assert all(cell.value is not None and cell.fill.fill_type for cell in cells[gaps])


def test_a_bad_table_says_why_in_the_preview(window, tmp_path):
    (tmp_path / "ragged.csv").write_text("a,b,c\n0,1,0\n1,0\n0,0,1\n")
    press(window, "Ctrl+2")
    drop(window, tmp_path / "ragged.csv")
    dialog = shown(window, TableDialog)
    until(lambda: "row 3" in dialog.message.text())
    dialog.accept()
    assert dialog.result() != QDialog.DialogCode.Accepted


def test_a_sweep_is_left_half_way_resumed_and_exported(open_window, picks, tmp_path):
    window = open_window()
    window.laboratory.experiments.load("1a")
    press(window, "Ctrl+3")
    sweep = window.sweep
    type_into(sweep.form.axes[0].values, "0 to 3 by 0")
    click(sweep.run)
    assert "vary.nf" in message(window)
    type_into(sweep.form.axes[0].values, "16 to 32 by 8")
    type_into(sweep.form.runs, 4096)  # So that it is still running when the window closes.
    until(lambda: "30 trials to measure: about" in sweep.estimate.text())
    click(sweep.run)
    results = until(lambda: sweep._resumed and sweep._resumed.done and sweep._resumed)
    window.setWindowModified(False)
    window.close()
    assert 0 < results.done < 30

    window = open_window()
    press(window, "Ctrl+3")
    sweep = window.sweep
    until(lambda: sweep.run.text() == "Resume")
    click(sweep.run)
    until(
        lambda: sweep.run.text() == "Done" and sweep.view.summary and sweep.view.summary.done == 30
    )
    click(sweep.view.chart.export_button)
    picks.append(tmp_path / "ei.pdf")
    shown(window, FigureDialog).accept()
    until((tmp_path / "ei.pdf.csv").exists)
    x, y = map(float, (tmp_path / "ei.pdf.csv").read_text().splitlines()[2].split(",")[1:3])
    assert (x, y) == (24, pytest.approx(1.7, abs=0.2))

    click(sweep.view.chart, position_of(sweep.view.chart, x, y))
    caught_up(window)
    assert window.laboratory.isVisible() and window.lab.setup.description.wiring.random == 24


def test_a_heat_map_with_one_dot_on_it_is_shown_whole(window):
    press(window, "Ctrl+3")
    view = window.sweep.view.chart
    dot = Line("bound", [0], [0], points=True, joined=False)
    view.show_chart(Chart("", [HeatMap("", np.eye(7), "abcdefg", "abcdefg", bare=True), dot]))
    pause(0.1)
    assert all(view.rect().contains(position_of(view, k, k)) for k in (0, 6))
