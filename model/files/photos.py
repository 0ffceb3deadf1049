"""Typical data from a folder of photographs."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...resources import RESOURCES
from ..arrays import Array, Pixels
from ..errors import InputError
from ..float_entropy.sampling import Sample, Sampling, gather, sample_photograph
from ..float_entropy.typical import MAX_ROWS, TypicalData
from ..jobs import Job, Progress, job
from ..result import Result
from ..threads import map_chunks
from .disk import PathLike
from .pictures import read_picture

SCENES = RESOURCES / "scenes"


@dataclass(frozen=True, eq=False)
class Photographs(Result):
    """The rows of group i of `data` come from `paths[i]`. `skipped` has a line for each other
    file, with its name and the cause.

    Examples
    --------
    >>> from iconlab.model import Sampling, read_photographs
    >>> scenes = read_photographs(sampling=Sampling(samples=2))
    >>> len(scenes.data) == 2 * len(scenes.paths)
    True
    """

    data: TypicalData
    sampling: Sampling
    paths: tuple[Path, ...]
    skipped: tuple[str, ...]

    def steps(self, index: int) -> Sample:
        """One photograph at each step of the paper's Figure 1, read again from its file."""
        return sample_photograph(_grey(self.paths[index]), self.sampling, index)


@job
def read_photographs(
    folder: PathLike = SCENES, sampling: Sampling | None = None, threads: int | None = None
) -> Job[Photographs]:
    """Typical data from a folder of photographs; by default, from the shipped scenes.

    References
    ----------
    Mason (2019), From learning to consciousness, Entropy 21(1): 60.

    Examples
    --------
    >>> from iconlab.model import Sampling, read_photographs
    >>> len(read_photographs(sampling=Sampling(grid=4)).data.nodes)
    16
    """
    sampling, files = sampling or Sampling(), photograph_files(Path(folder))
    if len(files) * sampling.samples > MAX_ROWS:
        raise InputError(
            f"{folder}: {sampling.samples:,} samples from each of {len(files):,} files "
            f"would pass the limit of {MAX_ROWS:,} rows"
        )
    codes: list[Array] = []
    paths, skipped = [], []
    greys = map_chunks(_grey_or_fault, files, threads)
    for done, (path, grey) in enumerate(zip(files, greys, strict=True)):
        try:
            if isinstance(grey, InputError):
                raise grey
            codes.append(sample_photograph(grey, sampling, len(codes)).codes)
            paths.append(path)
        except InputError as error:
            skipped.append(f"{path.name}: {str(error).removeprefix(f'{path}: ')}")
        yield Progress(done, len(files))
    if not codes:
        example = f" ({skipped[0]})" if skipped else ""
        raise InputError(f"{folder}: holds no photograph that can be sampled{example}")
    found = Photographs(gather(codes, sampling), sampling, tuple(paths), tuple(skipped))
    yield Progress(len(files), len(files), found)


def photograph_files(folder: Path) -> list[Path]:
    try:
        files = sorted(folder.iterdir(), key=lambda path: path.name)
    except OSError as error:
        raise InputError(f"{folder}: cannot be read as a folder: {error.strerror}") from None
    return [path for path in files if path != SCENES / "CREDITS.tsv"]


def _grey(path: Path) -> Pixels:
    """What is transparent is white, as on paper."""
    grey, opacity = np.moveaxis(read_picture(path).channels, -1, 0)
    return np.where(opacity > 127, grey, np.uint8(255))


def _grey_or_fault(path: Path) -> Pixels | InputError:
    if not path.is_file():
        return InputError("is a folder, and is not searched" if path.is_dir() else "is not a file")
    try:
        return _grey(path)
    except InputError as error:
        return error
