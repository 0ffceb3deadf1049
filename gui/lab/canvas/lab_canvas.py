"""The two layers side by side, each with its heading and its tools."""

from functools import partial
from math import ceil

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QTextOption
from PySide6.QtWidgets import QGridLayout, QPushButton, QSizePolicy, QWidget

from ....model.arrays import UNDRAWN
from ....model.network.drawing import blank
from ...analysis import ProgressLine
from ...widgets.controls import button, down_while
from ...widgets.labels import Elided, named
from ...widgets.layouts import as_widget, column, grow, row
from ...widgets.painter import Painter, tinted
from ...widgets.theme import current_theme
from ..comparing.bar import CompareBar
from ..comparing.pinned_layer import PinnedLayer
from ..document.lab import Lab
from .brush import Brush
from .layer_display import LayerDisplay
from .layer_grid import BORDER, LayerGrid, fitting_cell
from .layer_view import LayerView
from .toolbars import DrawingToolbar, ViewingToolbar
from .verdict import VerdictView

_CONTROLS = (
    ("Copy", "The control signal C at 0: the dynamic layer copies the input (C)"),
    ("Recall", "The control signal C at 1: the dynamic layer recalls a memory (C)"),
)
_INVITATION = "Draw here,\nor drag in a memory or a picture"
_HINT = "Click a memory to trace it, or drag it to a layer. Scroll over a layer to zoom."
_GAP, _WIDEST_BETWEEN = 4, 28
_LEAST_WIDTH = 300  # Of a heading, over a layer that is narrower.
_LEAST_CUE = 200  # In a comparison the cue gives way to the two dynamic layers, down to this.


class LabCanvas(QWidget):
    def __init__(self, lab: Lab, display: LayerDisplay, brush: Brush) -> None:
        super().__init__()
        self._lab, self._display = lab, display
        self.left = named(LayerView(display, False), "Input layer", "")
        self.dynamic = named(LayerView(display, True), "Dynamic layer", "")
        self.left_toolbar = DrawingToolbar(lab, display, brush)
        self.dynamic_toolbar = ViewingToolbar(lab, display)
        self.verdict = VerdictView(lab, display)
        self.pinned_verdict = VerdictView(lab, display, "A")
        self.pinned, self.comparing = PinnedLayer(lab, display), CompareBar(lab, display)
        self.controls = [self._control_button(value) for value in (0, 1)]
        self._switch = as_widget(row(*self.controls, spacing=2))
        self._title, self._subtitle = Elided("figure"), Elided("quiet")
        self._heading = row(grow(column(self._title, self._subtitle, spacing=0)), self._switch)
        self._training = ProgressLine("Training")
        self._fitted: object = None

        self._grid = grid = QGridLayout(self)
        grid.setSpacing(0)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.addLayout(self._heading, 1, 3)
        self._cue_box = column(self.left, None, spacing=0)
        grid.addLayout(self._cue_box, 3, 3)
        grid.addWidget(self.pinned_verdict, 1, 5)
        grid.addWidget(self.verdict, 1, 7)
        grid.addWidget(self._training, 2, 7)
        grid.addWidget(self.left_toolbar, 3, 1)
        grid.addWidget(self.pinned, 3, 5)
        grid.addWidget(self.dynamic, 3, 7)
        grid.addWidget(self.dynamic_toolbar, 3, 9)
        grid.addWidget(self.comparing, 4, 3, 1, 5)
        grid.setColumnMinimumWidth(2, _GAP)
        grid.setColumnMinimumWidth(8, _GAP)
        grid.setColumnStretch(0, 1)
        grid.setColumnStretch(10, 1)
        grid.setRowStretch(0, 1)
        grid.setRowStretch(5, 1)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumSize(2 * _LEAST_WIDTH + 90, 280)

        display.decorate(None, self._paint_invitation)
        lab.training.connect(self._training.show_progress)
        lab.viewed.connect(self._training.hide)
        lab.network_changed.connect(self._fit)
        lab.pinned.connect(self._fit)
        for signal in (lab.network_changed, lab.viewed, display.changed):
            signal.connect(self._show)
        lab.changed.connect(self._show_cue)
        self._show()
        self._fit()

    @property
    def hint(self) -> str:
        if taught := self._display.teaching:
            return taught.overlay.legend
        return self._display.tool.hint or self._display.overlays.legend or _HINT

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._fit()
        return super().event(event)

    def _fit(self) -> None:
        """The layers take all the room that they can fill, and their tools stay beside them."""
        toolbars = (
            toolbar
            for toolbar in (self.left_toolbar, self.dynamic_toolbar)
            if not toolbar.isHidden()
        )
        across = self.width() - sum(toolbar.sizeHint().width() for toolbar in toolbars) - 2 * _GAP
        down = self.height() - self.verdict.sizeHint().height() - self._training.height()
        count = 3 if self._lab.pin else 2
        for each in (self.pinned, self.pinned_verdict, self.comparing):
            each.setVisible(count == 3)
        room = across - (count - 1) * _GAP
        if count == 2:
            least = QSize(_LEAST_WIDTH, self.left_toolbar.sizeHint().height())
            cue = size = self._layer_size(room // 2, down).expandedTo(least)
        else:
            down -= self.comparing.sizeHint().height()
            size = self._layer_size(max(room // 3, (room - _LEAST_CUE) // 2), down)
            size = size.expandedTo(QSize(min(_LEAST_WIDTH, (room - _LEAST_CUE) // 2), 0))
            cue = self._layer_size(min(size.width(), room - 2 * size.width()), size.height())
            cue = cue.expandedTo(QSize(_LEAST_CUE, 0))
        spare = across - cue.width() - (count - 1) * size.width()
        between = max(_GAP, min(_WIDEST_BETWEEN, spare // (count - 1)))
        if (fitted := (cue, size, between, count)) != self._fitted:
            self._fitted = fitted
            self._grid.setColumnMinimumWidth(4, between)
            self._grid.setColumnMinimumWidth(6, between * (count - 2))
            self.left.setFixedSize(cue)
            is_under = cue.width() < size.width() and cue.height() < size.height()
            self._switch.setContentsMargins(0, 2 * _GAP * is_under, 0, 0)
            (self._cue_box if is_under else self._heading).insertWidget(1, self._switch)
            self.pinned.setFixedSize(size)
            self.dynamic.setFixedSize(size)

    def _layer_size(self, width: int, height: int) -> QSize:
        shape = rows, columns = self._lab.setup.description.size
        cell = fitting_cell(shape, width, height, self.devicePixelRatioF())
        return QSize(ceil(columns * cell) + 2 * BORDER, ceil(rows * cell) + 2 * BORDER)

    def _paint_invitation(self, painter: Painter, layer: LayerGrid) -> None:
        is_bare = self._display.tool is self._display.usual_tool and not self._display.traced
        if is_bare and layer is self.left and layer.pixels.min() == UNDRAWN:
            wrapped = QTextOption(Qt.AlignmentFlag.AlignCenter)
            painter.use(tinted(current_theme().text, 0.7))
            painter.drawText(layer.area.adjusted(12, 0, -12, 0), _INVITATION, wrapped)

    def _control_button(self, value: int) -> QPushButton:
        made = button(*_CONTROLS[value], partial(self._lab.set_control, value))
        made.setAccessibleName(f"{made.text()}, C = {value}")
        down_while(made, lambda: self._lab.setup.control == value, self._lab.changed)
        return made

    def _show(self) -> None:
        setup, view, display = self._lab.setup, self._lab.view, self._display
        self._show_cue()
        if taught := display.teaching:
            self.dynamic.show_pixels(taught.pixels, overlay=taught.overlay)
        elif display.overlays.shown:
            frame, overlay = display.overlays.shown
            self.dynamic.show_pixels(frame.state, overlay=overlay)
        elif view and view.frame.shape == setup.description.size:
            self.dynamic.show_pixels(view.frame.state)
        else:
            self.dynamic.show_pixels(blank(setup.description.size))

    def _show_cue(self) -> None:
        """All that a stroke changes at once. The dynamic layer follows with the next view."""
        setup, view, display = self._lab.setup, self._lab.view, self._display
        self._show_heading()
        if taught := display.teaching:
            self.left.show_pixels(taught.pixels)
            return
        network, names, under = self._lab.network, setup.description.names, None
        if display.traced in names and view and view.frame.shape == setup.description.size:
            known = (network or view.network).taught  # The last network's, so that it is steady.
            under = dict(zip(known.names, known.layers, strict=True)).get(display.traced)
        self.left.show_pixels(setup.drawing, under)

    def _show_heading(self) -> None:
        setup, traced = self._lab.setup, self._display.traced
        has_input = setup.image is not None
        self._switch.setVisible(has_input)
        title = "Input" if has_input else "Start"
        if self._display.teaching:
            title, subtitle = "Memory", "The picture that is being taught"
        elif traced in setup.description.names:
            subtitle = f"Trace the dark parts of {traced}"
        elif not has_input:
            subtitle = "Grey starts as noise."
        else:
            subtitle = "Draw here. Grey is undrawn."
        self._title.setText(title)
        self._subtitle.setText(subtitle)
