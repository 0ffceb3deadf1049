"""Choosing recordings and positions, how they are read, and their unity."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from ...model.files.labs.recording_sets import RecordingSet
from ...model.files.recordings import as_positions
from ...model.float_entropy.geometry.unity import Unity
from ...model.jobs import Job, Progress, stage
from ...model.recordings import unity
from ..analysis import BACKGROUND_THREADS, Analysis, ProgressLine
from ..widgets.controls import button, check, menu_button, show_value, spin, text_box
from ..widgets.dialogs import TABLES, open_path, open_paths
from ..widgets.labels import label
from ..widgets.layouts import as_widget, column, form, row

_MOST_NOTES = 4


class RecordingsSidebar(QWidget):
    chosen = Signal(object)  # A RecordingSet.

    def __init__(self) -> None:
        super().__init__()
        self._requested: RecordingSet
        self._read: RecordingSet | None = None
        self.about, self.notes = label(role="strong", wrap=True), label(role="quiet", wrap=True)
        tip = "Spikes are counted in windows so long"
        self.window_ms = spin("Window", tip, 1, 600_000, 200, self._set_window, " ms")
        self._window = as_widget(form(self.window_ms))
        tip = "Columns that are not nodes, such as a stimulus, with commas between them"
        self.left_out = text_box("Leave out", tip, "Columns to leave out")
        self.left_out.editingFinished.connect(self._set_options)
        tip = "Each row of the file is a node, and each column a time"
        self.transposed = check("Rows are nodes", tip, self._set_options)
        tip = "Keep columns and values that are unlike the rest"
        self.as_is = check("Take it as it is", tip, self._set_options)
        self._options = as_widget(column(self.left_out, self.transposed, self.as_is))
        tip = "The nodes of each part, as in A,B/C,D"
        self.parts = text_box("Parts", tip, "The weakest division")
        self.parts.returnPressed.connect(self._measure)
        tip = "Whether the parts are better modelled as one, beside parts shifted apart in time"
        self.measure, self.unity = button("Measure", tip, self._measure), label(wrap=True)
        self._opening = Analysis(self, self.chosen.emit)
        self._measuring = Analysis(self, self.unity.setText, self.unity.setText)
        opening = menu_button("Open", "Choose recordings and their true positions", self._list)
        progress = ProgressLine("Progress", self._opening, self._measuring)
        recording = opening, self.about, self.notes, self._window, self._options, progress
        unity = label("UNITY", "heading"), row(self.parts, self.measure), self.unity
        self.setLayout(column(label("RECORDING", "heading"), *recording, *unity, None, margin=8))

    def open_files(self, paths: list[Path], adding: bool = False) -> None:
        self._change(lambda requested: requested.with_files(paths, adding))

    def show_set(self, requested: RecordingSet, read: RecordingSet | None = None) -> None:
        self._requested, self._read, options = requested, read, requested.options
        self._measuring.cancel()
        self.unity.clear()
        self.measure.setEnabled(read is not None)
        self.about.setText(", ".join(requested.sources))
        recordings = list(read.recordings.values()) if read else []
        notes = [f"{len(each):,} rows of {len(each.nodes)} nodes." for each in recordings]
        distinct = dict.fromkeys(note for each in recordings for note in each.notes)
        notes += list(distinct)[:_MOST_NOTES]
        if requested.is_example:
            notes.append("Drop your own here: tables, arrays or spike times, and their positions.")
        elif not requested.positions:
            notes.append("Drop the true positions here, to score each method.")
        self.notes.setText("\n".join(notes))
        from_files = len(requested.recordings) < len(requested.sources)
        self._options.setVisible(from_files)
        self._window.setVisible(from_files and (read is None or read.window is not None))
        show_value(self.window_ms, round(1000 * (requested.window or 0)))
        self.left_out.setText(", ".join(options.drop))
        self.transposed.setChecked(options.transposed)
        self.as_is.setChecked(options.as_is)

    def _list(self, menu: QMenu) -> None:
        menu.addAction("A recording, or several conditions…", lambda: self._choose(False))
        adding = menu.addAction("Add a condition…", lambda: self._choose(True))
        placing = menu.addAction("The true positions…", self._choose_positions)
        clearing = menu.addAction("No positions", lambda: self._edit(positions=None))
        for each in (adding, placing, clearing):
            each.setEnabled(not self._requested.is_example)
        menu.addSeparator()
        menu.addAction("The simulated ring", lambda: self.chosen.emit(RecordingSet.example()))

    def _choose(self, adding: bool) -> None:
        if paths := open_paths(self, "Open recordings", TABLES):
            self.open_files(paths, adding)

    def _choose_positions(self) -> None:
        if path := open_path(self, "Open the true positions", TABLES):
            self._change(lambda requested: replace(requested, positions=as_positions(path)))

    def _change(self, change: Callable[[RecordingSet], RecordingSet]) -> None:
        requested = self._requested
        self._opening.run(lambda: change(requested))

    def _edit(self, **changes: Any) -> None:
        self.chosen.emit(replace(self._requested, **changes))

    def _set_window(self, milliseconds: int) -> None:
        self._edit(window=milliseconds / 1000)

    def _set_options(self, _checked: bool = False) -> None:
        options = self._requested.options.but(
            drop=[name.strip() for name in self.left_out.text().split(",") if name.strip()],
            transposed=self.transposed.isChecked(),
            as_is=self.as_is.isChecked(),
        )
        if options != self._requested.options:
            self._edit(options=options)

    def _measure(self) -> None:
        if self._read is None:
            return
        recordings, parts = self._read.recordings, self.parts.text().strip() or None

        def work() -> Job[str]:
            said, share = [], 1 / len(recordings)
            for k, (name, recording) in enumerate(recordings.items()):
                measuring = unity.job(recording, parts, threads=BACKGROUND_THREADS)
                found: Unity = yield from stage(measuring, k * share, (k + 1) * share)
                said.append(f"{name}:\n" * (share < 1) + str(replace(found, notes=())))
            yield Progress(1, 1, "\n\n".join(said))

        self.unity.setText("Fitting the whole and its parts…")
        self._measuring.start(work)
