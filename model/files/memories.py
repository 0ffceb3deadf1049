"""Memories from picture files, and the sets that ship with iconlab."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from ...resources import RESOURCES
from ..arguments import Like
from ..arrays import BLACK, WHITE
from ..errors import InputError
from ..network.description import require_few_memories
from ..network.memory import Memory, with_distinct_names
from .disk import PathLike, reading
from .pictures import decode_picture, pictures_in


def read_memories(paths: Like[Sequence[PathLike]]) -> tuple[Memory, ...]:
    """A memory for each picture, named by its file's stem. A folder stands for the pictures in it.

    Examples
    --------
    >>> from iconlab.model import faces, read_memories
    >>> faces()[1].plot().savefig("marie.png")
    >>> read_memories(["marie.png"])[0].name
    'marie'
    """
    files: list[PathLike] = []
    for path in paths:
        if not (held := pictures_in(path) if Path(path).is_dir() else [path]):
            raise InputError(f"{path}: is a folder that holds no picture")
        files += held
    require_few_memories(len(files))
    return with_distinct_names(map(read_memory, files))


def read_memory(path: PathLike) -> Memory:
    with reading(path) as file:
        return Memory.of_picture(Path(path).stem, decode_picture(file))


def faces() -> tuple[Memory, ...]:
    """The four portraits that ship with iconlab: collins, curie, hopper and obama.

    Examples
    --------
    >>> from iconlab.model import faces
    >>> [memory.name for memory in faces()]
    ['collins', 'curie', 'hopper', 'obama']
    """
    return _faces()


@cache
def _faces() -> tuple[Memory, ...]:
    return read_memories(sorted((RESOURCES / "faces").glob("*.png")))


def is_shipped_face(memory: Memory) -> bool:
    return memory.picture in (face.picture for face in faces())


def objects() -> tuple[Memory, ...]:
    """Four drawings with a colour on the left and a shape on the right, the red cube first."""
    return read_memories(sorted((RESOURCES / "objects").glob("*.png"), reverse=True))


def black_and_white() -> tuple[Memory, ...]:
    return Memory.of_layer("black", [[BLACK]]), Memory.of_layer("white", [[WHITE]])


MEMORY_SETS = {"faces": faces, "objects": objects, "black and white": black_and_white}
