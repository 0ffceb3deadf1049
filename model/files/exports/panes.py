"""One picture of an export: layers side by side, bare or with their labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from ...arrays import GREY_LEVELS, Pixels, shape_of
from ...network.description import Cut
from ...network.overlays import Overlay, cut_colour
from ...plots.fonts import families_for

GAP_GREY, _QUIET_GREY = 85, "#555555"
_SMALLEST_TYPE, _LETTERS_ACROSS = 10, 18


@dataclass(frozen=True, eq=False)
class Pane:
    """A layer, with the words above and below it and the marks on it."""

    pixels: Pixels
    title: str = ""
    caption: str = ""
    cuts: Sequence[Cut] = ()
    overlay: Overlay | None = None

    def picture(self, scale: int) -> Image.Image:
        """In grey, unless it has marks."""
        levels = GREY_LEVELS[self.pixels]
        if self.overlay:
            colours = np.array(
                [(*ImageColor.getrgb(name), alpha) for name, alpha in self.overlay.colours]
            )
            rgba = colours[self.overlay.codes]
            share = rgba[..., 3:] / 255
            blend = levels[..., None] * (1 - share) + rgba[..., :3] * share
            levels = np.rint(blend).astype(np.uint8)
        picture = enlarged(levels, scale)
        if self.cuts:
            picture = picture.convert("RGB")
            self._outline_cuts(ImageDraw.Draw(picture), scale)
        return picture

    def _outline_cuts(self, pen: ImageDraw.ImageDraw, scale: int) -> None:
        width = max(1, self.pixels.shape[1] * scale // 150)
        for index, cut in enumerate(self.cuts):
            for region in (cut.one, cut.other):
                rows, columns = region.slices(shape_of(self.pixels))
                if rows.stop > rows.start and columns.stop > columns.start:
                    corner = columns.start * scale, rows.start * scale
                    opposite = columns.stop * scale - 1, rows.stop * scale - 1
                    pen.rectangle((corner, opposite), outline=cut_colour(index), width=width)


def enlarged(levels: Pixels, scale: int) -> Image.Image:
    return Image.fromarray(levels.repeat(scale, axis=0).repeat(scale, axis=1))


def bare(panes: Sequence[Pane], scale: int, stacked: bool = False) -> Image.Image:
    """Layers of one size in a row or a column, parted by a grey that no pixel has."""
    pictures = [pane.picture(scale) for pane in panes]
    (width, height), gap = pictures[0].size, max(1, panes[0].pixels.shape[1] // 24) * scale
    across, down = (0, height + gap) if stacked else (width + gap, 0)
    size = width + across * (len(panes) - 1), height + down * (len(panes) - 1)
    sheet = _sheet(pictures, size, GAP_GREY)
    for index, picture in enumerate(pictures):
        sheet.paste(picture, (index * across, index * down))
    return sheet


def labelled(
    panes: Sequence[Pane], scale: int, heading: str, notes: Sequence[str] = ()
) -> Image.Image:
    """Layers of one size in a row, on white. No words change the size, so frames match."""
    pictures = [pane.picture(scale) for pane in panes]
    width, height = pictures[0].size
    size = max(_SMALLEST_TYPE, width // 22)
    room, line = max(width, _LETTERS_ACROSS * size), size * 7 // 4
    top = size // 2 + (2 + len(notes)) * line
    lines_below = 2 if any(pane.overlay for pane in panes) else 1
    whole = len(panes) * (room + size) + size, top + height + lines_below * line + size // 2
    sheet = _sheet(pictures, whole, 255)
    pen = ImageDraw.Draw(sheet)

    def write(text: str, x: int, y: int, size: int, colour: str, room: int = room) -> None:
        font = _font(text, size)
        while font.getlength(text) > room:
            text = f"{text[:-2]}…"
        pen.text((x, y + line // 2), text, colour, font, "lm")

    write(heading, size, size // 2, size * 5 // 4, "black", whole[0] - 2 * size)
    for index, note in enumerate(notes, 1):
        write(note, size, size // 2 + index * line, size, "black", whole[0] - 2 * size)
    for index, (pane, picture) in enumerate(zip(panes, pictures, strict=True)):
        x = size + index * (room + size)
        write(pane.title, x, top - line, size, _QUIET_GREY)
        pen.rectangle((x - 1, top - 1, x + width, top + height), outline=_QUIET_GREY)
        sheet.paste(picture, (x, top))
        write(pane.caption, x, top + height, size, "black")
        if pane.overlay:
            write(pane.overlay.legend, x, top + height + line, size * 3 // 4, _QUIET_GREY)
    return sheet


def _sheet(pictures: Sequence[Image.Image], size: tuple[int, int], grey: int) -> Image.Image:
    is_grey = all(picture.mode == "L" for picture in pictures)
    return Image.new("L", size, grey).convert("L" if is_grey else "RGB")


@lru_cache(64)
def _font(text: str, size: int) -> ImageFont.FreeTypeFont:
    """Pillow sets a line in one font, so this is the one that has its rarer characters."""
    from matplotlib.font_manager import FontProperties, findfont

    return ImageFont.truetype(findfont(FontProperties(family=families_for(text)[-1:])), size)
