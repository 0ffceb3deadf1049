"""The record of what made an export: the version, the settings and the network."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from typing import Any

import numpy as np
from PIL import PngImagePlugin

from ...arrays import UNDRAWN, Pixels
from ...errors import InputError
from ...network.drawing import blank
from ...network.setup import Setup
from ..disk import PathLike, reading
from ..json_files import require_format
from ..labs.stored_setup import StoredSetup, setup_data
from .shipped import is_cue_of_memory, is_shipped

KEY = "iconlab"
FORMAT = 2
_LEFT_OUT = "left_out"

Record = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Restored:
    """What a file gives back. `note` says what an export lacks, if anything."""

    setup: Setup | None = None
    note: str = ""


def made_with(
    setup: Setup | None = None,
    *,
    include_sources: bool = False,
    shown: Sequence[Pixels] = (),
    **settings: Any,
) -> Record:
    """A record for JSON. The seed is in the setup's network, or else among the settings.

    Without `include_sources` it has none of the user's own memories or their names, and none of
    the user's drawings but those that the export shows anyway, which are `shown`.
    """
    record = {"format": FORMAT, "version": version("iconlab"), "settings": settings}
    if setup is None:
        return record
    description = setup.description
    memories = description.memories
    has_memories = include_sources or all(is_shipped(each, description) for each in memories)

    def may_hold(drawing: Pixels | None) -> bool:
        if include_sources or drawing is None or (drawing == UNDRAWN).all():
            return True
        is_shown = any(np.array_equal(drawing, layer) for layer in shown)
        return is_shown or (has_memories and is_cue_of_memory(drawing, description))

    hidden: dict[str, Any] = {
        key: blank(description.size)
        for key in ("image", "start")
        if not may_hold(getattr(setup, key))
    }
    kept = description if has_memories else description.but(memories=())
    record |= {
        "setup": setup_data(replace(setup, description=kept, **hidden)),
        "memory_count": len(memories),
    }
    return record | {_LEFT_OUT: [*hidden] if has_memories else ["memories", *hidden]}


def without_memories(record: Record, kept_in: str) -> Record:
    """For a file whose memories are in another file, of this name."""
    if "memories" in record[_LEFT_OUT]:
        return record
    setup, left_out = record["setup"] | {"memories": []}, ["memories", *record[_LEFT_OUT]]
    return record | {"setup": setup, _LEFT_OUT: left_out, "memories_in": kept_in}


def restored_from(path: PathLike) -> Restored:
    """A frame without its memories is a plain picture. A chart without them is of no use."""
    with reading(path) as file:
        try:
            text = PngImagePlugin.PngImageFile(file).info.get(KEY, "{}")
        except (SyntaxError, OSError, ValueError):
            return Restored()
        try:
            record = json.loads(text)
            if not isinstance(record, dict) or "setup" not in record:
                return Restored()
            left_out, kind = set(record.get(_LEFT_OUT, ())), record["settings"].get("kind")
            stored = dict(record["setup"])
        except (ValueError, RecursionError, KeyError, TypeError, AttributeError):
            raise InputError("its record of the network is damaged") from None
        require_format(record.get("format"), FORMAT)
        if "memories" not in left_out:
            note = "Restored without the drawing, which was not exported" if left_out else ""
            return Restored(StoredSetup(**stored).setup(), note)
        other = record.get("memories_in")
        cause = f"its memories are in {other}" if other else "it was exported without its memories"
        if kind not in ("frame", "sequence"):
            raise InputError(f"cannot restore its network, because {cause}")
        return Restored(None, f"Taken as a picture, because {cause}")
