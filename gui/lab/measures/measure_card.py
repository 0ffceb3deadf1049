"""A measure as one number, one picture and one sentence."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ...analysis import ProgressLine
from ...widgets.copying import Pictured
from ...widgets.icons import IconButton
from ...widgets.labels import Elided, label
from ...widgets.layouts import Card, as_widget, column, grow, row
from ..comparing.tag import Tag


class MeasureCard(Card, Pictured):
    """While its figure is out of date it is greyed, so that nothing jumps."""

    opened = Signal()

    def __init__(self, symbol: str, name: str, picture: QWidget) -> None:
        super().__init__(symbol)
        self.name, self.aside = Elided("heading"), Elided("quiet")
        self.figure = label("…", "figure")
        self._names = f"{name}, {symbol}", symbol
        self.aside.setAlignment(Qt.AlignmentFlag.AlignBottom)
        self.aside.setContentsMargins(0, 0, 0, 3)
        self.sentence = label("Measuring…", wrap=True)
        self.sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
        tip = "Every figure behind this one, and its settings"
        self.details = IconButton("chevron-right", f"{symbol} in detail", tip, self.opened.emit)
        self.progress = ProgressLine(f"Measuring {symbol}")
        self.progress.setFixedHeight(2)
        picture.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.body = column(self.sentence, grow(picture), spacing=8)
        self._body = as_widget(self.body)
        self.pinned_figure, self._tag = label("…", "figure"), Tag("B")
        self.pinned_figure.setAccessibleName(f"{symbol} of A")
        self._pinned = as_widget(row(Tag("A"), self.pinned_figure, None))
        own = row(self._tag, self.figure, grow(self.aside))
        top = row(grow(column(self.name, self._pinned, own, spacing=0)), self.details)
        self.setLayout(
            column(top, self.progress, grow(self._body), spacing=3, margin=(12, 9, 12, 8))
        )
        self.show_sides(False)

    @property
    def is_final(self) -> bool:
        """Whether its figure is up to date, and done sharpening."""
        return self.figure.isEnabled() and self.progress.isHidden()

    def show_measure(self, figure: str, aside: str, sentence: str) -> None:
        for piece, text in ((self.figure, figure), (self.aside, aside), (self.sentence, sentence)):
            piece.setText(text)
            piece.setEnabled(True)
        self.setAccessibleDescription(f"{figure} {aside}. {sentence}")

    def show_sides(self, comparing: bool) -> None:
        """In a comparison, A's figure stands over the card's own. The rest is of B."""
        self._pinned.setVisible(comparing)
        self._tag.setVisible(comparing)

    def outdate(self) -> None:
        for piece in (self.figure, self.aside, self.sentence):
            piece.setEnabled(False)
        self.setAccessibleDescription("Measuring")

    def fold(self, folded: bool, is_open: bool) -> None:
        """Folded, it keeps only its number."""
        self._body.setVisible(not folded)
        self.details.show_icon("chevron-down" if is_open else "chevron-right")

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_narrow = self.name.fontMetrics().horizontalAdvance("M" * 20) > self.width()
        self.name.setText(self._names[is_narrow])
        self.aside.setVisible(not is_narrow)
        for figure in (self.figure, self.pinned_figure):
            figure.setWordWrap(is_narrow)
        self.details.setVisible(not is_narrow)  # A click on the figure still opens it.

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.position().y() < self.progress.y():
            self.opened.emit()
