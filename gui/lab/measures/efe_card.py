"""The efe of the probes, with R drawn on them."""

from PySide6.QtCore import QPointF, QRectF

from ....model.float_entropy.sampling import grid_positions
from ....model.probes import Probed, Probes
from ...widgets.controls import button
from ...widgets.painter import Painted, Painter
from ...widgets.theme import MARK, current_theme
from .measure_card import MeasureCard


def efe_figure(probed: Probed) -> str:
    """From the start of the runs to their end."""
    start = f"{probed.at_start.efe:.1f} → " if probed.at_start else ""
    return f"{start}{probed.held_out.efe:.1f} bits"


class ProbeGraph(Painted):
    """The probes with the strongest entries of R, beside bars of the efe and its control."""

    def __init__(self) -> None:
        super().__init__("R, on the probes")
        self.setMinimumHeight(40)
        self._probed: Probed | None = None

    def show_probed(self, probed: Probed | None) -> None:
        self._probed = probed
        self.setEnabled(True)
        self.update()

    def paint(self, painter: Painter) -> None:
        theme, probed = current_theme(), self._probed
        grid = probed.grid if probed else Probes().grid
        room = self.width() - 7 * self.fontMetrics().height()
        side = min(self.height(), room, self.width() * 0.4) - 16
        corner = QPointF(8, (self.height() - side) / 2)
        places = [corner + QPointF(x, y) * side / (grid - 1) for x, y in grid_positions(grid)]
        painter.use(theme.accent, 2)
        for one, other in probed.strongest_pairs if probed else ():
            painter.drawLine(places[one], places[other])
        painter.use(theme.surface, 2, MARK)
        for place in places:
            painter.dot(place, min(6, side / grid / 2.5))
        if probed:
            self._paint_bars(painter, probed, round(side) + 24)

    def _paint_bars(self, painter: Painter, probed: Probed, left: int) -> None:
        theme, line = current_theme(), self.fontMetrics().height()
        scores = (
            ("cue alone", probed.at_start, theme.accent),
            ("after run", probed.held_out, theme.accent),
            ("shuffled", probed.shuffled, theme.quiet),
        )
        room = max(1, self.height() // (line + 6))
        bars = [(name, score.efe, colour) for name, score, colour in scores if score][:room]
        most = max(1, *(efe for _, efe, _ in bars))
        pitch = min(line + 14, self.height() // len(bars))
        for index, (name, efe, colour) in enumerate(bars):
            top = (self.height() - pitch * len(bars)) // 2 + index * pitch
            words = QRectF(left, top, self.width() - left, line)
            painter.labelled_bar(words, name, f"{efe:.1f}", efe / most, colour)


class EfeCard(MeasureCard):
    def __init__(self) -> None:
        self.graph = ProbeGraph()
        super().__init__("EFE", "Expected float entropy", self.graph)
        tip = "Load Experiment 2A, where each neuron reads a 5×5 patch. Undo comes back."
        self.go_local = button("Try local wiring", tip)
        self.body.addWidget(self.go_local)
        self.go_local.hide()

    def show_probed(self, probed: Probed) -> None:
        if probed.hardly_varies:
            found = "After the run the probes hardly vary: no shape shows."
        elif probed.shows_grid:
            found = "The states alone show which probes adjoin."
        else:
            found = "The probes vary, but do not show which adjoin."
        self.show_measure(efe_figure(probed), "", f"Lower is more ordered. {found}")
        self.graph.show_probed(probed)
        self.go_local.setHidden(probed.shows_grid)
