"""Lab files: a whole laboratory as a zip of JSON, PNG and .npy. docs/files.md has the format."""

import json
import math
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from hashlib import sha256
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import numpy as np
from PIL import Image
from pydantic import Field

from ...arguments import Like
from ...arrays import Array
from ...errors import InputError, require_memory
from ...network.memory import Crop, Memory
from ...network.runs.comparison import require_same_size, require_same_step
from ...pictures.picture import Picture, Shape
from ...settings import Settings
from ..destinations import LAB, NeedsForce, require_destination
from ..disk import PathLike, reading, writing
from ..exports.shipped import is_shipped
from ..json_files import require_format
from ..npy import npy_header
from ..pictures import decode_picture
from .saved_lab import SavedLab, Scene, Snapshot
from .stored_setup import StoredSetup, StoredState, setup_data, state_data
from .studies import STUDY_PART, holds_unused_columns, study_from, study_snapshot
from .used_parts import used_part

SUFFIX = ".iconlab"
FORMAT = 2
MAX_SCENES, MAX_NOTE = 200, 10_000
_INDEX = "lab.json"
_ARRAY = "$array"
DAMAGED_PART = ValueError, KeyError, TypeError, IndexError, AttributeError

# Stores an entry, unless one of that name is stored already. Gives the name to read it by.
Add = Callable[[str, Callable[[], bytes]], str]


class _Source(Settings):
    picture: str
    crop: Crop
    white_share: float | None


class _StoredRun(Settings):
    setup: StoredSetup
    sources: list[_Source]
    moment: StoredState | None


class _StoredLab(_StoredRun):
    pinned: _StoredRun | None = None
    fork: StoredState | None = None
    parts: dict[str, Snapshot]


class _StoredScene(_StoredLab):
    note: str = Field(max_length=MAX_NOTE)
    shown: Snapshot


class _Index(_StoredLab):
    format: int
    version: str
    scenes: list[_StoredScene] = Field([], max_length=MAX_SCENES)
    open_scene: int = Field(0, ge=0)


def write_lab(path: PathLike, lab: Like[SavedLab], *, force: bool = False) -> None:
    """Only what is used is stored: the cropped part of each picture, and the columns in use.

    A lab file that holds more than that is replaced only by `force`.

    Examples
    --------
    >>> from iconlab.model import preset, read_lab, write_lab
    >>> run = preset("mini-4x4").begin()
    >>> _ = run.step()
    >>> write_lab("mine.iconlab", run)
    >>> read_lab("mine.iconlab").resume().steps
    1
    """
    require_destination(path, LAB, force)
    if not force and Path(path).exists() and (more := _surplus(path, lab)):
        raise NeedsForce(path, f"holds {more}, which saving leaves out")
    with writing(path) as file:
        encode_lab(file, lab)


def read_lab(path: PathLike) -> SavedLab:
    """A lab file: its network, and the run as it was saved.

    Examples
    --------
    >>> from iconlab.model import preset, read_lab, write_lab
    >>> write_lab("mine.iconlab", preset("mini-4x4"))
    >>> read_lab("mine.iconlab").resume().state.shape
    (4, 4)
    """
    with reading(path) as file:
        return decode_lab(file)


def _surplus(path: PathLike, lab: SavedLab) -> str:
    """What the lab at `path` holds but does not use, or what `lab` no longer uses of it."""
    if not Path(path).stat().st_size:
        return ""
    try:
        old = read_lab(path)
    except InputError:
        return "a lab that is damaged or from a newer iconlab"
    held = {memory.picture for memory in old.setup.description.memories}
    for description in (old.setup.description, lab.setup.description):
        for memory in description.memories:
            if memory.picture in held and not is_shipped(memory):
                kept, _ = used_part(memory, description.size)
                if kept.shape != memory.picture.shape:
                    return "more of its pictures than the network uses"
    with suppress(*DAMAGED_PART):
        if holds_unused_columns(old.parts.get(STUDY_PART, {})):
            return "columns that are not in use"
    return ""


def encode_lab(file: BinaryIO, lab: SavedLab) -> None:
    with ZipFile(file, "w") as archive:

        def add(name: str, content: Callable[[], bytes]) -> str:
            if name not in archive.namelist():
                packing = ZIP_STORED if name.endswith(".png") else ZIP_DEFLATED
                archive.writestr(ZipInfo(name), content(), packing, 1)
            return name

        index = lab_index(lab, add)
        add(_INDEX, lambda: index)


def lab_index(lab: SavedLab, add: Add, whole: bool = False) -> bytes:
    """The text of lab.json. Pictures and arrays go to `add`, named by their digests."""

    @cache
    def stored_source(memory: Memory, size: Shape) -> dict[str, Any]:
        picture, crop = (memory.picture, memory.crop) if whole else used_part(memory, size)
        name = add(f"pictures/{picture.digest}.png", partial(_png, picture))
        return {"picture": name, "crop": dict(crop), "white_share": memory.white_share}

    def stored_run(lab: SavedLab) -> dict[str, Any]:
        setup, description = lab.setup, lab.setup.description
        if now := lab.moment:
            setup = replace(setup, image=now.image, control=now.control, run_number=now.run_number)
        return {
            "setup": setup_data(setup),
            "sources": [stored_source(memory, description.size) for memory in description.memories],
            "moment": lab.moment and state_data(lab.moment),
        }

    def stored_lab(lab: SavedLab) -> dict[str, Any]:
        parts = dict(lab.parts)
        if parts.get(STUDY_PART) and not whole:
            with suppress(*DAMAGED_PART):
                parts[STUDY_PART] = study_snapshot(study_from(parts[STUDY_PART]))
        pinned, fork = lab.pinned and stored_run(lab.pinned), lab.fork and state_data(lab.fork)
        return stored_run(lab) | {"pinned": pinned, "fork": fork, "parts": parts}

    def stored_array(value: Array | np.generic) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        np.save(data := BytesIO(), value, allow_pickle=False)
        return {_ARRAY: add(f"arrays/{sha256(data.getbuffer()).hexdigest()}.npy", data.getvalue)}

    index = {
        "format": FORMAT,
        "version": version("iconlab"),
        **stored_lab(lab),
        "scenes": [
            {"note": scene.note, "shown": scene.shown, **stored_lab(scene.lab)}
            for scene in lab.scenes
        ],
        "open_scene": lab.open_scene,
    }
    return json.dumps(index, default=stored_array, indent=1).encode()


def _png(picture: Picture) -> bytes:
    levels = picture.channels if picture.is_transparent else picture.channels[..., 0]
    Image.fromarray(levels).save(data := BytesIO(), "PNG", compress_level=1)
    return data.getvalue()


def decode_lab(file: BinaryIO) -> SavedLab:
    try:
        with ZipFile(file) as archive:
            require_memory("opening it", sum(entry.file_size for entry in archive.filelist))
            return lab_from(archive.read(_INDEX), archive.read)
    except InputError:
        raise
    except (BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, RuntimeError):
        raise InputError("is not a lab file, or is damaged or truncated") from None


def lab_from(text: bytes, entry: Callable[[str], bytes]) -> SavedLab:
    """From the text of lab.json, and a way to read the entries that it names."""
    require_format(json.loads(text)["format"], FORMAT)

    def with_arrays(value: dict[str, Any]) -> Any:
        is_array = value.keys() == {_ARRAY}
        return _array_in(entry(value[_ARRAY])) if is_array else value

    index = _Index(**json.loads(text, object_hook=with_arrays))
    picture = cache(lambda name: decode_picture(BytesIO(entry(name))))

    def lab_of(stored: _StoredLab) -> SavedLab:
        pinned = _run_from(stored.pinned, picture) if stored.pinned else None
        lab = replace(_run_from(stored, picture), parts=stored.parts, pinned=pinned)
        if pinned:
            lab = replace(lab, fork=stored.fork.on(pinned.setup) if stored.fork else None)
            require_same_size(pinned.setup.description, lab.setup.description)
            if lab.moment:
                require_same_step(pinned.moment.step if pinned.moment else 0, lab.moment.step)
        return lab

    scenes = tuple(Scene(each.note, lab_of(each), each.shown) for each in index.scenes)
    open_scene = min(index.open_scene, max(0, len(scenes) - 1))
    return replace(lab_of(index), scenes=scenes, open_scene=open_scene)


def _run_from(stored: _StoredRun, picture: Callable[[str], Picture]) -> SavedLab:
    setup = stored.setup.setup()
    description = setup.description
    memories = [
        Memory(
            name=memory.name,
            picture=picture(source.picture),
            crop=source.crop,
            white_share=source.white_share,
            saved=memory.picture,
            saved_white_share=description.white_share,
        )
        for memory, source in zip(description.memories, stored.sources, strict=True)
    ]
    moment = stored.moment.on(setup) if stored.moment else None
    return SavedLab(setup.with_description(description.but(memories=memories)), moment)


def _array_in(data: bytes) -> Array:
    shape, kind = npy_header(file := BytesIO(data))
    if math.prod(shape) * kind.itemsize > len(data):
        raise EOFError
    array: Array = np.load(file, allow_pickle=False)
    return array
