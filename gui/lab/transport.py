"""Play, pause, step and reset; the history's slider; and the speed."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from ..widgets.controls import button, label, row, slider, stretched
from .document.lab import DEFAULT_STEPS_A_SECOND, Lab

_SPEEDS = (0.5, 1.0, 2.0, DEFAULT_STEPS_A_SECOND, 6.0, 12.0, 25.0, 50.0, None)


class Transport(QWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab = lab
        tip = "Run the network, or pause it (Space)"
        self.play = button("Pause", tip, lambda: lab.play(not lab.playing), "primary")
        self.play.setAccessibleName("Play or pause")
        tip = "Wind back through the run; Play or Step then goes on from there"
        self.history = slider("History", tip, 0, 0, 0, self._seek)
        usual = _SPEEDS.index(DEFAULT_STEPS_A_SECOND)
        tip = "Steps a second (+ and −)"
        self.speed = slider("Speed", tip, 0, len(_SPEEDS) - 1, usual, self._set_speed)
        self.speed.setPageStep(1)
        self._step, self._speed_text = label("t = 0"), label(role="quiet")
        self._first_step = 0
        box = row(
            self.play,
            button("Step", "Update every neuron once (S)", lab.step),
            button("Reset", "Go back to the start of this run (R)", lab.reset),
            button("New noise", "Start again from other noise (N)", lambda: lab.reset(True)),
            self.history,
            self._step,
            self.speed,
            self._speed_text,
        )
        self.setLayout(stretched(box, 0, 0, 0, 0, 3, 0, 1))
        lab.paced.connect(self._show_pace)
        lab.viewed.connect(self._show_history)
        self._show_pace()

    def _seek(self, offset: int) -> None:
        self._lab.seek(self._first_step + offset)

    def _set_speed(self, index: int) -> None:
        self._lab.set_speed(_SPEEDS[index])

    def _show_pace(self) -> None:
        speed, width_of = self._lab.steps_a_second, self.fontMetrics().horizontalAdvance
        self.play.setText("Pause" if self._lab.playing else "Play")
        self._speed_text.setText(f"{speed:g} steps/s" if speed else "flat out")
        # So that nothing jumps when the words change.
        for control, widest in (
            (self.play, "MPauseM"),
            (self._step, "t = 8,888"),
            (self._speed_text, "0.5 steps/s"),
        ):
            control.setMinimumWidth(width_of(widest) + 4)

    def _show_history(self) -> None:
        view = self._lab.view
        assert view
        self._step.setText(f"t = {view.frame.step:,}")
        if not self.history.isSliderDown() and (self._lab.caught_up or self._lab.playing):
            self._first_step = view.first_step
            with QSignalBlocker(self.history):
                self.history.setMaximum(view.last_step - view.first_step)
                self.history.setValue(view.frame.step - view.first_step)
