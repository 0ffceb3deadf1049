"""The wiring at a glance: a picture of a neuron's wires, sliders, cuts, and the rest under More."""

from bisect import bisect_left
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QWidget

from ...widgets.controls import down_while, show_value, slider
from ...widgets.icons import IconButton
from ...widgets.labels import label
from ...widgets.layouts import Card, column, grow, row, table_of_widgets
from ...widgets.painter import Painter
from ..canvas.cuts import CutTool
from ..canvas.layer_display import LayerDisplay
from ..canvas.layer_grid import LayerGrid
from ..canvas.wires import WirePicture
from ..comparing import pinning
from ..document.lab import Lab
from .connectivity import PATCHES, Connectivity
from .rule_choice import RuleChoice

_COUNTS = (0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768)
# Fine near 0, where a few wires already bind the two sides.
_SHARES = (0, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1)
_SLIDERS: dict[str, tuple[str, str, tuple[float, ...]]] = {
    "random": ("Random wires", "Nf: a neuron's wires from anywhere in its layer", _COUNTS[:17]),
    "patch": ("Local patch", "The square of neighbours that a neuron reads", PATCHES[:14]),
    "input_wires": ("Input wires", "Wires from the input, which let few strokes count", _COUNTS),
    "cut_share": ("Cut passes", "The share of the wires across a cut that it lets by", _SHARES),
}


class WiringBar(Card):
    """While the mouse is over the picture or a slider, the wires also show on the layers."""

    def __init__(self, lab: Lab, display: LayerDisplay) -> None:
        super().__init__("Wiring")
        self._lab, self._display = lab, display
        self.picture, cut_tool = WirePicture(lab), CutTool(lab, display)
        self.settings = Connectivity(lab, cut_tool)
        self.sliders, self._values, self._names = {}, {}, {}
        for key, (name, tip, stops) in _SLIDERS.items():
            self.sliders[key] = slider(name, tip, 0, len(stops) - 1, 0, partial(self._slide, key))
            self.sliders[key].setPageStep(1)
            self.sliders[key].setMinimumWidth(76)
            self.sliders[key].setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self._names[key], self._values[key] = label(name, "quiet"), label(role="strong")
        self._grid = table_of_widgets(map(self._line, _SLIDERS))
        tip = "Draw, move or delete a cut: two regions that no wire joins"
        self.cut = display.tool_button(cut_tool, "Cut", tip, "scissors")
        tip = "Exact numbers, the layer's size, the input layer, the random seed"
        self.more = IconButton("sliders-horizontal", "More", tip, role="")
        self.more.with_popover(self.settings)
        tip = "Pin this network as A, and change a copy, B, on the same cue, noise and coins (P)"
        self.compare = IconButton("columns-2", "Compare", tip, partial(pinning.toggle, lab), "")
        down_while(self.compare, lambda: lab.pin is not None, lab.changed)
        self.rule = RuleChoice(lab)
        pairs = (self.rule, self.compare), (self.cut, self.more)
        buttons = row(*(column(*pair, spacing=3) for pair in pairs), spacing=3)
        self.setLayout(
            row(self.picture, grow(self._grid), buttons, spacing=10, margin=(8, 4, 8, 4))
        )
        self._shows_wires = False
        for each in (self.picture, *self.sliders.values()):
            each.installEventFilter(self)
        display.decorate(None, self._paint)
        lab.changed.connect(self._show)
        self._show()

    def present(self, presenting: bool) -> None:
        """In large type, two buttons give up their words, to leave room for the memories."""
        self.rule.show_name(not presenting)
        self.compare.setText("" if presenting else " Compare")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Enter, QEvent.Type.Leave):
            self._shows_wires = event.type() == QEvent.Type.Enter
            self._display.changed.emit()
        return False

    def _line(self, key: str) -> tuple[QWidget, ...]:
        return self._names[key], self.sliders[key], self._values[key]

    def _paint(self, painter: Painter, layer: LayerGrid) -> None:
        if self._shows_wires:
            self.picture.paint_on(painter, layer)

    def _slide(self, key: str, stop: int) -> None:
        self.settings.change(key, _SLIDERS[key][2][stop])

    def _show(self) -> None:
        description, values = self._lab.setup.description, self.settings.values
        for key, (_, _, stops) in _SLIDERS.items():
            if key in ("random", "input_wires"):  # A miniature is too small for the later stops.
                stops = tuple(stop for stop in stops if stop < description.neurons)
            value = values[key]
            show_value(self.sliders[key], bisect_left(stops, value), most=len(stops) - 1)
            texts = {"patch": value and f"{value}×{value}", "cut_share": f"{100 * value:.3g}%"}
            self._values[key].setText(texts.get(key) or str(value))
        for piece in self._line("input_wires"):
            piece.setVisible(description.two_stage is not None)
        for piece in self._line("cut_share"):
            piece.setVisible(bool(description.wiring.cuts))
        width = self.fontMetrics().horizontalAdvance("25×25 ")
        if width != self._grid.columnMinimumWidth(2):  # Setting it lays out the whole window.
            self._grid.setColumnMinimumWidth(2, width)
