"""The experiments' menu, and loading one with the user's own memories."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu

from ...model.experiments.presets import Preset, presets
from ...model.files.memories import is_shipped_face
from ...model.network.drawing import blank
from ...model.network.memory import Memory
from .document.lab import Lab

FIRST = "sketch"
_MINIATURES = "Φ: miniatures"
MENU: dict[str, Any] = {
    "Sketch": "sketch",
    "1A: random wiring": "1a",
    "1B: too few inputs": "1b",
    "2A: local wiring": {
        "From noise": "2a",
        "From a face with 70% noise": "2a-noisy",
    },
    "2B: patch size": {
        "Faces, 25×25": "2b",
        "Faces, 19×19": "2b-19",
        "Faces, 13×13": "2b-13",
        "Faces, 9×9": "2b-9",
        "Faces, 5×5": "2b-5",
        "Black and white, 25×25": "2b-bw-25",
        "Black and white, 19×19": "2b-bw-19",
        "Black and white, 13×13": "2b-bw-13",
        "Black and white, 9×9": "2b-bw-9",
        "Black and white, 5×5": "2b-bw-5",
    },
    "3: a cut": {
        "30 inputs": "3",
        "8 inputs": "3-8",
    },
    "4A: switching faces": "4a",
    "4B: completing a face": "4b",
    "Binding": {
        "Red and cube, cut apart": "binding",
        "With wires across": "binding-open",
        "Faces cut in half": "binding-faces",
    },
    _MINIATURES: {
        "Figure 1: two couples": "figure-1",
        "3×4, random wiring": "mini-3x4",
        "3×4, local wiring": "mini-3x4-local",
        "3×4, cut in half": "mini-binding",
        "4×4, random wiring": "mini-4x4",
        "4×4, local wiring": "mini-4x4-local",
        "2×3, with an input layer": "mini-two-layer",
    },
}

Memories = tuple[Memory, ...]


class Experiments(QObject):
    """Which experiment each network began as is remembered, so that Undo brings back its card."""

    changed = Signal()
    miniature_loaded = Signal()

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self._lab = lab
        self._began_as: dict[object, Preset | None] = {lab.identity: presets()[FIRST]}
        # An experiment may alter or replace the user's memories. The next gets them as they were.
        self._stands_for: dict[Memories, Memories] = {}
        self._given_cue = lab.setup.drawing
        lab.network_changed.connect(self.changed)
        lab.switched.connect(self.changed)

    @property
    def preset(self) -> Preset | None:
        """The experiment that still describes the network."""
        preset = self._began_as.get(self._lab.identity)
        return preset if preset and preset.describes(self._lab.setup.description) else None

    @property
    def own_memories(self) -> Memories:
        """The user's, or none if they have only the shipped faces."""
        memories = self._lab.setup.description.memories
        memories = self._stands_for.get(memories, memories)
        return () if all(map(is_shipped_face, memories)) else memories

    @property
    def _has_given_cue(self) -> bool:
        return np.array_equal(self._lab.setup.drawing, self._given_cue)

    def fill(self, menu: QMenu, entries: dict[str, Any] = MENU) -> None:
        for text, entry in entries.items():
            if isinstance(entry, dict):
                self.fill(menu.addMenu(text), entry)
            else:
                menu.addAction(text, partial(self.load, entry))

    def load(self, name: str) -> None:
        preset, own = presets()[name], self.own_memories
        setup = preset.setup(own if own and preset.memories == "faces" else None)
        self._stands_for[setup.description.memories] = own
        self._lab.load("Load an experiment", setup)
        self._given_cue = setup.drawing
        self.resume(name)
        if name in MENU[_MINIATURES].values():
            self.miniature_loaded.emit()

    def resume(self, name: str) -> None:
        self._began_as[self._lab.identity] = presets().get(name)
        self.changed.emit()

    def use_memories(self, text: str, memories: Sequence[Memory]) -> None:
        """A cue that the experiment cut from the old memories is cut again from the new."""
        lab, preset = self._lab, self.preset
        if preset and self._has_given_cue:
            setup = preset.setup(memories, seed=lab.setup.description.seed)
            self._stands_for[setup.description.memories] = tuple(memories)
            lab.edit(text, setup)
            self._given_cue = lab.setup.drawing
        else:
            lab.change_network(text, memories=memories)

    def clear_given_cue(self) -> None:
        """Make way for the user's strokes, which the experiment's own cue would drown."""
        setup = self._lab.setup
        cleared = blank(setup.description.size)
        if self._has_given_cue and (setup.drawing != cleared).any():
            self._lab.edit("Clear", setup.with_drawing(cleared))
