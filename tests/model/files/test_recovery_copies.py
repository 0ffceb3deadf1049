import numpy as np
import pytest

from iconlab.model import Crop, InputError, SavedLab, preset
from iconlab.model.files.labs.recovery_copies import (
    Origin,
    origin_of,
    read_copy,
    remove_copy,
    write_copy,
)

from .test_labs import SAMPLES


def files_in(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


def test_a_copy_is_written_only_where_it_changed(tmp_path):
    path, setup = tmp_path / "copy.iconlab", preset("4b", size=20)
    parts = {"part": {"x": np.arange(3)}}
    write_copy(path, SavedLab(setup, None, parts))
    before = files_in(tmp_path)
    reseeded = setup.with_description(setup.description.but(seed=9))
    write_copy(path, SavedLab(reseeded, None, parts))
    assert files_in(tmp_path) | {path: 0} == before | {path: 0}
    lab = read_copy(path)
    assert lab.setup.description.seed == 9 and lab.parts["part"]["x"].tolist() == [0, 1, 2]


def test_a_copy_keeps_whole_pictures_and_nothing_that_was_removed(tmp_path):
    path, setup = tmp_path / "copy.iconlab", preset("4b", size=20)
    write_copy(path, SavedLab(setup))
    memory = setup.description.memories[0].but(crop=Crop(zoom=2))
    setup = setup.with_description(setup.description.but(memories=[memory]))
    write_copy(path, SavedLab(setup), origin := Origin(tmp_path / "mine.iconlab", "abc"))
    assert [each.but(saved=None) for each in read_copy(path).setup.description.memories] == [memory]
    assert origin_of(path) == origin and len(list(tmp_path.rglob("*.png"))) == 1
    remove_copy(path)
    assert not list(tmp_path.iterdir())


def test_a_copy_left_by_the_first_release_opens_and_a_damaged_one_says_so(tmp_path):
    old = SAMPLES / "format-1.iconlab"
    assert read_copy(old).setup.description.memories and origin_of(old) is None
    (path := tmp_path / "copy.iconlab").write_text("{")
    with pytest.raises(InputError, match="damaged"):
        read_copy(path)
