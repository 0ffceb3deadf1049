"""Lab files: a whole laboratory as a zip of JSON, PNG and .npy. docs/files.md has the format."""

import json
import math
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.metadata import version
from io import BytesIO
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

import numpy as np
from PIL import Image
from pydantic import Field

from ..arrays import Array
from ..errors import InputError, require_memory
from ..pictures.picture import Picture
from ..settings import Settings
from ..weightless.memory import Crop, Memory
from ..weightless.run import Moment, Run
from ..weightless.setup import Setup
from .disk import PathLike, reading, writing
from .npy import npy_header
from .pictures import decode_picture
from .stored_setup import layer_from_text, layer_text, setup_data, setup_from_data

SUFFIX = ".iconlab"
FORMAT = 1
_INDEX = "lab.json"
_ARRAY = "$array"

# What a panel or workspace keeps: JSON values, and NumPy arrays of numbers, at any depth.
Snapshot = dict[str, Any]


@dataclass(frozen=True, eq=False)
class SavedLab:
    """`moment` is None for a run that has not begun. `parts` holds a snapshot for each name."""

    setup: Setup
    moment: Moment | None = None
    parts: Mapping[str, Snapshot] = field(default_factory=dict)

    def resume(self) -> Run:
        """The run, at the step at which it was saved."""
        run = self.setup.begin()
        if self.moment:
            run.moment = self.moment
        return run


class _Source(Settings):
    picture: str
    crop: Crop
    white_share: float | None


class _StoredMoment(Settings):
    state: str
    step: int = Field(ge=0, lt=2**62)
    input_is_new: bool


class _Index(Settings):
    format: int
    version: str
    setup: dict[str, Any]
    sources: list[_Source]
    moment: _StoredMoment | None
    parts: dict[str, Snapshot]


def write_lab(path: PathLike, lab: SavedLab) -> None:
    with writing(path) as file:
        encode_lab(file, lab)


def read_lab(path: PathLike) -> SavedLab:
    with reading(path) as file:
        return decode_lab(file)


def encode_lab(file: BinaryIO, lab: SavedLab) -> None:
    with ZipFile(file, "w") as archive:

        def add(name: str, data: bytes) -> str:
            archive.writestr(ZipInfo(name), data, ZIP_DEFLATED, 1)
            return name

        def stored_picture(picture: Picture) -> str:
            Image.fromarray(picture.channels).save(data := BytesIO(), "PNG", compress_level=1)
            return add(f"pictures/{len(archive.filelist)}.png", data.getvalue())

        def stored_array(value: Array | np.generic) -> Any:
            if isinstance(value, np.generic):
                return value.item()
            np.save(data := BytesIO(), value, allow_pickle=False)
            return {_ARRAY: add(f"arrays/{len(archive.filelist)}.npy", data.getvalue())}

        moment = lab.moment
        index = {
            "format": FORMAT,
            "version": version("iconlab"),
            "setup": setup_data(lab.setup),
            "sources": [
                {
                    "picture": stored_picture(memory.picture),
                    "crop": dict(memory.crop),
                    "white_share": memory.white_share,
                }
                for memory in lab.setup.description.memories
            ],
            "moment": moment and vars(moment) | {"state": layer_text(moment.state)},
            "parts": dict(lab.parts),
        }
        add(_INDEX, json.dumps(index, default=stored_array, indent=1).encode())


def decode_lab(file: BinaryIO) -> SavedLab:
    try:
        with ZipFile(file) as archive:
            require_memory("opening it", sum(entry.file_size for entry in archive.filelist))
            return _lab_in(archive)
    except InputError:
        raise
    except (BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, RuntimeError):
        raise InputError("is not a lab file, or is damaged or truncated") from None


def _lab_in(archive: ZipFile) -> SavedLab:
    text = archive.read(_INDEX)
    if (number := json.loads(text)["format"]) > FORMAT:
        raise InputError(
            f"was saved by a newer iconlab (format {number}; this one reads up to {FORMAT})"
        )

    def with_arrays(value: dict[str, Any]) -> Any:
        is_array = value.keys() == {_ARRAY}
        return _array_in(archive.read(value[_ARRAY])) if is_array else value

    index = _Index(**json.loads(text, object_hook=with_arrays))
    setup = setup_from_data(index.setup)
    description = setup.description
    memories = [
        Memory(
            name=memory.name,
            picture=decode_picture(BytesIO(archive.read(source.picture))),
            crop=source.crop,
            white_share=source.white_share,
            saved=memory.picture,
        )
        for memory, source in zip(description.memories, index.sources, strict=True)
    ]
    moment = None
    if stored := index.moment:
        state = layer_from_text(stored.state, description.size)
        moment = Moment(state, stored.step, stored.input_is_new)
    return SavedLab(setup.with_description(description.but(memories=memories)), moment, index.parts)


def _array_in(data: bytes) -> Array:
    shape, kind = npy_header(file := BytesIO(data))
    if math.prod(shape) * kind.itemsize > len(data):
        raise EOFError
    array: Array = np.load(file, allow_pickle=False)
    return array
