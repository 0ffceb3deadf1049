"""What may be replaced. Every writer asks here, and every command does so before its work."""

import re
import zlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from ..errors import InputError
from .disk import PathLike, reading, real_path, require_replaceable, require_room, writing_to

_END_BYTES = 2**22
_RECORD = rb'"format": \d+,\s+"version": "[^"]+",\s+"settings"'
_JSON = rb"\A\W{0,8}\{"


class NeedsForce(InputError):
    """A file would be lost, and only its owner can tell whether that matters."""

    def __init__(self, path: PathLike, reason: str) -> None:
        super().__init__(f"{path}: {reason}; choose another name, or replace it with --force")
        self.path, self.reason = Path(path), reason


@dataclass(frozen=True)
class FileKind:
    """Both patterns are sought in a file's `identifying_bytes`.

    `signature` is in every file of the kind, and `mark` only in those that iconlab wrote. A kind
    with an empty mark has no room for one, so any file of it that the user names is replaced.
    """

    name: str
    suffixes: tuple[str, ...]
    signature: bytes | None
    mark: bytes


LAB = FileKind("a lab", (".iconlab",), rb"\APK.*\nlab\.json\n", rb"\nlab\.json\n")
WORKBOOK = FileKind("a workbook", (".xlsx",), rb"\APK.*\nxl/workbook", rb'name="Made with"')
NETWORK = FileKind(
    "a small network",
    (".json", ".npz"),
    rb"\APK.*\ntpm\.npy\n|" + _JSON + rb'.*"(p_on|tpm)"\s*:',
    rb'\APK\ntpm\.npy\ncm\.npy\nlabels\.npy\n|\A\{"nodes": \[\{.*\}\], "labels": \[\d',
)
CIRCUIT = FileKind(
    "a circuit", (".json",), _JSON + rb'.*"units"\s*:\s*\[', rb'"iconlab circuit".*' + _RECORD
)
ARRAYS = FileKind("an archive of arrays", (".npz",), rb"\APK.*\.npy\n", rb"\nmade_with\.npy\n")
RELATIONS = FileKind(
    "a relations file", (".json",), _JSON + rb'.*"U"\s*:\s*\[', rb'"iconlab relations".*' + _RECORD
)
PNG = FileKind("a PNG picture", (".png",), rb"\A\x89PNG", _RECORD)
GIF = FileKind("a GIF picture", (".gif",), rb"\AGIF8[79]a", _RECORD)
MP4 = FileKind("an MP4 video", (".mp4",), rb"\A.{4}ftyp(iso|mp4)", _RECORD)
JPEG = FileKind("a JPEG picture", (), rb"\A\xff\xd8\xff", b"")
SVG = FileKind("an SVG picture", (".svg",), rb"\A\W{0,3}<(\?xml.{0,999}<)?svg", _RECORD)
# A paper holds the records of the figures in it, but does not begin as Matplotlib's files do.
PDF = FileKind("a PDF", (".pdf",), rb"\A%PDF", rb"\A%PDF-1\.\d\n%\xac\xdc.*" + _RECORD)
MATRIX = FileKind("a matrix", (".npy", ".mat"), rb"\A(\x93NUMPY|MATLAB \d)", b"")
TEXT_TABLE = FileKind("a table", (".csv", ".tsv", ".txt"), None, b"")
_PICTURES = PNG, GIF, MP4, JPEG, SVG, PDF
_RECOGNISED = LAB, WORKBOOK, NETWORK, CIRCUIT, ARRAYS, RELATIONS, *_PICTURES, MATRIX


def table_headed(header: Iterable[object]) -> FileKind:
    """For a table that the user did not name: it is ours if it begins with our header."""
    words = re.findall(rb"\w+", " ".join(map(str, header)).encode(errors="replace"))
    return FileKind("a table", (".csv",), None, rb"\A\W*" + rb"\W+".join(words) + rb"\W*\n")


def require_destination(
    path: PathLike, kind: FileKind, force: bool = False, inputs: Iterable[PathLike] = ()
) -> None:
    """Refuse a place that cannot be written, or where writing would lose something.

    An input, a read-only file, anything but a regular file, and a file of another kind are never
    replaced. One of the same kind that iconlab did not write is replaced only by `force`.
    """
    require_destinations([path], kind, force, inputs)


def require_destinations(
    paths: Sequence[PathLike], kind: FileKind, force: bool = False, inputs: Iterable[PathLike] = ()
) -> None:
    """`require_destination` for many files of one folder."""
    read = set()
    for source in inputs:
        with suppress(OSError):
            read.add(_identity(source))
    for path in paths:
        with writing_to(path):
            require_replaceable(path)
            if not Path(path).exists():
                continue
            if _identity(path) in read:
                raise InputError(f"{path}: is a file that was read; choose another name")
        _require_ours(path, kind, force)
    if paths:
        require_room(paths[0])


def identifying_bytes(path: PathLike) -> bytes:
    """What tells a file's kind: its two ends or, of a zip, the names of its entries and sheets."""
    with reading(path) as file:
        start = file.read(_END_BYTES)
        if start.startswith(b"PK"):
            with suppress(BadZipFile, zlib.error, EOFError, RuntimeError), ZipFile(file) as archive:
                names, sheets = archive.namelist(), b""
                if "xl/workbook.xml" in names:
                    with archive.open("xl/workbook.xml") as listing:
                        sheets = listing.read(_END_BYTES)
                return "\n".join(["PK", *names, ""]).encode() + sheets
        file.seek(max(len(start), file.seek(0, 2) - _END_BYTES))
        return start + file.read()


def _identity(path: PathLike) -> tuple[int, int] | Path:
    """The same for all links to a file. Some network disks do not number their files."""
    status = Path(path).stat()
    return (status.st_dev, status.st_ino) if status.st_ino else real_path(path)


def _require_ours(path: PathLike, kind: FileKind, force: bool) -> None:
    if not (content := identifying_bytes(path)):
        return

    def holds(pattern: bytes | None) -> bool:
        return pattern is not None and re.search(pattern, content, re.DOTALL) is not None

    found = next((each for each in _RECOGNISED if holds(each.signature)), None)
    if found and found != kind:
        raise InputError(f"{path}: is {found.name}, not {kind.name}; choose another name")
    if kind.mark and holds(kind.mark) and (found or not kind.signature):
        return
    if not found and real_path(path).suffix.lower() not in kind.suffixes:
        raise InputError(f"{path}: exists, and is not {kind.name}; choose another name")
    if kind.mark and not force:
        raise NeedsForce(path, "was not written by iconlab")
