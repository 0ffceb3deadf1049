import errno
import json
import os
import subprocess
import sys
from hashlib import sha256
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest

from iconlab.model import Crop, InputError, SavedLab, efe, preset, read_lab, write_lab
from iconlab.model.files.disk import writing
from iconlab.model.files.labs.lab_file import FORMAT
from iconlab.model.files.labs.studies import study_from

SAMPLES = Path(__file__).parent / "samples"


@pytest.fixture
def saved(tmp_path):
    setup = preset("4b", size=30, radius=20)
    first, *rest = setup.description.memories
    memories = [first.but(name="=1+1", crop=Crop(zoom=1.5), white_share=0.55), *rest]
    wiring = setup.description.wiring.edited(3, 800, True)
    setup = setup.with_description(setup.description.but(memories=memories, wiring=wiring))
    (run := setup.begin()).step()
    write_lab(tmp_path / "a.iconlab", SavedLab(setup, run.moment, {"part": {"x": np.arange(3)}}))
    return tmp_path / "a.iconlab", setup, run


def test_a_lab_goes_on_exactly(saved):
    path, setup, run = saved
    lab = read_lab(path)
    resumed = lab.resume()
    assert all(np.array_equal(resumed.step(), run.step()) for _ in range(5))
    for ours, theirs in zip(
        lab.setup.description.memories, setup.description.memories, strict=True
    ):
        assert (ours.name, ours.white_share) == (theirs.name, theirs.white_share)
        assert np.mean(ours.pixels((60, 60)) != theirs.pixels((60, 60))) < 0.03
    assert lab.setup.description.wiring == setup.description.wiring
    assert lab.parts["part"]["x"].tolist() == [0, 1, 2]


@pytest.mark.parametrize("steps", [0, 1])
def test_a_lab_glances_at_a_new_drawing_once_whenever_it_is_saved(steps, tmp_path, rng):
    setup = preset("sketch", size=24)
    run = setup.begin()
    run.image = drawing = rng.integers(0, 2, (24, 24))
    for _ in range(steps):
        run.step()
    write_lab(tmp_path / "a.iconlab", SavedLab(setup, run.moment))
    following = read_lab(tmp_path / "a.iconlab").resume().step()
    assert np.array_equal(following, drawing) == (steps == 0)
    assert np.array_equal(following, run.step())


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_the_sample_of_each_format_opens_whole_and_goes_on_as_it_did(version):
    lab = read_lab(SAMPLES / f"format-{version}.iconlab")
    expected = json.loads((SAMPLES / f"format-{version}.json").read_text())
    run, study = lab.resume(), study_from(lab.parts["relations"])
    states = b"".join(run.step().tobytes() for _ in range(10))
    assert sha256(states).hexdigest() == expected["next_ten_states"]
    assert list(lab.setup.description.names) == expected["names"]
    assert efe(study.relations, study.data) == pytest.approx(expected["efe"])


def test_newer_truncated_and_foreign_files_are_refused(saved):
    path = saved[0]
    whole = path.read_bytes()
    for data in (whole[: len(whole) // 2], b"", b"words"):
        path.write_bytes(data)
        with pytest.raises(InputError, match=r"a\.iconlab: is not a lab file, or is damaged"):
            read_lab(path)
    with ZipFile(path, "w") as archive:
        archive.writestr("lab.json", json.dumps({"format": FORMAT + 1}))
    with pytest.raises(InputError, match="newer iconlab"):
        read_lab(path)


def test_a_full_disk_leaves_the_earlier_file_whole(saved, monkeypatch):
    def full(_file):
        raise OSError(errno.ENOSPC, "No space left on device")

    path, before = saved[0], saved[0].read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        write_lab(path, SavedLab(preset("1a")))
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


def test_a_killed_save_leaves_the_earlier_file_whole_and_is_cleared_by_the_next(saved):
    path, before = saved[0], saved[0].read_bytes()
    script = (
        "import os, sys; from iconlab.model import *; os.fsync = lambda file: os._exit(9);"
        "write_lab(sys.argv[1], SavedLab(preset('1a')))"
    )
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == 9
    assert path.read_bytes() == before and len(list(path.parent.glob(".*.part"))) == 1
    write_lab(path, read_lab(path))
    assert list(path.parent.iterdir()) == [path]


def test_a_write_in_progress_is_not_taken_for_a_killed_one(tmp_path):
    with writing(path := tmp_path / "a.iconlab") as file:
        file.write(b"the later one")
        write_lab(path, SavedLab(preset("1a", size=12)))
    assert path.read_bytes() == b"the later one"
