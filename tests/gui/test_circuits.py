import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from iconlab.model import Circuit, example_circuit, phi, phi_s, read_circuit, read_small_network

from .driving import LEFT, choose, click, drop, message, press, type_into, until

pytestmark = pytest.mark.usefixtures("unmeasured")


@pytest.fixture
def circuits(window):
    press(window, "Ctrl+4")
    return window.circuits


def at(circuits, node, radii=0.0):
    shapes = circuits.canvas.shapes
    return shapes.points[node].toPoint() + QPoint(round(radii * shapes.radius), 0)


def pull(canvas, start, end):
    QTest.mousePress(canvas, LEFT, pos=start)
    for position in (start + QPoint(15, 15), end):
        QTest.mouseMove(canvas, position)
    QTest.mouseRelease(canvas, LEFT, pos=end)


def figures(circuits):
    """Once both cards have caught up."""
    until(lambda: all(card.report and card.search_report for card in circuits.cards))
    return [card.figure.text() for card in circuits.cards]


def test_it_opens_on_the_published_complexes_and_a_click_measures_one(circuits):
    figures(circuits)
    listed = circuits.phi_s.complexes
    assert [listed.item(n).text()[:8] for n in range(2)] == ["C: 0.212", "AB: 0.17"]
    assert circuits.canvas.marks.groups == [(2,), (0, 1)]
    circuits.marked.setCurrentIndex(1)
    assert circuits.canvas.marks.cut == {(2, 0), (2, 1)}
    click(listed.viewport(), listed.visualItemRect(listed.item(1)).center())
    assert figures(circuits)[0] == "0.172 bits" and circuits.document.diagram.background == {2}


def test_a_couple_drawn_by_hand_has_two_bits_and_every_edit_is_undone(window, circuits):
    canvas, document = circuits.canvas, circuits.document
    click(circuits.new)
    for x in (250, 500):
        QTest.mouseDClick(canvas, LEFT, pos=QPoint(x, 200))
        choose(circuits.inspector.node.kind, "Copy")
    pull(canvas, at(circuits, 0, 1.3), at(circuits, 1))
    assert figures(circuits)[0] == "0.000 bits"
    click(canvas, at(circuits, 0))
    assert figures(circuits) == ["undefined"] * 2  # Nothing turns A on.
    pull(canvas, at(circuits, 1, 1.3), at(circuits, 0))
    assert figures(circuits) == ["2.000 bits"] * 2
    pull(canvas, at(circuits, 0, 1.3), at(circuits, 0))
    assert "one wire" in message(window)

    report, before = circuits.phi_s.report, at(circuits, 1)
    pull(canvas, before, before + QPoint(40, 90))
    assert (at(circuits, 1) - before - QPoint(40, 90)).manhattanLength() <= 2
    assert circuits.phi_s.report is report and document.diagram.circuit.state == (1, 0)
    canvas.setFocus()
    press(window, "Del")
    assert document.items == [0]
    for _ in range(2):
        press(window, "Ctrl+Z")
    assert at(circuits, 1) == before and figures(circuits) == ["2.000 bits"] * 2


def test_both_measures_follow_a_weight_and_the_keys(window, circuits):
    click(circuits.canvas, circuits.canvas.shapes.wires[2, 1].pointAtPercent(0.5).toPoint())
    type_into(circuits.inspector.wire.weight, "0.5")
    click(circuits.canvas, QPoint(5, 5))
    for key in ("Right", "Return"):
        press(window, key)
    expected = example_circuit("albantakis-1").with_wire(2, 1, 0.5).flipped(0)
    values = phi_s(expected, expected.state).phi_s, phi(expected, expected.state).phi
    assert figures(circuits) == [f"{value:.3f} bits" for value in values]
    assert circuits.document.diagram.circuit.credit.startswith("After Albantakis")


def test_a_dropped_matrix_is_measured_flipped_and_kept_in_the_lab(
    window, circuits, open_window, picks, tmp_path
):
    tpm = np.random.default_rng(0).random((8, 3))
    np.savetxt(tmp_path / "tpm.csv", tpm, delimiter=",")
    drop(window, tmp_path / "tpm.csv")
    before = circuits.document.diagram.circuit.state
    click(circuits.canvas, at(circuits, 1))
    QTest.mouseClick(circuits.canvas, LEFT, Qt.KeyboardModifier.ShiftModifier, at(circuits, 2))
    state = before[0], 1 - before[1], before[2]
    assert figures(circuits)[0] == f"{phi_s(tpm, state, [0, 1]).phi_s:.3f} bits"
    press(window, "Del")
    assert "matrix" in message(window)

    picks += [tmp_path / "out.npz", tmp_path / "mine.iconlab"]
    click(circuits.save)
    assert tuple(read_small_network(tmp_path / "out.npz")[1]) == state
    press(window, "Ctrl+S")
    kept = open_window(tmp_path / "mine.iconlab").circuits.document.diagram
    assert (kept.circuit.state, kept.system) == (state, (0, 1))
    np.testing.assert_array_equal(kept.network.matrix(), tpm)


def test_a_saved_circuit_opens_as_it_was_and_a_bad_file_changes_nothing(
    window, circuits, picks, tmp_path
):
    circuits.load_example("balduzzi-6")
    picks += [tmp_path / "mine.json"] * 2
    click(circuits.save)
    click(circuits.new)
    click(circuits.open_button)
    (tmp_path / "bad.csv").write_text("0,1\n1,0\n1,1\n")
    drop(window, tmp_path / "bad.csv")
    assert "bad.csv" in message(window)
    assert circuits.document.diagram.circuit == read_circuit(tmp_path / "mine.json")
    assert circuits.document.diagram.circuit == example_circuit("balduzzi-6")


def test_a_long_search_can_be_cancelled(circuits):
    circuit = Circuit(units=[{"steepness": 0.3}] * 14)
    for source in range(14):
        for step in (1, 3, 4):
            circuit = circuit.with_wire(source, (source + step) % 14, 0.1 * (source + step))
    circuits.document.load("Load", circuits.document.diagram.of(circuit))
    for card in circuits.cards:
        until(lambda card=card: card.search.text() == "Cancel")
        click(card.search)
        assert not card.searching.busy and card.search.text() == "Find complexes"
