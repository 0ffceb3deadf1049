from zipfile import ZipFile

import numpy as np
import pytest

from iconlab.gui.lessons.shipped import shipped_lessons
from iconlab.model import SavedLab, preset, read_lab, write_lab
from iconlab.model.files.labs.recovery_copies import read_copy, write_copy
from iconlab.model.files.labs.saved_lab import Scene
from iconlab.model.files.labs.stored_setup import layer_text
from scripts.build_lessons import lesson_from


def told(scene):
    """All that decides what a scene shows."""
    lab, description = scene.lab, scene.lab.setup.description
    layers = [*map(description.layer, description.memories), lab.setup.drawing, lab.setup.start]
    settings = description.model_dump(exclude={"memories"})
    step = lab.moment and lab.moment.step
    return scene.note, scene.shown, dict(lab.parts), settings, step, list(map(layer_text, layers))


@pytest.mark.parametrize(("write", "read"), [(write_lab, read_lab), (write_copy, read_copy)])
def test_scenes_come_back_with_their_comparisons_and_recipes(tmp_path, write, read):
    a, b = (SavedLab(preset(name, size=16)) for name in ("1a", "2a"))
    recipe = {"workspace": "sweep", "recipe": {"vary": {"nf": [4, 8]}}}
    scenes = Scene("**One**", SavedLab(b.setup, pinned=a)), Scene("Φ", a, recipe)
    write(tmp_path / "a.iconlab", SavedLab(a.setup, scenes=scenes, open_scene=1))
    again = read(tmp_path / "a.iconlab")
    assert list(map(told, again.scenes)) == list(map(told, scenes)) and again.open_scene == 1
    assert np.array_equal(*(lab.resume().step() for lab in (again.scenes[0].lab.pinned, a)))


def test_pictures_that_scenes_share_are_stored_once(tmp_path):
    scenes = tuple(Scene("", SavedLab(preset(name))) for name in ("1a", "2a", "4b"))
    write_lab(tmp_path / "a.iconlab", SavedLab(preset("1a"), scenes=scenes))
    assert len(ZipFile(tmp_path / "a.iconlab").namelist()) == 1 + 4


@pytest.mark.parametrize("path", shipped_lessons().values(), ids=lambda path: path.stem)
def test_a_shipped_lesson_is_what_its_source_says(path):
    built = lesson_from(path.with_suffix(".toml"))
    same = list(map(told, read_lab(path).scenes)) == list(map(told, built.scenes))
    assert same, "run scripts/lessons"
