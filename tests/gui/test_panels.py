import re

import numpy as np
import pytest

from iconlab.model import UNDRAWN, census, chosen_neurons, held_neurons, phi, phi_map, phi_s, preset

from .driving import caught_up, choose, click, drag, message, press, type_into, until


def test_the_census_starts_by_itself_and_follows_each_change(window):
    panel = window.laboratory.ei
    until(lambda: panel.outcomes.accessibleDescription() == "hopper (100%)")
    window.laboratory.experiments.load("1a")
    panel.restore({"runs": 512})
    press(window, "1")
    assert panel.census is None and panel.atlas.count() == 0
    until(lambda: "bits" in panel.net.text())
    assert panel.mean.text() == census(window.lab.network, 512).mean_ei_text

    window.lab.set_speed(None)
    click(panel.atlas.viewport(), panel.atlas.visualItemRect(panel.atlas.item(3)).center())
    until(lambda: panel.atlas.marked == 3 and window.lab.view.verdict)
    assert window.lab.view.verdict.nearest == "curie"
    until(lambda: "sampling" in panel.one_step.reading.text())

    window.laboratory.experiments.load("2a")
    until(lambda: "lower bound" in panel.mean.text())
    assert "Never reached" in panel.remarks.text() and panel.card.figure.text().startswith("≥")
    assert "bits" not in panel.atlas.item(0).text()


def test_both_figures_answer_to_drawing_to_c_and_to_the_wiring(window):
    laboratory, lab = window.laboratory, window.lab
    laboratory.ei.restore({"runs": 512})
    lab.change_network("Resize", size=32)
    cards = laboratory.ei.card, laboratory.efe.card

    def figures():
        until(lambda: all(card.is_final for card in cards))
        return [re.findall(r"[\d.]+", card.figure.text()) for card in cards]

    ei, (start, end) = figures()
    assert (ei, end) == (["2.00"], "2.0")
    lab.paint("Clear", False, lambda pixels: np.full_like(pixels, UNDRAWN))
    ei, (blank_start, _) = figures()
    assert float(ei[0]) < 0.1 and float(blank_start) > float(start) + 5
    press(window, "Ctrl+Z")
    laboratory.wiring.settings.change("random", 3)
    assert float(figures()[1][0]) > float(start) + 5
    lab.set_control(0)
    ei, (_, end) = figures()
    assert ei in ([], ["0.00"]) and float(end) > 5


def test_balancing_is_one_undoable_action(window):
    window.lab.load("Load", preset("1a", size=40))
    panel, before = window.laboratory.ei, window.lab.setup.description
    press(window, "1")
    click(panel.balance)
    until(lambda: window.lab.setup.description is not before)
    until(lambda: panel.census and panel.census.runs == 4096)
    assert panel.census.mean_ei > 1.97
    press(window, "Ctrl+Z")
    assert window.lab.setup.description == before


def test_no_memories_is_said_plainly(window):
    window.lab.change_network("Remove", memories=[])
    until(lambda: "no memories" in window.laboratory.ei.remarks.text())


@pytest.mark.usefixtures("unmeasured")
def test_phi_follows_the_state_of_the_picked_neurons(window):
    laboratory, lab, panel = window.laboratory, window.lab, window.laboratory.phi
    laboratory.experiments.load("2a")
    press(window, "3")
    caught_up(window)
    drag(laboratory.canvas.dynamic, (40, 40), (42, 41))
    click(panel.chosen.grow)
    for step in (1, 2):
        press(window, "S")
        until(lambda step=step: f"at step {step};" in panel.summary.text())
        small = chosen_neurons(lab.network, panel.chosen.neurons)
        expected = phi(small, small.state(lab.view.frame.state))
        assert len(expected.nodes) == 7
        assert panel.phi.report.integration.phi == pytest.approx(expected.phi)
    drag(laboratory.canvas.dynamic, (0, 0), (9, 9))
    assert "22" in message(window) and len(panel.chosen.neurons) == 7
    until(lambda: (chart := panel.liveliness.chart.chart) and len(chart.marks[0].x) == 3)


@pytest.mark.usefixtures("unmeasured")
def test_figure_1_has_no_phi_and_two_main_complexes(window):
    window.laboratory.experiments.load("figure-1")
    panel = window.laboratory.phi
    until(lambda: panel.phi.report and panel.phi_s.report)
    assert panel.phi.report.integration.phi == 0 and "100%" in panel.summary.text()
    for card, text in ((panel.phi, "2.000 bits, main"), (panel.phi_s, "2.000 bits")):
        click(card.search)
        assert until(card.complexes.count) == 2
        assert card.complexes.item(1).text() == f"2 neurons: {text}"


@pytest.mark.usefixtures("unmeasured")
def test_both_measures_of_chosen_neurons_are_plotted_over_the_run(window):
    laboratory, lab, panel = window.laboratory, window.lab, window.laboratory.phi
    laboratory.experiments.load("figure-1")
    until(lambda: panel.chosen.neurons)
    panel.chosen.choose([0, 1])
    lab.step()
    caught_up(window)
    until(lambda: panel.phi_s.report and panel.chart.chart and panel.chart.chart.marks[0].x[1:])
    held = held_neurons(lab.network, lab.view.frame.state, [0, 1])
    assert panel.phi_s.report.integration == phi_s(held, held.state)
    assert panel.phi_s.note.isVisible() and "held at its present state" in panel.phi_s.note.text()
    assert [line.y for line in panel.chart.chart.marks] == [(2, 2), (2, 2)]


@pytest.mark.usefixtures("unmeasured")
def test_the_map_of_patches_lies_over_the_layer(window):
    laboratory, lab = window.laboratory, window.lab
    laboratory.experiments.load("mini-4x4")
    lab.step()
    caught_up(window)
    click(laboratory.phi.maps.boxes["2008"])
    highest = phi_map(lab.network, lab.view.frame.state).values.max()
    until(lambda: laboratory.display.overlays.shown and not laboratory.display.overlays.making.busy)
    assert highest > 0 and f"to {highest:.3g} bits" in laboratory.phi.maps.legend.text()


def test_the_grid_appears_under_local_wiring_and_goes_to_relations(window):
    window.laboratory.experiments.load("1a")
    panel = window.laboratory.efe
    until(lambda: "hardly vary" in panel.card.accessibleDescription())
    click(panel.card.go_local)
    until(lambda: panel.probed and len(panel.probed.data) == 1024)
    assert panel.probed.neighbour_auc > 0.8
    press(window, "4")
    until(lambda: panel.histogram.chart and all(window.laboratory.timeline.charts.values()))
    type_into(panel.grid, 2)
    choose(panel.reading, "bit")
    until(lambda: panel.probed and len(panel.probed.data) == 1024 and panel.send.isEnabled())
    data = panel.probed.data
    assert (len(data.nodes), data.states) == (4, ("black", "white"))
    click(panel.send)
    until(lambda: window.relations.document.study.relations)
    assert window.relations.isVisible() and window.relations.document.study.data is data


@pytest.mark.usefixtures("unmeasured")
def test_training_is_watched_without_changing_the_lab(window):
    laboratory, panel = window.laboratory, window.laboratory.training
    laboratory.experiments.load("1b")
    before = window.lab.setup
    click(laboratory.sidebar.buttons[panel])
    assert not until(lambda: panel.taught).contradicted.any()
    click(panel.next)
    until(lambda: laboratory.canvas.verdict.headline.text() == "Teaching curie")
    y, x = np.argwhere(panel.taught.contradicted)[0]
    drag(laboratory.canvas.dynamic, (x, y))
    until(lambda: "Both are deleted" in panel.story.text())
    assert np.array_equal(*panel.explanation.patterns)
    press(window, "Esc")
    assert laboratory.display.teaching is None and window.lab.setup is before
