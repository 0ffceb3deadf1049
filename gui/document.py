"""The lab as a file: opening, saving, and never losing unsaved work."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from ..model.experiments.presets import preset
from ..model.files.labs import SUFFIX, SavedLab, read_lab, write_lab
from .analysis import wait_for
from .dialogs import ask, complain, open_path, save_path
from .lab.lab import Lab
from .places import preferences
from .recovery import Recovery
from .workspace import Part

_KINDS = f"Labs (*{SUFFIX})"
_MOST_RECENT = 8


class Document(QObject):
    def __init__(self, window: QWidget, lab: Lab, parts: Sequence[Part]) -> None:
        super().__init__(window)
        self._window, self._lab, self._parts = window, lab, parts
        self.path: Path | None = None
        self._edits = 0
        self.recovery = Recovery(window, self.saved_lab)
        for edited in (lab.edited, *(part.edited for part in parts)):
            edited.connect(self._edited)
        lab.replaced.connect(self._leave_file)
        lab.undo_stack.indexChanged.connect(self._note_difference)
        self._mark_saved(None)

    def saved_lab(self) -> SavedLab:
        parts = {part.name: part.snapshot() for part in self._parts}
        return SavedLab(self._lab.setup, self._lab.moment, parts)

    def new(self) -> None:
        if self.may_discard() and self._take(SavedLab(preset("sketch")), "A new lab"):
            self._mark_saved(None)

    def choose(self) -> None:
        if path := open_path(self._window, "Open a lab", _KINDS):
            self.open(path)

    def open(self, path: Path) -> None:
        saved = wait_for(self._window, lambda: read_lab(path))
        if saved and self.may_discard():
            if self.path and self.path == path.resolve():  # The question may have saved it anew.
                saved = wait_for(self._window, lambda: read_lab(path))
            if saved and self._take(saved, str(path)):
                self._mark_saved(path)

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
        with self.recovery.abandoned() as path:
            if path is None:
                return
            question = "iconlab did not close properly, and left unsaved work."
            answer = ask(self._window, question, "Recover it", "Discard it", "Decide later")
            if answer == "Discard it":
                path.unlink()
            elif answer == "Recover it":
                saved = wait_for(self._window, lambda: read_lab(path))
                if saved and self._take(saved, str(path)):
                    self.recovery.adopt(path)
                    self._edited()

    def recent(self) -> list[Path]:
        names = preferences().value("recent", [], list)
        assert isinstance(names, list)
        return [Path(name) for name in names]

    def close(self) -> None:
        self._name(None)
        self._window.setWindowModified(False)
        self.recovery.close()

    def _write(self, path: Path) -> bool:
        saved, edits = self.saved_lab(), self._edits

        def write() -> bool:
            write_lab(path, saved)
            return True

        if not wait_for(self._window, write):
            return False
        self._mark_saved(path)
        if edits != self._edits:  # A job ended while the file was being written.
            self._edited()
        return True

    def _take(self, saved: SavedLab, name: str) -> bool:
        """All of it or, if a part is damaged, none of it."""
        before = self.saved_lab().parts
        for index, part in enumerate(self._parts):
            try:
                part.restore(saved.parts.get(part.name, {}))
            except (ValueError, KeyError, TypeError, IndexError, AttributeError):
                for touched in self._parts[: index + 1]:
                    touched.restore(before[touched.name])
                complain(self._window, f"{name}: its {part.title} part is damaged")
                return False
        self._lab.resume(saved.setup, saved.moment)
        return True

    def _edited(self) -> None:
        self._edits += 1
        self._window.setWindowModified(True)
        self.recovery.keep_soon()

    def _note_difference(self) -> None:
        """A replay alone is not work to save, but it does make the lab differ from its file."""
        if self.path:
            self._edited()

    def _leave_file(self) -> None:
        """So that Save never writes an experiment over the lab that was open before it."""
        self._name(None)

    def _name(self, path: Path | None) -> None:
        self.path = path and path.resolve()
        self._window.setWindowTitle(f"{path.name if path else 'Untitled'}[*] – iconlab")

    def _mark_saved(self, path: Path | None) -> None:
        self._name(path)
        self._window.setWindowModified(False)
        self.recovery.forget()
        if self.path:
            recent = dict.fromkeys([self.path, *self.recent()])
            preferences().setValue("recent", list(map(str, recent))[:_MOST_RECENT])
