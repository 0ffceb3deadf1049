"""NumPy's .npy and MATLAB's .mat, and arrays and DataFrames."""

import math
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from ....arrays import Array
from ....errors import InputError
from ...disk import PathLike, writing
from ..options import TableOptions
from ..sheet import Column, Sheet, require_size
from ..spelling import cell_text, listed, quoted

MATRICES = ".npy", ".mat"
_NUMERIC = {"double", "single", "logical", "sparse"}


def read_matrix(path: PathLike, file: BinaryIO, options: TableOptions) -> Array:
    return _npy(path) if Path(path).suffix.lower() == ".npy" else _mat(file, options)


def matrix_sheet(source: str, matrix: Array, options: TableOptions) -> Sheet:
    """A structured array's fields name its columns."""
    labels = matrix.dtype.names or ()
    if labels and matrix.ndim == 1 and not options.transposed:
        require_size(len(matrix), len(labels), options)
        return _sheet(source, [matrix[label] for label in labels], labels, False)
    _require_shape(matrix.shape, options)
    return _sheet(source, list(matrix if options.transposed else matrix.T), (), options.transposed)


def frame_sheet(source: str, frame: Any, options: TableOptions) -> Sheet:
    """A DataFrame's index is no column, and its default labels 0, 1, … are no names."""
    _require_shape(frame.shape, options)
    frame = frame.T if options.transposed else frame
    parts = [
        part.to_numpy(np.float32 if part.dtype == np.float32 else float, na_value=np.nan)
        if part.dtype.kind in "biuf"
        else part.to_numpy(object, na_value=None)
        for _, part in frame.items()
    ]
    is_named = list(frame.columns) != list(range(len(parts)))
    return _sheet(source, parts, list(map(str, frame.columns)) * is_named, options.transposed)


def write_matrix(path: PathLike, matrix: Array) -> None:
    """A .mat holds it as `T`."""
    with writing(path) as file:
        if Path(path).suffix.lower() == ".npy":
            np.save(file, matrix, allow_pickle=False)
        else:
            from scipy.io import savemat

            savemat(file, {"T": matrix.astype(object) if matrix.dtype.kind == "U" else matrix})


def _sheet(source: str, parts: Sequence[Array], labels: Sequence[str], transposed: bool) -> Sheet:
    columns = [_column(labels[i] if labels else "", i + 1, part) for i, part in enumerate(parts)]
    return Sheet(source, columns, np.arange(len(parts[0])) + 1, bool(labels), transposed)


def _column(label: str, place: int, part: Array) -> Column:
    if part.dtype.kind not in "biufUSO" or part.ndim != 1:
        raise InputError(f"must hold plain numbers or text, not {part.dtype}")
    is_code = part.dtype.kind in "iu" and part.max() > 2**53  # A float would lose its last digits.
    if part.dtype.kind in "biuf" and not is_code:
        numbers = part.astype(np.float32 if part.dtype == np.float32 else float)
        return Column.of_numbers(label, place, np.ma.filled(numbers, np.nan))
    numbering: dict[str, int] = {}
    which = [numbering.setdefault(cell_text(cell), len(numbering)) for cell in part.tolist()]
    return Column.of_texts(label, place, list(numbering), np.array(which, np.int32))


def _require_shape(shape: Sequence[int], options: TableOptions) -> None:
    if len(shape) != 2 or not math.prod(shape):
        raise InputError(f"must hold rows and columns, but its shape is {tuple(shape)}")
    rows, columns = shape[::-1] if options.transposed else shape
    require_size(rows, columns, options)


def _npy(path: PathLike) -> Array:
    """Mapped, so that its shape is known before any of it is read."""
    try:
        return np.asarray(np.lib.format.open_memmap(Path(path), mode="r"))
    except (ValueError, EOFError, SyntaxError, OverflowError) as error:
        raise InputError(f"is not a .npy file of plain numbers or text ({error})") from None


def _mat(file: BinaryIO, options: TableOptions) -> Array:
    from scipy.io import loadmat, whosmat
    from scipy.io.matlab import MatReadError

    try:
        shapes = {
            name: shape
            for name, shape, kind in whosmat(file)
            if kind in _NUMERIC or "int" in kind or kind == "cell"
        }
        name = _variable(shapes, options.sheet)
        _require_shape(shapes[name], options)
        matrix = loadmat(file, variable_names=[name])[name]
    except InputError:
        raise
    except NotImplementedError:
        raise InputError("is a version 7.3 .mat file; save it again with -v7") from None
    except (MatReadError, ValueError, TypeError, IndexError, OSError, zlib.error) as error:
        raise InputError(f"is not a readable .mat file ({error})") from None
    if matrix.dtype == object:
        return np.array([[_content(cell) for cell in row] for row in matrix])
    return np.asarray(matrix.toarray() if hasattr(matrix, "toarray") else matrix)


def _variable(shapes: dict[str, tuple[int, ...]], wanted: str | None) -> str:
    if not shapes:
        raise InputError("holds no matrix; save a MATLAB table with writetable instead")
    if wanted is not None:
        if wanted not in shapes:
            raise InputError(f"has no matrix {quoted(wanted)}, only {listed(shapes)}")
        return wanted
    tables = [name for name, shape in shapes.items() if min(shape) > 1] or list(shapes)
    if len(tables) > 1:
        raise InputError(f"holds several matrices ({listed(tables)}); name one as the sheet")
    return tables[0]


def _content(cell: Array) -> str:
    if cell.size > 1 or cell.dtype.kind not in "biufU":
        raise InputError("each cell of a cell array must hold one number or one word")
    return cell_text(cell.item()) if cell.size else ""
