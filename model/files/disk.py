"""Reading and writing such that a failure names its file, and never damages one."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

from ..errors import InputError

PathLike = str | os.PathLike[str]


@contextmanager
def reading(path: PathLike) -> Iterator[BinaryIO]:
    """Open a file. Any InputError raised while it is open gains the file's name."""
    try:
        with Path(path).open("rb") as file:
            yield file
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror or error}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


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
    target = Path(path).resolve()
    temporary = target.with_name(f".{target.name}.{secrets.token_hex(4)}.part")
    with writing_to(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with temporary.open("w+b") as file:
                if target.is_file():  # A private file stays private.
                    temporary.chmod(target.stat().st_mode)
                yield file
                file.flush()
                os.fsync(file.fileno())
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)


def require_writable(path: PathLike) -> None:
    """Make a file's folder, and refuse it now if nothing can be written there."""
    with writing_to(path):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=Path(path).parent).close()


def require_other_file(path: PathLike, source: PathLike) -> None:
    if Path(path).is_file() and Path(source).is_file() and Path(path).samefile(source):
        raise InputError(f"{path}: is a file that was read; choose another, so that it is kept")
