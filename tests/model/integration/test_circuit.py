import pytest
from numpy.testing import assert_allclose, assert_array_equal

from iconlab.model import (
    Circuit,
    InputError,
    example_circuit,
    read_circuit,
    read_small_network,
    write_circuit,
)
from iconlab.model.files.circuits import example_names
from tests.model.integration.small_networks import PUBLISHED, built

from .networks import CASES

MATRICES = {
    "albantakis-1": "fig1_aBC",
    "marshall-2a": "marshall_fig2a",
    "marshall-2b": "marshall_fig2b",
    "marshall-2c": "marshall_fig2c",
}
TABLES = {
    "balduzzi-1": "fig1_and_triple",
    "balduzzi-3": "fig3_two_couples",
    "balduzzi-6": "fig6_triple_with_copies",
    "balduzzi-14b": "fig14b_homogeneous",
}


@pytest.mark.parametrize("name", example_names())
def test_each_example_is_the_published_network_in_its_published_state(name):
    if name in MATRICES:
        case = next(case for case in CASES if case["name"] == MATRICES[name])
        tpm, state = case["tpm"], case["state"]
    else:
        case = PUBLISHED[TABLES[name]]
        tpm, state = built(case["nodes"]).matrix(), case["checks"][0]["state"]
    circuit = example_circuit(name)
    assert_allclose(circuit.network().matrix(), tpm, atol=1e-14)
    assert list(circuit.state) == state
    assert "Figure" in circuit.credit


@pytest.mark.parametrize(
    ("kind", "table"),
    [
        ("and", [0, 0, 0, 1]),
        ("or", [0, 1, 1, 1]),
        ("xor", [0, 1, 1, 0]),
        ("nand", [1, 1, 1, 0]),
        ("nor", [1, 0, 0, 0]),
        ("majority", [0, 0, 0, 1]),
        ("coin", [0.5] * 4),
    ],
)
def test_gates_follow_their_truth_tables(kind, table):
    circuit = Circuit().with_unit(kind=kind).with_unit().with_wire(0, 0).with_wire(1, 0, -3)
    assert_array_equal(circuit.network().nodes[0].p_on, table)


def test_removing_a_node_keeps_the_others_wires_states_and_names():
    original = example_circuit("albantakis-1")
    edited = original.without_unit(0).with_unit()
    assert [(w.source, w.target, w.weight) for w in edited.wires] == [
        (0, 0, -0.2),
        (1, 0, -0.8),
        (1, 1, 0.2),
    ]
    assert (edited.state, [unit.name for unit in edited.units]) == ((1, 1, 0), ["B", "C", "A"])
    assert original == example_circuit("albantakis-1")


def test_edits_can_be_taken_back():
    circuit = example_circuit("albantakis-1")
    for there, back in [
        (circuit.with_wire(0, 1, 0.1), lambda c: c.with_wire(0, 1, 0.7)),
        (circuit.with_wire(2, 0), lambda c: c.without_wire(2, 0)),
        (circuit.flipped(1), lambda c: c.flipped(1)),
        (
            circuit.with_unit_changed(1, kind="or"),
            lambda c: c.with_unit_changed(1, kind="logistic"),
        ),
    ]:
        assert there != circuit == back(there)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda c: c.with_wire(0, 4), "no node 4"),
        (lambda c: c.flipped(-1), "no node -1"),
        (lambda c: c.with_wire(2, 0), "node A: a copy gate takes one wire"),
        (lambda c: c.with_wire(1, 0, float("nan")), "weight"),
        (lambda c: c.with_unit(kind="maybe"), "kind"),
        (lambda c: c.but(wires=c.wires * 2), "listed twice"),
        (lambda c: c.but(units=c.units * 5), "limited to 16 nodes"),
    ],
)
def test_a_bad_edit_is_named(edit, message):
    with pytest.raises(InputError, match=message):
        edit(example_circuit("balduzzi-3"))


def test_a_circuit_reads_back_whole_and_as_a_network(tmp_path):
    circuit, path = example_circuit("albantakis-1"), tmp_path / "mine.json"
    write_circuit(path, circuit)
    write_circuit(path, circuit := circuit.with_unit(name="Φ", kind="xor").with_wire(0, 3))
    assert read_circuit(path) == circuit
    network, state = read_small_network(path)
    assert_array_equal(network.matrix(), circuit.network().matrix())
    assert tuple(state) == circuit.state
