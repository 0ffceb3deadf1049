"""The form that builds a sweep's recipe."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from ...model.errors import InputError
from ...model.sweep.measures import MEASURES
from ...model.sweep.point import LABELS
from ...model.sweep.recipe import MAX_REPEATS, MAX_RUNS, Recipe
from ..widgets.controls import Choice, check, show_value, spin, text_box
from ..widgets.labels import label
from ..widgets.layouts import column, form
from .typed_values import USUAL_VALUES, typed_values, values_text


class _Axis(QWidget):
    """A setting, and the values that it takes."""

    changed = Signal()

    def __init__(self, name: str, optional: bool) -> None:
        super().__init__()
        names = ({"": "Nothing else"} if optional else {}) | LABELS
        self.setting = Choice(name, "The setting to vary", names, self._suggest)
        tip = "Parted by commas or spaces, or a range such as: 4 to 32 by 4"
        self.values = text_box(f"{name}: values", tip)
        self.values.textEdited.connect(self.changed)
        self.setLayout(column(self.setting, self.values, spacing=3))

    @property
    def key(self) -> str:
        return str(self.setting.value)

    def show_axis(self, key: str, text: str) -> None:
        self.setting.value = key if key in self.setting.values else self.setting.values[0]
        self.values.setText(text)
        self.values.setCursorPosition(0)
        self.values.setVisible(bool(self.key))

    def _suggest(self, key: str) -> None:
        self.show_axis(key, USUAL_VALUES.get(key, ""))
        self.changed.emit()


class RecipeForm(QWidget):
    """What the form does not show of a recipe, such as a third varied setting, is kept."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._base = Recipe()
        self.axes = _Axis("Vary", optional=False), _Axis("Also vary", optional=True)
        tip = "Trials at each point, each with another wiring. The intervals are over these."
        self.repeats = spin("Repeats", tip, 1, MAX_REPEATS, changed=self._edited)
        self.runs = spin("Runs", "Starts in each trial", 1, MAX_RUNS, changed=self._edited)
        self.measures = {
            key: check(measure.name, measure.meaning, self._edited)
            for key, measure in MEASURES.items()
        }
        boxes = QGridLayout()
        for index, box in enumerate(self.measures.values()):
            boxes.addWidget(box, index // 2, index % 2)
        for axis in self.axes:
            axis.changed.connect(self.changed)
        counts = form(self.repeats, self.runs)
        vary, measure = label("VARY", "heading"), label("MEASURE", "heading")
        self.setLayout(column(vary, *self.axes, counts, measure, boxes))

    def show_recipe(self, recipe: Recipe) -> None:
        self._base = recipe
        for axis, key in zip(self.axes, [*recipe.vary, "", ""], strict=False):
            axis.show_axis(key, values_text(recipe.vary.get(key, ())))
        show_value(self.repeats, recipe.repeats)
        show_value(self.runs, recipe.runs)
        for key, box in self.measures.items():
            box.setChecked(key in recipe.measure)

    def recipe(self) -> Recipe:
        """Raises InputError for what is wrong in the form."""
        base = self._base
        vary: dict[str, Any] = {}
        for axis in self.axes:
            if axis.key in vary:
                raise InputError(f"{LABELS[axis.key]} is varied twice")
            if axis.key and (base.vary or axis.values.text()):
                vary[axis.key] = typed_values(axis.key, axis.values.text())
        vary |= {key: base.vary[key] for key in list(base.vary)[2:] if key not in vary}
        chosen = [key for key in (*base.measure, *MEASURES) if self.measures[key].isChecked()]
        if not chosen:
            raise InputError("choose something to measure")
        return base.but(
            title=base.title if list(vary) == list(base.vary) else "",
            vary=vary,
            fixed={key: value for key, value in base.fixed.items() if key not in vary},
            repeats=self.repeats.value(),
            runs=self.runs.value(),
            measure=chosen,
        )

    def _edited(self, _value: object) -> None:
        self.changed.emit()
