"""The ei of the attractors, beside where the present cue leads."""

from math import floor

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap

from ....model.arrays import UNDRAWN
from ....model.attractors.census import Census
from ....model.network.setup import Setup
from ....model.plots.charts import palette_colour
from ....model.wording import counted
from ...widgets.painter import LEFT, Painted, Painter
from ...widgets.pixels import thumbnail
from ...widgets.theme import current_theme

_USUAL_ENDS, _MOST_ENDS = 4, 8
_PICTURE = 49


class Outcomes(Painted):
    """A bar for each place where runs from the cue end."""

    def __init__(self) -> None:
        super().__init__("Where this cue leads")
        self.setMinimumHeight(40)
        self._caption = ""
        self._ends: list[tuple[str, float, str, QPixmap | None]] = []

    def show_census(self, found: Census | None, caption: str = "") -> None:
        self._caption, self._ends = caption, []
        if found:
            examples = {each.name: each for each in reversed(found.attractors)}
            names, ratio = found.network.description.names, self.devicePixelRatioF()
            shares = found.shares_by_name
            shares |= {name: 0.0 for name in names if name not in shares}
            for name, share in list(shares.items())[:_MOST_ENDS]:
                colour, picture = current_theme().quiet, None
                if name in names:
                    colour = palette_colour(names.index(name))
                    picture = thumbnail(found.network.memories[names.index(name)], _PICTURE, ratio)
                elif name in examples:
                    picture = thumbnail(examples[name].state, _PICTURE, ratio)
                self._ends.append((name, share, colour, picture))
        self.setAccessibleDescription(found.outcome if found else "")
        self.setEnabled(True)
        self.update()

    def paint(self, painter: Painter) -> None:
        line = self.fontMetrics().height()
        room = self.height() - line - 2
        ends = self._ends[: max(1, min(_USUAL_ENDS, room // (line + 7)), room // (2 * line + 7))]
        height = min(_PICTURE + 4, room // max(1, len(ends)))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.write(QRectF(0, 0, self.width(), line), self._caption, current_theme().quiet, LEFT)
        for index, (name, share, colour, picture) in enumerate(ends):
            top, side = line + 4 + index * height, height - 4
            if picture:
                size = picture.size().scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio)
                painter.drawPixmap(0, top, size.width(), size.height(), picture)
            words = QRectF(side + 8, top + (side - line - 5) / 2, self.width() - side - 8, line)
            painter.labelled_bar(words, name, f"{share:.0%}", share, colour)


def ei_figure(found: Census) -> tuple[str, str]:
    """The figure, and a few words to go beside it."""
    if not found.settled:
        return "No ei", "as no run settled"
    if found.lower_bound:
        return f"≥ {floor(found.mean_ei * 10) / 10} bits", "a lower bound"
    if found.cue_ei is not None:
        return f"{found.cue_ei:.2f} bits", f"of {found.maximum_ei:.3g}, from the cue"
    memories = counted(len(found.basins), "memory", "memories")
    relation = "over" if round(found.mean_ei, 2) > round(found.maximum_ei, 2) else "of"
    return f"{found.mean_ei:.2f} bits", f"{relation} {found.maximum_ei:.3g}, for {memories}"


def ei_sentence(found: Census, setup: Setup, through_cue: bool) -> str:
    if not setup.control:
        return "The layer only copies, so its end tells of the input, and of no memory."
    if not found.settled:
        return "The layer stays noise, so its end rules nothing out. Give it more wires."
    if found.lower_bound:
        return (
            f"{found.runs:,} runs hardly ever end alike, so each end rules out a vast number of "
            "others. Only a bound can be counted."
        )
    meaning = "Each bit halves the choice of memory."
    right = found.returned_share
    if through_cue and right is not None and (setup.drawing != UNDRAWN).any():
        return f"{meaning} Shown only where the cue is drawn, {right:.0%} are recalled."
    if found.cue_ei is not None:
        return f"{meaning} With no cue, noise alone chooses, and gives {found.mean_ei:.2f} bits."
    return f"{meaning} {found.memory_share:.0%} of runs end on a memory."
