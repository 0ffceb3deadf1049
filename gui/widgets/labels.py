"""Words on the screen. Users' text stays text, where Qt would take it for HTML."""

import html
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

Control = TypeVar("Control", bound=QWidget)


def tip_text(text: str) -> str:
    """Plain text as a tooltip, which Qt would otherwise take for HTML."""
    return f"<qt>{html.escape(text)}</qt>".replace("\n", "<br>")


def menu_text(text: str) -> str:
    """Plain text for a menu or a button, where & would mark a key."""
    return text.replace("&", "&&")


def sentence(clause: str) -> str:
    return f"{clause[:1].upper()}{clause[1:]}."


def named(control: Control, name: str, tip: str) -> Control:
    """Give a control its accessible name, and its tooltip."""
    control.setAccessibleName(name)
    control.setAccessibleDescription(tip)
    control.setToolTip(tip and tip_text(tip))
    return control


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """`role` is "", "quiet", "strong", "heading", or the larger "title", "lead" and "figure"."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    return made


def shrinkable(control: Control) -> Control:
    """Let a control be cut short, so that a long name cannot widen the window."""
    control.setSizePolicy(QSizePolicy.Policy.Ignored, control.sizePolicy().verticalPolicy())
    return control


class Elided(QLabel):
    """One line, which ends in … where it does not fit. Its tooltip has all of it."""

    def __init__(self, role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        shrinkable(self).setProperty("role", role)

    def setText(self, text: str) -> None:
        if text != self.text():
            super().setText(text)
            self.setToolTip(text and tip_text(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        box = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, box.width())
        with QPainter(self) as painter:
            painter.drawText(box, self.alignment(), text)
