"""A setup as JSON, with each memory as it lies on the layer. Lab files and exports share this."""

import base64
import zlib
from typing import Any, Literal

import numpy as np
from pydantic import Field

from ...arrays import Pixels, read_only
from ...errors import InputError
from ...network.description import Description, require_few_memories
from ...network.memory import Memory, checked_layer
from ...network.setup import Setup
from ...pictures.picture import Shape
from ...settings import Settings


class _StoredMemory(Settings):
    name: str
    pixels: str


class _StoredSetup(Settings):
    network: Description
    memories: list[_StoredMemory]
    image: str | None
    start: str
    control: Literal[0, 1]
    run_number: int = Field(ge=0, lt=2**63)


def setup_data(setup: Setup) -> dict[str, Any]:
    """All that decides the setup's runs. Source pictures are left out: they may be private."""
    description = setup.description
    return {
        "network": description.model_dump(mode="json", exclude={"memories"}),
        "memories": [
            {"name": memory.name, "pixels": layer_text(description.layer(memory))}
            for memory in description.memories
        ],
        "image": None if setup.image is None else layer_text(setup.image),
        "start": layer_text(setup.start),
        "control": setup.control,
        "run_number": setup.run_number,
    }


def setup_from_data(data: Any) -> Setup:
    if not isinstance(data, dict):
        raise InputError("holds no network")
    stored = _StoredSetup(**data)
    size = stored.network.size
    require_few_memories(len(stored.memories))
    if (stored.image is None) != (stored.network.two_stage is None):
        raise InputError("image: must be given if, and only if, the network has an input layer")
    memories = [
        Memory.of_layer(memory.name, layer_from_text(memory.pixels, size))
        for memory in stored.memories
    ]
    return Setup(
        stored.network.but(memories=memories),
        None if stored.image is None else layer_from_text(stored.image, size),
        layer_from_text(stored.start, size),
        stored.control,
        stored.run_number,
    )


def layer_text(pixels: Pixels) -> str:
    """A byte a pixel, row by row, through zlib and base 64."""
    return base64.b64encode(zlib.compress(pixels.tobytes(), 1)).decode()


def layer_from_text(text: str, shape: Shape) -> Pixels:
    try:
        data = zlib.decompressobj().decompress(base64.b64decode(text), shape[0] * shape[1] + 1)
        pixels = np.frombuffer(data, np.uint8).reshape(shape)
    except (ValueError, zlib.error):
        raise InputError(f"a stored layer is damaged, or is not {shape[0]}×{shape[1]}") from None
    return read_only(checked_layer(pixels, "a stored layer"))
