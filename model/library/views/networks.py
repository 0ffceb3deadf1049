"""Views of memories, networks and runs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...arrays import GREY_LEVELS, Array, Pixels
from ...network.description import Description
from ...network.memory import Memory
from ...network.network import Network, Run
from ...network.runs.comparison import NetworkComparison
from ...network.runs.history import Frame
from ...network.runs.likeness import likeness_chart
from ...network.runs.recall import Recalled
from ...network.runs.verdict import Verdict
from ...network.setup import Setup
from ...pictures.picture import Picture
from ...plots.charts import Bars, Chart
from ...plots.view import Captioned, Columns, View, attributes
from ...result import view_of
from ...wording import counted

_STEPS_SHOWN = 8


def greys(layer: Pixels) -> Array:
    return GREY_LEVELS[layer]


def _pixel_columns(pixels: Array) -> Columns:
    return {str(column): values for column, values in enumerate(pixels.T)}


@view_of.register
def _picture(picture: Picture) -> View:
    return View(
        "{}×{} pixels".format(*picture.shape),
        lambda: _pixel_columns(picture.tones),
        pictures=lambda: [("", picture.tones)],
        tabulated=False,
    )


@view_of.register
def _memory(memory: Memory) -> View:
    shape = memory.picture.shape if memory.picture.is_black_and_white else Description().size
    return View(
        "{}, from a picture of {}×{} pixels".format(memory.name, *memory.picture.shape),
        lambda: _pixel_columns(memory.pixels(shape)),
        pictures=lambda: [(memory.name, greys(memory.pixels(shape)))],
        tabulated=False,
    )


@view_of.register
def _description(description: Description) -> View:
    def layers() -> Iterator[Pixels]:
        return map(description.layer, description.memories)

    stages = "two-stage" if description.two_stage else "iconic"
    taught = counted(len(description.memories), "memory", "memories")
    return View(
        f"{description.size_text}, {description.wiring}, {description.rule}, {stages}, "
        f"{taught}, seed {description.seed}",
        lambda: {"memory": description.names, "white_share": [each.mean() for each in layers()]},
        pictures=lambda: zip(description.names, map(greys, layers()), strict=True),
        tabulated=False,
    )


@view_of.register
def _network(network: Network) -> View:
    return _description(network.description)


@view_of.register
def _setup(setup: Setup) -> View:
    view = _description(setup.description)
    return replace(
        view, pictures=lambda: [*_layers(setup.image, "start", setup.start), *view.pictures()]
    )


def _layers(image: Pixels | None, caption: str, state: Pixels) -> list[Captioned]:
    return [*([] if image is None else [("input", greys(image))]), (caption, greys(state))]


@view_of.register
def _run(run: Run) -> View:
    description = run.network.description
    control = f", C = {run.control}" if description.two_stage else ""
    return View(
        f"step {run.steps:,} of a {description.size_text} network{control}",
        lambda: {"memory": description.names, "error": run.network.errors(run.state)},
        pictures=lambda: _layers(run.image, f"step {run.steps:,}", run.state),
        tabulated=False,
    )


@view_of.register
def _frame(frame: Frame) -> View:
    return View(
        f"step {frame.step:,}",
        lambda: _pixel_columns(frame.state),
        pictures=lambda: _layers(frame.image, f"step {frame.step:,}", frame.state),
        tabulated=False,
    )


@view_of.register
def _verdict(verdict: Verdict) -> View:
    def charts() -> list[Chart]:
        bars = Bars("likeness", [0], [100 - 100 * verdict.error])
        names = [verdict.nearest or "no memory"]
        return [Chart(str(verdict), [bars], "", "likeness (%)", names, (0, 100))]

    return View(
        str(verdict),
        lambda: attributes([verdict], "kind", "nearest", "error", "steps"),
        charts,
        tabulated=False,
    )


@view_of.register
def _recalled(recalled: Recalled) -> View:
    frames = recalled.frames

    def columns() -> Columns:
        errors = np.array([frame.errors for frame in frames]).T
        named = {f"error: {name}": each for name, each in zip(recalled.names, errors, strict=True)}
        return {**attributes(frames, "step", "control"), **named}

    return View(
        str(recalled.verdict),
        columns,
        lambda: [likeness_chart(recalled.names, frames)] if recalled.names else [],
        lambda: ((f"step {frame.step:,}", greys(frame.state)) for frame in _spread(frames)),
        tabulated=False,
    )


@view_of.register
def _comparison(both: NetworkComparison) -> View:
    def columns() -> Columns:
        header, *rows = both.chart().rows()
        return {str(name): [row[k] for row in rows] for k, name in enumerate(header[:3])}

    layers = {"A": both.a.run.state, "B": both.b.run.state}
    layers["differing pixels"] = (~both.differing).view(np.uint8)
    return View(
        f"{counted(len(both.differences), 'difference')}; at step {both.steps:,}, "
        f"{both.differing.mean():.1%} of the pixels differ",
        columns,
        lambda: [both.chart()],
        lambda: ((caption, greys(layer)) for caption, layer in layers.items()),
        tabulated=False,
    )


def _spread(frames: Sequence[Frame]) -> list[Frame]:
    places = np.linspace(0, len(frames) - 1, min(len(frames), _STEPS_SHOWN))
    return [frames[round(place)] for place in places]
