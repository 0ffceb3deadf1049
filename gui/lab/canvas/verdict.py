"""The verdict, in large type above the dynamic layer."""

from PySide6.QtWidgets import QWidget

from ....model.network.runs.verdict import Verdict
from ...widgets.controls import Elided, column
from ..document.lab import Lab
from .layers import Layers

_DRAW_MORE = "Too little to go on: draw more"


class VerdictView(QWidget):
    def __init__(self, lab: Lab, layers: Layers) -> None:
        super().__init__(accessibleName="Verdict")
        self._lab, self._layers = lab, layers
        self.headline, self.detail = Elided("figure"), Elided("quiet")
        self.setLayout(column(self.headline, self.detail, spacing=0))
        for signal in (lab.changed, lab.viewed, lab.paced, layers.changed):
            signal.connect(self._show)
        self._show()

    def _show(self) -> None:
        headline, detail = self._words()
        self.headline.setText(headline)
        self.detail.setText(detail)
        self.setAccessibleDescription(f"{headline}. {detail}")

    def _words(self) -> tuple[str, str]:
        lab, view = self._lab, self._lab.view
        if exhibit := self._layers.exhibit:
            return exhibit.headline, exhibit.detail
        if view is None:
            return "Training…", "The first start also compiles, which takes some seconds"
        if lab.network is None:
            return "Training…", ""
        if not lab.setup.control:
            return "Copying the input", "Undrawn pixels have nothing to copy, and show as static"
        if view.verdict:
            return verdict_words(view.verdict)
        step, errors = view.frame.step, view.frame.errors
        if not (step or lab.playing):
            return "Press Play, or draw", "The dynamic layer is at its start"
        detail = f"Step {step:,}"
        if len(errors):
            nearest = view.network.description.names[errors.argmin()]
            detail += f": nearest {nearest}, {errors.min():.1%} off"
        return "Recalling…" if lab.playing else "Paused", detail


def verdict_words(verdict: Verdict) -> tuple[str, str]:
    """A headline, and a line to go under it."""
    steps, guess = f"{verdict.steps} step{'s' * (verdict.steps != 1)}", verdict.guess
    off = f"{verdict.error:.1%} off"
    if verdict.kind == "memory" and guess:
        advice = "Not a recall" if guess.fits == "none" else _DRAW_MORE
        return f"{verdict.nearest}, a guess", f"{advice}. {str(guess)[0].upper()}{str(guess)[1:]}."
    if verdict.kind == "memory":
        return f"{verdict.nearest}, in {steps}", f"Settled on this memory, {off}"
    nearest = f"; nearest {verdict.nearest}, {off}" if verdict.nearest else ""
    if verdict.kind == "mixture" and guess and guess.fits == "several":
        return _DRAW_MORE, f"A mixture, after {steps}: {guess}"
    headline = {"mixture": "A mixture", "noise": "Still noise", "unsettled": "Not settled"}
    return headline[verdict.kind], f"After {steps}{nearest}"
