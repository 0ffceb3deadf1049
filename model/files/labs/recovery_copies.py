"""A copy of a whole lab that is written again and again, each time only where it has changed.

The copy is a small file of JSON. All that is large lies in a folder beside it, each piece under
the digest of its content. Unlike a lab file it keeps whole pictures and every column.
"""

import json
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from zipfile import is_zipfile

from ...errors import InputError
from ..disk import reading, writing, writing_to
from ..json_files import json_object
from .lab_file import SUFFIX, lab_from, lab_index, read_lab
from .saved_lab import SavedLab

_PIECES = ".pieces"


@dataclass(frozen=True)
class Origin:
    """The file that a lab came from, and the digest that it had when last read or written."""

    path: Path
    digest: str


def write_copy(path: Path, lab: SavedLab, origin: Origin | None = None) -> None:
    folder, used = _pieces_of(path), set()

    def add(name: str, content: Callable[[], bytes]) -> str:
        used.add(piece := folder / Path(name).name)
        if not piece.exists():
            with writing(piece) as file:
                file.write(content())
        return piece.name

    def set_aside(value: object) -> str:
        data = json.dumps(value).encode()
        return add(f"{sha256(data).hexdigest()}.json", lambda: data)

    index = json.loads(lab_index(lab, add, whole=True))
    pieces = {
        "memories": set_aside(index["setup"].pop("memories")),
        "sources": set_aside(index.pop("sources")),
        "scenes": list(map(set_aside, index.pop("scenes"))),
        "parts": {name: set_aside(part) for name, part in index.pop("parts").items()},
    }
    came_from = origin and [str(origin.path), origin.digest]
    with writing(path) as file:
        file.write(json.dumps({"index": index, "origin": came_from, **pieces}).encode())
    with writing_to(folder):
        for unused in set(folder.iterdir()) - used:
            unused.unlink()


def read_copy(path: Path) -> SavedLab:
    if is_zipfile(path):  # As 0.1.0 left them.
        return read_lab(path)

    def piece(name: str) -> bytes:
        return (_pieces_of(path) / name).read_bytes()

    with reading(path) as file:
        copy = json_object(file)
        try:
            index = copy["index"]
            index["setup"]["memories"] = json.loads(piece(copy["memories"]))
            index["sources"] = json.loads(piece(copy["sources"]))
            index["scenes"] = [json.loads(piece(name)) for name in copy.get("scenes", ())]
            index["parts"] = {key: json.loads(piece(name)) for key, name in copy["parts"].items()}
            return lab_from(json.dumps(index).encode(), piece)
        except InputError:
            raise
        except (ValueError, KeyError, TypeError, EOFError):
            raise InputError("is damaged") from None


def origin_of(path: Path) -> Origin | None:
    try:
        name, digest = json.loads(path.read_bytes())["origin"]
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return Origin(Path(name), digest)


def copies_in(folder: Path) -> list[Path]:
    """Newest first. One whose first write was killed has only its pieces, and no file."""
    found = [*folder.glob(f"*{SUFFIX}"), *folder.glob(f"*{_PIECES}")]
    found.sort(key=lambda path: -path.stat().st_mtime)
    return list(dict.fromkeys(path.with_suffix(SUFFIX) for path in found))


def remove_copy(path: Path) -> None:
    for file in (path, *path.parent.glob(f".{path.name}.*.part")):
        with suppress(OSError):
            file.unlink()
    shutil.rmtree(_pieces_of(path), ignore_errors=True)


def _pieces_of(path: Path) -> Path:
    return path.with_suffix(_PIECES)
