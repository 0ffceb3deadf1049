"""A live plot of a Chart, which can be exported as a figure."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QHelpEvent, QImage, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from ...model.files.exports.provenance import Record
from ...model.plots.charts import Chart
from .controls import ARROWS, ENTER, button
from .copying import Pictured
from .labels import label, named, shrinkable, tip_text
from .layouts import column, grow, row
from .painter import CENTRE
from .saving import FigureDialog

if TYPE_CHECKING:
    from .plot import Plot


class ChartView(QWidget, Pictured):
    """`made_with` is asked, at export, for the record of what made the chart, with or without the
    user's own sources.

    If `pickable`, a click, or the arrow keys and Enter, pick a heat map's cell or a line's point.
    `picked` carries its x and y, which for a cell are its column and row.
    """

    picked = Signal(float, float)

    def __init__(
        self,
        name: str,
        tip: str,
        made_with: Callable[[bool], Record],
        pickable: bool = False,
        least_height: int = 0,
    ) -> None:
        super().__init__()
        named(self, name, tip).setMinimumHeight(least_height)
        self.chart: Chart | None = None
        self._made_with, self._pickable, self._highlighted = made_with, pickable, -1
        self._is_drawn = False

        self._title = shrinkable(label(name, "heading"))
        self._legend = label(role="quiet", wrap=True)
        self._legend.setTextFormat(Qt.TextFormat.RichText)
        self.export_button = button("Export…", f"Save “{name}” as a figure", self.export, "flat")
        self.export_button.setAccessibleName(f"Export {name}")
        self._message = label(role="quiet", wrap=True)
        self._message.setAlignment(CENTRE)
        self._area = QWidget(minimumHeight=60)
        self._message.setParent(self._area)

        header = row(grow(self._title), self.export_button)
        self.setLayout(column(header, grow(self._area), self._legend, spacing=2))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if pickable else Qt.FocusPolicy.NoFocus)
        self.show_chart(None)

    def sizeHint(self) -> QSize:
        return QSize(260, 170)

    @cached_property
    def plot(self) -> "Plot":
        """Made when it is first seen, so that the window opens without pyqtgraph."""
        from .plot import Plot

        made = Plot()
        made.setLayout(column(self._message, margin=8))
        self._area.setLayout(column(made))
        return made

    def show_chart(self, chart: Chart | None, instead: str = "") -> None:
        """Show a chart, or with None, the words `instead`."""
        self._is_drawn &= chart is self.chart
        self.chart = chart
        self._message.setText("" if chart else instead)
        self.export_button.setEnabled(chart is not None)
        if not self._is_drawn:
            self._draw()

    def export(self) -> None:
        if self.chart:
            FigureDialog(self, self.chart, self._made_with).open()

    def copied_picture(self) -> QImage | None:
        """With its title and legend, and without its button."""
        if self.chart is None:
            return None
        self.export_button.hide()
        picture = self.grab().toImage()
        self.export_button.show()
        return picture

    def unpick(self) -> None:
        self._highlighted = self._highlighted if self._highlighted < 0 else self.plot.highlight(-1)

    def _draw(self) -> None:
        """While hidden, this waits until the chart is shown."""
        if not self.isVisible():
            return
        chart = self.chart or Chart(self.accessibleName())
        if not self._is_drawn:
            self._is_drawn = True
            self.plot.show()
            self._legend.setText(self.plot.draw(chart))
            self._legend.setVisible(bool(self._legend.text()))
            self._highlighted = self.plot.highlight(self._highlighted)
        is_low = self.height() < 11 * self.fontMetrics().height()
        self._title.setText(chart.title + f", by {chart.x_label}" * bool(chart.x_label and is_low))
        self.plot.fit(self.size(), is_low)

    def _index_at(self, position: QPoint) -> int:
        return self.plot.index_at(self.plot.mapFrom(self, position))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._pickable and (index := self._index_at(event.position().toPoint())) >= 0:
            self._highlighted = self.plot.highlight(index)
            self.picked.emit(*self.plot.points()[index])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        down = heat.values.shape[1] if (heat := self.plot.heat_map) else 1
        if event.key() in ARROWS:
            x, y = ARROWS[event.key()]
            index = 0 if self._highlighted < 0 else max(0, self._highlighted + x + y * down)
            self._highlighted = self.plot.highlight(index)
        elif event.key() in ENTER and self._highlighted >= 0:
            self.picked.emit(*self.plot.points()[self._highlighted])
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        is_restyled = event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange)
        if is_restyled or event.type() in (QEvent.Type.Show, QEvent.Type.Resize):
            self._is_drawn = not is_restyled and self._is_drawn
            self._draw()
        elif isinstance(event, QHelpEvent) and self._tell_cell(event):
            return True
        return super().event(event)

    def _tell_cell(self, event: QHelpEvent) -> bool:
        heat = self.plot.heat_map
        if heat is None or (index := self._index_at(event.pos())) < 0:
            return False
        y, x = divmod(index, heat.values.shape[1])
        text = f"{heat.row_labels[y]}, {heat.column_labels[x]}: {heat.values[y, x]:.3g}"
        QToolTip.showText(event.globalPos(), tip_text(text), self, QRect(event.pos(), QSize(1, 1)))
        return True
