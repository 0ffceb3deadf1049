"""A scene's note: showing its Markdown, and writing it."""

from math import ceil

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QResizeEvent, QTextCharFormat, QTextCursor, QTextDocument
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QTextBrowser, QWidget

from ...model.files.labs.lab_file import MAX_NOTE
from ..widgets.dialogs import Dialog, closing_buttons, show_error
from ..widgets.labels import label, named
from ..widgets.layouts import column

_FEATURES = QTextDocument.MarkdownFeature
_WITHOUT_HTML = _FEATURES.MarkdownDialectGitHub | _FEATURES.MarkdownNoHTML
_PICTURE = 0xFFFC  # The character that stands for one, in the UTF-16 that Qt counts.
_FEWEST_LINES, _MOST_LINES = 2, 6
_HOW = "Markdown: **bold**, *italic*, `keys` and lists. It will look like this:"


def note_document(markdown: str) -> QTextDocument:
    """Text alone. A lab may come from anyone, so HTML stays text and a picture becomes its words.

    Qt would read a picture's file as soon as the document was laid out, which this is not yet.
    """
    document = QTextDocument(documentMargin=0)
    document.setMarkdown(markdown, _WITHOUT_HTML)
    cursor, text = QTextCursor(document), document.toRawText().encode("utf-16-le")
    for place in np.flatnonzero(np.frombuffer(text, "<u2") == _PICTURE)[::-1].tolist():
        cursor.setPosition(place)
        cursor.setPosition(place + 1, QTextCursor.MoveMode.KeepAnchor)
        words = cursor.charFormat().stringProperty(QTextCharFormat.Property.ImageAltText)
        cursor.insertText(f"[{words or 'picture'}]", QTextCharFormat())
    return document


class NoteView(QTextBrowser):
    """As tall as its note, up to a few lines. Links are shown, and never followed."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName("Note")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setStyleSheet("QTextBrowser { background: transparent; }")
        self._document = QTextDocument()

    def show_note(self, markdown: str) -> None:
        document = note_document(markdown)
        self.setDocument(document)
        self._document = document  # The view does not own it.
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit()

    def _fit(self) -> None:
        line, document = self.fontMetrics().lineSpacing(), self.document()
        document.setDefaultFont(self.font())
        document.setTextWidth(self.viewport().width())
        height = ceil(document.size().height())
        self.setFixedHeight(min(max(height, _FEWEST_LINES * line), _MOST_LINES * line))


class NoteDialog(Dialog):
    def __init__(self, parent: QWidget, title: str, note: str) -> None:
        super().__init__(parent, title)
        self.text = named(QPlainTextEdit(note, tabChangesFocus=True), "Note in Markdown", "")
        self.text.setPlaceholderText("What to do here, and what to look for")
        preview = NoteView()
        self.text.textChanged.connect(lambda: preview.show_note(self.note[:MAX_NOTE]))
        preview.show_note(note)
        hint = label(_HOW, "quiet")
        self.setLayout(column(self.text, hint, preview, closing_buttons(self, "Keep"), margin=14))
        self.resize(640, 320)

    @property
    def note(self) -> str:
        return self.text.toPlainText().strip()

    def accept(self) -> None:
        if len(self.note) > MAX_NOTE:
            show_error(self, f"A note has room for {MAX_NOTE:,} characters. Part it into scenes.")
        else:
            super().accept()
