"""The button that begins a comparison, and the bar that says how A and B differ."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPixmap
from PySide6.QtWidgets import QLabel, QWidget

from ....model.jobs import Job, at_once
from ....model.network.runs.comparison import differing
from ....model.network.runs.differences import differences
from ...widgets.controls import Elided, column, described, holding, row, stretched, tip_text
from ...widgets.icons import IconButton
from ...widgets.pixels import indexed_image
from ...widgets.theme import MARK, colours
from ..canvas.layers import Layers
from ..canvas.overlays import Overlay, OverlayKind, marked
from ..document.lab import Lab
from ..document.simulation import View
from . import pinning

_SIDE = 49
_MOST_LINES = 2
_SAME = "The networks are the same so far. Any change goes to B."


def _overlay(view: View) -> Job[Overlay]:
    mask = differing(view.sides[0].frame, view.frame)
    return at_once(lambda: marked(mask, f"Pink: the {mask.sum():,} pixels where A and B differ"))


DIFFERENCES = OverlayKind("Differences", "The pixels where B differs from A", _overlay)


class CompareButton(IconButton):
    def __init__(self, lab: Lab) -> None:
        tip = "Pin this network as A, and change a copy, B, on the same cue, noise and coins (P)"
        super().__init__("columns-2", "Compare", tip, partial(pinning.toggle, lab), role="")
        self.setCheckable(True)
        lab.changed.connect(lambda: self.setChecked(lab.pin is not None))


class CompareBar(QWidget):
    def __init__(self, lab: Lab, layers: Layers) -> None:
        super().__init__(accessibleName="Comparison")
        self._lab, self._layers = lab, layers
        self.map = described(QLabel(), "Differing pixels", "Pink is where A and B differ")
        self.map.setFixedSize(_SIDE, _SIDE)
        self.share, self.lines = Elided("strong"), [Elided() for _ in range(_MOST_LINES)]
        tip = "Mark the differing pixels on B"
        self.mark = IconButton("diff", "Differences", tip, self._toggle_overlay, role="")
        self.mark.setCheckable(True)
        tip = "Give B the state that A has at the step on show, and replay each change from there"
        self.fork = IconButton("git-fork", "Fork here", tip, partial(pinning.fork_here, lab), "")
        tip = "Compare the two from step 0 again"
        self.unfork = IconButton(
            "rotate-ccw", "From the start", tip, partial(pinning.fork_at_start, lab)
        )
        tip = "Pin B, and edit A"
        self.swap = IconButton("arrow-left-right", "Swap", tip, partial(pinning.swap, lab))
        tip = "Keep B alone (P)"
        self.end = IconButton("x", "Stop comparing", tip, partial(pinning.toggle, lab))
        words = column(None, self.share, *self.lines, None, spacing=0)
        buttons = row(self.mark, self.fork, self.unfork, self.swap, self.end, spacing=3)
        box = stretched(row(self.map, words, buttons, spacing=10), 0, 1)
        box.setContentsMargins(6, 4, 6, 4)
        self.setLayout(outer := column(holding(box, card=True)))
        outer.setContentsMargins(0, 6, 0, 0)
        lab.pinned.connect(self._offer_overlay)
        lab.watch(self, [lab.described, lab.pinned], self._show_words)
        lab.watch(self, [lab.moved], self._show_pixels, delay_ms=30)
        layers.overlays_changed.connect(
            lambda: self.mark.setChecked(layers.overlay_kind is DIFFERENCES)
        )

    def _toggle_overlay(self) -> None:
        self._layers.show_overlay(None if self._layers.overlay_kind is DIFFERENCES else DIFFERENCES)

    def _offer_overlay(self) -> None:
        layers = self._layers
        layers.overlay_kinds = [kind for kind in layers.overlay_kinds if kind is not DIFFERENCES]
        if self._lab.pin:
            layers.overlay_kinds.append(DIFFERENCES)
        elif layers.overlay_kind is DIFFERENCES:
            layers.show_overlay(None)

    def _show_words(self, view: View) -> None:
        found = differences(view.sides[0].network.description, view.network.description) or (_SAME,)
        texts = *found[: _MOST_LINES - 1], "; ".join(found[_MOST_LINES - 1 :])
        for line, text in zip(self.lines, texts, strict=True):
            line.setText(text)
            line.setToolTip(tip_text("\n".join(found)))
            line.setVisible(bool(text))
        self.setAccessibleDescription("\n".join(found))

    def _show_pixels(self, view: View) -> None:
        mask, pin = differing(view.sides[0].frame, view.frame), self._lab.pin
        fork = pin.fork_for(self._lab.setup) if pin else None
        share = f"{mask.mean():.1%} of the pixels differ" if mask.any() else "No pixel differs"
        self.share.setText(share + (f", since the fork at step {fork.step:,}" if fork else ""))
        self.unfork.setVisible(fork is not None)
        image = indexed_image(mask.view("uint8"), [QColor(colours().faint), QColor(MARK)])
        side = round(_SIDE * self.devicePixelRatioF())
        picture = QPixmap.fromImage(image).scaled(
            side,
            side,
            Qt.AspectRatioMode.KeepAspectRatio,
            Qt.TransformationMode.SmoothTransformation,
        )
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        self.map.setPixmap(picture)
