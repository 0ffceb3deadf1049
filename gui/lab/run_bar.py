"""The bar under the layers: playing and stepping, the filmstrip and the timeline."""

from functools import partial

from PySide6.QtWidgets import QMenu

from ...model.wording import counted
from ..widgets.controls import list_options
from ..widgets.icons import IconButton
from ..widgets.layouts import Card, as_widget, column, grow, row
from ..widgets.saving import FigureDialog
from .document.lab import Lab
from .filmstrip import Filmstrip
from .timeline import Timeline

_SPEEDS = (0.5, 1, 2, 3, 6, 12, 25, 50, None)


class RunBar(Card):
    def __init__(self, lab: Lab, timeline: Timeline) -> None:
        super().__init__()
        self._lab, self.timeline, self.filmstrip = lab, timeline, Filmstrip(lab)
        tip = "Run the network until it recalls, or pause it (Space)"
        self.play = IconButton("play", "Play", tip, lab.play_or_pause, "primary")
        self.play.setAccessibleName("Play or pause")
        step = IconButton("step-forward", "Step", "Update every neuron once (S)", lab.step)
        reset = IconButton("rotate-ccw", "Reset", "Go back to the start of this run (R)", lab.reset)
        tip = "Start from other noise (N)"
        noise = IconButton("dices", "New noise", tip, partial(lab.reset, new_noise=True))
        more = IconButton("ellipsis", "Timeline options", "The speed, and exporting the plots")
        more.with_menu(self._list_options)
        small = row(step, reset, noise, spacing=0)
        self.buttons = as_widget(column(None, self.play, small, None, spacing=2))
        pieces = self.buttons, grow(self.filmstrip, 4), grow(timeline, 7), more
        self.box = row(*pieces, spacing=8, margin=(8, 4, 4, 4))
        self.setLayout(self.box)
        lab.pace_changed.connect(self._show_pace)

    def change_speed(self, by: int) -> None:
        index = _SPEEDS.index(self._lab.steps_a_second) + by
        self._lab.set_speed(speed := _SPEEDS[min(max(index, 0), len(_SPEEDS) - 1)])
        self._lab.noted.emit(_speed_text(speed))

    def _show_pace(self) -> None:
        text = "Pause" if self._lab.playing else "Play"
        self.play.setText(f" {text}")
        self.play.show_icon(text.lower())

    def _list_options(self, menu: QMenu) -> None:
        speeds = {speed: _speed_text(speed) for speed in _SPEEDS}
        list_options(menu, speeds, self._lab.steps_a_second, self._lab.set_speed)
        menu.addSeparator()
        for lane, chart in self.timeline.charts.items():
            entry = menu.addAction(f"Export {lane}…", partial(self._export, lane))
            entry.setEnabled(chart is not None)

    def _export(self, lane: str) -> None:
        if chart := self.timeline.charts[lane]:
            FigureDialog(self, chart, self._lab.made_with).open()


def _speed_text(speed: float | None) -> str:
    return f"{counted(speed, 'step')} a second" if speed else "Flat out"
