"""What an export of frames shows at each step, of one run or of several side by side."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Literal

import numpy as np
from PIL import Image
from pydantic import Field

from ...arrays import Pixels
from ...errors import InputError
from ...jobs import Job, finish
from ...network.network import Network
from ...network.overlays import OVERLAYS, Overlay, OverlayName
from ...network.runs.differences import differences
from ...network.runs.history import Frame
from ...network.setup import Setup
from ...pictures.picture import Picture
from ...settings import Settings
from .panes import Pane, bare, enlarged, labelled
from .provenance import Record, made_with
from .shipped import public_name

Kind = Literal["frame", "sequence", "gif", "mp4", "filmstrip", "npz"]
MAX_SCALE = 32
_LEGIBLE_SIDE = 400


class FrameExport(Settings):
    """How frames are written. The kind "frame" takes the last frame given.

    Attributes
    ----------
    scale : pixels across one neuron
        By default 1, but with `labels` or in an MP4, as many as make a layer some 400 wide.
    labels : write each layer's name, the step, C and the nearest memory
    show_cuts, overlay : outline the cuts on the dynamic layer, and tint its neurons
    rest : the seconds for which an animation stays longer on its last frame
    include_sources : record and name the user's own memories, and record the drawing
    force : also replace files that iconlab did not write

    Examples
    --------
    >>> from iconlab.model import recall, write_frames
    >>> _ = write_frames("run.gif", "mini-4x4", recall("mini-4x4", steps=2), scale=8, rest=0)
    """

    kind: Kind = "frame"
    layers: Literal["dynamic", "input", "both"] = "dynamic"
    scale: int | None = Field(None, ge=1, le=MAX_SCALE)
    labels: bool = False
    show_cuts: bool = False
    overlay: OverlayName | None = None
    frames_per_second: float = Field(4, ge=0.1, le=50)
    rest: float = Field(1.5, ge=0, le=60)
    include_sources: bool = False
    force: bool = False


def legible_scale(setup: Setup) -> int:
    return min(MAX_SCALE, max(1, _LEGIBLE_SIDE // max(setup.description.size)))


@dataclass(frozen=True, eq=False)
class ShownRun:
    """Among several runs, each needs a `name`, such as "A".

    `make_overlay` stands in for the one that the export names.
    """

    setup: Setup
    frames: Sequence[Frame]
    name: str = ""
    make_overlay: Callable[[Frame], Job[Overlay]] | None = None

    @cached_property
    def network(self) -> Network:
        return Network(self.setup.description)

    def at(self, step: int) -> Frame:
        """A run that ended sooner than the others stays on its last frame."""
        return self._by_step.get(step, self.frames[-1])

    def input_at(self, step: int) -> Pixels:
        """A network without an input layer gives its starting state in that place."""
        return self.setup.start if (image := self.at(step).image) is None else image

    def memory_names(self, include_sources: bool) -> Sequence[str]:
        description = self.setup.description
        if include_sources:
            return description.names
        return [public_name(each, k, description) for k, each in enumerate(description.memories)]

    @cached_property
    def _by_step(self) -> dict[int, Frame]:
        return {frame.step: frame for frame in self.frames}


class Renderer:
    """Makes the picture of each step. The runs share their cue, so the input is the first one's."""

    def __init__(self, runs: Sequence[ShownRun], export: FrameExport) -> None:
        if not all(run.frames for run in runs):
            raise InputError("there are no frames in that range")
        self._runs, self._first, self.export = runs, runs[0], export
        steps = [frame.step for frame in max((run.frames for run in runs), key=len)]
        self.steps = steps[-1:] if export.kind == "frame" else steps
        usual = legible_scale(self._first.setup) if export.labels or export.kind == "mp4" else 1
        self.scale = 1 if export.kind == "npz" else export.scale or usual
        self._names = {run: run.memory_names(export.include_sources) for run in runs}
        a, b = (run.setup.description for run in (runs[0], runs[-1]))
        hides_names = not export.include_sources  # A line that lists memories would give them away.
        self._differences = [
            line.split(":")[0] if hides_names and line.startswith("Memories") else line
            for line in differences(a, b)
        ]
        self._dynamic = () if export.layers == "input" else runs
        self._has_input = export.layers != "dynamic"

    @property
    def pixels(self) -> int:
        """In the layers of one picture."""
        layers = self._has_input + len(self._dynamic)
        return layers * self._first.setup.description.neurons * self.scale**2

    @cached_property
    def record(self) -> Record:
        """Of the last run, with any others under `beside`."""
        ends = self.steps[0], self.steps[-1]
        shown = [run.at(step).state for run in self._dynamic for step in ends]
        shown += [self._first.input_at(step) for step in ends if self._has_input]
        settings = self.export.but(scale=self.scale).model_dump(exclude={"force"})
        *others, last = (
            made_with(run.setup, shown=shown, steps=list(ends), **settings) for run in self._runs
        )
        return last | {"beside": others} if others else last

    def picture(self, step: int, stacked: bool = False) -> Image.Image:
        """Layers without labels may be `stacked` in a column."""
        title = "Start" if self._first.setup.image is None else "Input layer"
        panes = [Pane(self._first.input_at(step), title)] if self._has_input else []
        panes += [self._dynamic_pane(run, run.at(step)) for run in self._dynamic]
        if not self.export.labels:
            return bare(panes, self.scale, stacked)
        frame, heading = self._first.at(step), f"Step {step}"
        if frame.image is not None:
            heading += f"  ·  C = {frame.control} ({'recall' if frame.control else 'copy'})"
        return labelled(panes, self.scale, heading, self._differences)

    def still(self, step: int) -> Image.Image:
        """A bare input keeps its undrawn pixels transparent, so that it can be read back."""
        if self._dynamic or self.export.labels:
            return self.picture(step)
        return enlarged(Picture.of_layer(self._first.input_at(step)).channels, self.scale)

    def arrays(self) -> dict[str, Any]:
        """A named run's arrays end in its name, as in `dynamic_A`."""
        steps, first = self.steps, self._first
        arrays: dict[str, Any] = {"steps": steps, "control": [first.at(t).control for t in steps]}
        if self._has_input:
            arrays["input"] = np.stack([first.input_at(step) for step in steps])
        for run in self._runs:
            ending = run.name and f"_{run.name}"
            if self._dynamic:
                arrays[f"dynamic{ending}"] = np.stack([run.at(step).state for step in steps])
            arrays[f"errors{ending}"] = [run.at(step).errors for step in steps]
            arrays[f"names{ending}"] = np.array(self._names[run], str)
        return arrays

    def _dynamic_pane(self, run: ShownRun, frame: Frame) -> Pane:
        export, caption, overlay = self.export, "", run.make_overlay
        if export.overlay and not overlay:
            overlay = partial(OVERLAYS[export.overlay], run.network)
        if len(frame.errors):
            nearest = int(frame.errors.argmin())
            caption = f"{1 - frame.errors[nearest]:.0%} like {self._names[run][nearest]}"
        return Pane(
            frame.state,
            run.name or "Dynamic layer",
            caption,
            run.setup.description.wiring.cuts if export.show_cuts else (),
            finish(overlay(frame)) if overlay else None,
        )
