"""Reading and writing such that a failure names its file, and never damages one."""

import os
import secrets
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import file_digest
from pathlib import Path
from typing import BinaryIO

from ..errors import InputError, naming

PathLike = str | os.PathLike[str]

_PART_ENDING = f".{'[0-9a-f]' * 8}.part"
_ABANDONED_SECONDS = 3600


@contextmanager
def reading(path: PathLike) -> Iterator[BinaryIO]:
    """Open a file. Any InputError raised while it is open gains the file's name."""
    try:
        with naming(path), Path(path).open("rb") as file:
            yield file
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror or error}") from None


@contextmanager
def writing_to(path: PathLike) -> Iterator[None]:
    """Any failure of the system within becomes an InputError that names this file or folder."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}") from None


@contextmanager
def writing(path: PathLike) -> Iterator[BinaryIO]:
    """Open a temporary file that takes the place of `path` only once it is whole."""
    target = real_path(path)
    temporary = _part_of(target)
    with writing_to(path):
        require_replaceable(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with temporary.open("x+b") as file:
                if sys.platform != "win32":  # Where an open file cannot be deleted anyway.
                    take_lock(file)
                if target.is_file():  # A private file stays private.
                    temporary.chmod(target.stat().st_mode)
                yield file
                file.flush()
                os.fsync(file.fileno())
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)


def digest_of(path: PathLike) -> str:
    """Of a file's content. It is empty where there is no file to read."""
    with suppress(OSError):
        if Path(path).is_file():
            with Path(path).open("rb") as file:
                return file_digest(file, "sha256").hexdigest()
    return ""


def real_path(path: PathLike) -> Path:
    """As `Path.resolve`, which before Python 3.13 raises RuntimeError at a loop of links."""
    return Path(os.path.realpath(path))


def require_replaceable(path: PathLike) -> None:
    """Renaming would replace a device or a read-only file too, so the system does not refuse."""
    try:
        mode = Path(path).stat().st_mode
    except FileNotFoundError:
        return
    if not stat.S_ISREG(mode):
        cause = "a folder" if stat.S_ISDIR(mode) else "not a regular file"
        raise InputError(f"{path}: cannot be written: it is {cause}")
    if not (mode & 0o222 and os.access(path, os.W_OK)):
        raise InputError(f"{path}: cannot be written: it is read-only")


def require_room(path: PathLike) -> None:
    """Refuse a file whose folder cannot be written, and clear what killed writes left there."""
    target = real_path(path)
    with writing_to(path):
        nearest = next(folder for folder in target.parents if folder.exists())
        trial = _part_of(nearest / target.name)
        trial.touch(exist_ok=False)
        trial.unlink(missing_ok=True)
        for part in target.parent.glob(f".*{_PART_ENDING}"):
            with suppress(OSError):
                _remove_if_abandoned(part, target)


def take_lock(file: BinaryIO) -> bool:
    """False if it is held elsewhere. The system drops it with the file, so none is ever stale."""
    from filelock import lock_descriptor  # Slow to import, and only writing needs it.

    try:
        return lock_descriptor(file.fileno(), blocking=False)
    except OSError:  # Some clusters' disks have no locks.
        return True


def _part_of(target: Path) -> Path:
    return target.with_name(f".{target.name}.{secrets.token_hex(4)}.part")


def _remove_if_abandoned(part: Path, target: Path) -> None:
    """Another file's part must also be old, since a lock may not reach across a cluster."""
    is_old = time.time() - part.stat().st_mtime > _ABANDONED_SECONDS
    if part.is_file() and (is_old or part.name.rsplit(".", 2)[0] == f".{target.name}"):
        with part.open("r+b") as file:
            is_free = take_lock(file)
        if is_free:
            part.unlink()
