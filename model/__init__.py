"""The science and the files. Nothing here imports Qt. These are the names that scripts use."""

from .arrays import BLACK, UNDRAWN, WHITE
from .errors import InputError
from .experiments.presets import preset
from .files.pictures import faces, read_memories, read_picture
from .information.census import census
from .weightless.description import Cut, Description, Region, TwoStage, Wiring
from .weightless.drawing import part, placed, with_noise
from .weightless.memory import Crop, Memory
from .weightless.network import Network

__all__ = [
    "BLACK",
    "UNDRAWN",
    "WHITE",
    "Crop",
    "Cut",
    "Description",
    "InputError",
    "Memory",
    "Network",
    "Region",
    "TwoStage",
    "Wiring",
    "census",
    "faces",
    "part",
    "placed",
    "preset",
    "read_memories",
    "read_picture",
    "with_noise",
]
