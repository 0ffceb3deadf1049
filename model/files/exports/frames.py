"""Exporting a run's frames: a PNG, a sequence of them, a GIF, an MP4, a filmstrip, or arrays."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from PIL.PngImagePlugin import PngInfo

from ...arguments import Like
from ...errors import InputError, require_memory
from ...jobs import Job, Progress, job
from ...network.runs.comparison import NetworkComparison
from ...network.runs.history import Frame
from ...network.setup import Setup
from ..destinations import ARRAYS, GIF, MP4, PNG, require_destination, require_destinations
from ..disk import PathLike, require_room, writing
from .animations import iter_gif, iter_mp4, require_video
from .provenance import KEY, Record, without_memories
from .rendering import FrameExport, Kind, Renderer, ShownRun

SUFFIXES: dict[Kind, str] = {
    "frame": ".png",
    "sequence": "",
    "gif": ".gif",
    "mp4": ".mp4",
    "filmstrip": ".png",
    "npz": ".npz",
}
_STRIP_COLUMNS = 8
_MOST_MEMORIES_IN_EVERY_FRAME = 8


def kind_for(path: PathLike) -> Kind:
    """What a name asks for: last.png, run.gif, run.npz, or a folder."""
    is_folder = str(path).endswith(("/", "\\")) or Path(path).is_dir()
    suffix = "" if is_folder else Path(path).suffix.lower()
    for kind, known in SUFFIXES.items():
        if suffix == known:
            return kind
    raise InputError(f"{path}: frames go to a .png, .gif, .mp4 or .npz file, or to a folder/")


def require_frames_path(
    path: PathLike, export: FrameExport, steps: Sequence[int], inputs: Sequence[PathLike] = ()
) -> None:
    """A folder may hold no frame but those of these steps, which will replace them."""
    if export.kind == "mp4":
        require_video()
    if export.kind == "sequence":
        frames = sorted(Path(path).glob("step_*.png"))
        require_destinations(frames, PNG, export.force, inputs)
        require_room(Path(path, "step_0000.png"))
        for frame in frames:
            if not _is_frame_of(frame, steps):
                raise InputError(
                    f"{path}: holds frames of another run, such as {frame.name}; "
                    "choose another folder"
                )
    else:
        kind = {"gif": GIF, "mp4": MP4, "npz": ARRAYS}.get(export.kind, PNG)
        require_destination(path, kind, export.force, inputs)


def _frame_name(step: int, last: int) -> str:
    return f"step_{step:0{max(4, len(str(last)))}}.png"


def _is_frame_of(path: Path, steps: Sequence[int]) -> bool:
    number = path.stem.removeprefix("step_")
    step = int(number) if number.isdecimal() else -1
    return step in steps and path.name == _frame_name(step, steps[-1])


@job
def write_frames(
    path: PathLike, setup: Like[Setup], frames: Like[Sequence[Frame]], **options: Any
) -> Job[Path]:
    """Write a run's frames as pictures, an animation or an array.

    Options are those of FrameExport. Without a `kind`, the name decides.

    Examples
    --------
    >>> from iconlab.model import recall, write_frames
    >>> write_frames("run.gif", "mini-4x4", recall("mini-4x4", steps=3), scale=8).name
    'run.gif'
    """
    return iter_runs(path, [ShownRun(setup, frames)], **options)


@job
def write_comparison(path: PathLike, comparison: NetworkComparison, **options: Any) -> Job[Path]:
    """Write A and B side by side, labelled with what differs. Options are as for `write_frames`.

    An .npz has `dynamic_A` and `dynamic_B`. The record is of B, with A's under `beside`.

    Examples
    --------
    >>> from iconlab.model import compare, write_comparison
    >>> write_comparison("both.gif", compare("mini-4x4", wiring="local:3", steps=3)).name
    'both.gif'
    """
    sides = zip("AB", comparison.sides, comparison.frames(), strict=True)
    runs = [ShownRun(Setup.of(each.run), frames, name) for name, each, frames in sides]
    return iter_runs(path, runs, **{"labels": True, "show_cuts": True, **options})


def iter_runs(path: PathLike, runs: Sequence[ShownRun], **options: Any) -> Job[Path]:
    """As `write_frames`, with a dynamic layer for each run."""
    export = FrameExport(**{"kind": options.get("kind") or kind_for(path), **options})
    shown, path = Renderer(runs, export), Path(path)
    require_frames_path(path, export, shown.steps)
    at_once = len(shown.steps) if export.kind in ("filmstrip", "npz") else 1
    require_memory("this export", 4 * at_once * shown.pixels)
    if export.kind == "frame":
        _save_png(path, shown.still(shown.steps[0]), shown.record)
    elif export.kind == "npz":
        with writing(path) as file:
            np.savez_compressed(file, **shown.arrays(), made_with=json.dumps(shown.record))
    else:
        write = {"sequence": _sequence, "filmstrip": _filmstrip}.get(export.kind, _animation)
        for done, _ in enumerate(write(path, shown)):
            yield Progress(done, len(shown.steps))
    yield Progress(1, 1, path)


def _sequence(folder: Path, shown: Renderer) -> Iterator[None]:
    paths = [folder / _frame_name(step, shown.steps[-1]) for step in shown.steps]
    record = shown.record
    for path, step in zip(paths, shown.steps, strict=True):
        _save_png(path, shown.still(step), record)
        if record["memory_count"] > _MOST_MEMORIES_IN_EVERY_FRAME:
            record = without_memories(record, paths[0].name)
        yield


def _animation(path: Path, shown: Renderer) -> Iterator[None]:
    rate, rest = shown.export.frames_per_second, shown.export.rest
    pictures, comment = map(shown.picture, shown.steps), json.dumps(shown.record)
    with writing(path) as file:
        if shown.export.kind == "mp4":
            yield from iter_mp4(file, pictures, rate, rest, comment)
        else:
            seconds = [1 / rate] * (len(shown.steps) - 1) + [1 / rate + rest]
            yield from iter_gif(file, pictures, seconds, comment)


def _filmstrip(path: Path, shown: Renderer) -> Iterator[None]:
    steps, is_labelled = shown.steps, shown.export.labels
    width, height = (first := shown.picture(steps[0], stacked=True)).size
    font = ImageFont.load_default(max(10, width // 8))
    margin = max(4, width // 16)
    caption = 0 if is_labelled else max(10, width // 8) * 3 // 2
    across = max(width, round(font.getlength(f"t = {steps[-1]}"))) + margin
    down = height + caption + margin
    columns = min(len(steps), _STRIP_COLUMNS)
    rows = -(-len(steps) // columns)
    sheet = Image.new(first.mode, (columns * across + margin, rows * down + margin), "white")
    pen = ImageDraw.Draw(sheet)
    for index, step in enumerate(steps):
        x, y = margin + index % columns * across, margin + index // columns * down
        pen.rectangle((x - 1, y - 1, x + width, y + height), outline="gray")
        sheet.paste(shown.picture(step, stacked=True), (x, y))
        if caption:
            pen.text((x + width / 2, y + height + caption / 2), f"t = {step}", "black", font, "mm")
        yield
    _save_png(path, sheet, shown.record)


def _save_png(path: Path, picture: Image.Image, record: Record) -> None:
    info = PngInfo()
    info.add_text(KEY, json.dumps(record))
    with writing(path) as file:
        picture.save(file, "PNG", pnginfo=info)
