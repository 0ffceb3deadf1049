"""NumPy's .npy and MATLAB's .mat, and arrays and DataFrames."""

import math
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from ....arguments import column_names
from ....arrays import Array
from ....errors import InputError
from ...disk import PathLike, writing
from ..cells import cell_text, listed, natural_order, quoted
from ..options import TableOptions
from ..sheet import Column, Sheet, require_size

MATRICES = ".npy", ".mat"
_NOT_MATRICES = {"struct", "object", "char", "function", "opaque", "unknown"}


def matrix_sheet(source: str, matrix: Any, options: TableOptions) -> Sheet:
    """A structured array's fields name its columns, as do a DataFrame's labels but 0, 1, …"""
    labels: Sequence[Any] = ()
    if isinstance(matrix, np.ndarray) and matrix.dtype.names and not options.transposed:
        _require_shape((*matrix.shape, len(labels := matrix.dtype.names)), options)
        parts = [matrix[label] for label in labels]
    else:
        _require_shape(matrix.shape, options)
        matrix = matrix.T if options.transposed else matrix
        if isinstance(matrix, np.ndarray):
            parts = list(matrix.A.T if isinstance(matrix, np.matrix) else matrix.T)
        else:
            parts = [_array_of(series) for _, series in matrix.items()]
            labels = column_names(matrix)
    rows = np.arange(len(parts[0])) + 1
    wanted = np.isin(rows, options.skip_rows, invert=True)
    if not wanted.any():
        raise InputError("has no row of data")
    columns = [
        _column(str(labels[index]) if labels else "", index + 1, part[wanted])
        for index, part in enumerate(parts)
    ]
    sheet = Sheet(source, columns, rows[wanted], bool(labels), options.transposed)
    if isinstance(matrix, np.ndarray):
        return sheet
    return replace(sheet, categories=_categories(matrix), row_labels=matrix.index[wanted])


def _categories(frame: Any) -> Sequence[str]:
    """Those that most of a DataFrame's columns share, in their order if they have one."""
    kinds = Counter(kind for kind in frame.dtypes if kind.name == "category")
    for kind, columns in kinds.most_common(1):
        if 2 * columns > frame.shape[1]:
            states = list(map(cell_text, kind.categories))
            return states if kind.ordered else natural_order(states)
    return ()


def _array_of(series: Any) -> Any:
    if series.dtype.kind not in "biuf":
        return series.to_numpy(object, na_value=None)
    return series.to_numpy(np.float32 if series.dtype == np.float32 else float, na_value=np.nan)


def _column(label: str, place: int, part: Array) -> Column:
    if part.dtype.kind not in "biufUSO" or part.ndim != 1:
        raise InputError(f"must hold plain numbers or text, not {part.dtype}")
    is_code = part.dtype.kind in "iu" and part.max() > 2**53  # A float would lose its last digits.
    if part.dtype.kind in "biuf" and not is_code:
        numbers = part if part.dtype in (np.float32, float) else part.astype(float)
        return Column.of_numbers(label, place, np.ma.filled(numbers, np.nan))
    numbering: dict[str, int] = {}
    which = [numbering.setdefault(cell_text(cell), len(numbering)) for cell in part.tolist()]
    return Column.of_texts(label, place, list(numbering), np.array(which, np.int32))


def _require_shape(shape: Sequence[int], options: TableOptions) -> None:
    if len(shape) != 2 or not math.prod(shape):
        raise InputError(f"must hold rows and columns, but its shape is {tuple(shape)}")
    rows, columns = shape[::-1] if options.transposed else shape
    require_size(rows, columns, options)


def read_npy(path: PathLike) -> Array:
    """Mapped, so that its shape is known before any of it is read."""
    try:
        return np.asarray(np.lib.format.open_memmap(Path(path), mode="r"))
    except (ValueError, EOFError, SyntaxError, OverflowError) as error:
        raise InputError(f"is not a .npy file of plain numbers or text ({error})") from None


def read_mat(file: BinaryIO, options: TableOptions) -> Array:
    from scipy.io import loadmat, whosmat
    from scipy.io.matlab import MatReadError

    try:
        shapes = {name: shape for name, shape, kind in whosmat(file) if kind not in _NOT_MATRICES}
        name = _variable(shapes, options.sheet)
        _require_shape(shapes[name], options)
        matrix = loadmat(file, variable_names=[name])[name]
        if matrix.dtype == object:  # A cell array.
            return np.array([[cell.item() if cell.size else "" for cell in r] for r in matrix], "O")
    except InputError:
        raise
    except NotImplementedError:
        raise InputError("is a version 7.3 .mat file; save it again with -v7") from None
    except (MatReadError, ValueError, TypeError, IndexError, OSError, zlib.error) as error:
        raise InputError(f"is not a .mat file of plain numbers or text ({error})") from None
    return np.asarray(matrix.toarray() if hasattr(matrix, "toarray") else matrix)


def _variable(shapes: dict[str, tuple[int, ...]], wanted: str | None) -> str:
    if not shapes:
        raise InputError("holds no matrix; save a MATLAB table with writetable instead")
    if wanted and wanted not in shapes:
        raise InputError(f"has no matrix {quoted(wanted)}, only {listed(shapes)}")
    tables = [name for name, shape in shapes.items() if min(shape) > 1] or list(shapes)
    if not wanted and len(tables) > 1:
        raise InputError(f"holds several matrices ({listed(tables)}); name one as the sheet")
    return wanted or tables[0]


def write_matrix(path: PathLike, matrix: Array) -> None:
    """A .mat holds it as `T`."""
    with writing(path) as file:
        if Path(path).suffix.lower() == ".npy":
            np.save(file, matrix, allow_pickle=False)
        else:
            from scipy.io import savemat

            savemat(file, {"T": matrix.astype(object) if matrix.dtype.kind == "U" else matrix})
