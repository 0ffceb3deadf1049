"""Reading pictures, as cameras and editors save them."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from ...resources import RESOURCES
from ..arrays import Array, Pixels
from ..errors import InputError
from ..pictures.picture import Picture
from ..weightless.description import MAX_SIDE, require_few_memories
from ..weightless.memory import Memory, with_distinct_names
from .disk import PathLike, reading

register_heif_opener()
# Phones take pictures past the size at which Pillow warns. It still refuses twice that size.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def read_picture(path: PathLike) -> Picture:
    """Upright and grey, and no larger than the largest layer."""
    with reading(path) as file:
        return decode_picture(file)


def decode_picture(file: BinaryIO) -> Picture:
    Image.init()
    # Pillow reads EPS by running it in Ghostscript, and a picture should never run.
    formats = [name for name in Image.ID if name != "EPS"]
    try:
        with Image.open(file, formats=formats) as opened:
            upright = _grey_and_opacity(ImageOps.exif_transpose(opened))
    except UnidentifiedImageError:
        raise InputError("is not a picture, or not in a format that can be read") from None
    except Image.DecompressionBombError as error:
        raise InputError(f"is too large: {error}") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise InputError(f"is a damaged or truncated picture ({str(error).strip()})") from None
    upright.thumbnail((MAX_SIDE, MAX_SIDE), Image.Resampling.BOX, reducing_gap=None)
    return Picture(np.array(upright))


def _grey_and_opacity(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        levels = np.asarray(image)
        opaque = levels != image.info.get("transparency", np.nan)
        return Image.fromarray(np.dstack([_eight_bits(levels), opaque * np.uint8(255)]))
    return image.convert("RGBA").convert("LA")


def _eight_bits(levels: Array) -> Pixels:
    """Files rarely say how many of their bits are used, so take the fewest that hold the data."""
    values = np.nan_to_num(levels.astype(np.float32), posinf=0, neginf=0)
    values -= min(values.min(), 0)
    peak = float(values.max())
    white = next((2**bits - 1 for bits in range(1, 17) if peak < 2**bits), peak)
    return np.asarray(np.rint(values * (255 / max(white, peak))).astype(np.uint8))


def read_memories(paths: Sequence[PathLike]) -> tuple[Memory, ...]:
    """A memory for each picture, named by its file's stem."""
    require_few_memories(len(paths))
    return with_distinct_names(
        Memory(picture=read_picture(path), name=Path(path).stem) for path in paths
    )


def faces() -> tuple[Memory, ...]:
    """The four portraits that ship with iconlab: collins, curie, hopper and obama."""
    return read_memories(sorted((RESOURCES / "faces").glob("*.png")))
