"""The demonstration in which R puts a shuffled patch back together."""

from itertools import count

from PySide6.QtCore import QRect

from ...model.files.labs.studies import Study
from ...model.files.photos import SCENES, read_photographs
from ...model.float_entropy.jigsaw import PATCHES, Jigsaw, iter_jigsaw
from ...model.jobs import Job, stage
from ..analysis import BACKGROUND_THREADS, ProgressLine
from ..widgets.controls import button
from ..widgets.copying import Pictured
from ..widgets.labels import label
from ..widgets.layouts import column, grow, row
from ..widgets.painter import LEFT, Painted, Painter
from ..widgets.pixels import GREYS, indexed_image
from .document import StudyDocument
from .page import Page

_ROWS = ("As they were", "Shuffled, all in the same way: the fit sees only these", "Put back by R")
_SHOWN = 6


class _Patches(Painted, Pictured):
    jigsaw: Jigsaw | None = None

    def paint(self, painter: Painter) -> None:
        if self.jigsaw is None:
            return
        line, gap = self.fontMetrics().height() + 10, 12
        side = min(self.width() // _SHOWN - gap, self.height() // len(_ROWS) - line - 2) // 8 * 8
        patches = [self.jigsaw.pictures(row) for row in self.jigsaw.telling_rows(_SHOWN)]
        for index, caption in enumerate(_ROWS):
            top = index * (side + line)
            painter.write(QRect(0, top, self.width(), line), caption, align=LEFT)
            for place, pictures in enumerate(patches):
                painter.border(area := QRect(1 + place * (side + gap), top + line, side, side))
                painter.drawImage(area, indexed_image(pictures[index], GREYS))


class JigsawPage(Page):
    name, title = "jigsaw", "Shuffled pixels"

    def __init__(self, document: StudyDocument) -> None:
        super().__init__(document, document.table_changed)
        self._seeds = count(1)
        self.patches = _Patches("Patches", "Some of the 8×8 patches")
        self.summary = label(wrap=True)
        again = button("Shuffle again", "Try another order of the pixels", self.outdate)
        self._solving = self.analysis(self._show, self.summary.setText)
        header = row(again, grow(self.summary), spacing=10)
        progress = ProgressLine("Fitting", self._solving)
        self.setLayout(column(header, progress, grow(self.patches), margin=8))

    def forget(self) -> None:
        self.patches.jigsaw = None
        self.patches.update()

    def refresh(self, study: Study) -> None:
        folder = study.photographs.paths[0].parent if study.photographs else SCENES
        seed = next(self._seeds)

        def work() -> Job[Jigsaw]:
            reading = read_photographs.job(folder, PATCHES, BACKGROUND_THREADS)
            found = yield from stage(reading, 0, 0.3)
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
