"""Panels as tabs."""

from collections.abc import Iterable

from PySide6.QtWidgets import QScrollArea, QTabWidget

from ...widgets.controls import described, scrolling
from .panel import Panel


class PanelTabs(QTabWidget):
    def __init__(self, panels: Iterable[Panel]) -> None:
        super().__init__()
        described(self.tabBar(), "Panels", "What to measure (keys 1 to 4)")
        self.setAccessibleName("Panels")
        for panel in panels:
            self.addTab(scrolling(panel), panel.title)
        self.currentChanged.connect(self._take_tool)

    def open(self, panel: Panel) -> None:
        if (index := self._index_of(panel)) is not None:
            self.setCurrentIndex(index)

    def hand_over(self, panel: Panel, other: "PanelTabs") -> None:
        if (index := self._index_of(panel)) is not None and (page := self.widget(index)):
            other.addTab(page, panel.title)

    def _panel_at(self, index: int) -> Panel | None:
        page = self.widget(index)
        panel = page.widget() if isinstance(page, QScrollArea) else None
        return panel if isinstance(panel, Panel) else None

    def _index_of(self, panel: Panel) -> int | None:
        return next((k for k in range(self.count()) if self._panel_at(k) is panel), None)

    def _take_tool(self, index: int) -> None:
        if (panel := self._panel_at(index)) and panel.tool:
            panel.layers.use(panel.tool)
