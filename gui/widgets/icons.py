"""Icons from Lucide, in the theme's colours, and the buttons that wear them."""

from collections.abc import Callable
from functools import cache
from typing import Self

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QMenu, QPushButton, QWidget, QWidgetAction

from ...resources import RESOURCES
from .controls import refilled
from .labels import named
from .theme import current_theme

_DOTS = 72  # Enough for the densest screen.


@cache
def icon(name: str, colour: str, fill: str = "none") -> QIcon:
    drawing = (RESOURCES / "icons" / "lucide" / f"{name}.svg").read_text(encoding="utf-8")
    drawing = drawing.replace("currentColor", colour).replace('fill="none"', f'fill="{fill}"')
    picture = QPixmap(_DOTS, _DOTS)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        QSvgRenderer(QByteArray(drawing.encode())).render(painter)
    return QIcon(picture)


class IconButton(QPushButton):
    """`role` is "tool", for an icon alone, or as for `button`, with its name beside the icon."""

    def __init__(
        self,
        picture: str,
        name: str,
        tip: str,
        pressed: Callable[[], object] | None = None,
        role: str = "tool",
        fill: str = "none",
    ) -> None:
        super().__init__("" if role == "tool" else f" {name}", autoDefault=False)
        named(self, name, f"{name}: {tip[0].lower()}{tip[1:]}" if role == "tool" else tip)
        self.setProperty("role", role)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setIconSize(QSize(20, 20) if role == "tool" else QSize(16, 16))
        self._fill = fill
        self.show_icon(picture)
        if pressed:
            self.clicked.connect(lambda: pressed())

    def show_icon(self, picture: str) -> None:
        self._picture, theme = picture, current_theme()
        colours = {"primary": theme.on_accent, "flat": theme.accent}
        colour = colours.get(self.property("role"), theme.text)
        self.setIcon(icon(picture, colour if self._fill == "none" else theme.quiet, self._fill))

    def with_menu(self, fill: Callable[[QMenu], object]) -> Self:
        """The menu is filled afresh each time that it opens."""
        self.setMenu(refilled(QMenu(self, toolTipsVisible=True), fill))
        return self

    def with_popover(self, content: QWidget) -> Self:
        menu = QMenu(self)
        holder = QWidgetAction(menu)
        holder.setDefaultWidget(content)
        menu.addAction(holder)
        menu.aboutToShow.connect(holder.changed)
        self.setMenu(menu)
        return self

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self.show_icon(self._picture)
        super().changeEvent(event)
