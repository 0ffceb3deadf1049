"""Builds each shipped lesson's lab file from the text beside it."""

import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from iconlab.gui.lessons.shipped import shipped_lessons
from iconlab.gui.lessons.shown import Shown
from iconlab.model.experiments.presets import Cue, preset
from iconlab.model.files.labs.lab_file import write_lab
from iconlab.model.files.labs.saved_lab import SavedLab, Scene, Snapshot
from iconlab.model.network.drawing import blank
from iconlab.model.network.memory import random_memories
from iconlab.model.network.setup import Setup
from iconlab.model.settings import Settings
from iconlab.resources import RESOURCES


class _Network(Settings):
    """A preset with `changes`, as `preset()` takes them, and any cues in place of its own.

    With `random_memories`, that many random patterns are its memories.
    """

    preset: str = "sketch"
    changes: dict[str, Any] = Field(default_factory=dict)
    random_memories: int = 0
    input: Cue | Literal["blank"] | None = None
    start: Cue | Literal["blank"] | None = None
    control: Literal[0, 1] = 1

    def setup(self) -> Setup:
        setup = replace(preset(self.preset, **self.changes), control=self.control)
        description = setup.description
        if self.random_memories:
            memories = random_memories(self.random_memories, description.size)
            setup = setup.with_description(description := description.but(memories=memories))
        cues: dict[str, Any] = {
            key: cue.pixels(description) if isinstance(cue, Cue) else blank(description.size)
            for key, cue in (("image", self.input), ("start", self.start))
            if cue
        }
        return replace(setup, **cues)


class _Scene(_Network):
    """It opens after `steps` steps, or in Sweep on the shipped `recipe`.

    `pinned` says how the network A, which it is compared with, differs from its own.
    """

    note: str
    steps: int = 0
    pinned: dict[str, Any] | None = None
    recipe: str | None = None
    shown: Shown = Shown()
    parts: dict[str, Snapshot] = Field(default_factory=dict)

    def scene(self) -> Scene:
        def begun(setup: Setup) -> SavedLab:
            if not self.steps:
                return SavedLab(setup)
            run = setup.begin()
            for _ in range(self.steps):
                run.step()
            return SavedLab(setup, run.moment)

        pinned, shown = None, self.shown
        if self.pinned:
            own = {key: getattr(self, key) for key in _Network.model_fields}
            pinned = begun(_Network(**own | self.pinned).setup())
        if self.recipe:
            recipe = _read(RESOURCES / "recipes" / f"{self.recipe}.toml")
            shown = Shown(workspace="sweep", recipe=recipe)
        parts = {"lab": {"experiment": self.preset}} | self.parts
        lab = replace(begun(self.setup()), parts=parts, pinned=pinned)
        return Scene(self.note.strip(), lab, shown.model_dump())


def lesson_from(source: Path) -> SavedLab:
    """The lab, open at its first scene."""
    scenes = tuple(_Scene(**each).scene() for each in _read(source)["scenes"])
    return replace(scenes[0].lab, scenes=scenes)


def _read(source: Path) -> dict[str, Any]:
    return tomllib.loads(source.read_text(encoding="utf-8"))


if __name__ == "__main__":
    for path in shipped_lessons().values():
        write_lab(path, lesson_from(path.with_suffix(".toml")), force=True)
