"""The atlas of attractors: a thumbnail, a share and an ei for each."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem

from ....model.arrays import Pixels
from ....model.attractors.attractor import Attractor
from ....model.attractors.census import Census
from ....model.plots.charts import Row, palette_colour
from ....model.result import shown
from ...widgets.copying import exportable
from ...widgets.labels import named, tip_text
from ...widgets.pixels import framed
from ...widgets.saving import Rows
from ...widgets.theme import current_theme

_SIDE = 43


class Atlas(QListWidget):
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        tip = "Where the runs end. Click one to watch a run that ends there."
        exportable(named(self, "Attractors", tip))
        self.setProperty("role", "card")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setIconSize(QSize(_SIDE, _SIDE))
        self.setSpacing(1)
        self.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumHeight(3 * (_SIDE + 4))
        self.attractors: Sequence[Attractor] = ()
        self.census: Census | None = None
        self.marked: int | None = None
        self.itemClicked.connect(self._choose)
        self.itemActivated.connect(self._choose)

    def show_attractors(self, attractors: Sequence[Attractor]) -> None:
        old, self.attractors = self.attractors, attractors
        while self.count() > len(attractors):
            self.takeItem(self.count() - 1)
        for index, attractor in enumerate(attractors):
            item = self.item(index) or QListWidgetItem(self)
            if index >= len(old) or old[index].example is not attractor.example:
                names = attractor.network.description.names
                memory = attractor.memory
                edge = palette_colour(names.index(memory)) if memory else current_theme().line
                item.setIcon(QIcon(framed(attractor.state, _SIDE, edge, self.devicePixelRatioF())))
                tip = f"{attractor.name}: {attractor.error:.1%} off {attractor.nearest}"
                item.setToolTip(tip_text(f"{tip}. Click to watch a run that ends here."))
        self._write()

    def table_rows(self) -> Rows:
        """Every attractor of the census, and not only those listed."""
        found = self.census

        def rows() -> Iterator[Row]:
            if found:
                columns = shown(found).columns()
                yield tuple(columns)
                yield from zip(*columns.values(), strict=True)

        return rows()

    def mark(self, state: Pixels) -> None:
        """The attractor that the running network is in."""
        matches = (k for k, attractor in enumerate(self.attractors) if attractor.holds(state))
        if (marked := next(matches, None)) != self.marked:
            self.marked = marked
            self._write()

    def _write(self) -> None:
        for index, attractor in enumerate(self.attractors):
            here, item = index == self.marked, self.item(index)
            share = f"{attractor.share:.1%}" if attractor.runs > 1 else "once"
            ei = "too rare to measure" if attractor.lower_bound else attractor.ei_text
            item.setText(f"{attractor.name} · {share}{'  ◀ now' * here}\n{ei}")
            item.setBackground(QColor(current_theme().chosen if here else "transparent"))

    def _choose(self, item: QListWidgetItem) -> None:
        self.chosen.emit(self.attractors[self.row(item)])
