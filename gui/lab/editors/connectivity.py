"""Every setting of a network, as under More. Each change takes effect at once."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QFormLayout, QSpinBox, QWidget

from ....model.errors import InputError
from ....model.network.description import TOP_QUADRANTS_CUT, TwoStage
from ....model.network.labels import SETTING_LABELS
from ...widgets.controls import Choice, button, check, show_value, spin
from ...widgets.labels import label, shrinkable
from ...widgets.layouts import as_widget, column, form, row
from ..canvas.cuts import CutTool
from ..document.lab import Lab

PATCHES = (0, *range(1, 33, 2))
_LARGEST = 2**31 - 1  # Spin boxes take any number, so that one past a limit is told why not.
_UNLIMITED = -1
_TWO_STAGE = {
    "input_lines": ("How many times a neuron reads its own input pixel", 1),
    "input_wires": ("Wires from other input pixels, which let few strokes count", 0),
    "control_lines": ("How many times it reads C. Copying needs Nc ≥ Nf.", 0),
    "noise_starts": ("The random states from which each memory is taught", 0),
}


class Connectivity(QWidget):
    def __init__(self, lab: Lab, cuts: CutTool) -> None:
        super().__init__()
        self._lab = lab
        self._last_two_stage = TwoStage()
        self.spins: dict[str, QSpinBox] = {}
        tip = "The square of neighbours that each neuron reads"
        sides = {side: f"{side}×{side}" if side else "none" for side in PATCHES}
        self.patch = Choice(SETTING_LABELS["patch"], tip, sides, partial(self.change, "patch"))
        tip = "Add an input layer and a control signal, with two-stage training"
        self.input_layer = check("Input layer and C", tip, partial(self.change, "input layer"))
        tip = "Take one step at C = 0 whenever the input changes, so that a new drawing is seen"
        text = "Copy each new input once (glance)"
        self.glance = check(text, tip, partial(self.change, "glance"))
        tip = "The greatest Hamming distance at which a stored pattern still matches"
        dynamic = form(
            self._spin("random", "Wires from anywhere in the layer", 0),
            shrinkable(self.patch),
            self._spin("radius", tip, -1),
            self._spin("size", "The neurons along a side of the layer", 1),
            self._spin("seed", "Decides the wiring, the noise and the coins", 0),
        )
        two_stage = form(*(self._spin(key, *rest) for key, rest in _TWO_STAGE.items()))
        for each in (dynamic, two_stage):
            each.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._two_stage = as_widget(column(two_stage, self.glance))
        self.spins["radius"].setSpecialValueText("any")
        tip = "Experiment 3's cut, between the two top quadrants"
        self.quadrants = button("Cut the top quadrants", tip, partial(cuts.add, TOP_QUADRANTS_CUT))
        self.uncut = button("Delete all cuts", "Join every region again", self._delete_cuts)
        left = column(label("Dynamic layer", "strong"), dynamic, None)
        layers = row(left, column(self.input_layer, self._two_stage, None), spacing=24)
        self.setLayout(column(layers, row(self.quadrants, self.uncut, None), spacing=12, margin=14))
        lab.changed.connect(self._show)
        self._show()

    @property
    def values(self) -> dict[str, Any]:
        description = self._lab.setup.description
        return dict(description.two_stage or self._last_two_stage) | {
            "random": description.wiring.random,
            "patch": description.wiring.patch,
            "radius": _UNLIMITED if description.radius is None else description.radius,
            "cut_share": next((cut.share for cut in description.wiring.cuts), 0),
            "size": description.size[1],
            "seed": min(description.seed, _LARGEST),
        }

    def change(self, key: str, value: float) -> None:
        description = self._lab.setup.description
        changes: dict[str, Any] = {key: value}
        try:
            if key in ("random", "patch"):
                changes = {"wiring": description.wiring.but(**changes)}
            elif key in (*_TWO_STAGE, "glance"):
                changes = {"two_stage": self._last_two_stage.but(**changes)}
        except InputError as error:
            self._lab.refuse(error)
            return
        if key == "input layer":
            changes = {"two_stage": self._last_two_stage if value else None}
        elif key == "radius" and value == _UNLIMITED:
            changes = {key: None}
        name = "wiring" if key == "random" else key.replace("_", " ")
        gesture = key if key in (*self.spins, "patch", "cut_share") else None
        self._lab.change_network(f"Change the {name}", gesture, **changes)

    def _delete_cuts(self) -> None:
        self._lab.rewire("Delete the cuts", lambda wiring: wiring.but(cuts=()))

    def _spin(self, key: str, tip: str, least: int) -> QSpinBox:
        name = SETTING_LABELS[key]
        made = self.spins[key] = spin(name, tip, least, _LARGEST, least, partial(self.change, key))
        shrinkable(made).setMinimumWidth(self.fontMetrics().horizontalAdvance("8" * 11))
        return made

    def _show(self) -> None:
        description = self._lab.setup.description
        self._last_two_stage = description.two_stage or self._last_two_stage
        values = self.values
        for key, each in self.spins.items():
            show_value(each, values[key])
        rows, columns = description.size
        self.spins["size"].setPrefix("" if rows == columns else f"{rows}×")
        self.patch.value = description.wiring.patch
        self.input_layer.setChecked(description.two_stage is not None)
        self.glance.setChecked(self._last_two_stage.glance)
        self._two_stage.setEnabled(description.two_stage is not None)
        # Where patterns vote, C only chooses among them. Hebb's rule is taught no noise starts.
        self.spins["control_lines"].setEnabled(description.rule == "weightless")
        self.spins["noise_starts"].setEnabled(description.rule != "hebb")
        shut = (cut.but(share=0) for cut in description.wiring.cuts)
        self.quadrants.setEnabled(TOP_QUADRANTS_CUT not in shut)
        self.uncut.setEnabled(bool(description.wiring.cuts))
