"""Rows, columns and forms, written as they look."""

from collections.abc import Iterable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from .labels import label

Box = TypeVar("Box", bound=QBoxLayout)
Piece = QWidget | QLayout | tuple[QWidget | QLayout, int] | None  # None is empty room.
Margin = int | tuple[int, int, int, int]  # Left, top, right and bottom.


def grow(piece: QWidget | QLayout, share: int = 1) -> Piece:
    """A piece of a row or a column that takes a share of the spare room."""
    return piece, share


def row(*pieces: Piece, spacing: int = 6, margin: Margin = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), pieces, spacing, margin)


def column(*pieces: Piece, spacing: int = 6, margin: Margin = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), pieces, spacing, margin)


def _filled(box: Box, pieces: Iterable[Piece], spacing: int, margin: Margin) -> Box:
    box.setSpacing(spacing)
    box.setContentsMargins(*(margin,) * 4 if isinstance(margin, int) else margin)
    for each in pieces:
        piece, share = each if isinstance(each, tuple) else (each, 0)
        if piece is None:
            box.addStretch(1)
        elif isinstance(piece, QWidget):
            box.addWidget(piece, share)
        else:
            box.addLayout(piece, share)
    return box


def form(*rows: QWidget | tuple[str, QWidget]) -> QFormLayout:
    """Each control stands beside its accessible name, unless it is given another."""
    made = QFormLayout(verticalSpacing=4, horizontalSpacing=8)
    made.setContentsMargins(0, 0, 0, 0)
    for each in rows:
        text, control = each if isinstance(each, tuple) else (each.accessibleName(), each)
        made.addRow(label(text), control)
    return made


def table_of_widgets(lines: Iterable[Iterable[QWidget]]) -> QGridLayout:
    """Close lines, whose second column takes the spare room."""
    grid = QGridLayout()
    grid.setHorizontalSpacing(8)
    grid.setVerticalSpacing(1)
    grid.setColumnStretch(1, 1)
    for down, line in enumerate(lines):
        for across, widget in enumerate(line):
            grid.addWidget(widget, down, across)
    return grid


class Card(QFrame):
    """A surface with a border."""

    def __init__(self, name: str = "", role: str = "card") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setProperty("role", role)


def as_widget(layout: QLayout, card: bool = False) -> QFrame:
    """A layout as a widget."""
    frame = Card() if card else QFrame()
    frame.setLayout(layout)
    return frame


def scrolling(content: QWidget, width: int = 0) -> QScrollArea:
    """A `width` is in heights of a line of text."""
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setWidget(content)
    content.setAutoFillBackground(False)
    area.viewport().setAutoFillBackground(False)
    if width:
        area.setFixedWidth(width * area.fontMetrics().height())
    return area
