import numpy as np
import pytest

from iconlab.model import simulated_ring

from .driving import click, drop, press, type_into, until

pytestmark = pytest.mark.usefixtures("unmeasured")


@pytest.fixture
def page(window):
    window.relations.open(window.relations.recordings)
    press(window, "Ctrl+2")
    return window.relations.recordings


@pytest.fixture
def folder(tmp_path):
    """Six cells in two conditions, the first also as spike times, and their directions."""
    recording, positions = simulated_ring(cells=6, rows=240)
    for name, counts in zip(("wake", "sleep"), np.split(recording.values, 2), strict=True):
        np.savetxt(
            tmp_path / f"{name}.csv", counts, "%d", ",", header="c1,c2,c3,c4,c5,c6", comments=""
        )
    rows, cells = np.nonzero(recording.values)
    spikes = "".join(
        f"{0.2 * row + 0.1:.1f},{cell + 1}\n" for row, cell in zip(rows, cells, strict=True)
    )
    (tmp_path / "spikes.csv").write_text(f"time_s,cell\n{spikes}")
    places = "".join(f"c{k + 1},{x},{y}\n" for k, (x, y) in enumerate(positions.points))
    (tmp_path / "truth.csv").write_text(f"node,x,y\n{places}")
    return tmp_path


def test_dropped_spikes_and_positions_are_told_apart_scored_and_saved(
    window, page, folder, picks, open_window
):
    drop(window, folder / "truth.csv", folder / "spikes.csv")
    until(lambda: page.found and not page.found.simulated)
    assert page.found.rank_correlation > 0.5 and len(page.loaded.recordings["spikes"]) == 240
    type_into(page.sidebar.window_ms, 400)
    until(lambda: len(page.loaded.recordings["spikes"]) == 120)
    picks.append(folder / "a.iconlab")
    assert window.isWindowModified() and window.file.save()
    again = open_window(folder / "a.iconlab").relations.recordings.loaded
    assert np.array_equal(
        again.recordings["spikes"].values, page.loaded.recordings["spikes"].values
    )
    assert np.array_equal(again.positions.points, page.loaded.positions.points)


def test_conditions_stand_side_by_side_with_their_unity(window, page, folder):
    drop(window, folder / "wake.csv", folder / "sleep.csv")
    until(lambda: len(getattr(page.found, "tails", ())) == 2)
    header, *rows = page.table.table_rows()
    shared = page.found.shared("wake", "sleep")["float_entropy"]
    assert rows[0][header.index("Shares with sleep")] == shared
    until(lambda: f"geometries agree at {shared:.2f}," in page.verdict.text())
    page.sidebar.parts.setText("c1,c2/c3")
    click(page.sidebar.measure)
    until(lambda: page.sidebar.unity.text().count("Surrogate") == 2)
    window.relations.undo_stack.undo()
    assert page.requested.is_example and page.found is None


def test_a_file_that_is_no_recording_is_named(window, page, tmp_path):
    (tmp_path / "short.csv").write_text("a,b,c\n1,2,3\n2,1,3\n")
    drop(window, tmp_path / "short.csv")
    until(lambda: "short.csv" in page.verdict.text())
    assert page.found is None and not page.export.isEnabled()
