"""Reading pictures, as cameras and editors save them."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from threading import Lock
from typing import Any, BinaryIO

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError
from PIL.ExifTags import Base
from pillow_heif import register_heif_opener

from ..arrays import BLACK, UNDRAWN, WHITE, Array, Pixels
from ..errors import InputError
from ..network.description import MAX_SIDE
from ..pictures.picture import Picture
from .disk import PathLike, reading

MAX_PIXELS = 256_000_000  # Phones take 200 million, which is past Pillow's own limit.
_LARGE = 50_000_000
_PHOTOMETRIC, _WHITE_IS_ZERO = 262, 0
_FEW_LEVELS = 16
_limit_lock = Lock()


def read_picture(path: PathLike) -> Picture:
    """Upright and grey, and no larger than the largest layer.

    Examples
    --------
    >>> from iconlab.model import faces, read_picture
    >>> faces()[0].plot().savefig("face.png")
    >>> read_picture("face.png").tones.ndim
    2
    """
    with reading(path) as file:
        return decode_picture(file)


def decode_picture(file: BinaryIO) -> Picture:
    try:
        with _opened(file) as image:
            return picture_of_image(image)
    except UnidentifiedImageError:
        raise InputError("is not a picture, or not in a format that can be read") from None
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise InputError(f"is over the limit of {MAX_PIXELS // 10**6} million pixels") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise InputError(f"is a damaged or truncated picture ({str(error).strip()})") from None


def _opened(file: BinaryIO) -> Image.Image:
    """Pillow's limit belongs to the whole process, so ours stands in only while it is checked."""
    with _limit_lock, warnings.catch_warnings():
        Image.init()
        register_heif_opener()
        warnings.simplefilter("error", Image.DecompressionBombWarning)
        usual_limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, MAX_PIXELS
        try:
            # Pillow reads EPS by running it in Ghostscript, and a picture should never run.
            image = Image.open(file, formats=[name for name in Image.ID if name != "EPS"])
            if image.width * image.height > _LARGE:
                image.draft(None, (MAX_SIDE, MAX_SIDE))
                image.load()
            return image
        finally:
            Image.MAX_IMAGE_PIXELS = usual_limit


def picture_of_image(image: Image.Image) -> Picture:
    """Upright and grey. The image itself is left as it was."""
    image.load()
    grey = _grey(image)
    grey.getexif()[Base.Orientation] = image.getexif().get(Base.Orientation, 1)
    ImageOps.exif_transpose(grey, in_place=True)
    if max(grey.size) > MAX_SIDE and grey.mode == "L" and _span(grey) < _FEW_LEVELS:
        grey = ImageOps.autocontrast(grey)  # Or shrinking would round a mask's thin lines away.
    grey.thumbnail((MAX_SIDE, MAX_SIDE), Image.Resampling.BOX, reducing_gap=None)
    return Picture(np.asarray(grey.convert("LA")))


def _grey(image: Image.Image) -> Image.Image:
    """With its opacity, if it has any."""
    if image.mode.startswith(("I", "F")):
        levels = np.asarray(image)
        grey, opaque = _eight_bits(levels), levels != image.info.get("transparency", np.nan)
        # Pillow heeds this tag only up to 8 bits.
        if getattr(image, "tag_v2", {}).get(_PHOTOMETRIC) == _WHITE_IS_ZERO:
            grey = 255 - grey
        return Image.fromarray(np.dstack([grey, opaque * np.uint8(255)]))
    if image.has_transparency_data:
        return image.convert("RGBA").convert("LA")
    if image.mode not in ("1", "L", "RGB"):
        image = image.convert("RGB")
    lightness = image.convert("L")
    if _span(lightness) >= _FEW_LEVELS:
        return lightness
    return max(lightness, *image.convert("RGB").split(), key=_span)  # Red on an equal green.


def _span(grey: Image.Image) -> int:
    return int(np.ptp(np.flatnonzero(grey.histogram())))


def _eight_bits(levels: Array) -> Pixels:
    """Files rarely say how many of their bits are used, so take the fewest that hold the data."""
    values = np.nan_to_num(levels.astype(np.float32), posinf=0, neginf=0)
    values -= min(values.min(), 0)
    peak = float(values.max())
    white = next((2**bits - 1 for bits in range(1, 17) if peak < 2**bits), peak)
    return np.asarray(np.rint(values * (255 / max(white, peak))).astype(np.uint8))


def pictures_in(folder: PathLike) -> Sequence[Path]:
    """By their endings, in order of name, and without hidden files."""
    register_heif_opener()
    kinds = Image.registered_extensions()
    shown = sorted(Path(folder).glob("[!.]*"))
    return [path for path in shown if kinds.get(path.suffix.lower()) in Image.OPEN]


def picture_of_array(values: Any) -> Picture:
    array = np.asarray(values)
    is_shaped = array.size and (array.ndim == 2 or array.shape[2:] in ((2,), (3,), (4,)))
    if not is_shaped or array.dtype.kind not in "biuf":
        raise InputError(
            "a picture must be numbers of the shape (rows, columns) or (rows, columns, 2 to 4), "
            f"not {array.dtype} of the shape {array.shape}"
        )
    if array.ndim == 2 and np.isin(array, (BLACK, WHITE, UNDRAWN)).all():
        return Picture.of_layer(array)
    return picture_of_image(
        Image.fromarray(array if array.dtype == np.uint8 else _eight_bits(array))
    )
