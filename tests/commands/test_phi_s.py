import json

import numpy as np
import pytest
from pytest import approx

from iconlab.main import main
from tests.model.integration.networks import CASES

IIT4 = "--measure", "iit4"


def saved(tmp_path, name):
    case = next(case for case in CASES if case["name"] == name)
    (tmp_path / "net.json").write_text(json.dumps({"tpm": case["tpm"], "state": case["state"]}))
    return tmp_path / "net.json"


def test_the_nodes_are_the_system_and_the_rest_are_background(iconlab, tmp_path):
    found = iconlab("phi", saved(tmp_path, "fig1_aBC"), *IIT4, "--nodes", "0,1")
    assert [found[key] for key in ("phi_s", "phi_c", "phi_e")] == approx(
        [0.17, 0.24, 0.17], abs=0.01
    )
    assert (found["partition"], found["background"], found["complexes"]) == ([[0], [1]], [2], None)
    assert (found["cause"]["state"], found["effect"]["state"]) == ([1, 0], [1, 0])


def test_the_complexes_of_a_published_example(iconlab):
    found = iconlab("phi", "--example", "albantakis-1", *IIT4, "--complexes")["complexes"]
    assert [(c["nodes"], round(c["phi_s"], 2)) for c in found] == [([2], 0.21), ([0, 1], 0.17)]


def test_tied_overlaps_are_told(tmp_path, capsys):
    assert main(["phi", str(saved(tmp_path, "tied_complexes")), *IIT4, "--complexes"]) == 0
    assert "tie and overlap: 3" in capsys.readouterr().out


def test_an_unreachable_state_gives_null(iconlab, tmp_path):
    found = iconlab("phi", saved(tmp_path, "unreachable"), *IIT4, "--complexes")
    assert (found["phi_s"], found["partition"], found["complexes"]) == (None, None, None)
    assert "no previous state" in found["undefined"]


def test_neurons_of_a_layer_are_said_to_be_held_and_can_be_written(iconlab, tmp_path, capsys):
    words = "phi", "--preset", "figure-1", "--nodes", "0,1", *IIT4
    assert iconlab(*words, "--out", tmp_path / "net.npz")["phi_s"] == 2
    assert iconlab("phi", tmp_path / "net.npz", *IIT4)["phi_s"] == 2
    assert main(list(words)) == 0
    assert "held at its present state" in capsys.readouterr().out


@pytest.mark.parametrize(("measure", "key"), [("2008", "phi"), ("iit4", "phi_s")])
def test_both_measures_take_a_state_by_state_matrix(iconlab, refused, tmp_path, measure, key):
    words = "phi", tmp_path / "net.npy", "--state", "0,1", "--measure", measure
    np.save(tmp_path / "net.npy", np.eye(4)[[0, 2, 1, 3]])
    assert iconlab(*words)[key] == 2
    np.save(tmp_path / "net.npy", np.tile([0, 0.5, 0.5, 0], (4, 1)))
    assert "not conditionally independent" in refused(*words)


def test_what_cannot_be_measured_is_refused(refused):
    assert "16" in refused("phi", "--preset", "1a", "--size", "8", *IIT4)
    assert "--partition" in refused(
        "phi", "--example", "balduzzi-3", *IIT4, "--partition", "0,1/2,3"
    )
