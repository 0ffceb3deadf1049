import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy.ndimage import binary_dilation

from iconlab.model import BLACK, InputError, as_cue, faces, preset, read_memories, read_picture
from iconlab.model.pictures.picture import Picture
from iconlab.resources import RESOURCES

from .drawings import DARK_INK, LIGHT_INK, house

SHAPE = (98, 98)


@pytest.fixture
def black(tmp_path):
    def of(image, white_share=None):
        image.save(tmp_path / "a.png", compress_level=1)
        return read_memories([tmp_path / "a.png"])[0].pixels(SHAPE, white_share) == BLACK

    return of


def assert_is_the_house(ink):
    lines = np.asarray(house(98, 1, mode="L")) == 0
    near = np.ones((3, 3))
    assert binary_dilation(ink, near)[lines].all()
    assert np.sum(ink & ~binary_dilation(lines, near)) <= 3


@pytest.mark.parametrize("kind", DARK_INK)
def test_a_drawing_keeps_its_lines_and_gains_none(kind, black):
    assert_is_the_house(black(DARK_INK[kind](), white_share=0.7))


@pytest.mark.parametrize("kind", LIGHT_INK)
def test_light_ink_stays_light(kind, black):
    assert_is_the_house(~black(LIGHT_INK[kind]()))


@pytest.mark.parametrize("kind", ["blue on transparent", "white on transparent"])
def test_ink_on_a_transparent_ground_is_black_in_a_cue(kind):
    cue = as_cue(np.asarray(DARK_INK[kind]()), preset("sketch").description)
    assert_is_the_house(cue == BLACK)
    assert np.unique(cue).tolist() == [0, 2]


@pytest.mark.parametrize("colour", ["red", "lightblue"])
@pytest.mark.parametrize("radius", [60, 150, 190])
def test_a_flat_shape_is_solid(colour, radius, black):
    image = Image.new("RGB", (392, 392), "white")
    ImageDraw.Draw(image).circle((196, 196), radius, colour)
    assert black(image).sum() == pytest.approx(np.pi * ((radius + 0.5) / 4) ** 2, rel=0.03)


def test_flat_colours_that_touch_are_solid(black):
    image = Image.new("RGB", (392, 392), "white")
    for index, colour in enumerate(["red", "navy", "green", "black"] * 2):
        ImageDraw.Draw(image).rectangle((80 + 28 * index, 80, 107 + 28 * index, 303), colour)
    assert black(image)[20:76, 20:76].all()


@pytest.mark.parametrize("levels", [(0, 1), (100, 103), (254, 255)])
def test_a_mask_of_any_two_levels_keeps_its_pixels(levels, black):
    bar = np.zeros(SHAPE, bool)
    bar[20:80, 30:60] = True
    assert np.array_equal(~black(Image.fromarray(np.where(bar, *levels[::-1]).astype("u1"))), bar)


def test_a_dim_photograph_keeps_its_features(black):
    grey = faces()[1].picture.channels[..., 0]
    assert np.mean(black(Image.fromarray(grey // 20)) != black(Image.fromarray(grey))) < 0.12


def test_a_drawing_at_one_end_of_its_page_is_not_cropped_away(black):
    page = Image.new("RGB", (900, 300), "white")
    page.paste(house(300))
    assert black(page).sum() >= 0.9 * black(house(300)).sum()


def test_photographs_are_not_taken_for_drawings_even_on_a_white_page():
    for path in sorted((RESOURCES / "scenes").glob("*.jpg"))[::4]:
        assert read_picture(path).ink is None, path.name
    for face in faces():
        grey = face.picture.channels[..., 0]
        page = np.pad(grey, len(grey) // 2, constant_values=255)
        assert Picture(np.dstack([page, np.full_like(page, 255)])).ink is None


@pytest.mark.parametrize("colour", ["white", "black", "teal", (0, 0, 0, 0)])
def test_one_colour_is_refused_by_name(colour, black):
    with pytest.raises(InputError, match=r"a\.png: is one colour"):
        black(Image.new("RGBA", (120, 90), colour))
