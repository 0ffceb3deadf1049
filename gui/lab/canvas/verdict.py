"""The verdict, in large type above the dynamic layer."""

from PySide6.QtWidgets import QWidget

from ....model.attractors.attractor import mismatched_memories
from ....model.network.runs.verdict import Verdict
from ....model.wording import counted
from ...widgets.labels import Elided, sentence
from ...widgets.layouts import column, grow, row
from ..comparing.tag import Tag
from ..document.lab import Lab
from ..document.simulation import Side
from .layer_display import LayerDisplay

_DRAW_MORE = "Too little to go on: draw more"


class VerdictView(QWidget):
    def __init__(self, lab: Lab, display: LayerDisplay, side: Side = "B") -> None:
        super().__init__(accessibleName="Verdict" + " of A" * (side == "A"))
        self._lab, self._display, self._side = lab, display, side
        self._tag = Tag(side)
        self.headline, self.detail = Elided("figure"), Elided("quiet")
        self.setLayout(column(row(self._tag, grow(self.headline)), self.detail, spacing=0))
        for signal in (lab.changed, lab.viewed, lab.pace_changed, display.changed):
            signal.connect(self._show)
        self._show()

    def _show(self) -> None:
        headline, detail = self._words()
        self._tag.setVisible(self._lab.pin is not None)
        self.headline.setText(headline)
        self.detail.setText(detail)
        self.setAccessibleDescription(f"{headline}. {detail}")

    def _words(self) -> tuple[str, str]:
        lab, view = self._lab, self._lab.view
        if (taught := self._display.teaching) and self._side == "B":
            return taught.headline, taught.detail
        if view is None:
            return "Training…", "The first start also compiles, which takes some seconds"
        if lab.network is None or (view := view.side(self._side)) is None:
            return "Training…", ""
        if not lab.setup.control and view.setup.image is not None:
            return "Copying the input", "Undrawn pixels have nothing to copy, and show as static"
        if view.verdict:
            is_mixture = view.verdict.kind == "mixture"
            sides = mismatched_memories(view.network, view.frame.state) if is_mixture else ()
            return verdict_words(view.verdict, sides)
        step, errors = view.frame.step, view.frame.errors
        if not (step or lab.playing):
            return "Press Play, or draw", "The dynamic layer is at its start"
        detail = f"Step {step:,}"
        if len(errors):
            nearest = view.network.description.names[errors.argmin()]
            detail += f": nearest {nearest}, {_difference(errors.min())}"
        return "Recalling…" if lab.playing else "Paused", detail


def _difference(error: float) -> str:
    return f"{error:.1%} of pixels differ" if error else "to the last pixel"


def verdict_words(verdict: Verdict, sides: tuple[str, ...] = ()) -> tuple[str, str]:
    """A headline, and a line to go under it. `sides` are the memories of a mismatched pair."""
    steps, guess = counted(verdict.steps, "step"), verdict.guess
    off = _difference(verdict.error)
    if verdict.kind == "memory" and guess:
        advice = "Not a recall" if guess.fits == "none" else _DRAW_MORE
        why = str(guess).removeprefix("the cue ")
        return f"{verdict.nearest}, a guess", f"{advice}. {sentence(why)}"
    if verdict.kind == "memory":
        return f"{verdict.nearest}, in {steps}", f"Settled on this memory, {off}"
    nearest = f"; nearest {verdict.nearest}, {off}" if verdict.nearest else ""
    if sides:
        return "Mismatched pair", f"{' | '.join(sides)}, after {steps}"
    if spurious := verdict.spurious:
        kinds = {"inverted": "Inverted memory", "mixture": "Mixture of three"}
        return kinds[spurious.kind], f"{spurious.name}, after {steps}"
    if verdict.kind == "mixture" and guess and guess.fits == "several":
        return _DRAW_MORE, f"A mixture, after {steps}: {guess}"
    headline = {"mixture": "A mixture", "noise": "Still noise", "unsettled": "Not settled"}
    return headline[verdict.kind], f"After {steps}{nearest}"
