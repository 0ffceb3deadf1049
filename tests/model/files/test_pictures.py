import struct
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from iconlab.model import UNDRAWN, WHITE, InputError, faces, placed, read_memories, read_picture
from iconlab.model.files.pictures import MAX_PIXELS

SHAPE = (98, 98)


@pytest.fixture(scope="module")
def portrait():
    return (
        Image.fromarray(faces()[2].picture.channels[..., 0])
        .resize((196, 196))
        .crop((0, 0, 150, 196))
    )


def memory_of(path):
    return read_memories([path])[0].pixels(SHAPE)


def turned(picture, path):
    exif = Image.Exif()
    exif[0x0112] = 6
    picture.transpose(Image.Transpose.ROTATE_90).save(path, exif=exif, quality=98)


FORMS = {
    "turned.jpg": turned,
    "sixteen.png": lambda p, path: Image.fromarray(np.asarray(p, np.uint16) * 257).save(path),
    "twelve.tif": lambda p, path: Image.fromarray(np.asarray(p, np.uint16) * 16).save(path),
    "cmyk.jpg": lambda p, path: p.convert("CMYK").save(path, quality=98),
    "palette.GIF": lambda p, path: p.save(path),
    "phone.heic": lambda p, path: p.convert("RGB").save(path, quality=95),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_memory(name, portrait, tmp_path):
    portrait.save(tmp_path / "clean.png")
    FORMS[name](portrait, tmp_path / name)
    assert np.mean(memory_of(tmp_path / name) != memory_of(tmp_path / "clean.png")) < 0.02


def test_black_and_white_keeps_its_pixels_and_transparent_is_undrawn(tmp_path, rng):
    pixels = rng.integers(0, 3, SHAPE)
    Image.fromarray(np.dstack([pixels == 1, pixels != 2]).astype(np.uint8) * 255).save(
        tmp_path / "a.png"
    )
    assert np.array_equal(placed(read_picture(tmp_path / "a.png"), SHAPE), pixels)
    assert np.array_equal(memory_of(tmp_path / "a.png"), np.minimum(pixels, WHITE))


def test_an_input_is_padded_and_never_stretched(portrait, tmp_path):
    portrait.save(tmp_path / "a.png")
    drawn = placed(read_picture(tmp_path / "a.png"), SHAPE) != UNDRAWN
    assert (drawn.any(axis=1).sum(), drawn.any(axis=0).sum()) == (98, 75)


def test_bad_files_are_named_with_the_cause(portrait, tmp_path):
    portrait.save(tmp_path / "cut.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "cut.png").read_bytes()[:3000])
    (tmp_path / "words.png").write_text("words")
    for name, cause in (
        ("cut", "truncated"),
        ("words", "not a picture"),
        ("none", "cannot be read"),
    ):
        with pytest.raises(InputError, match=rf"{name}\.png: .*{cause}"):
            read_picture(tmp_path / f"{name}.png")


@pytest.mark.parametrize("kind", [np.uint8, np.uint16])
def test_a_tiff_in_which_white_is_zero_is_not_a_negative(kind, portrait, tmp_path):
    portrait.save(tmp_path / "clean.png")
    path, white = tmp_path / "a.tif", np.iinfo(kind).max
    Image.fromarray(white - np.asarray(portrait, kind) * kind(white // 255)).save(path)
    black_is_zero, white_is_zero = (struct.pack("<HHIH", 262, 3, 1, value) for value in (1, 0))
    path.write_bytes(path.read_bytes().replace(black_is_zero, white_is_zero, 1))
    assert np.array_equal(memory_of(path), memory_of(tmp_path / "clean.png"))


def test_a_picture_past_pillows_own_limit_is_read_and_the_limit_is_left(monkeypatch, tmp_path):
    image = Image.new("1", (400, 300), 1)
    image.paste(0, (0, 0, 200, 300))
    image.save(tmp_path / "a.png")
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 1000)
    assert memory_of(tmp_path / "a.png").mean() == 0.5
    assert Image.MAX_IMAGE_PIXELS == 1000 and MAX_PIXELS > 16320 * 12240


def test_a_picture_past_our_limit_is_refused_from_its_header(tmp_path):
    (tmp_path / "a.pgm").write_bytes(b"P5 20000 20000 255 ")
    with pytest.raises(InputError, match=r"a\.pgm: is over the limit of 256 million pixels"):
        read_picture(tmp_path / "a.pgm")


def test_importing_adds_no_warning_filter_about_pictures():
    code = "import warnings, iconlab.model; assert 'PIL' not in str(warnings.filters)"
    subprocess.run([sys.executable, "-c", code], check=True)
