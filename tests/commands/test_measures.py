import json
import shutil

import numpy as np
import pytest

from iconlab.model import Network, layer_liveliness
from iconlab.model.files.photos import SCENES


def test_ei(iconlab, refused):
    found = iconlab("ei", "--preset", "1a", "--size", 48, "--runs", 600, "--net")
    assert (found["runs"], found["unsettled"], found["lower_bound"]) == (600, 0, False)
    assert 0 < found["net_ei"] < found["mean_ei"] < 2
    for each in found["attractors"]:
        assert each["ei_interval"][0] < each["ei"] == pytest.approx(-np.log2(each["share"]))
    assert iconlab("ei", "--preset", "2a", "--runs", 40)["lower_bound"] is True
    assert "runs must be from 1" in refused("ei", "--runs", 0)
    assert "no input layer" in refused("ei", "--preset", "1a", "--input", "random")


def test_efe_from_photographs_to_a_completed_table(iconlab, tmp_path):
    folder, table = tmp_path / "photos", tmp_path / "table.csv"
    folder.mkdir()
    for path in sorted(SCENES.glob("*.jpg"))[:30]:
        shutil.copy(path, folder)
    (folder / "notes.txt").write_text("words")
    sampled = iconlab("efe", "sample", folder, "--out", table)
    assert sampled["rows"] == 240 and sampled["skipped"][0].startswith("notes.txt")

    paper = iconlab("efe", "score", table, "--relations", "mason2019")
    fitted = iconlab("efe", "fit", table, "--out", tmp_path / "r.json")
    assert paper["exact"] is True and fitted["efe"] < paper["efe"]
    assert np.shape(fitted["R"]) == (9, 9) and list(fitted["states"]) == list("0123")
    assert (
        iconlab("efe", "score", table, "--relations", tmp_path / "r.json")["efe"] == fitted["efe"]
    )
    found = iconlab("efe", "histogram", table, "--samples", 30)
    assert found["min"] > paper["efe"] and found["fitted_tail"] > 8 > 3 > found["shuffled_tail"]

    lines = table.read_text().splitlines()
    table.write_text("\n".join([lines[0], "x.jpg,3,3,3,3,,3,3,3,3", *lines[1:]]))
    done = iconlab(
        "efe", "complete", table, "--relations", "mason2019", "--out", tmp_path / "o.csv"
    )
    assert (done["filled"], done["tied"]) == (1, 0)
    assert (tmp_path / "o.csv").read_text().splitlines()[1] == "x.jpg,3,3,3,3,3,3,3,3,3"


def test_phi(iconlab, refused, tmp_path):
    copiers = [{"inputs": [source], "p_on": [0, 1]} for source in (1, 0, 3, 2)]
    (tmp_path / "a.json").write_text(json.dumps({"nodes": copiers, "state": [0, 1, 1, 0]}))
    found = iconlab("phi", tmp_path / "a.json", "--complexes")
    assert (found["ei"], found["phi"], found["partition"]) == (4, 0, [[0, 1], [2, 3]])
    assert [(c["nodes"], c["phi"], c["main"]) for c in found["complexes"]] == [
        ([0, 1], 2, True),
        ([2, 3], 2, True),
    ]
    assert "22" in refused("phi", "--preset", "1a", "--nodes", "0-22")


def test_a_glance_is_measured_as_the_copy_that_it_is(iconlab):
    """14434 is the input pixel of neuron 4830, which copies it: one bit."""
    found = iconlab("phi", "--preset", "sketch", "--nodes", "4830,14434,5326,4536")
    assert found["ei"] == pytest.approx(1)


@pytest.mark.parametrize("command", ["recall", "ei", "phi"])
def test_copying_needs_an_input_layer(refused, command):
    error = refused(command, "--preset", "mini-3x4", "--control", 0)
    assert error.startswith("iconlab: --control: this network has no input layer")


def test_phi_blames_the_option_that_is_at_fault(refused):
    error = refused("phi", "--example", "albantakis-1", "--seed", 1, "--steps", 3)
    assert error.startswith("iconlab: --steps is for a preset")


def test_liveliness_is_of_the_state_that_is_given(iconlab):
    network, counts = Network("mini-3x4"), set()
    for state in ("000000000000", "101101001110"):
        words = "--nodes", "4-11,0-3", "--state", ",".join(state[4:] + state[:4]), "--liveliness"
        counts.add(found := iconlab("phi", "--preset", "mini-3x4", *words)["lively_links"])
        layer = np.reshape(list(map(int, state)), (3, 4))
        assert found == layer_liveliness(network, layer).lively_links
    assert len(counts) == 2
