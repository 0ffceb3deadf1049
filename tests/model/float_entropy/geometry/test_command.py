import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from iconlab.main import main
from iconlab.model import InputError, simulated_ring
from iconlab.model.files.recordings import as_positions, as_recording
from iconlab.model.files.tables.options import TableOptions

RING, DIRECTIONS = simulated_ring(cells=7, rows=300)
NAMES = [f"cell{number:02}" for number in range(1, 8)]
DEGREES = np.degrees(np.arctan2(*DIRECTIONS.points.T[::-1]))
ROWS, CELLS = np.divmod(np.repeat(np.arange(RING.values.size), RING.values.astype(int).ravel()), 7)
SPIKES = pd.DataFrame({"time_s": (ROWS * 0.2).round(1), "cell": CELLS + 1})


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    counts = pd.DataFrame(RING.values.astype(int), columns=NAMES)
    counts.assign(time=np.arange(300) / 5).to_csv("counts.csv", index=False)
    counts[150:].to_csv("late.csv", index=False)
    SPIKES.to_csv("spikes.csv", index=False)
    pd.DataFrame({"node": NAMES, "angle_deg": DEGREES})[::-1].to_csv("truth.csv", index=False)


def run(capsys, line):
    assert main(["efe", *line.split(), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_spikes_and_their_counts_give_one_geometry_and_a_figure(capsys):
    counted = run(capsys, "geometry counts.csv --positions truth.csv --out ring.svg")
    listed = run(capsys, "geometry spikes.csv --window 0.2 --positions truth.csv")
    assert counted["nodes"] == NAMES and np.shape(counted["layout"]) == (7, 2)
    for key in ("nearness", "p", "neighbour_auc", "rank_correlation", "intervals", "baselines"):
        assert counted[key] == listed[key]
    assert counted["neighbour_auc"] > 0.8 and len(counted["baselines"]) == 3
    assert "True positions" in Path("ring.svg").read_text(encoding="utf-8")


def test_conditions_and_unity_have_their_keys(capsys):
    found = run(capsys, "geometry counts.csv late.csv --out both.svg")
    assert found["shared"][0]["between"] == ["counts", "late"]
    assert found["conditions"]["late"]["tail"]["over_surrogate"] > 0
    found = run(capsys, "unity spikes.csv --window 0.2 --parts 1,2/3,4")
    assert found["parts"] == [["1", "2"], ["3", "4"]] and {"unity", "surrogate"} <= set(found)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("fit spikes.csv --out R.json", "list of spikes"),
        ("geometry spikes.csv", "--window"),
        ("unity spikes.csv", "--window"),
        ("geometry counts.csv --window 1", "must list events"),
        ("geometry spikes.csv --window 0", "positive"),
        ("geometry spikes.csv --window 200", "windows of 200 s"),
        ("geometry counts.csv --positions late.csv", "angle_deg"),
        ("geometry counts.csv --out counts.csv", ".png"),
    ],
)
def test_a_mistake_is_named(capsys, line, words):
    assert main(["efe", *line.split()]) == 2
    assert words in capsys.readouterr().err


@pytest.mark.parametrize(
    "events",
    [
        SPIKES.to_numpy(),
        SPIKES.sort_values("cell")[["cell", "time_s"]],
        pd.DataFrame({"unit": np.array(NAMES)[CELLS], "time (ms)": ROWS * 200, "amplitude": 1.5}),
    ],
)
def test_any_form_of_spike_list_gives_the_counts(events):
    assert np.array_equal(as_recording(events, 0.2, TableOptions()).values, RING.values)
    with pytest.raises(InputError, match="list of spikes"):
        as_recording(events, None, TableOptions())


@pytest.mark.parametrize(
    "given",
    [
        DEGREES,
        dict(zip(NAMES[::-1], DEGREES[::-1], strict=True)),
        pd.Series(DEGREES, NAMES)[::-1],
        pd.DataFrame({"angle_rad": np.radians(DEGREES)}, NAMES)[::-1],
        pd.DataFrame(DIRECTIONS.points, columns=["X", "Y"]).assign(cell=range(1, 8), sd=2)[::-1],
    ],
)
def test_any_form_of_positions_gives_the_same_points(given):
    assert np.allclose(as_positions(given).of(NAMES).points, DIRECTIONS.points)


def test_positions_that_would_mislead_are_refused():
    with pytest.raises(InputError, match="degrees"):
        as_positions(np.radians(DEGREES))
    with pytest.raises(InputError, match="do not for EOG"):
        as_positions("truth.csv").of([*NAMES, "EOG"])
