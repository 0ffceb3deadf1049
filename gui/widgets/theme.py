"""Colours and styles, in light and dark."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from ...model.network.overlays import PINK
from ...resources import RESOURCES

CHOICES = ("System", "Light", "Dark")
# For marks over pictures, in either theme: unlike any memory's colour, plain on black and white.
MARK, WIRE = PINK, "#00B8D9"


@dataclass(frozen=True)
class Theme:
    window: str
    surface: str
    button: str
    line: str
    text: str
    quiet: str
    accent: str
    on_accent: str
    chosen: str
    undrawn: str
    faint: str


LIGHT = Theme(
    window="#F3F4F6",
    surface="#FFFFFF",
    button="#FBFBFC",
    line="#CFD3DA",
    text="#1C2026",
    quiet="#5B6370",
    accent="#0B66B3",
    on_accent="#FFFFFF",
    chosen="#D6E7F7",
    undrawn="#C3CAD5",
    faint="#E4E7EC",
)
DARK = Theme(
    window="#1D2025",
    surface="#272B31",
    button="#323740",
    line="#474E59",
    text="#E7E9ED",
    quiet="#A0A8B5",
    accent="#62B0F2",
    on_accent="#10151B",
    chosen="#27486A",
    undrawn="#737E8E",
    faint="#363B44",
)

_TYPE_SCALES = {"usual": 1, "title": 1.15, "lead": 1.35, "figure": 1.6}
# Roles are set by `label`, `button` and `Card`.
_STYLE = Template("""
* { font-size: $usual; }
QLabel[role="title"] { font-size: $title; }
QLabel[role="lead"] { font-size: $lead; }
QLabel[role="figure"] { font-size: $figure; }
QLabel[role="quiet"] { color: $quiet; }
QLabel[role="heading"] { color: $quiet; font-weight: bold; }
QLabel[role="strong"], QLabel[role="title"], QLabel[role="figure"] { font-weight: bold; }
QLabel:disabled { color: #9299A5; }
QFrame[role="lesson"] { background: $surface; border-bottom: 1px solid $faint; }
QFrame[role="card"] { background: $surface; border: 1px solid $faint; border-radius: 8px; }
QPushButton { background: $button; border: 1px solid $line; border-radius: 6px; padding: 4px 9px; }
QPushButton:hover { border-color: $quiet; }
QPushButton:pressed, QPushButton:checked { background: $chosen; border-color: $accent; }
QPushButton[role="primary"] {
    background: $accent; border-color: $accent; color: $on_accent; font-weight: bold;
}
QPushButton[role="flat"] {
    background: transparent; border-color: transparent; color: $accent; padding: 0 4px;
}
QPushButton[role="tool"] { background: transparent; border-color: transparent; padding: 5px; }
QPushButton[role="tool"]:hover { background: $faint; }
QPushButton[role="tool"]:checked { background: $chosen; border-color: $accent; }
QPushButton:focus { border: 1px dashed $text; outline: none; }
QPushButton:disabled { color: #9299A5; background: $window; border-color: $faint; }
QPushButton[role="flat"]:disabled, QPushButton[role="tool"]:disabled {
    background: transparent; border-color: transparent;
}
QPushButton::menu-indicator { subcontrol-position: right center; right: 3px; }
IconButton::menu-indicator { image: none; width: 0; }
QSlider:horizontal { min-height: 16px; }
QSlider::groove:horizontal { background: $line; height: 4px; border-radius: 2px; }
QSlider::sub-page:horizontal { background: $accent; border-radius: 2px; }
QSlider::handle:horizontal {
    background: $surface; border: 2px solid $accent; width: 10px; margin: -5px 0;
    border-radius: 7px;
}
QSlider::handle:horizontal:focus { background: $accent; }
QSlider::handle:horizontal:disabled { border-color: $line; }
QSlider::sub-page:horizontal:disabled { background: $line; }
QScrollBar { background: transparent; width: 8px; height: 8px; }
QScrollBar::handle { background: $line; border-radius: 4px; min-width: 24px; min-height: 24px; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: transparent; }
QPushButton[role="menu"] { padding-right: 17px; }
QCheckBox::indicator { background: $surface; border: 1px solid $quiet; width: 12px; height: 12px; }
QCheckBox::indicator:checked { background: #0B66B3; image: url("$tick"); }
QCheckBox::indicator:disabled { border-color: $line; }
QTabBar::tab { color: $quiet; border-bottom: 2px solid transparent; padding: 5px 12px; }
QTabBar::tab:selected { color: $text; border-bottom-color: $accent; }
QTabBar::tab:focus { background: $chosen; outline: none; }
QProgressBar { background: $line; border: none; border-radius: 2px; }
QProgressBar::chunk { background: $accent; border-radius: 2px; }
QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }
QMenuBar { background: $window; border-bottom: 1px solid $faint; }
QMenuBar::item { padding: 5px 9px; }
QMenuBar::item:selected { background: $chosen; }
QStatusBar QLabel { color: $quiet; padding: 0 6px; }
QStatusBar::item { border: none; }
QToolTip { background: $surface; color: $text; border: 1px solid $line; padding: 3px; }
""")


def style_sheet() -> str:
    """For the colours and the type that are now in use.

    It is the window's: restyling the whole application takes several times as long.
    """
    points, tick = QApplication.font().pointSizeF(), (RESOURCES / "icons" / "tick.svg").as_posix()
    sizes = {role: f"{points * scale}pt" for role, scale in _TYPE_SCALES.items()}
    return _STYLE.substitute(asdict(current_theme()), tick=tick, **sizes)


def current_theme() -> Theme:
    """The colours now in use. Ask when painting: the theme can change."""
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def palette(choice: str) -> QPalette:
    system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    theme = DARK if choice == "Dark" or (choice != "Light" and system_is_dark) else LIGHT
    role, made = QPalette.ColorRole, QPalette(QColor(theme.button), QColor(theme.window))
    for colour, roles in (
        (theme.surface, [role.Base]),
        (theme.window, [role.AlternateBase]),
        (theme.text, [role.Text, role.WindowText, role.ButtonText]),
        (theme.quiet, [role.PlaceholderText]),
        (theme.accent, [role.Highlight, role.Link, role.Accent]),
        (theme.on_accent, [role.HighlightedText]),
    ):
        for each in roles:
            made.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        made.setColor(QPalette.ColorGroup.Disabled, each, QColor("#858C98"))
    return made
