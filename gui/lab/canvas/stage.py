"""The two layers side by side, with the control signal between them."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QSizePolicy, QWidget

from ....model.arrays import UNDRAWN
from ....model.network.drawing import blank
from ...widgets.controls import (
    ProgressLine,
    button,
    check,
    column,
    described,
    holding,
    label,
    unclaiming,
)
from ..document.lab import Lab
from .layer_buttons import LayerButtons
from .layer_view import LayerView
from .layers import Layers
from .toolbar import Toolbar

_CONTROLS = (
    ("C = 0\ncopies\nthe input", "The control signal at 0: the layer copies the input (C)"),
    ("C = 1\nrecalls", "The control signal at 1: the layer recalls a memory (C)"),
)


class Stage(QWidget):
    def __init__(self, lab: Lab, layers: Layers, toolbar: Toolbar) -> None:
        super().__init__()
        self._lab, self._layers, self._toolbar = lab, layers, toolbar
        self.left = described(LayerView(layers, False), "Drawing", "")
        self.dynamic = described(LayerView(layers, True), "Dynamic layer", "")
        self.left_buttons = LayerButtons(lab, layers, False)
        self.dynamic_buttons = LayerButtons(lab, layers, True)
        self.controls = [
            button(text, tip, partial(self._set_control, value))
            for value, (text, tip) in enumerate(_CONTROLS)
        ]
        for value, each in enumerate(self.controls):
            each.setCheckable(True)
            each.setAccessibleName(f"C = {value}")
        tip = "Take one step at C = 0 whenever the input changes, so that a new drawing is seen"
        self.glance = check("Glance", tip, self._set_glance)
        self._two_stage = holding(column(*self.controls, self.glance))
        self._left_title, self.hint = _centred("heading"), unclaiming(_centred("quiet"))
        self._training = ProgressLine("Training")
        arrow, title = _centred("heading", "→"), _centred("heading", "DYNAMIC LAYER")

        grid = QGridLayout(self)
        grid.setSpacing(3)
        grid.setContentsMargins(0, 0, 0, 0)
        for index, pieces in (
            (0, (self._left_title, self.left, self.left_buttons)),
            (2, (title, self.dynamic, self.dynamic_buttons)),
        ):
            grid.setColumnStretch(index, 1)
            for line, piece in enumerate(pieces):
                grid.addWidget(unclaiming(piece), line, index)
        grid.addLayout(column(None, arrow, self._two_stage, None), 1, 1)
        grid.addWidget(self.hint, 3, 0, 1, 3)
        grid.addWidget(self._training, 4, 0, 1, 3)
        grid.setRowStretch(1, 1)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

        lab.training.connect(self._training.show_progress)
        lab.viewed.connect(self._training.hide)
        for signal in (lab.changed, lab.viewed, layers.changed, toolbar.traced_changed):
            signal.connect(self._show)
        self._show()

    def _set_control(self, value: int) -> None:
        self._lab.set_control(value)
        self._show()

    def _set_glance(self, glance: bool) -> None:
        if two_stage := self._lab.setup.description.two_stage:
            self._lab.describe("Change the glance", two_stage=two_stage.but(glance=glance))

    def _show(self) -> None:
        setup, view, network = self._lab.setup, self._lab.view, self._lab.network
        two_stage, traced = setup.description.two_stage, self._toolbar.traced
        self._left_title.setText("INPUT" if two_stage else "STARTING STATE")
        self._two_stage.setVisible(two_stage is not None)
        self.glance.setChecked(bool(two_stage and two_stage.glance))
        for value, each in enumerate(self.controls):
            each.setChecked(value == setup.control)
        under = network.memories[traced] if network and traced is not None else None
        self.left.show_pixels(setup.drawing, under)
        if self._layers.overlaid:
            frame, overlay = self._layers.overlaid
            self.dynamic.show_pixels(frame.state, overlay=overlay.image)
        elif view and view.frame.shape == setup.description.size:
            self.dynamic.show_pixels(view.frame.state)
        else:
            self.dynamic.show_pixels(blank(setup.description.size))
        self.hint.setText(self._hint())

    def _hint(self) -> str:
        layers, setup = self._layers, self._lab.setup
        if self._lab.view is None:
            return "Training. The first start also compiles, which takes some seconds."
        if layers.overlaid or layers.overlay_error:
            return layers.overlaid[1].legend if layers.overlaid else layers.overlay_error
        if layers.tool.hint:
            return layers.tool.hint
        if setup.image is None:
            return "This network has no input layer. Grey is undrawn, and starts as noise."
        if setup.control == 0 and (setup.image == UNDRAWN).any():
            return "Undrawn pixels (grey) have nothing to copy, so they show as static."
        return "Grey is undrawn: it is no evidence at C = 1, and copies as static at C = 0."


def _centred(role: str, text: str = "") -> QLabel:
    made = label(text, role)
    made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return made
