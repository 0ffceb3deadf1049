"""The dialog that exports a run's frames."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from ....model.files.exports.frames import SUFFIXES, iter_runs, require_frames_path
from ....model.files.exports.rendering import MAX_SCALE, FrameExport, Kind, ShownRun, legible_scale
from ....model.jobs import Job
from ....model.network.overlays import Overlay
from ....model.network.runs.history import Frame
from ...analysis import Analysis, ProgressLine
from ...widgets.controls import Choice, check, spin
from ...widgets.dialogs import Dialog, closing_buttons, folder_path, save_path
from ...widgets.labels import label
from ...widgets.layouts import as_widget, column, form, grow, row
from ...widgets.saving import sources_box, write_in_background
from ..canvas.overlays import OverlayKind
from ..document.lab import Lab

_KINDS: dict[Kind, str] = {
    "gif": "An animation (GIF)",
    "mp4": "A video (MP4)",
    "frame": "One frame (PNG)",
    "sequence": "A numbered PNG for each step",
    "filmstrip": "A filmstrip (PNG)",
    "npz": "Arrays (.npz)",
}
_LAYERS = {"both": "Both", "dynamic": "The dynamic layer", "input": "The drawing"}


class ExportDialog(Dialog):
    """It pauses the run, and takes the frames as they then are."""

    def __init__(self, parent: QWidget, lab: Lab, overlay: OverlayKind | None = None) -> None:
        super().__init__(parent, "Export frames")
        self._lab, self._overlay = lab, overlay
        setup = lab.setup
        self._setups = {"A": lab.pin.setup(setup), "B": setup} if lab.pin else {"": setup}
        self._sides: list[list[Frame]] = []
        self.kind = Choice("Format", "What to write", _KINDS, self._show_kind, letters=24)
        self.layers = Choice("Layers", "Which layers to show", _LAYERS)
        self.first = spin("First step", "The first step to export", 0, 0)
        self.last = spin("Last step", "The last step to export", 0, 0)
        usual = legible_scale(lab.setup)
        self.scale = spin("Scale", "Pixels across each neuron", 1, MAX_SCALE, usual, suffix="×")
        self.rate = spin("Speed", "Of the animation", 1, 50, 3, suffix=" frames/s")
        self._to = label("to")
        steps = as_widget(row(grow(self.first), self._to, grow(self.last)))
        settings = form(self.kind, self.layers, ("Steps", steps), self.scale, self.rate)
        self.labels = check("Labels", "The step, C, the layers' names and the nearest memory")
        self.cuts = check("Cuts", "Outline the regions that are cut apart")
        title = overlay.title if overlay else "Overlay"
        self.with_overlay = check(title, "The overlay that the Lab shows now")
        self.labels.setChecked(True)
        is_cut = any(setup.description.wiring.cuts for setup in self._setups.values())
        for box, is_seen in ((self.cuts, is_cut), (self.with_overlay, overlay)):
            box.setChecked(bool(is_seen))
            box.setEnabled(bool(is_seen))
        self._marks = as_widget(row(self.labels, self.cuts, self.with_overlay, None, spacing=12))
        settings.addRow(label("Show"), self._marks)
        self.include_sources = sources_box()
        self._writing = Analysis(self, self._written)
        self.finished.connect(self._writing.stop)
        ending = ProgressLine("Exporting", self._writing), closing_buttons(self, "Export…")
        self.setLayout(column(settings, self.include_sources, *ending, spacing=8, margin=14))
        lab.play(False)
        lab.frames_fetched.connect(self._take)
        lab.fetch_frames()

    @property
    def frames(self) -> list[Frame]:
        return self._sides[-1] if self._sides else []

    def accept(self) -> None:
        if not self.frames or self._writing.busy:
            return
        kind = self.kind.value
        export = FrameExport(
            kind=kind,
            layers=self.layers.value,
            scale=self.scale.value(),
            frames_per_second=self.rate.value(),
            labels=self.labels.isChecked(),
            show_cuts=self.cuts.isChecked(),
            include_sources=self.include_sources.isChecked(),
        )
        first, last = 0 if kind == "frame" else self.first.value(), self.last.value()
        runs = [
            ShownRun(setup, [frame for frame in frames if first <= frame.step <= last], name)
            for (name, setup), frames in zip(self._setups.items(), self._sides, strict=True)
        ]
        runs[-1] = replace(runs[-1], make_overlay=self._overlay_maker(runs[0]))
        if suffix := SUFFIXES[kind]:
            name = {"frame": f"step_{last}", "filmstrip": "filmstrip"}.get(kind, "run")
            path = save_path(self, "Export frames", name + suffix, f"{_KINDS[kind]} (*{suffix})")
        else:
            path = folder_path(self, "Choose a folder for the frames")
        if path:
            steps = range(first, last + 1)
            write_in_background(
                self,
                self._writing,
                lambda force: require_frames_path(path, export.but(force=force), steps),
                lambda force: iter_runs(path, runs, **dict(export.but(force=force))),
            )

    def _overlay_maker(self, first: ShownRun) -> Callable[[Frame], Job[Overlay]] | None:
        view, kind = self._lab.view, self._overlay
        if not (view and kind and self.with_overlay.isChecked()):
            return None

        def make(frame: Frame) -> Job[Overlay]:
            pinned = view.pinned and replace(view.pinned, frame=first.at(frame.step))
            return kind.make(replace(view, frame=frame, pinned=pinned))

        return make

    def _take(self, sides: list[list[Frame]], shown: int) -> None:
        self._sides, self._shown = sides, shown
        for each in (self.first, self.last):
            each.setRange(self.frames[0].step, self.frames[-1].step)
        self._show_kind(self.kind.value)

    def _show_kind(self, kind: Kind) -> None:
        self.first.setVisible(kind != "frame")
        self._to.setVisible(kind != "frame")
        if self.frames:
            self.last.setValue(self._shown if kind == "frame" else self.last.maximum())
        self.scale.setEnabled(kind != "npz")
        self._marks.setEnabled(kind != "npz")
        self.rate.setEnabled(kind in ("gif", "mp4"))

    def _written(self, path: Path) -> None:
        self._lab.noted.emit(f"Exported {path.name}")
        super().accept()
