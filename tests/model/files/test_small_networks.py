import json
import zipfile

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from iconlab.model.errors import InputError
from iconlab.model.files.small_networks import read_small_network, write_small_network
from tests.model.integration.small_networks import built, random_system
from tests.oracles import phi as oracle

# OR, AND and XOR, each of the other two nodes. Rows count up with node 0 as the lowest bit.
GATES = np.array(
    [[b | c, a & c, a ^ b] for c in (0, 1) for b in (0, 1) for a in (0, 1)],
)
COPY = {"inputs": [0], "p_on": [0, 1]}


@pytest.mark.parametrize("seed", range(5))
def test_written_matrices_follow_pyphis_convention_and_read_back(tmp_path, seed):
    nodes, state = random_system(seed, 5)
    write_small_network(tmp_path / "net.npz", built(nodes), state)
    with np.load(tmp_path / "net.npz") as saved:
        rows = [[row >> bit & 1 for bit in range(5)] for row in range(32)]
        assert_array_equal(saved["tpm"], [[oracle.p_on(n, row) for n in nodes] for row in rows])
        assert_array_equal(saved["cm"], [[j in n["inputs"] for n in nodes] for j in range(5)])
    network, read_state = read_small_network(tmp_path / "net.npz")
    assert_array_equal(network.matrix(), built(nodes).matrix())
    assert_array_equal(read_state, state)


def test_written_json_reads_back(tmp_path):
    nodes, state = random_system(1, 6)
    write_small_network(tmp_path / "net.json", built(nodes), state)
    network, read_state = read_small_network(tmp_path / "net.json")
    assert_array_equal(network.matrix(), built(nodes).matrix())
    assert_array_equal(read_state, state)


@pytest.mark.parametrize("tpm", [GATES, GATES.astype(bool), GATES.reshape(2, 2, 2, 3, order="F")])
def test_either_form_of_a_state_by_node_matrix_gives_the_wires(tmp_path, tpm):
    np.savez(tmp_path / "gates.npz", tpm=tpm)
    network, state = read_small_network(tmp_path / "gates.npz")
    assert [node.inputs for node in network.nodes] == [(1, 2), (0, 2), (0, 1)]
    assert_array_equal(network.nodes[1].p_on, [0, 0, 0, 1])
    assert state is None


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"tpm": GATES.T}, r"state-by-node.*\(3, 8\)"),
        ({"tpm": np.eye(6)}, r"state-by-state.*\(6, 6\)"),
        ({"tpm": np.eye(4) / 2}, "must sum to 1, and that of state 0,0 sums to 0.5"),
        ({"tpm": np.eye(4)[[0, 0, 1, 2]].T}, "its columns do, so transpose it"),
        ({"tpm": np.tile([0.5, 0, 0, 0.5], (4, 1))}, "not conditionally independent"),
        ({"tpm": GATES * 1.5}, "node 0: a probability must be from 0 to 1, not 1.5"),
        ({"tpm": GATES * np.nan}, "not nan"),
        ({"tpm": GATES.astype(object)}, "plain numbers"),
        ({"tpm": GATES, "cm": np.ones((2, 2))}, "cm: must be of shape"),
        ({"tpm": GATES, "cm": np.tri(3)}, r"cm\[0, 1\] is 0, but in tpm node 1 depends on node 0"),
        ({"tpm": GATES, "state": [0, 1]}, "state: needs a list of 3"),
        ({"tpm": GATES, "state": [0, 1, 2]}, "0 or 1"),
        ({"matrix": GATES}, "no array named tpm"),
    ],
)
def test_bad_matrices_are_named(tmp_path, arrays, message):
    np.savez(tmp_path / "bad.npz", **arrays)
    with pytest.raises(InputError, match=f"bad.npz: .*{message}"):
        read_small_network(tmp_path / "bad.npz")


def test_too_many_nodes_are_refused_from_the_header_alone(tmp_path):
    header = {"descr": "<f8", "fortran_order": False, "shape": (2**30, 30)}
    with zipfile.ZipFile(tmp_path / "vast.npz", "w") as archive, archive.open("tpm.npy", "w") as m:
        np.lib.format.write_array_header_1_0(m, header)
    with pytest.raises(InputError, match="limited to 22 nodes, and there are 30"):
        read_small_network(tmp_path / "vast.npz")


def test_a_truncated_archive_is_named(tmp_path):
    np.savez(tmp_path / "cut.npz", tpm=GATES)
    (tmp_path / "cut.npz").write_bytes((tmp_path / "cut.npz").read_bytes()[:150])
    with pytest.raises(InputError, match=r"cut\.npz: is not a readable"):
        read_small_network(tmp_path / "cut.npz")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_reads_as_editors_save_it(tmp_path, encoding):
    content = {"title": "Φ", "nodes": [{**COPY, "name": "A"}], "state": [1]}
    (tmp_path / "net.json").write_text(json.dumps(content, ensure_ascii=False), encoding)
    network, state = read_small_network(tmp_path / "net.json")
    assert (network.matrix().tolist(), state.tolist()) == ([[0], [1]], [1])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"nodes": [', "is not JSON.*line 1"),
        ([COPY], "one object"),
        ({}, "nodes: is missing"),
        ({"tpm": [[0], [1, 0]]}, "tpm: its rows must all be of one length"),
        ({"tpm": [[0], [None]]}, "tpm: must hold plain numbers"),
        ({"tpm": [[0], [1]], "state": "1"}, "state: must hold plain numbers"),
        ({"nodes": []}, "at least one node"),
        ({"nodes": [COPY, {"inputs": [0]}]}, "nodes.1.*p_on: is missing"),
        ({"nodes": [{**COPY, "inputs": [-1]}]}, "node 0: input -1 is not a node"),
        ({"nodes": [{**COPY, "inputs": [0, 0]}]}, r"node 0: p_on needs 2\^2"),
        ({"nodes": [{**COPY, "p_on": [0, -0.1]}]}, "from 0 to 1, not -0.1"),
    ],
)
def test_bad_json_is_named(tmp_path, content, message):
    (tmp_path / "bad.json").write_text(content if isinstance(content, str) else json.dumps(content))
    with pytest.raises(InputError, match=f"bad.json: .*{message}"):
        read_small_network(tmp_path / "bad.json")


def state_by_state(tpm):
    on = np.arange(len(tpm))[:, None] >> np.arange(tpm.shape[1]) & 1
    return np.where(on, tpm[:, None], 1 - tpm[:, None]).prod(axis=2)


@pytest.mark.parametrize("seed", range(4))
def test_a_state_by_state_matrix_gives_the_same_network(tmp_path, seed):
    original = built(random_system(seed, 4, inputs=2)[0])
    np.save(tmp_path / "net.npy", state_by_state(original.matrix()))
    network, _ = read_small_network(tmp_path / "net.npy")
    np.testing.assert_allclose(network.matrix(), original.matrix(), atol=1e-12)
    assert_array_equal(network.connections(), original.connections())


@pytest.mark.parametrize("decimals", [3, 4, 6])
def test_a_state_by_state_matrix_may_be_rounded_for_print(tmp_path, decimals):
    original = built(random_system(1, 4, inputs=2)[0])
    rounded = state_by_state(original.matrix()).round(decimals)
    np.savez(tmp_path / "net.npz", tpm=rounded, cm=original.connections())
    network, _ = read_small_network(tmp_path / "net.npz")
    np.testing.assert_allclose(network.matrix(), original.matrix(), atol=4 / 10**decimals)


def test_a_probability_that_arithmetic_left_just_outside_is_taken(tmp_path):
    np.savez(tmp_path / "net.npz", tpm=GATES * (1 + 4e-16) - 1e-17)
    assert_array_equal(read_small_network(tmp_path / "net.npz")[0].matrix(), GATES)


def test_matrices_in_json(tmp_path):
    content = {"tpm": GATES.tolist(), "cm": np.ones((3, 3)).tolist(), "state": [1, 0, 0]}
    (tmp_path / "net.json").write_text(json.dumps(content))
    network, state = read_small_network(tmp_path / "net.json")
    assert (network.matrix().tolist(), state.tolist()) == (GATES.tolist(), [1, 0, 0])


@pytest.mark.parametrize(
    "text",
    [
        "0,0.5\n1,0\n0,1\n1,1\n",
        "\ufeffA;B\r\n0;0,5\r\n1;0\r\n\r\n0;1\r\n1;1\r\n",
        "# A title\nA\tB\n0\t0.5\n1\t0\n0\t1\n1\t1",
        "0.0e+00 5.0e-01\n1 0\n0 1\n1 1\n",
        "0,1\n0,0.5\n1,0\n0,1\n1,1\n",
        ",0,1\n0,0,0.5\n1,1,0\n2,0,1\n3,1,1\n",
        "state,A,B\n00,0,0.5\n01,0,1\n10,1,0\n11,1,1\n",
        'state,A,B\n"(0, 0)",0,0.5\n"(1, 0)",1,0\n"(0, 1)",0,1\n"(1, 1)",1,1\n',
        "0.5,0,0.5,0\n0,1,0,0\n0,0,1,0\n0,0,0,1\n",
        ",00,01,10,11\n00,0.5,0.5,0,0\n01,0,1,0,0\n10,0,0,1,0\n11,0,0,0,1\n",
    ],
)
def test_a_matrix_in_text_reads_as_people_save_it(tmp_path, text):
    (tmp_path / "net.csv").write_bytes(text.encode())
    network, _ = read_small_network(tmp_path / "net.csv")
    assert network.matrix().tolist() == [[0, 0.5], [1, 0], [0, 1], [1, 1]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("0,0\n1,0\n0,1\n1,1\n1,1\n", "has 5 rows"),
        ("0,0\n1,0\n0,one\n1,1\n", "row 3, column 2: 'one' is not a number"),
        ("0,0\n1\n0,1\n1,1\n", "row 2 has 1 cells"),
        ("0,0,1\n1,0,1\n0,1,1\n1,1,1\n", "a column too many"),
    ],
)
def test_a_bad_matrix_in_text_is_named(tmp_path, text, message):
    (tmp_path / "bad.csv").write_text(text)
    with pytest.raises(InputError, match=f"bad.csv: .*{message}"):
        read_small_network(tmp_path / "bad.csv")
