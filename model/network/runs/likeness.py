"""A run's likeness to its memories, as a chart."""

from collections.abc import Sequence

import numpy as np

from ...plots.charts import PALETTE, Chart, Line
from .history import Frame


def likeness_chart(names: Sequence[str], frames: Sequence[Frame]) -> Chart:
    """Of many memories, those that the run came nearest to: as many as there are colours."""
    steps = [frame.step for frame in frames]
    percents = 100 - 100 * np.array([frame.errors for frame in frames])
    shown = np.sort(np.argsort(-percents.max(axis=0), kind="stable")[: len(PALETTE)])
    lone = len(frames) == 1
    lines = [Line(names[k], steps, percents[:, k], colour=int(k), points=lone) for k in shown]
    title = "Likeness to " + ("each memory" if len(shown) == len(names) else "the nearest memories")
    return Chart(title, lines, "step", "%", y_range=(min(40, percents.min()), 100))
