"""Maps of the integrated information of small patches, as overlays on the dynamic layer."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from ....model.integration.phi2008.repertoires import TOLERANCE
from ....model.integration.phi_map import MAX_PATCH_SIDE, PhiMap, phi_map
from ....model.jobs import Job, Progress
from ....model.network.overlays import Overlay
from ...analysis import ProgressLine
from ...phi.findings import PHI, PHI_S, PhiMeasure
from ...widgets.controls import Choice
from ...widgets.labels import label
from ...widgets.layouts import column, row
from ..canvas.layer_display import LayerDisplay
from ..canvas.overlays import OverlayKind
from ..document.simulation import RunView

_SIDES = range(2, MAX_PATCH_SIDE + 1)


class PhiMaps(QWidget):
    def __init__(self, display: LayerDisplay) -> None:
        super().__init__()
        self._overlays, self._side = display.overlays, _SIDES[0]
        self.boxes = {}
        for measure in (PHI_S, PHI):
            symbol = measure.symbol
            tip = f"The {symbol} of each small patch of the layer. It needs local wiring."
            make = partial(self._iter_overlay, measure)
            kind = OverlayKind(f"map-{measure.name}", f"{symbol} of patches", tip, make)
            self.boxes[measure.name] = box = display.overlays.add(kind)
            box.setText(symbol)
            box.setAccessibleName(f"Map of {kind.title}")
        sizes = {side: f"{side}×{side}" for side in _SIDES}
        self.size_choice = Choice("Patch", "Larger patches take far longer", sizes, self._resize, 3)
        controls = row(label("Map of patches"), *self.boxes.values(), None, self.size_choice)
        self.legend = label(role="quiet", wrap=True)
        progress = ProgressLine("Overlay", display.overlays.making)
        self.setLayout(column(controls, progress, self.legend, spacing=2))
        display.overlays.changed.connect(self._explain)

    def _explain(self) -> None:
        """The status bar has it too, but not while neurons are being picked."""
        is_ours = any(box.isChecked() for box in self.boxes.values())
        self.legend.setText(self._overlays.legend * is_ours)
        self.legend.setVisible(is_ours)

    def _resize(self, side: int) -> None:
        self._side = side
        self._overlays.choose(self._overlays.kind)

    def _iter_overlay(self, measure: PhiMeasure, view: RunView) -> Job[Overlay]:
        frame = view.frame
        given = view.network, frame.state, frame.image, frame.control
        for progress in phi_map.job(*given, side=self._side, measure=measure.name):
            found, is_whole = progress.result, progress.done == progress.total
            overlay = _overlay(found, measure.symbol, is_whole) if found else None
            yield Progress(progress.done, progress.total, overlay)


def _overlay(found: PhiMap, symbol: str, is_whole: bool) -> Overlay:
    """The colour spans the values that there are, as patches often differ little."""
    bits, patch = found.overlay(), f"{found.side}×{found.side} patch"
    low, high = np.nan_to_num([np.fmin.reduce(bits, None), np.fmax.reduce(bits, None)])
    low *= high - low > TOLERANCE
    legend = f"The {symbol} of each {patch}, from {low:.3g} (clear) to {high:.3g} bits (pink)"
    if not is_whole:
        legend += ", so far"
    elif not high:
        legend = f"No {patch} has any {symbol}"
    if is_whole and (undefined := np.isnan(found.values).sum()):
        legend += f"; it is undefined in {undefined:,} of {found.values.size:,}"
    legend += "; these are estimates" * (not found.exact)
    return Overlay.graded(np.nan_to_num(bits - low) / (high - low or 1), legend)
