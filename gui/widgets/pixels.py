"""Arrays as Qt images."""

from collections.abc import Sequence
from io import BytesIO

import numpy as np
from PySide6.QtCore import QBuffer, QSize, Qt
from PySide6.QtGui import QColor, QImage, QImageWriter, QPainter, QPixmap

from ...model.arrays import Array, Pixels
from ...model.files.pictures import decode_picture
from ...model.network.overlays import Overlay
from ...model.pictures.picture import Picture
from .painter import tinted
from .theme import current_theme

GREYS = [QColor(level, level, level) for level in range(256)]


def indexed_image(indices: Array, table: Sequence[QColor]) -> QImage:
    data = np.ascontiguousarray(indices, np.uint8)
    rows, columns = data.shape
    image = QImage(data.data, columns, rows, columns, QImage.Format.Format_Indexed8).copy()
    image.setColorTable([colour.rgba() for colour in table])
    return image


def layer_colours() -> list[QColor]:
    """Black, white and undrawn."""
    return [QColor("black"), QColor("white"), QColor(current_theme().undrawn)]


def layer_image(pixels: Pixels) -> QImage:
    return indexed_image(pixels, layer_colours())


def overlay_image(overlay: Overlay) -> QImage:
    table = [tinted(name, alpha / 255) for name, alpha in overlay.colours]
    return indexed_image(overlay.codes, table)


def picture_of(image: QImage) -> Picture:
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image)
    return decode_picture(BytesIO(buffer.data().data()))


def fitted(image: QImage, side: int, ratio: float = 1.0) -> QPixmap:
    """Within a square, for a screen with this pixel ratio. Enlarged pixels stay sharp."""
    dots, mode = round(side * ratio), Qt.TransformationMode
    is_larger = max(image.width(), image.height()) > dots
    how = mode.SmoothTransformation if is_larger else mode.FastTransformation
    image = image.scaled(dots, dots, Qt.AspectRatioMode.KeepAspectRatio, how)
    image.setDevicePixelRatio(ratio)
    return QPixmap.fromImage(image)


def thumbnail(pixels: Pixels, side: int, ratio: float = 1.0) -> QPixmap:
    stride = max(1, max(pixels.shape) // (2 * round(side * ratio)))
    return fitted(layer_image(pixels[::stride, ::stride]), side, ratio)


def framed(pixels: Pixels, side: int, colour: str, ratio: float = 1.0) -> QPixmap:
    """A thumbnail on a square of colour, which shows as its border."""
    picture, square = thumbnail(pixels, side - 6, ratio), QPixmap(QSize(side, side) * ratio)
    square.setDevicePixelRatio(ratio)
    square.fill(QColor(colour))
    size = picture.deviceIndependentSize().toSize()
    with QPainter(square) as painter:
        painter.drawPixmap((side - size.width()) // 2, (side - size.height()) // 2, picture)
    return square
