"""Telling what ships with iconlab, and so may go into any export, from what is the user's."""

import tomllib
from functools import cache, lru_cache

import numpy as np

from ....resources import RESOURCES
from ...arrays import UNDRAWN, Pixels
from ...network.description import Description
from ...network.drawing import with_noise
from ...network.memory import Memory
from ..memories import black_and_white, read_memories


def is_shipped(memory: Memory, description: Description | None = None) -> bool:
    """Whether both its name and its picture are a shipped one's.

    Given a description, it is enough that the two lie alike on that layer.
    """
    return any(
        memory.picture == own.picture
        or (description and np.array_equal(description.layer(memory), description.layer(own)))
        for own in _shipped_as(memory.name)
    )


def public_name(memory: Memory, index: int, description: Description | None = None) -> str:
    """What an export calls the memory at this index, unless it is asked for the user's names."""
    return memory.name if is_shipped(memory, description) else f"memory {index + 1}"


def is_cue_of_memory(drawing: Pixels, description: Description) -> bool:
    """Whether it is a rectangle of a memory, clean or under the noise of the network's seed."""
    drawn = drawing != UNDRAWN
    if not np.array_equal(drawn, np.outer(drawn.any(axis=1), drawn.any(axis=0))):
        return False
    is_explained = ~drawn | (drawing == with_noise(drawing, 1, description.seed))
    layers = map(description.layer, description.memories)
    return any((is_explained | (drawing == layer)).all() for layer in layers)


@lru_cache(maxsize=128)
def _shipped_as(name: str) -> tuple[Memory, ...]:
    patterns = "faces/*.png", "objects/*.png", "scenes/*.jpg"
    files = [path for pattern in patterns for path in RESOURCES.glob(pattern) if path.stem == name]
    drawn = (memory for memory in _drawn_in_presets() if memory.name == name)
    return (*read_memories(files), *drawn)


@cache
def _drawn_in_presets() -> list[Memory]:
    found = list(black_and_white())
    for path in RESOURCES.glob("presets/*.toml"):
        memories = tomllib.loads(path.read_text(encoding="utf-8")).get("memories")
        if isinstance(memories, dict):
            found += [Memory.of_text(name, rows) for name, rows in memories.items()]
    return found
