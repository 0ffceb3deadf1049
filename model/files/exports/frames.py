"""Exporting a run's frames: a PNG, a sequence of them, a GIF, a filmstrip, or arrays."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
from PIL import GifImagePlugin, Image, ImageDraw, ImageFont
from PIL.PngImagePlugin import PngInfo
from pydantic import Field

from ...arrays import UNDRAWN, Pixels
from ...errors import InputError, require_memory
from ...jobs import Job, Progress, job
from ...network.runs.recording import Frame
from ...network.setup import Setup
from ...pictures.picture import Picture
from ...settings import Settings
from ..destinations import ARRAYS, GIF, PNG, require_destination, require_destinations
from ..disk import PathLike, require_room, writing
from .provenance import KEY, Record, made_with, without_memories
from .shipped import public_name

Kind = Literal["frame", "sequence", "gif", "filmstrip", "npz"]
SUFFIXES: dict[Kind, str] = {
    "frame": ".png",
    "sequence": "",
    "gif": ".gif",
    "filmstrip": ".png",
    "npz": ".npz",
}
MAX_SCALE = 32
_GREYS = np.array([0, 255, 170], np.uint8)  # Black, white and undrawn.
_STRIP_COLUMNS = 8
_MAX_GIF_SIDE = 2**16 - 1
_MOST_MEMORIES_IN_EVERY_FRAME = 8


class FrameExport(Settings):
    """`scale` is the pixels across one neuron. The kind "frame" takes the last frame given.

    `include_sources` records the user's own memories, their names and the drawing. `force` also
    replaces files that iconlab did not write.
    """

    kind: Kind = "frame"
    layers: Literal["dynamic", "input", "both"] = "dynamic"
    scale: int = Field(1, ge=1, le=MAX_SCALE)
    frames_per_second: float = Field(4, ge=0.1, le=50)
    include_sources: bool = False
    force: bool = False


def kind_for(path: PathLike) -> Kind:
    """What a name asks for: last.png, run.gif, run.npz, or a folder."""
    is_folder = str(path).endswith(("/", "\\")) or Path(path).is_dir()
    suffix = "" if is_folder else Path(path).suffix.lower()
    for kind, known in SUFFIXES.items():
        if suffix == known:
            return kind
    raise InputError(f"{path}: frames go to a .png, .gif or .npz file, or to a folder/")


def require_frames_path(
    path: PathLike, export: FrameExport, inputs: Sequence[PathLike] = ()
) -> None:
    if export.kind == "sequence":
        require_destinations(_frames_in(Path(path)), PNG, export.force, inputs)
        require_room(Path(path, "step_0000.png"))
    else:
        kind = {"gif": GIF, "npz": ARRAYS}.get(export.kind, PNG)
        require_destination(path, kind, export.force, inputs)


def _frames_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("step_*.png"))


@job
def write_frames(
    path: PathLike, setup: Setup, frames: Sequence[Frame], **options: Any
) -> Job[Path]:
    """Write a run's frames as pictures, an animation or an array.

    Options are those of FrameExport. Without a `kind`, the name decides.

    Examples
    --------
    >>> write_frames("run.gif", "mini-4x4", recall("mini-4x4", steps=3), scale=8).name
    'run.gif'
    """
    export = FrameExport(**{"kind": options.get("kind") or kind_for(path), **options})
    if not frames:
        raise InputError("there are no frames in that range")
    require_frames_path(path, export)
    reel = _Reel(Path(path), setup, frames[-1:] if export.kind == "frame" else frames, export)
    yield from getattr(reel, export.kind)()
    yield Progress(1, 1, Path(path))


class _Reel:
    """A method for each kind of export."""

    def __init__(self, path: Path, setup: Setup, frames: Sequence[Frame], export: FrameExport):
        self._path, self._setup, self._frames, self._export = path, setup, frames, export
        steps = [frames[0].step, frames[-1].step]
        shown = [*self._layers(frames[0]).values(), *self._layers(frames[-1]).values()]
        settings = export.model_dump(exclude={"force"})
        self._record = made_with(setup, shown=shown, steps=steps, **settings)
        self._gap = max(1, setup.description.size[1] // 24)
        at_once = len(frames) if export.kind in ("filmstrip", "npz") else 1
        scale = 1 if export.kind == "npz" else export.scale
        pixels = at_once * setup.description.neurons * scale**2 * len(self._layers(frames[0]))
        require_memory("this export", 4 * pixels)

    def frame(self) -> Job[Path]:
        self._save_png(self._path, self._still(self._frames[0]), self._record)
        yield Progress(1, 1)

    def sequence(self) -> Job[Path]:
        digits = max(4, len(str(self._frames[-1].step)))
        paths = [self._path / f"step_{frame.step:0{digits}}.png" for frame in self._frames]
        if others := set(_frames_in(self._path)) - set(paths):
            raise InputError(
                f"{self._path}: holds frames of another run, such as {min(others).name}; "
                "choose another folder"
            )
        later = self._record
        if len(self._setup.description.memories) > _MOST_MEMORIES_IN_EVERY_FRAME:
            later = without_memories(later, paths[0].name)
        for done, (path, frame) in enumerate(zip(paths, self._frames, strict=True)):
            self._save_png(path, self._still(frame), later if done else self._record)
            yield Progress(done, len(paths))

    def gif(self) -> Job[Path]:
        # Written a frame at a time: Image.save holds them all, and merges those that repeat.
        first = self._picture(self._frames[0])
        if max(first.size) > _MAX_GIF_SIDE:
            raise InputError(f"a GIF can be at most {_MAX_GIF_SIDE:,} pixels wide; lower the scale")
        # A GIF counts in hundredths of a second. Rounding the times, and not each delay, keeps
        # the rate true.
        times = np.rint(np.arange(len(self._frames) + 1) * 100 / self._export.frames_per_second)
        milliseconds = 10 * np.diff(times)
        with writing(self._path) as file:
            info = {"loop": 0, "comment": json.dumps(self._record), "optimize": False}
            file.writelines(GifImagePlugin.getheader(first, info=info)[0])
            for done, frame in enumerate(self._frames):
                picture = self._picture(frame)
                file.writelines(GifImagePlugin.getdata(picture, duration=milliseconds[done]))
                yield Progress(done, len(self._frames))
            file.write(b";")

    def filmstrip(self) -> Job[Path]:
        width, height = self._picture(self._frames[0], stacked=True).size
        font = ImageFont.load_default(max(10, width // 8))
        margin, caption = max(4, width // 16), max(10, width // 8) * 3 // 2
        across = max(width, round(font.getlength(f"t = {self._frames[-1].step}"))) + margin
        down = height + caption + margin
        columns = min(len(self._frames), _STRIP_COLUMNS)
        rows = -(-len(self._frames) // columns)
        sheet = Image.new("L", (columns * across + margin, rows * down + margin), 255)
        pen = ImageDraw.Draw(sheet)
        for index, frame in enumerate(self._frames):
            x, y = margin + index % columns * across, margin + index // columns * down
            pen.rectangle((x - 1, y - 1, x + width, y + height), outline=128)
            sheet.paste(self._picture(frame, stacked=True), (x, y))
            pen.text((x + width / 2, y + height + caption / 2), f"t = {frame.step}", 0, font, "mm")
            yield Progress(index, len(self._frames))
        self._save_png(self._path, sheet, self._record)

    def npz(self) -> Job[Path]:
        frames, description = self._frames, self._setup.description
        arrays: dict[str, Any] = {
            name: np.stack([self._layers(frame)[name] for frame in frames])
            for name in self._layers(frames[0])
        }
        arrays["steps"] = [frame.step for frame in frames]
        arrays["control"] = [frame.control for frame in frames]
        arrays["errors"] = [frame.errors for frame in frames]
        public = [public_name(each, k, description) for k, each in enumerate(description.memories)]
        arrays["names"] = np.array(
            description.names if self._export.include_sources else public, str
        )
        arrays["made_with"] = json.dumps(self._record)
        yield Progress(1, 2)
        with writing(self._path) as file:
            np.savez_compressed(file, **arrays)

    def _layers(self, frame: Frame) -> dict[str, Pixels]:
        """A network without an input layer gives its starting state in that place."""
        image = self._setup.start if frame.image is None else frame.image
        layers, wanted = {"input": image, "dynamic": frame.state}, self._export.layers
        return layers if wanted == "both" else {wanted: layers[wanted]}

    def _still(self, frame: Frame) -> Image.Image:
        """An input alone keeps its undrawn pixels transparent, so that it can be read back."""
        if self._export.layers == "input":
            return self._scaled(Picture.of_layer(self._layers(frame)["input"]).channels)
        return self._picture(frame)

    def _picture(self, frame: Frame, stacked: bool = False) -> Image.Image:
        first, *rest = self._layers(frame).values()
        rows, columns = first.shape
        gap = np.full((self._gap, columns) if stacked else (rows, self._gap), UNDRAWN, np.uint8)
        pieces = [first, gap, *rest] if rest else [first]
        return self._scaled(_GREYS[np.concatenate(pieces, axis=0 if stacked else 1)])

    def _scaled(self, levels: Pixels) -> Image.Image:
        scale = self._export.scale
        return Image.fromarray(levels.repeat(scale, axis=0).repeat(scale, axis=1))

    def _save_png(self, path: Path, picture: Image.Image, record: Record) -> None:
        info = PngInfo()
        info.add_text(KEY, json.dumps(record))
        with writing(path) as file:
            picture.save(file, "PNG", pnginfo=info)
