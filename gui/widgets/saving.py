"""Writing files, with a question where the commands would need --force."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, TypeVar

from PySide6.QtWidgets import QCheckBox, QWidget

from ...model.files.destinations import TEXT_TABLE, NeedsForce, require_destination
from ...model.files.disk import PathLike
from ...model.files.exports.figures import KINDS, MAX_WIDTH_MM, MIN_WIDTH_MM, write_figure
from ...model.files.exports.provenance import Record
from ...model.files.spreadsheets import write_csv
from ...model.jobs import Job
from ...model.plots.charts import Chart
from ..analysis import Analysis, wait_for
from .controls import Choice, check, spin
from .dialogs import Dialog, ask, closing_buttons, save_path, show_error
from .labels import label
from .layouts import column, form

Rows = Iterable[Iterable[object]]
Written = TypeVar("Written")

_PICTURES = ".png", ".gif", ".mp4"


def write_or_ask(owner: QWidget, write: Callable[[bool], Written]) -> list[Written]:
    """Call `write(force)`, and give its result in a list that is empty if nothing was written.

    The user's own picture is never replaced, since it may be one that the lab was made from.
    """

    def attempt(force: bool) -> list[Written] | NeedsForce:
        try:
            return [write(force)]
        except NeedsForce as refusal:
            return refusal

    outcome = wait_for(owner, lambda: attempt(False))
    if isinstance(outcome, NeedsForce):
        cause = f"{outcome.path.name} {outcome.reason}."
        if outcome.path.suffix.lower() in _PICTURES:
            show_error(owner, f"{cause} Choose another name, so that it is kept.")
        elif ask(owner, f"{cause} Replace it?", "Keep it", "Replace it", escape=0) == "Replace it":
            outcome = wait_for(owner, lambda: attempt(True))
    return outcome if isinstance(outcome, list) else []


def write_in_background(
    owner: QWidget,
    writing: Analysis,
    check: Callable[[bool], object],
    write: Callable[[bool], Job[Any]],
) -> None:
    """As `write_or_ask`, for a long job. `check(force)` refuses what `write(force)` would."""

    def checked(force: bool) -> bool:
        check(force)
        return force

    for force in write_or_ask(owner, checked):
        writing.start(partial(write, force))


def save_rows(
    owner: QWidget, title: str, name: str, rows: Rows, inputs: Iterable[PathLike] = ()
) -> None:
    """Ask where, and write CSV. The rows are read in the background."""
    if path := save_path(owner, title, f"{file_stem(name)}.csv", "CSV (*.csv)"):

        def write() -> None:
            require_destination(path, TEXT_TABLE, inputs=inputs)
            write_csv(path, rows)

        wait_for(owner, write)


def file_stem(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower())[:6])[:60] or "untitled"


def sources_box() -> QCheckBox:
    """For an export, which always records the version, the settings and the seed."""
    tip = (
        "Also record your own memories in black and white, your drawing, and the names of your "
        "files. A PNG can then be dropped on the window to restore its network."
    )
    return check("Record my own pictures and file names in it", tip)


class FigureDialog(Dialog):
    def __init__(
        self, parent: QWidget, chart: Chart | Sequence[Chart], made_with: Callable[[bool], Record]
    ) -> None:
        super().__init__(parent, "Export a figure")
        self._chart, self._records = chart, (made_with(False), made_with(True))
        self.include_sources = sources_box()
        self.kind = Choice("Format", "PDF and SVG are vectors", {k: k.upper() for k in KINDS})
        self.kind.value = "pdf"
        usual = 85 if isinstance(chart, Chart) else 170
        tip = "One column of a journal is about 85 mm, and two are about 170 mm"
        self.width_mm = spin("Width", tip, MIN_WIDTH_MM, MAX_WIDTH_MM, usual, suffix=" mm")
        note = label("Its data is saved beside it, as CSV.", "quiet")
        buttons = closing_buttons(self, "Export…")
        settings = form(self.kind, self.width_mm)
        self.setLayout(column(settings, self.include_sources, note, buttons, spacing=10, margin=14))

    def accept(self) -> None:
        chart, width, kind = self._chart, self.width_mm.value(), self.kind.value
        record = self._records[self.include_sources.isChecked()]
        name = file_stem(chart.title) if isinstance(chart, Chart) else "figure"
        path = save_path(self, "Export a figure", f"{name}.{kind}", f"{kind.upper()} (*.{kind})")
        if path and write_or_ask(
            self, lambda force: write_figure(path, chart, width, record, force=force)
        ):
            super().accept()
