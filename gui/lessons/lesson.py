"""The lab's scenes: which one is open, and every way of changing them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from ...model.errors import InputError
from ...model.files.labs.lab_file import DAMAGED_PART, MAX_SCENES
from ...model.files.labs.saved_lab import Scene
from ..edits import Edit
from ..widgets.dialogs import show_error
from .notes import NoteDialog
from .scenes import WindowScenes

Place = tuple[tuple[Scene, ...], int]  # The scenes, and the number of the open one, from 0.


class Lesson(QObject):
    """Its changes are on the Lab's undo stack. Going to a scene is no work to save."""

    changed = Signal()
    edited = Signal()

    def __init__(self, window: QWidget, window_scenes: WindowScenes) -> None:
        super().__init__(window)
        self._window, self._window_scenes = window, window_scenes
        self._lab = window_scenes.laboratory.lab
        self.undo_stack = self._lab.undo_stack
        self.scenes: tuple[Scene, ...] = ()
        self.number = 0
        self.is_turning = False
        self._left: list[Scene] = []
        self._lab.replaced.connect(self._note_leaving)

    @property
    def unsaved_networks(self) -> tuple[Scene, ...]:
        """The networks that were left for a scene or an experiment, and are nowhere in the lab."""
        held = [self._lab.setup.description, *(each.lab.setup.description for each in self.scenes)]
        last = {each.lab.setup.description: each for each in self._left}
        unsaved = [each for description, each in last.items() if description not in held]
        return tuple(unsaved[: MAX_SCENES - len(self.scenes)])

    def resolve_unsaved(self, keep: bool) -> None:
        """Add them as the last scenes, or let them go."""
        if keep:
            self._edit("Add scenes", self.scenes + self.unsaved_networks, self.number)
        self._left = []

    def resume(self, scenes: tuple[Scene, ...], number: int) -> None:
        """Take up a saved lab, which holds its own network."""
        self.scenes, self.number, self._left = scenes, number, []
        self.changed.emit()
        if scenes:
            with self._turning(number):
                self._window_scenes.arrange(scenes[number])

    def turn(self, by: int) -> None:
        self.go(self.number + by)

    def go(self, number: int) -> None:
        if 0 <= number < len(self.scenes):
            self.undo_stack.beginMacro("Go to a scene")
            with self._turning(number):
                self._edit("", self.scenes, number)
                self._window_scenes.show(self.scenes[number])
            self.is_turning = True  # The stack tells of the change only now.
            self.undo_stack.endMacro()
            self.is_turning = False

    def add(self) -> None:
        """What is on screen, after the open scene."""
        place = self.number + bool(self.scenes)
        if len(self.scenes) >= MAX_SCENES:
            show_error(self._window, f"A lab has room for {MAX_SCENES} scenes.")
        elif scene := self._taken(""):

            def keep(note: str) -> None:
                scenes = *self.scenes[:place], replace(scene, note=note), *self.scenes[place:]
                self._edit("Add a scene", scenes, place)

            self._ask_note("A new scene", "", keep)

    def write_note(self) -> None:
        scene = self.scenes[self.number]
        title = f"The note of scene {self.number + 1}"
        self._ask_note(title, scene.note, lambda note: self._put(replace(scene, note=note)))

    def retake(self) -> None:
        if scene := self._taken(self.scenes[self.number].note):
            self._put(scene)

    def move(self, by: int) -> None:
        scenes = list(self.scenes)
        scenes.insert(self.number + by, scenes.pop(self.number))
        self._edit("Move a scene", tuple(scenes), self.number + by)

    def delete(self) -> None:
        """The scene that takes its place opens, so that the note is of what is on screen."""
        deleted = self.scenes[self.number].lab.setup.description
        scenes = self.scenes[: self.number] + self.scenes[self.number + 1 :]
        self.undo_stack.beginMacro("Delete a scene")
        self._edit("", scenes, max(0, min(self.number, len(scenes) - 1)))
        self.go(self.number)
        self._left = [each for each in self._left if each.lab.setup.description != deleted]
        self.undo_stack.endMacro()

    def close(self) -> None:
        self._edit("Delete every scene", (), 0)

    def _note_leaving(self) -> None:
        """Without scenes, another network is another lab, and is not saved over this one."""
        preset = self._window_scenes.laboratory.experiments.preset
        kept = [each.lab.setup for each in self.scenes] + ([preset.setup()] if preset else [])
        if self.scenes and all(each.description != self._lab.setup.description for each in kept):
            note = "A network that was in no scene when the lab was saved."
            self._left.append(self._window_scenes.lab_scene(note))

    @contextmanager
    def _turning(self, number: int) -> Iterator[None]:
        self.is_turning = True
        try:
            yield
        except DAMAGED_PART as error:
            cause = error if isinstance(error, InputError) else "It is damaged."
            show_error(self._window, f"Scene {number + 1} cannot be shown whole. {cause}")
        finally:
            self.is_turning = False

    def _taken(self, note: str) -> Scene | None:
        try:
            return self._window_scenes.scene(note)
        except InputError as error:
            show_error(self._window, error)
            return None

    def _ask_note(self, title: str, note: str, keep: Callable[[str], None]) -> None:
        dialog = NoteDialog(self._window, title, note)
        dialog.accepted.connect(lambda: keep(dialog.note))
        dialog.open()

    def _put(self, scene: Scene) -> None:
        scenes = *self.scenes[: self.number], scene, *self.scenes[self.number + 1 :]
        self._edit("Change a scene", scenes, self.number)

    def _edit(self, text: str, scenes: tuple[Scene, ...], number: int) -> None:
        self.undo_stack.push(Edit(text, self._apply, (self.scenes, self.number), (scenes, number)))

    def _apply(self, place: Place) -> None:
        old, (self.scenes, self.number) = self.scenes, place
        self.changed.emit()
        if old is not self.scenes:
            self.edited.emit()
