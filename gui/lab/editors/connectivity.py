"""The editor of a network's wiring and training. Each change takes effect at once."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QFormLayout, QSpinBox, QWidget

from ....model.errors import InputError
from ....model.network.description import TwoStage
from ...widgets.controls import check, choice, column, form, label, show_value, spin, unclaiming
from ..canvas.cuts import Cuts
from ..canvas.layers import Layers
from ..document.lab import Lab

_PATCHES = (0, *range(1, 33, 2))
_LARGEST = 2**31 - 1  # Spin boxes take any number, so that one past a limit is told why not.
_UNLIMITED = -1
_TWO_STAGE = {
    "input_lines": ("Input lines, Ni", "How many times a neuron reads its own input pixel", 1),
    "input_wires": (
        "Input wires",
        "Wires from other input pixels, which let a few strokes count",
        0,
    ),
    "control_lines": ("Control lines, Nc", "How many times it reads C. Copying needs Nc ≥ Nf.", 0),
    "noise_starts": ("Noise starts", "The random states from which each memory is taught", 0),
}


class Connectivity(QWidget):
    def __init__(self, lab: Lab, layers: Layers) -> None:
        super().__init__()
        self._lab = lab
        self._last_two_stage = TwoStage()
        self.spins: dict[str, QSpinBox] = {}
        tip = "The square of neighbours that each neuron reads"
        sides = (f"{side}×{side}" if side else "none" for side in _PATCHES)
        self.patch = choice("Local patch", tip, sides, lambda k: self.change("patch", _PATCHES[k]))
        tip = "Add an input layer and a control signal, with two-stage training"
        self.input_layer = check("Input layer and C", tip, partial(self.change, "input layer"))
        self._form = form(
            self._spin("random", "Random wires, Nf", "Wires from anywhere in the layer", 0),
            ("Local patch", unclaiming(self.patch)),
            self._spin("radius", "Radius", "The greatest distance at which a pattern matches", -1),
            self._spin("size", "Size", "The neurons along a side of the layer", 1),
            self._spin("seed", "Seed", "Decides the wiring, the noise and the coins", 0),
            *(self._spin(key, *rest) for key, rest in _TWO_STAGE.items()),
        )
        self._form.insertRow(5, self.input_layer)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.spins["radius"].setSpecialValueText("any")
        self.cuts = Cuts(lab, layers)
        heading = label("CONNECTIVITY", "heading")
        self.setLayout(column(heading, self._form, self.cuts))
        lab.changed.connect(self._show)
        self._show()

    def change(self, key: str, value: int) -> None:
        description = self._lab.setup.description
        changes: dict[str, Any] = {key: value}
        try:
            if key in ("random", "patch"):
                changes = {"wiring": description.wiring.but(**changes)}
            elif key in _TWO_STAGE:
                changes = {"two_stage": self._last_two_stage.but(**changes)}
        except InputError as error:
            self._lab.refuse(error)
            return
        if key == "input layer":
            changes = {"two_stage": self._last_two_stage if value else None}
        elif key == "radius" and value == _UNLIMITED:
            changes = {key: None}
        name = "wiring" if key == "random" else key.replace("_", " ")
        self._lab.describe(f"Change the {name}", key if key in self.spins else None, **changes)

    def _spin(self, key: str, name: str, tip: str, least: int) -> tuple[str, QSpinBox]:
        made = self.spins[key] = spin(name, tip, least, _LARGEST, least, partial(self.change, key))
        unclaiming(made).setMinimumWidth(self.fontMetrics().horizontalAdvance("8" * 8))
        return name, made

    def _show(self) -> None:
        description = self._lab.setup.description
        self._last_two_stage = description.two_stage or self._last_two_stage
        values = dict(self._last_two_stage) | {
            "random": description.wiring.random,
            "radius": _UNLIMITED if description.radius is None else description.radius,
            "size": description.size[1],
            "seed": min(description.seed, _LARGEST),
        }
        for key, each in self.spins.items():
            show_value(each, values[key])
        rows, columns = description.size
        self.spins["size"].setPrefix("" if rows == columns else f"{rows}×")
        self.patch.setCurrentIndex(_PATCHES.index(description.wiring.patch))
        self.input_layer.setChecked(description.two_stage is not None)
        for key in _TWO_STAGE:
            self._form.setRowVisible(self.spins[key], description.two_stage is not None)
