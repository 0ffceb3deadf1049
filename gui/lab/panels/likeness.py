"""The plot of the state's likeness to each memory, over time."""

from ....model.network.runs.likeness import likeness_chart
from ...widgets.chart_view import ChartView
from ..document.lab import Lab
from ..document.simulation import View
from .panel import Watch


class Likeness(ChartView):
    def __init__(self, lab: Lab) -> None:
        tip = "The share of pixels that agree with each memory, step by step"
        super().__init__("Likeness to each memory", tip, lab.made_with)
        Watch(self, lab, [lab.moved], self._plot_view, delay_ms=200)

    def _plot_view(self, view: View) -> None:
        names = view.network.description.names
        chart = likeness_chart(names, view.overview) if names else None
        self.show_chart(chart, "Add a memory to see how near the state comes to it.")
