import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image, ImageFilter

from iconlab.model import (
    BLACK,
    UNDRAWN,
    InputError,
    Memory,
    SavedLab,
    as_cue,
    faces,
    preset,
    read_lab,
    read_memories,
    write_lab,
)
from iconlab.model.network.memory import Crop
from iconlab.model.pictures.placing import Placement

from .drawings import house


def portrait(index, size=(200, 200)):
    return Image.fromarray(faces()[index].picture.channels[..., 0]).resize(size)


def sketch_of(image):
    """Pencil where the picture is darker than its surroundings, and paper elsewhere."""
    around = np.asarray(image.filter(ImageFilter.GaussianBlur(6)), float)
    return Image.fromarray(np.clip(255 + 3 * (np.asarray(image) - around), 0, 255).astype("u1"))


def described(memories, white_share=0.7):
    return preset("1a").description.but(memories=memories, white_share=white_share)


def errors(cue, description):
    drawn = cue != UNDRAWN
    return [np.mean(description.layer(each)[drawn] != cue[drawn]) for each in description.memories]


@pytest.mark.parametrize("white_share", [None, 0.7])
@pytest.mark.parametrize("size", [(92, 112), (300, 200), (98, 98), (40, 130)])
def test_a_memorys_own_file_gives_its_layer(size, white_share, tmp_path):
    paths = [tmp_path / f"{index}.png" for index in range(3)]
    for image, path in zip((portrait(0, size), portrait(1, size), house()), paths, strict=True):
        image.save(path)
    first, second, third = read_memories(paths)
    second = second.but(crop=Crop(x=0.2, zoom=1.4), white_share=0.55)
    description = described([first, second, third], white_share)
    for path, memory in zip(paths, description.memories, strict=True):
        assert_array_equal(as_cue(path, description), description.layer(memory))
    assert_array_equal(as_cue(paths[0], description, "fill"), description.layer(first))


def test_a_memory_known_only_by_its_pixels_is_still_matched_by_its_file(tmp_path):
    portrait(1, (92, 112)).save(tmp_path / "a.png")
    layer = read_memories([tmp_path / "a.png"])[0].pixels((98, 98), 0.7)
    assert_array_equal(as_cue(tmp_path / "a.png", described([Memory.of_layer("a", layer)])), layer)


@pytest.mark.parametrize(("index", "corner"), [(0, (10, 20)), (1, (380, 5)), (3, (200, 240))])
def test_a_sketch_is_found_anywhere_on_a_page(index, corner):
    page = Image.new("L", (600, 450), 255)
    page.paste(sketch_of(portrait(index)), corner)
    found = errors(as_cue(np.asarray(page), description := described(faces())), description)
    assert found[index] < 0.2 < min(np.delete(found, index))


def test_a_copy_at_another_size_is_framed_as_its_memory(tmp_path):
    portrait(1, (92, 112)).save(tmp_path / "a.png")
    description = described(read_memories([tmp_path / "a.png"]))
    assert errors(as_cue(np.asarray(portrait(1, (184, 224))), description), description)[0] < 0.04


def test_a_simple_drawing_is_moved_onto_the_one_that_it_copies():
    layer = np.asarray(house(98, 3, mode="1"))
    description = described([*faces(), Memory.of_layer("house", layer)])
    page = Image.new("RGB", (500, 400), "white")
    page.paste(house(200, 6), (260, 30))
    assert errors(as_cue(np.asarray(page), description), description)[-1] < 0.04


def test_many_strokes_that_lie_on_a_memory_stay_there(rng):
    description = described(faces())
    dabs = np.kron(rng.random((14, 14)) < 0.4, np.ones((7, 7), bool))
    ink = dabs & (description.layer(faces()[1]) == BLACK)
    sheet = np.kron(~ink, np.full((3, 3), 255, np.uint8))
    assert_array_equal(as_cue(sheet, description) == BLACK, ink)


def test_a_part_of_a_memory_goes_where_it_belongs():
    description = described(faces(), None)
    cue = as_cue(np.asarray(portrait(2))[:, 100:], description)
    assert (cue[:, :47] == UNDRAWN).all() and errors(cue, description)[2] < 0.1


def test_a_cue_of_the_layers_size_stays_where_it_is():
    description = described(faces())
    shifted = np.roll(description.layer(faces()[0]), 9, axis=1)
    assert_array_equal(as_cue(shifted, description), shifted)
    assert_array_equal(as_cue(shifted * np.uint8(255), description), shifted)


@pytest.mark.parametrize("paper", [(255, 255), (0, 0)], ids=["white", "transparent"])
def test_a_few_strokes_stay_where_they_are(paper):
    sheet = np.full((294, 294, 2), paper, np.uint8)
    sheet[30:36, 60:150] = sheet[90:180, 210:216] = 0, 255
    assert_array_equal(
        as_cue(sheet, described(faces())) == BLACK, sheet[::3, ::3, 1] > sheet[::3, ::3, 0]
    )


def test_whole_pads_and_fill_crops_with_equal_ink():
    tall, description = np.asarray(portrait(0, (100, 200))), described(faces())
    assert (as_cue(tall, description, "whole") != UNDRAWN).any(axis=0).sum() == 49
    assert as_cue(tall, description, "fill").mean() == pytest.approx(0.7, abs=0.001)


def test_a_reopened_lab_knows_its_own_file_and_follows_a_new_share_of_white(tmp_path):
    portrait(1, (92, 150)).save(tmp_path / "a.png")
    setup = preset("1a", memories=read_memories([tmp_path / "a.png"]))
    setup = setup.with_description(setup.description.but(white_share=0.7))
    write_lab(tmp_path / "a.iconlab", SavedLab(setup))
    description = read_lab(tmp_path / "a.iconlab").setup.description
    (memory,) = description.memories
    assert_array_equal(as_cue(tmp_path / "a.png", description), description.layer(memory))
    assert description.but(white_share=0.4).layer(memory).mean() == pytest.approx(0.4, abs=0.001)


def test_scaling_keeps_the_middle_of_the_view_in_place():
    placement = Placement(faces()[0].picture, (98, 98), (20, 40, 80, 100))
    assert placement.scaled(2 * placement.scale).box == pytest.approx((35, 55, 65, 85))


def test_an_empty_drawing_is_no_memory():
    with pytest.raises(InputError, match="the drawing is one colour"):
        Memory.of_drawing("drawing", np.full((9, 9), UNDRAWN))


def test_bad_arguments_are_named():
    with pytest.raises(InputError, match="place: must be 'auto' or 'fill' or 'whole'"):
        as_cue(np.eye(5), described(faces()), "middle")
    with pytest.raises(InputError, match="rows, columns"):
        as_cue(np.arange(5), described(faces()))
