"""The lab as a file: opening, saving, and never losing unsaved work."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from ..model.experiments.presets import preset
from ..model.files.disk import digest_of, real_path
from ..model.files.labs.lab_file import DAMAGED_PART, SUFFIX, read_lab, write_lab
from ..model.files.labs.recovery_copies import Origin, origin_of, read_copy, remove_copy
from ..model.files.labs.saved_lab import SavedLab
from ..model.wording import counted
from .analysis import wait_for
from .lab.document.lab import Lab
from .lessons.lesson import Lesson
from .places import preferences
from .recovery import Recovery
from .widgets.dialogs import ask, open_path, save_path, show_error
from .widgets.saving import write_or_ask
from .workspace import SavedPart

_KINDS = f"Labs (*{SUFFIX})"
_MOST_RECENT = 8


class OpenFile(QObject):
    def __init__(
        self, window: QWidget, lab: Lab, lesson: Lesson, parts: Sequence[SavedPart]
    ) -> None:
        super().__init__(window)
        self._window, self._lab, self._lesson, self._parts = window, lab, lesson, parts
        self._origin: Origin | None = None
        # An experiment has no file, so Save never writes it over the lab that Undo brings back.
        self._origins: dict[object, Origin | None] = {}
        self._edits = 0
        self.recovery = Recovery(window, lambda: (self.saved_lab(), self._origin))
        for edited in (lab.edited, lesson.edited, *(part.edited for part in parts)):
            edited.connect(self._edited)
        lab.switched.connect(self._follow_lab)
        lab.undo_stack.indexChanged.connect(self._note_difference)
        self._mark_saved(None)

    @property
    def path(self) -> Path | None:
        return self._origin.path if self._origin else None

    def saved_lab(self) -> SavedLab:
        parts = {part.name: part.snapshot() for part in self._parts}
        scenes, number = self._lesson.scenes + self._lesson.unsaved_networks, self._lesson.number
        return self._lab.saved(parts=parts, scenes=scenes, open_scene=number)

    def new(self) -> None:
        if self.may_discard() and self._take(SavedLab(preset("sketch")), "A new lab"):
            self._mark_saved(None)

    def choose(self) -> None:
        if path := open_path(self._window, "Open a lab", _KINDS):
            self.open(path)

    def open(self, path: Path) -> None:
        def read() -> tuple[Origin, SavedLab]:
            return Origin(real_path(path), digest_of(path)), read_lab(path)

        found = wait_for(self._window, read)
        if found and self.may_discard():
            if self.path == real_path(path):  # The question may have saved it anew.
                found = wait_for(self._window, read)
            if found and self._take(found[1], str(path)):
                self._mark_saved(found[0])

    def open_copy(self, path: Path) -> None:
        """As an untitled lab, so that Save leaves the file alone."""
        saved = wait_for(self._window, lambda: read_lab(path))
        if saved and self.may_discard() and self._take(saved, str(path)):
            self._mark_saved(None)

    def save(self) -> bool:
        return self._write(self.path) if self.path else self.save_as()

    def save_as(self) -> bool:
        name = self.path.name if self.path else f"untitled{SUFFIX}"
        path = save_path(self._window, "Save the lab", name, _KINDS)
        return path is not None and self._write(path)

    def may_discard(self) -> bool:
        if not self._window.isWindowModified():
            return True
        question = "This lab has changes that are not saved."
        answer = ask(self._window, question, "Save", "Discard", "Cancel")
        return self.save() if answer == "Save" else answer == "Discard"

    def offer_recovery(self) -> None:
        if path := self._copy_to_recover():
            saved = wait_for(self._window, lambda: read_copy(path))
            if saved and self._take(saved, str(path)):
                self.recovery.adopt(path)
                self._link(origin_of(path))
                self._edited()

    def recent(self) -> list[Path]:
        names = preferences().value("recent", [], list)
        assert isinstance(names, list)
        return [Path(name) for name in names]

    def close(self) -> None:
        self._link(None)
        self._window.setWindowModified(False)
        self.recovery.close()

    def _copy_to_recover(self) -> Path | None:
        with closing(self.recovery.abandoned()) as copies:
            for path in copies:
                name = origin.path.name if (origin := origin_of(path)) else "an untitled lab"
                question = f"iconlab did not close properly, and left unsaved work on {name}."
                answer = ask(self._window, question, "Recover it", "Discard it", "Decide later")
                if answer == "Recover it":
                    return path
                if answer == "Discard it":
                    remove_copy(path)
        return None

    def _is_changed_elsewhere(self, path: Path) -> bool:
        if self._origin is None or self._origin.path != real_path(path):
            return False
        return wait_for(self._window, lambda: digest_of(path)) not in ("", self._origin.digest)

    def _write(self, path: Path) -> bool:
        if self._is_changed_elsewhere(path):
            question = f"{path.name} has been saved from elsewhere. Replacing it would undo that."
            answer = ask(self._window, question, "Save as…", "Replace it", "Cancel")
            if answer != "Replace it":
                return answer == "Save as…" and self.save_as()
        if unsaved := self._lesson.unsaved_networks:
            left = counted(len(unsaved), "network")
            question = f"Saving would drop {left} that you left in no scene."
            answer = ask(self._window, question, "Save as scenes", "Leave out", "Cancel")
            if answer == "Cancel":
                return False
            self._lesson.resolve_unsaved(keep=answer == "Save as scenes")
        saved, edits = self.saved_lab(), self._edits

        def write(force: bool) -> Origin:
            write_lab(path, saved, force=force)
            return Origin(real_path(path), digest_of(path))

        if not (written := write_or_ask(self._window, write)):
            return False
        self._mark_saved(written[0])
        if edits != self._edits:  # A job ended while the file was being written.
            self._edited()
        return True

    def _take(self, saved: SavedLab, name: str) -> bool:
        """All of it or, if a part is damaged, none of it."""
        before = self.saved_lab().parts
        for index, part in enumerate(self._parts):
            try:
                part.restore(saved.parts.get(part.name, {}))
            except DAMAGED_PART:
                for touched in self._parts[: index + 1]:
                    touched.restore(before[touched.name])
                show_error(self._window, f"{name}: its {part.title} part is damaged")
                return False
        self._lab.resume(saved)
        self._lesson.resume(saved.scenes, saved.open_scene)
        return True

    def _edited(self) -> None:
        if self._lesson.is_turning:
            return
        self._edits += 1
        self._window.setWindowModified(True)
        self.recovery.keep_soon()

    def _note_difference(self) -> None:
        """A replay alone is not work to save, but it does make the lab differ from its file."""
        if self.path:
            self._edited()

    def _follow_lab(self) -> None:
        if self._lab.identity in self._origins:  # Undo or Redo has left what was last saved.
            self._note_difference()
        # A lesson is many networks in one file.
        self._link(self._origin if self._lesson.scenes else self._origins.get(self._lab.identity))

    def _link(self, origin: Origin | None) -> None:
        self._origin = self._origins[self._lab.identity] = origin
        self._window.setWindowTitle(f"{origin.path.name if origin else 'Untitled'}[*] – iconlab")

    def _mark_saved(self, origin: Origin | None) -> None:
        self._link(origin)
        self._window.setWindowModified(False)
        self.recovery.forget()
        if self.path:
            recent = dict.fromkeys([self.path, *self.recent()])
            preferences().setValue("recent", list(map(str, recent))[:_MOST_RECENT])
