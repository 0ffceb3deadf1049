"""The demonstration in which R puts a shuffled patch back together."""

from itertools import count

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from ...model.files.labs.studies import Study
from ...model.files.photos import SCENES, read_photographs
from ...model.float_entropy.jigsaw import PATCHES, Jigsaw, iter_jigsaw
from ...model.jobs import Job, stage
from ..analysis import BACKGROUND_THREADS, Analysis
from ..widgets.controls import ProgressLine, button, column, described, label, row, stretched
from ..widgets.pixels import GREYS, indexed_image
from ..widgets.theme import colours
from .document import StudyDocument
from .page import Page

_ROWS = ("As they were", "Shuffled, all in the same way: the fit sees only these", "Put back by R")
_SHOWN = 6


class _Patches(QWidget):
    jigsaw: Jigsaw | None = None

    def copied_picture(self) -> QImage:
        return self.grab().toImage()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.jigsaw is None:
            return
        line, gap = self.fontMetrics().height() + 10, 12
        side = min(self.width() // _SHOWN - gap, self.height() // len(_ROWS) - line - 2) // 8 * 8
        patches = [self.jigsaw.pictures(row) for row in self.jigsaw.telling_rows(_SHOWN)]
        with QPainter(self) as painter:
            painter.setPen(QColor(colours().text))
            for index, caption in enumerate(_ROWS):
                top = index * (side + line)
                painter.drawText(
                    QRect(0, top, self.width(), line), Qt.AlignmentFlag.AlignVCenter, caption
                )
                for place, pictures in enumerate(patches):
                    area = QRect(1 + place * (side + gap), top + line, side, side)
                    painter.fillRect(area.adjusted(-1, -1, 1, 1), QColor(colours().line))
                    painter.drawImage(area, indexed_image(pictures[index], GREYS))


class JigsawPage(Page):
    title = "Shuffled pixels"

    def __init__(self, document: StudyDocument) -> None:
        super().__init__(document, document.table_changed)
        self._seeds = count(1)
        self.patches = described(_Patches(), "Patches", "Some of the 8×8 patches")
        self.summary = label(wrap=True)
        again = button("Shuffle again", "Try another order of the pixels", self.outdate)
        self._solving = Analysis(self, quiet=True)
        self._solving.finished.connect(self._show)
        self._solving.failed.connect(self.summary.setText)
        header = stretched(row(again, self.summary, spacing=10), 0, 1)
        progress = ProgressLine("Fitting").follow(self._solving)
        self.setLayout(stretched(column(header, progress, self.patches, margin=8), 0, 0, 1))

    def forget(self) -> None:
        self._solving.cancel()
        self.patches.jigsaw = None
        self.patches.update()

    def refresh(self, study: Study) -> None:
        folder = study.photographs.paths[0].parent if study.photographs else SCENES
        seed = next(self._seeds)

        def work() -> Job[Jigsaw]:
            found = yield from stage(
                read_photographs.job(folder, PATCHES, BACKGROUND_THREADS), 0, 0.3
            )
            yield from iter_jigsaw(found.data, seed)

        self.summary.setText("Fitting R to 8×8 patches of photographs, with their pixels shuffled…")
        self._solving.start(work)

    def _show(self, jigsaw: Jigsaw) -> None:
        self.patches.jigsaw = jigsaw
        self.patches.update()
        self.summary.setText(
            f"From {len(jigsaw.data):,} shuffled patches, R put {jigsaw.placed} of 64 pixels back. "
            "No relation can tell a square from its turns and reflections, so we show the one that "
            "is the right way up."
        )
