"""The part of a memory's picture that a network uses, which is all that a lab file keeps."""

import math

from ...network.memory import Crop, Memory
from ...pictures.picture import Picture, Shape

_ROUNDING = 2  # So few pixels beyond the crop are kept, or each save would shave off more.


def used_part(memory: Memory, layer: Shape) -> tuple[Picture, Crop]:
    """The cropped picture, with the crop that frames it as before."""
    channels, crop = memory.picture.channels, memory.crop
    left, top, right, bottom = crop.box(memory.picture.shape, layer)
    if max(channels.shape[0] - (bottom - top), channels.shape[1] - (right - left)) > _ROUNDING:
        channels = channels[int(top) : math.ceil(bottom), int(left) : math.ceil(right)]
        crop = Crop()
    channels = channels.copy()
    channels[channels[..., 1] == 0, 0] = 255  # What was erased can still lie under transparency.
    return Picture(channels), crop
