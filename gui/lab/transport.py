"""The bar under the layers: playing and stepping, the filmstrip and the timeline."""

from functools import partial

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QFrame, QMenu

from ..widgets.controls import column, holding, row, stretched
from ..widgets.figure_export import FigureDialog
from ..widgets.icons import IconButton
from .document.lab import Lab
from .filmstrip import Filmstrip
from .timeline import Timeline

_SPEEDS = (0.5, 1.0, 2.0, 3.0, 6.0, 12.0, 25.0, 50.0, None)


class Transport(QFrame):
    def __init__(self, lab: Lab, timeline: Timeline) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._lab, self.timeline, self.filmstrip = lab, timeline, Filmstrip(lab)
        tip = "Run the network until it recalls, or pause it (Space)"
        self.play = IconButton("play", "Play", tip, lab.play_or_pause, "primary")
        self.play.setAccessibleName("Play or pause")
        buttons = row(
            IconButton("step-forward", "Step", "Update every neuron once (S)", lab.step),
            IconButton("rotate-ccw", "Reset", "Go back to the start of this run (R)", lab.reset),
            IconButton(
                "dices", "New noise", "Start from other noise (N)", partial(lab.reset, True)
            ),
            spacing=0,
        )
        more = IconButton("ellipsis", "Timeline options", "The speed, and exporting the plots")
        more.with_menu(self._list_options)
        self.buttons = holding(column(None, self.play, buttons, None, spacing=2))
        self.box = box = stretched(
            row(self.buttons, self.filmstrip, timeline, more, spacing=8), 0, 4, 7
        )
        box.setContentsMargins(8, 4, 4, 4)
        self.setLayout(box)
        lab.paced.connect(self._show_pace)

    def change_speed(self, by: int) -> None:
        index = _SPEEDS.index(self._lab.steps_a_second) + by
        self._lab.set_speed(speed := _SPEEDS[min(max(index, 0), len(_SPEEDS) - 1)])
        self._lab.noted.emit(_speed_text(speed))

    def _show_pace(self) -> None:
        text = "Pause" if self._lab.playing else "Play"
        self.play.setText(f" {text}")
        self.play.show_icon(text.lower())

    def _list_options(self, menu: QMenu) -> None:
        one_of = QActionGroup(menu)
        for speed in _SPEEDS:
            entry = menu.addAction(_speed_text(speed), partial(self._lab.set_speed, speed))
            one_of.addAction(entry).setCheckable(True)
            entry.setChecked(speed == self._lab.steps_a_second)
        menu.addSeparator()
        for lane, chart in self.timeline.charts.items():
            entry = menu.addAction(f"Export {lane}…", partial(self._export, lane))
            entry.setEnabled(chart is not None)

    def _export(self, lane: str) -> None:
        if chart := self.timeline.charts[lane]:
            FigureDialog(self, chart, self._lab.made_with).open()


def _speed_text(speed: float | None) -> str:
    return f"{speed:g} step{'s' * (speed != 1)} a second" if speed else "Flat out"
