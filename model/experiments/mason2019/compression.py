"""Mason's prediction (section 4.1) that compressed information has a short left tail."""

from collections import defaultdict
from io import BytesIO

import numpy as np
from PIL import Image

from ...arrays import Array, Pixels
from ...files.photos import Photographs
from ...float_entropy.sampling import gather, sample_photograph
from ...float_entropy.typical import TypicalData
from ...jobs import Job, Progress
from ..findings import Claim, Conditions, Evidence, Findings, TextTable
from ..intervals import above, all_of, below, error_text, mean_interval
from ..runner import Runner
from .splits import LONG_TAIL, fitted_tail, photographs, split_count, splits_of, splits_text

_QUALITY = 20
_START_OF_SCAN = b"\xff\xda"  # The coded picture follows this marker and its 8 bytes of header.
_BEFORE, _COMPRESSED, _AFTER, _PLAIN = "Before", "Compressed", "After", "Uncompressed stream"


def prediction(conditions: Conditions) -> Job[Findings]:
    runner = Runner(conditions, 2 + 8 * split_count(conditions))
    found = yield from photographs(runner)
    stages = yield from runner.do(_iter_stages(found))
    tails: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for name, data in stages.items():
        for split in (splits := splits_of(data, conditions)):
            _, tail = yield from fitted_tail(runner, split)
            _, shuffled = yield from fitted_tail(runner, split.shuffled())
            tails[name].append((tail, shuffled))
    excess = {name: np.subtract(*np.transpose(pairs)) for name, pairs in tails.items()}
    claim = Claim(
        "Compressed information has a short left tail, and a long one before and after",
        "predicted",
        f"the tail is within {LONG_TAIL} bit of that of shuffled columns only while compressed",
        _is_short_between(excess, _COMPRESSED),
        "With the picture's shades, uncompressed, as the stream",
        _is_short_between(excess, _PLAIN),
    )
    rows = [(name, *map(error_text, np.transpose(pairs))) for name, pairs in tails.items()]
    table = TextTable("The left tail (bits)", [("Rows", "Tail", "With shuffled columns"), *rows])
    method = (
        f"Each photograph is compressed as a JPEG of quality {_QUALITY}, and decoded again. Before "
        "and after, a row is the usual grid of pixels. In between, it is nine successive pairs of "
        f"bits from the coded stream. {splits_text(found, splits)}"
    )
    yield Progress(1, 1, Findings("Compression", method, [claim], [table]))


def _iter_stages(found: Photographs) -> Job[dict[str, TypicalData]]:
    sampling, rng = found.sampling, np.random.default_rng(found.sampling.seed)
    codes: dict[str, list[Array]] = defaultdict(list)

    def rows_of(stream: Array) -> Array:
        firsts = rng.integers(len(stream), size=(sampling.samples, 1))
        return stream.take(firsts + np.arange(sampling.grid**2), mode="wrap")

    for index in range(len(found.paths)):
        before = found.steps(index)
        symbols, decoded = _through_jpeg(before.grey)
        codes[_BEFORE].append(before.codes)
        codes[_COMPRESSED].append(rows_of(symbols))
        codes[_AFTER].append(sample_photograph(decoded, sampling, index).codes)
        codes[_PLAIN].append(rows_of(before.posterised.ravel() // 85))
        yield Progress(index, len(found.paths))
    yield Progress(1, 1, {name: gather(each, sampling) for name, each in codes.items()})


def _through_jpeg(grey: Pixels) -> tuple[Array, Pixels]:
    """The coded stream, two bits at a time, and the picture that it decodes to."""
    Image.fromarray(grey).save(file := BytesIO(), "JPEG", quality=_QUALITY, optimize=True)
    stream = np.frombuffer(file.getvalue().rpartition(_START_OF_SCAN)[2][8:-2], np.uint8)
    return (stream[:, None] >> [6, 4, 2, 0] & 3).ravel(), np.asarray(Image.open(file))


def _is_short_between(excess: dict[str, Array], stream: str) -> Evidence:
    before, between, after = (excess[name] for name in (_BEFORE, stream, _AFTER))
    return Evidence(
        f"over shuffled columns, {error_text(before)} bits before, {error_text(between)} in the "
        f"stream, and {error_text(after)} after",
        all_of(
            above(mean_interval(before), LONG_TAIL),
            below(mean_interval(between), LONG_TAIL),
            above(mean_interval(after), LONG_TAIL),
        ),
    )
