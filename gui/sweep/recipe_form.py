"""The form that builds a sweep's recipe."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from ...model.errors import InputError
from ...model.sweep.measures import MEASURES
from ...model.sweep.point import LABELS
from ...model.sweep.recipe import MAX_REPEATS, MAX_RUNS, Recipe
from ...model.sweep.typed_values import USUAL_VALUES, typed_values, values_text
from ..widgets.controls import check, choice, column, described, form, label, show_value, spin

_NOTHING = "Nothing else"


class _Axis(QWidget):
    """A setting, and the values that it takes."""

    changed = Signal()

    def __init__(self, name: str, optional: bool) -> None:
        super().__init__()
        self._keys = [""] * optional + list(LABELS)
        names = (LABELS.get(key, _NOTHING) for key in self._keys)
        self.setting = choice(name, "The setting to vary", names, self._suggest)
        tip = "Parted by commas or spaces, or a range such as: 4 to 32 by 4"
        self.values = described(QLineEdit(), f"{name}: values", tip)
        self.values.textEdited.connect(self.changed)
        self.setLayout(column(self.setting, self.values, spacing=3))

    @property
    def key(self) -> str:
        return self._keys[self.setting.currentIndex()]

    def show_axis(self, key: str, text: str) -> None:
        self.setting.setCurrentIndex(self._keys.index(key) if key in self._keys else 0)
        self.values.setText(text)
        self.values.setCursorPosition(0)
        self.values.setVisible(bool(self.key))

    def _suggest(self, _index: int) -> None:
        self.show_axis(self.key, USUAL_VALUES.get(self.key, ""))
        self.changed.emit()


class RecipeForm(QWidget):
    """What the form does not show of a recipe, such as a third varied setting, is kept."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._base = Recipe()
        self.axes = _Axis("Vary", optional=False), _Axis("Also vary", optional=True)
        tip = "Wirings at each point. The intervals are over these."
        self.repeats = spin("Repeats", tip, 1, MAX_REPEATS, changed=self._edited)
        self.runs = spin("Runs", "Starts for each wiring", 1, MAX_RUNS, changed=self._edited)
        self.measures = {
            key: check(measure.name, measure.meaning, self._edited)
            for key, measure in MEASURES.items()
        }
        boxes = QGridLayout()
        for index, box in enumerate(self.measures.values()):
            boxes.addWidget(box, index // 2, index % 2)
        for axis in self.axes:
            axis.changed.connect(self.changed)
        counts = form(("Repeats", self.repeats), ("Runs", self.runs))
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
