"""The bar that says how A and B differ."""

from functools import partial

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLabel, QWidget

from ....model.jobs import Job, at_once
from ....model.network.overlays import Overlay
from ....model.network.runs.comparison import differing
from ....model.network.runs.differences import differences
from ...widgets.controls import down_while
from ...widgets.icons import IconButton
from ...widgets.labels import Elided, named, tip_text
from ...widgets.layouts import as_widget, column, grow, row
from ...widgets.pixels import fitted, indexed_image
from ...widgets.theme import MARK, current_theme
from ..canvas.layer_display import LayerDisplay
from ..canvas.overlays import OverlayKind
from ..document.lab import Lab
from ..document.simulation import RunView
from . import pinning

_SIDE = 49
_MOST_LINES = 2
_SAME = "The networks are the same so far. Any change goes to B."


def _overlay(view: RunView) -> Job[Overlay]:
    mask = differing(view.sides[0].frame, view.frame)
    legend = f"Pink: the {mask.sum():,} pixels where A and B differ"
    return at_once(lambda: Overlay.marked(mask, legend))


DIFFERENCES = OverlayKind(
    "differences", "Differences", "The pixels where B differs from A", _overlay
)


class CompareBar(QWidget):
    def __init__(self, lab: Lab, display: LayerDisplay) -> None:
        super().__init__(accessibleName="Comparison")
        self._lab, self._overlays = lab, display.overlays
        self.map = named(QLabel(), "Differing pixels", "Pink is where A and B differ")
        self.map.setFixedSize(_SIDE, _SIDE)
        self.share, self.lines = Elided("strong"), [Elided() for _ in range(_MOST_LINES)]
        tip = "Mark the differing pixels on B"
        marking = partial(self._overlays.toggle, DIFFERENCES)
        self.mark = IconButton("diff", "Differences", tip, marking, role="")
        down_while(self.mark, lambda: self._overlays.kind is DIFFERENCES, self._overlays.chosen)
        tip = "Give B the state that A has at the current step, and replay each change from there"
        self.fork = IconButton("git-fork", "Fork here", tip, partial(pinning.fork_here, lab), "")
        tip = "Compare the two from step 0 again"
        self.unfork = IconButton("rotate-ccw", "From the start", tip, partial(pinning.unfork, lab))
        tip = "Pin B, and edit A"
        self.swap = IconButton("arrow-left-right", "Swap", tip, partial(pinning.swap, lab))
        tip = "Keep B alone (P)"
        self.end = IconButton("x", "Stop comparing", tip, partial(pinning.toggle, lab))
        words = column(None, self.share, *self.lines, None, spacing=0)
        buttons = row(self.mark, self.fork, self.unfork, self.swap, self.end, spacing=3)
        box = row(self.map, grow(words), buttons, spacing=10, margin=(6, 4, 6, 4))
        self.setLayout(column(as_widget(box, card=True), margin=(0, 6, 0, 0)))
        lab.pinned.connect(self._offer_overlay)
        lab.watch(self, [lab.network_changed, lab.pinned], self._show_words)
        lab.watch(self, [lab.frame_changed], self._show_pixels, delay_ms=30)

    def _offer_overlay(self) -> None:
        overlays = self._overlays
        overlays.kinds = [kind for kind in overlays.kinds if kind is not DIFFERENCES]
        if self._lab.pin:
            overlays.kinds.append(DIFFERENCES)
        elif overlays.kind is DIFFERENCES:
            overlays.choose(None)

    def _show_words(self, view: RunView) -> None:
        found = differences(view.sides[0].network.description, view.network.description) or (_SAME,)
        texts = *found[: _MOST_LINES - 1], "; ".join(found[_MOST_LINES - 1 :])
        for line, text in zip(self.lines, texts, strict=True):
            line.setText(text)
            line.setToolTip(tip_text("\n".join(found)))
            line.setVisible(bool(text))
        self.setAccessibleDescription("\n".join(found))

    def _show_pixels(self, view: RunView) -> None:
        mask, pin = differing(view.sides[0].frame, view.frame), self._lab.pin
        fork = pin.fork_for(self._lab.setup) if pin else None
        share = f"{mask.mean():.1%} of the pixels differ" if mask.any() else "No pixel differs"
        self.share.setText(share + (f", since the fork at step {fork.step:,}" if fork else ""))
        self.unfork.setVisible(fork is not None)
        image = indexed_image(mask.view("uint8"), [QColor(current_theme().faint), QColor(MARK)])
        self.map.setPixmap(fitted(image, _SIDE, self.devicePixelRatioF()))
