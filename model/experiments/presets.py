"""Ready-made networks, read from resources/presets."""

import tomllib
from collections.abc import Sequence
from functools import cache
from typing import Any, Literal

from ...resources import RESOURCES
from ..arguments import Like, checked
from ..arrays import Pixels
from ..errors import InputError
from ..files.memories import MEMORY_SETS
from ..network.description import Description
from ..network.drawing import blank, part, with_noise
from ..network.memory import Memory
from ..network.setup import Setup
from ..settings import Settings


class Cue(Settings):
    """A part of a memory, which is counted from 0, with a share of its pixels made noise."""

    memory: int
    part: str = "whole"
    noise: float = 0.0

    def pixels(self, description: Description) -> Pixels:
        memory = description.memories[self.memory % len(description.memories)]
        cue = part(description.layer(memory), self.part)
        return with_noise(cue, self.noise, description.seed) if self.noise else cue


class Notes(Settings):
    """What to do, what the paper found, and what we measure."""

    do: str
    paper: str
    measured: str


class Preset(Settings):
    """`memories` may be drawn in text: for each name, rows of 0 (black) and 1 (white)."""

    name: str
    title: str
    notes: Notes
    network: Description
    memories: Literal["faces", "objects", "black and white"] | dict[str, tuple[str, ...]] = "faces"
    white_shares: tuple[float, ...] = ()
    input: Cue | None = None
    start: Cue | None = None

    @checked
    def setup(self, memories: Like[Sequence[Memory]] | None = None, **changes: Any) -> Setup:
        """The preset, with any settings of its description changed. The cues follow."""
        chosen = list(self._own_memories() if memories is None else memories)
        for index, share in enumerate(self.white_shares[: len(chosen)]):
            chosen[index] = chosen[index].but(white_share=share)
        description = self.network.changed(memories=chosen, **changes)
        image, start = (
            cue.pixels(description) if cue and chosen else blank(description.size)
            for cue in (self.input, self.start)
        )
        return Setup(description, image if description.two_stage else None, start)

    def describes(self, description: Description) -> bool:
        """Whether this is still the preset's network, whatever its memories and its seed."""
        return description.but(memories=(), seed=self.network.seed) == self.network

    def _own_memories(self) -> Sequence[Memory]:
        if isinstance(self.memories, dict):
            return [Memory.of_text(name, rows) for name, rows in self.memories.items()]
        return MEMORY_SETS[self.memories]()


@cache
def presets() -> dict[str, Preset]:
    """Every preset by name. A file's variants repeat its settings, except those that they give."""
    found = {}
    for path in sorted((RESOURCES / "presets").glob("*.toml")):
        settings = tomllib.loads(path.read_text(encoding="utf-8"))
        for variant in [{"name": path.stem}, *settings.pop("variants", [])]:
            merged = settings | variant
            for table in ("network", "notes"):
                merged[table] = settings[table] | variant.get(table, {})
            found[variant["name"]] = Preset(**merged)
    return found


def preset(name: str, **changes: Any) -> Setup:
    """A ready network with its cue, such as those of the paper's experiments, "1a" to "4b".

    `changes` are settings of its `Description`, and the cue follows them. "sketch" is for drawing
    on, and "mini-4x4" is small enough to be measured exactly. An unknown name lists all the others.

    Examples
    --------
    >>> from iconlab.model import preset
    >>> preset("1a", size=64, seed=2).description.size
    (64, 64)
    """
    if name.lower() not in presets():
        raise InputError(f"there is no preset {name!r}; choose from {', '.join(presets())}")
    return presets()[name.lower()].setup(**changes)
