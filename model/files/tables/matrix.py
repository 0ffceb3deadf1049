"""NumPy's .npy and MATLAB's .mat."""

import math
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from ...arrays import Array
from ...errors import InputError, require_memory
from ...jobs import Job, Progress
from ..disk import PathLike, writing
from .options import TableOptions
from .sheet import Column, Sheet, require_size
from .spelling import listed, number_text, quoted

BYTES_A_TEXT = 150
_NUMERIC = {"double", "single", "logical", "sparse"}


def iter_matrix(path: PathLike, file: BinaryIO, options: TableOptions) -> Job[Sheet]:
    is_npy = Path(path).suffix.lower() == ".npy"
    matrix = _npy(path) if is_npy else _mat(file, options)
    labels = matrix.dtype.names or ()
    if labels and matrix.ndim == 1 and not options.transposed:
        require_size(len(matrix), len(labels), options)
        parts: Any = [matrix[label] for label in labels]
    else:
        _require_shape(matrix.shape, options)
        parts = matrix if options.transposed else matrix.T
    columns, held = [], 0
    for index, part in enumerate(parts):
        if part.dtype.kind not in "biufUS" or part.ndim != 1:
            raise InputError(f"must hold plain numbers or text, not {part.dtype}")
        values, which = np.unique(part, return_inverse=True)
        held += 4 * len(which) + BYTES_A_TEXT * len(values)
        require_memory("reading this table", held * len(parts) / (index + 1) if index > 3 else 0)
        label = labels[index] if labels else ""
        columns.append(Column(label, index + 1, _texts(values), which.astype(np.int32)))
        yield Progress(index, len(parts))
    rows = np.arange(len(parts[0])) + 1
    yield Progress(1, 1, Sheet(str(path), columns, rows, bool(labels), options.transposed))


def write_matrix(path: PathLike, matrix: Array) -> None:
    """A .mat holds it as `T`."""
    with writing(path) as file:
        if Path(path).suffix.lower() == ".npy":
            np.save(file, matrix, allow_pickle=False)
        else:
            from scipy.io import savemat

            savemat(file, {"T": matrix.astype(object) if matrix.dtype.kind == "U" else matrix})


def _texts(values: Array) -> list[str]:
    if values.dtype.kind == "f":
        # By way of text, so that a float32's 0.1 stays 0.1.
        return ["" if text == "nan" else text.removesuffix(".0") for text in map(str, values)]
    if values.dtype.kind == "S":
        return [value.decode(errors="replace").strip() for value in values]
    return [
        str(int(value) if isinstance(value, bool) else value).strip() for value in values.tolist()
    ]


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
        return np.array([[_cell_text(cell) for cell in row] for row in matrix])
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


def _cell_text(cell: Array) -> str:
    if cell.size > 1 or cell.dtype.kind not in "biufU":
        raise InputError("each cell of a cell array must hold one number or one word")
    value = cell.item() if cell.size else ""
    return value if isinstance(value, str) else number_text(value)
