"""Controls, each with a tooltip and an accessible name."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QPointF, QSignalBlocker, Qt, SignalInstance
from PySide6.QtGui import QAction, QActionGroup, QKeyEvent, QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QLineEdit,
    QMenu,
    QPushButton,
    QSlider,
    QSpinBox,
    QStyle,
    QTabBar,
    QWidget,
)

from .labels import label, named
from .layouts import column

ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
ENTER = Qt.Key.Key_Return, Qt.Key.Key_Enter
DELETE = Qt.Key.Key_Delete, Qt.Key.Key_Backspace  # A Mac's delete key is Backspace.
_HANDLE = 14  # A slider's, in pixels.


def button(
    text: str, tip: str, pressed: Callable[[], object] | None = None, role: str = ""
) -> QPushButton:
    """`role` is "", "primary" or "flat". A click leaves the keyboard's focus where it was."""
    made = named(QPushButton(text), text.rstrip("…"), tip)
    made.setProperty("role", role)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setAutoDefault(False)
    if pressed:
        made.clicked.connect(lambda: pressed())
    return made


def down_while(made: QPushButton, is_down: Callable[[], bool], *signals: SignalInstance) -> None:
    """Have a button show a state, which may change with any of the signals."""
    made.setCheckable(True)
    made.setChecked(is_down())
    for signal in (made.clicked, *signals):
        signal.connect(lambda: made.setChecked(is_down()))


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
    made.setShortcuts(list(map(QKeySequence, keys)))
    made.triggered.connect(lambda: act())
    return made


def list_options(
    menu: QMenu, options: Mapping[Any, str], chosen: object, choose: Callable[[Any], object]
) -> list[QAction]:
    """An entry for each value, with a mark at the chosen one."""
    group = QActionGroup(menu)
    for value, text in options.items():
        entry = group.addAction(menu.addAction(text, partial(choose, value)))
        entry.setCheckable(True)
        entry.setChecked(value == chosen)
    return group.actions()


def check(text: str, tip: str, changed: Callable[[bool], object] | None = None) -> QCheckBox:
    """`changed` is called for the user's clicks, and not for setChecked."""
    made = named(QCheckBox(text), text, tip)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if changed:
        made.clicked.connect(lambda: changed(made.isChecked()))
    return made


def text_box(name: str, tip: str, placeholder: str = "") -> QLineEdit:
    return named(QLineEdit(placeholderText=placeholder), name, tip)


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
    made = named(_Spin(minimum=low, maximum=high, suffix=suffix), name, tip)
    made.setKeyboardTracking(False)
    made.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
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
    made = named(_Slider(Qt.Orientation.Horizontal), name, tip)
    made.setRange(low, high)
    made.setValue(value)
    made.valueChanged.connect(changed)
    return made


def show_value(control: QSpinBox | QDoubleSpinBox | QSlider, value: Any, most: int = -1) -> None:
    """Set the value, and if it is given the maximum, as no change of the user's."""
    with QSignalBlocker(control):
        if most >= 0:
            control.setMaximum(most)
        if control.value() != value:
            control.setValue(value)


class Choice(QComboBox):
    """One of some values, each with its text. Only the user's choice calls `chosen`."""

    def __init__(
        self,
        name: str,
        tip: str,
        options: Mapping[Any, str],
        chosen: Callable[[Any], object] | None = None,
        letters: int = 8,
    ) -> None:
        super().__init__(minimumContentsLength=letters)
        named(self, name, tip).offer(options)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        if chosen:
            self.activated.connect(lambda: chosen(self.value))

    def offer(self, options: Mapping[Any, str]) -> None:
        self.values = list(options)
        self.clear()
        self.addItems(list(options.values()))

    @property
    def value(self) -> Any:
        return self.values[self.currentIndex()]

    @value.setter
    def value(self, value: Any) -> None:
        self.setCurrentIndex(self.values.index(value))


def tabs(name: str, tip: str, titles: Iterable[str]) -> QTabBar:
    made = named(QTabBar(drawBase=False, expanding=False), name, tip)
    for title in titles:
        made.addTab(title)
    return made


class Reading(QWidget):
    """A measurement under its name."""

    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        self._value = label("…", "strong", wrap=True)
        named(self, name, tip).setLayout(column(label(name, "quiet"), self._value, spacing=0))

    def show_value(self, value: object) -> None:
        """None is a value that is not known yet."""
        self._value.setText("…" if value is None else str(value))

    def text(self) -> str:
        return self._value.text()
