"""GIF and MP4, written a picture at a time."""

from collections.abc import Iterator
from fractions import Fraction
from importlib.util import find_spec
from typing import BinaryIO

import numpy as np
from PIL import GifImagePlugin, Image, ImageOps

from ...errors import InputError

_MAX_GIF_SIDE = 2**16 - 1
_MAX_VIDEO_SIDE = 8192  # What H.264's highest level allows.


def iter_gif(
    file: BinaryIO, pictures: Iterator[Image.Image], seconds: list[float], comment: str
) -> Iterator[None]:
    """Each picture shows for its `seconds`. Image.save would hold them all, and merge repeats."""
    # A GIF counts in hundredths of a second. Rounding the times, and not each delay, keeps the
    # rate true.
    milliseconds = 10 * np.diff(np.rint(100 * np.cumsum([0, *seconds])))
    for index, picture in enumerate(pictures):
        _require_side(picture, "a GIF", _MAX_GIF_SIDE)
        is_coloured = picture.mode == "RGB"
        if is_coloured:
            picture = picture.quantize()
        if not index:
            info = {"loop": 0, "comment": comment, "optimize": False}
            file.writelines(GifImagePlugin.getheader(picture, info=info)[0])
        settings = {"duration": milliseconds[index], "include_color_table": is_coloured}
        file.writelines(GifImagePlugin.getdata(picture, **settings))
        yield
    file.write(b";")


def require_video() -> None:
    if find_spec("av") is None:
        raise InputError(
            "MP4 needs the library av, which is large and so not installed with iconlab: "
            "run `pip install av`, or install iconlab[video]. A GIF needs nothing more"
        )


def iter_mp4(
    file: BinaryIO, pictures: Iterator[Image.Image], rate: float, rest: float, comment: str
) -> Iterator[None]:
    """H.264 in the form that slides and browsers play. The last picture stays for `rest` more."""
    import av

    with av.open(file, "w", "mp4") as video:
        video.metadata["comment"] = comment
        stream = video.add_stream("h264", Fraction(rate).limit_denominator(100), {"crf": "12"})
        stream.pix_fmt = "yuv420p"
        for index, picture in enumerate(pictures):
            _require_side(picture, "an MP4", _MAX_VIDEO_SIDE)
            padding = 0, 0, picture.width % 2, picture.height % 2  # Sides must be even.
            last = np.asarray(ImageOps.expand(picture.convert("RGB"), padding, "white"))
            if not index:
                stream.height, stream.width = last.shape[:2]
            video.mux(stream.encode(av.VideoFrame.from_ndarray(last)))
            yield
        for _ in range(round(rest * rate)):
            video.mux(stream.encode(av.VideoFrame.from_ndarray(last)))
        video.mux(stream.encode())


def _require_side(picture: Image.Image, kind: str, most: int) -> None:
    if max(picture.size) > most:
        raise InputError(f"{kind} can be at most {most:,} pixels wide; lower the scale")
