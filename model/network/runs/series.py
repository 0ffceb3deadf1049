"""A measure of each frame of a run, and its chart."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from ...jobs import Job, Progress, stage
from ...plots.charts import Chart, Line
from ...statistics import Interval
from .history import Frame

Value = TypeVar("Value")


def over_frames(
    frames: Iterable[Frame], measure: Callable[[Frame], Job[Value]], known: Mapping[Frame, Value]
) -> Job[dict[Frame, Value]]:
    """Measure those frames that are not `known`. Each result holds all that is known so far."""
    frames = list(frames)
    found = {frame: known[frame] for frame in frames if frame in known}
    for frame in frames:
        if frame not in found:
            found = found | {frame: (yield from stage(measure(frame), 0, 1))}
            yield Progress(len(found), len(frames), found)
    yield Progress(1, 1, found)


def series_chart(
    title: str,
    unit: str,
    values: Mapping[Frame, float],
    colour: int = 0,
    intervals: Mapping[Frame, Interval] | None = None,
) -> Chart:
    frames = sorted(values, key=lambda frame: frame.step)
    steps, heights = [frame.step for frame in frames], [values[frame] for frame in frames]
    low, high = (
        zip(*(intervals[frame] for frame in frames), strict=True) if intervals else (None, None)
    )
    line = Line(title, steps, heights, low, high, colour, points=len(frames) == 1)
    return Chart(title, [line], "step", unit, y_range=(0, max([1, *(high or heights)])))
