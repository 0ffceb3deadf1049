"""The column beside the layers: the two measures, and under them, the panel that is open."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPushButton, QStackedWidget, QWidget

from ...widgets.icons import IconButton
from ...widgets.layouts import as_widget, column, row, scrolling
from ..measures.measure_card import MeasureCard
from .panel import Panel

_LINES_FOR_ALL = 62  # With this many lines of height, the cards stay whole over an open panel.


class Sidebar(QWidget):
    """A panel with a card opens from it, and any other from a button."""

    changed = Signal()

    def __init__(self, panels: Sequence[Panel], cards: dict[Panel, MeasureCard]) -> None:
        super().__init__()
        self._panels, self._cards = list(panels), cards
        self.opened: Panel | None = None
        self.buttons: dict[Panel, QPushButton] = {}
        self._pages = QStackedWidget()
        self._pages.setProperty("role", "card")
        for panel in panels:
            self._pages.addWidget(scrolling(panel))
            if card := cards.get(panel):
                card.opened.connect(partial(self.toggle, panel))
            else:
                toggle = partial(self.toggle, panel)
                self.buttons[panel] = IconButton(panel.icon, panel.title, panel.tip, toggle, "")
                self.buttons[panel].setCheckable(True)
        self.button_row = as_widget(row(*self.buttons.values(), spacing=4))
        self._box = column(*cards.values(), self._pages, self.button_row, spacing=8)
        self.setLayout(self._box)
        self._arrange()

    def open(self, panel: Panel | None) -> None:
        self.opened = panel
        self._arrange()
        self.changed.emit()
        if panel and panel.tool:
            panel.display.use(panel.tool)

    def toggle(self, panel: Panel) -> None:
        self.open(None if panel is self.opened else panel)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        is_short = self.height() < _LINES_FOR_ALL * self.fontMetrics().height()
        folded = self.opened is not None and is_short
        if self.opened:
            self._pages.setCurrentIndex(self._panels.index(self.opened))
        self._pages.setVisible(self.opened is not None)
        for panel, card in self._cards.items():
            card.fold(folded, panel is self.opened)
            self._box.setStretchFactor(card, 0 if folded else 1)
        self._box.setStretchFactor(self._pages, 2)
        for panel, button in self.buttons.items():
            button.setChecked(panel is self.opened)
