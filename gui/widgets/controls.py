"""Controls, each with a tooltip and an accessible name, and labels in which text stays text."""

import html
from collections.abc import Callable, Iterable
from typing import Protocol, Self, TypeVar

from PySide6.QtCore import QEvent, QPointF, QSignalBlocker, Qt, SignalInstance
from PySide6.QtGui import (
    QAction,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QStyle,
    QVBoxLayout,
    QWidget,
)

from ...model.jobs import Progress

Control = TypeVar("Control", bound=QWidget)
Box = TypeVar("Box", bound=QBoxLayout)
Piece = QWidget | QLayout | None  # None stretches.

_HANDLE = 14  # A slider's, in pixels.


def tip_text(text: str) -> str:
    """Plain text as a tooltip, which Qt would otherwise take for HTML."""
    return f"<qt>{html.escape(text)}</qt>".replace("\n", "<br>")


def menu_text(text: str) -> str:
    """Plain text for a menu or a button, where & would mark a key."""
    return text.replace("&", "&&")


def described(control: Control, name: str, tip: str) -> Control:
    control.setAccessibleName(name)
    control.setAccessibleDescription(tip)
    control.setToolTip(tip and tip_text(tip))
    return control


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """`role` is "", "quiet", "strong", "heading", or the larger "title", "lead" and "figure"."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    return made


def unclaiming(control: Control) -> Control:
    """Let a control be cut short, so that a long name cannot widen the window."""
    control.setSizePolicy(QSizePolicy.Policy.Ignored, control.sizePolicy().verticalPolicy())
    return control


class Elided(QLabel):
    """One line, which ends in … where it does not fit. Its tooltip has all of it."""

    def __init__(self, role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        unclaiming(self).setProperty("role", role)

    def setText(self, text: str) -> None:
        if text != self.text():
            super().setText(text)
            self.setToolTip(text and tip_text(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        box = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, box.width())
        with QPainter(self) as painter:
            painter.drawText(box, self.alignment(), text)


def button(
    text: str, tip: str, pressed: Callable[[], object] | None = None, role: str = ""
) -> QPushButton:
    """`role` is "", "primary" or "flat". A click leaves the keyboard's focus where it was."""
    made = described(QPushButton(text), text.rstrip("…"), tip)
    made.setProperty("role", role)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setAutoDefault(False)
    if pressed:
        made.clicked.connect(lambda: pressed())
    return made


def menu_button(text: str, tip: str, fill: Callable[[QMenu], object]) -> QPushButton:
    """The menu is filled afresh each time that it opens."""
    made = button(text, tip, role="menu")
    made.setMenu(refilled(QMenu(made), fill))
    return made


def refilled(menu: QMenu, fill: Callable[[QMenu], object]) -> QMenu:
    def refill() -> None:
        menu.clear()
        for submenu in menu.findChildren(QMenu):
            submenu.deleteLater()
        fill(menu)

    menu.aboutToShow.connect(refill)
    return menu


def action(owner: QWidget, text: str, act: Callable[[], object], *keys: str) -> QAction:
    made = QAction(text, owner)
    made.setShortcuts([QKeySequence(key) for key in keys])
    made.triggered.connect(lambda: act())
    return made


def switch(owner: QWidget, text: str, changed: Callable[[bool], object], *keys: str) -> QAction:
    """An action that is on or off."""
    made = action(owner, text, lambda: changed(made.isChecked()), *keys)
    made.setCheckable(True)
    return made


def check(text: str, tip: str, changed: Callable[[bool], object] | None = None) -> QCheckBox:
    """`changed` hears the user alone, not setChecked."""
    made = described(QCheckBox(text), text, tip)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if changed:
        made.clicked.connect(lambda: changed(made.isChecked()))
    return made


class _Spin(QSpinBox):
    def event(self, event: QEvent) -> bool:
        """Letters, Space, Undo and Redo stay the window's keys."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            plain = not event.modifiers() & Qt.KeyboardModifier.ControlModifier
            undoes = event.key() in (Qt.Key.Key_Z, Qt.Key.Key_Y)
            if undoes or (plain and (event.text().isalpha() or event.text() == " ")):
                event.ignore()
                return False
        return super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling past a setting must not change it."""
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()


def spin(
    name: str,
    tip: str,
    low: int,
    high: int,
    value: int = 0,
    changed: Callable[[int], object] | None = None,
    suffix: str = "",
) -> QSpinBox:
    """A typed number counts once it is whole. Use `show_value` to set one without `changed`."""
    made = described(_Spin(minimum=low, maximum=high), name, tip)
    made.setKeyboardTracking(False)
    made.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    made.setSuffix(suffix)
    made.setValue(value)
    if changed:
        made.valueChanged.connect(changed)
    return made


class _Slider(QSlider):
    def mousePressEvent(self, event: QMouseEvent) -> None:
        """The handle comes to the mouse, in place of creeping towards it."""
        at, span = round(event.position().x()) - _HANDLE // 2, self.width() - _HANDLE
        value = QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), at, span)
        self.setValue(value)
        # Between far stops the handle is not under the mouse, so it is pressed where it now is.
        x = QStyle.sliderPositionFromValue(self.minimum(), self.maximum(), value, span)
        where = QPointF(x + _HANDLE / 2, self.height() / 2)
        how = event.button(), event.buttons(), event.modifiers()
        super().mousePressEvent(QMouseEvent(event.type(), where, self.mapToGlobal(where), *how))


def slider(
    name: str, tip: str, low: int, high: int, value: int, changed: Callable[[int], object]
) -> QSlider:
    made = described(_Slider(Qt.Orientation.Horizontal), name, tip)
    made.setRange(low, high)
    made.setValue(value)
    made.valueChanged.connect(changed)
    return made


def show_value(control: QSpinBox | QSlider, value: int) -> None:
    if control.value() != value:
        with QSignalBlocker(control):
            control.setValue(value)


def choice(
    name: str, tip: str, items: Iterable[str] = (), chosen: Callable[[int], object] | None = None
) -> QComboBox:
    """`chosen` hears the user alone, not setCurrentIndex."""
    made = described(QComboBox(), name, tip)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    made.setMinimumContentsLength(8)
    made.addItems(list(items))
    if chosen:
        made.activated.connect(chosen)
    return made


class Reading(QWidget):
    """A measurement under its name."""

    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        described(self, name, tip)
        self._name, self._value = label(name, "quiet"), label(role="strong", wrap=True)
        self.setLayout(column(self._name, self._value, spacing=0))
        self.show_value(None)

    def show_value(self, value: object, name: str = "") -> None:
        """None is a value that is not known yet."""
        self._value.setText("…" if value is None else str(value))
        if name:
            self._name.setText(name)

    def text(self) -> str:
        return self._value.text()


class Working(Protocol):
    """Work in the background, such as an Analysis."""

    @property
    def progress(self) -> SignalInstance: ...

    @property
    def busy_changed(self) -> SignalInstance: ...


class ProgressLine(QProgressBar):
    """A thin bar that keeps its place while hidden, so that nothing jumps."""

    def __init__(self, name: str) -> None:
        super().__init__(textVisible=False, maximum=1000)
        described(self, name, name).setFixedHeight(4)
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.setSizePolicy(policy)
        self.hide()

    def show_progress(self, progress: Progress[object]) -> None:
        self.setValue(round(1000 * min(progress.done / (progress.total or 1), 1)))
        self.show()

    def follow(self, analysis: Working) -> Self:
        analysis.progress.connect(self.show_progress)
        analysis.busy_changed.connect(self._show_busy)
        return self

    def _show_busy(self, busy: bool) -> None:
        self.hide()  # Or `reset` would repaint the window there and then.
        self.reset()
        self.setVisible(busy)


def row(*pieces: Piece, spacing: int = 6, margin: int = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), pieces, spacing, margin)


def column(*pieces: Piece, spacing: int = 6, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), pieces, spacing, margin)


def _filled(box: Box, pieces: Iterable[Piece], spacing: int, margin: int) -> Box:
    box.setSpacing(spacing)
    box.setContentsMargins(margin, margin, margin, margin)
    for piece in pieces:
        if piece is None:
            box.addStretch(1)
        elif isinstance(piece, QWidget):
            box.addWidget(piece)
        else:
            box.addLayout(piece)
    return box


def form(*rows: tuple[str, QWidget]) -> QFormLayout:
    made = QFormLayout(verticalSpacing=4, horizontalSpacing=8)
    made.setContentsMargins(0, 0, 0, 0)
    for text, control in rows:
        made.addRow(label(text), control)
    return made


def stretched(box: Box, *stretches: int) -> Box:
    for index, stretch in enumerate(stretches):
        box.setStretch(index, stretch)
    return box


def holding(layout: QLayout, card: bool = False) -> QFrame:
    """A layout as a widget; a card has a surface and a border."""
    frame = QFrame()
    frame.setProperty("role", "card" if card else "")
    frame.setLayout(layout)
    return frame


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    content.setAutoFillBackground(False)
    area.viewport().setAutoFillBackground(False)
    return area
