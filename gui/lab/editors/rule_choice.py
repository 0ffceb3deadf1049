"""The neurons' rule: a button that names it, and opens the choice."""

from bisect import bisect_left
from functools import partial

from PySide6.QtWidgets import QRadioButton

from ...widgets.controls import show_value, slider
from ...widgets.icons import IconButton
from ...widgets.labels import label, named
from ...widgets.layouts import as_widget, column, row
from ..document.lab import Lab

_RULES = {
    "weightless": ("Weightless", "Only the nearest stored pattern counts. This is the paper's."),
    "hebb": ("Hebb", "Every pattern votes by its overlap: Hopfield's network, on these wires."),
    "dense": ("Dense", "Every pattern votes by exp(−β × distance). A large β nears weightless."),
}
_BETAS = (0.001, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10)
_WIDTH, _ICON_ROOM = 330, 44


class RuleChoice(IconButton):
    def __init__(self, lab: Lab) -> None:
        tip = "The rule by which a neuron answers: weightless, Hebb's, or dense"
        super().__init__("sigma", "Rule", tip, role="")
        self._lab, self._last_beta = lab, 0.5
        self.choices: dict[str, QRadioButton] = {}
        box = column(label("A neuron's rule", "heading"), spacing=8, margin=14)
        for rule, (name, meaning) in _RULES.items():
            self.choices[rule] = named(QRadioButton(name), name, meaning)
            self.choices[rule].clicked.connect(partial(self._choose, rule))
            box.addLayout(column(self.choices[rule], label(meaning, "quiet", True), spacing=1))
        tip = "How quickly a dense vote fades with distance"
        self.beta = slider("Beta", tip, 0, len(_BETAS) - 1, 0, self._slide)
        self.beta.setPageStep(1)
        self._beta_text = label(role="strong")
        self._beta_text.setMinimumWidth(self.fontMetrics().horizontalAdvance("β = 0.00100"))
        box.addLayout(row(self.beta, self._beta_text))
        (page := as_widget(box)).setFixedWidth(_WIDTH)
        self.with_popover(page)
        lab.changed.connect(self._show)
        self.show_name(True)

    def show_name(self, named: bool) -> None:
        """It keeps the room of the longest name, so that a change of rule moves nothing."""
        self._is_named = named
        longest = max(self.fontMetrics().horizontalAdvance(name) for name, _ in _RULES.values())
        self.setMinimumWidth(named * (longest + _ICON_ROOM))
        self._show()

    def _choose(self, rule: str, _checked: bool = True) -> None:
        rule += f":{self._last_beta}" * (rule == "dense")
        self._lab.change_network("Change the rule", rule=rule)

    def _slide(self, stop: int) -> None:
        self._lab.change_network("Change β", "beta", rule=f"dense:{_BETAS[stop]}")

    def _show(self) -> None:
        rule, _, beta = self._lab.setup.description.rule.partition(":")
        self._last_beta = float(beta or self._last_beta)
        self.choices[rule].setChecked(True)
        self.setText(f" {_RULES[rule][0]}" * self._is_named)
        show_value(self.beta, min(bisect_left(_BETAS, self._last_beta), len(_BETAS) - 1))
        self._beta_text.setText(f"β = {self._last_beta:g}")
        for each in (self.beta, self._beta_text):
            each.setEnabled(bool(beta))
