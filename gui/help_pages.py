"""The pages of the Help menu."""

from importlib.metadata import version

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialogButtonBox, QMainWindow, QMenu, QTextBrowser, QWidget

from ..resources import RESOURCES
from .widgets.dialogs import Dialog
from .widgets.labels import named
from .widgets.layouts import column

_AS_ON_THIS_SYSTEM = QKeySequence.SequenceFormat.NativeText
_OTHER_KEYS = """
| **On a layer** | |
| Move the cursor; with Ctrl, further | Arrows |
| Click | Enter |
| Drag | Shift and arrows |
| Zoom, and pan | The wheel, and the right button |
| **On a memory** | |
| Trace, adjust or remove it | Enter, F2 or Del |
| **Anywhere** | |
| Go to the next control | Tab |
| Take the brush again, or leave presentation mode | Esc |
"""
_ABOUT = """
## iconlab {version}

A laboratory for weightless neural networks, effective information, Φ and expected float entropy.

It implements Aleksander and Gamez (2009), *Iconic Training and Effective Information*, and
Mason (2019), *From Learning to Consciousness*. It is free software, under the MIT licence.

The portraits and scenes are in the public domain or openly licensed. The icons are Lucide's,
under the ISC licence. The credits are beside them, in the package's `resources` folder.
"""


def show_keys(window: QMainWindow) -> None:
    lines = ["| Action | Key |", "|---|---|"]
    for menu in window.menuBar().findChildren(QMenu):
        keyed = [action for action in menu.actions() if action.shortcuts()]
        lines += [f"| **{menu.title().replace('&', '')}** | |"] * bool(keyed)
        for action in keyed:
            keys = (key.toString(_AS_ON_THIS_SYSTEM) for key in action.shortcuts())
            name = action.objectName() or action.iconText()
            lines.append(f"| {name} | `{'` or `'.join(keys)}` |")
    _show(window, "Keys", "\n".join(lines) + _OTHER_KEYS)


def show_glossary(window: QWidget) -> None:
    _show(window, "Glossary", (RESOURCES / "glossary.md").read_text(encoding="utf-8"))


def show_about(window: QWidget) -> None:
    _show(window, "About iconlab", _ABOUT.format(version=version("iconlab")), height=300)


def _show(window: QWidget, title: str, markdown: str, height: int = 600) -> None:
    dialog = Dialog(window, title)
    page = named(QTextBrowser(openLinks=False), title, "")
    page.document().setDocumentMargin(14)
    page.setMarkdown(markdown)
    close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close, dialog)
    close.rejected.connect(dialog.reject)
    dialog.setLayout(column(page, close, margin=10))
    dialog.resize(560, height)
    dialog.show()
