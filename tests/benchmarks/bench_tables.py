"""Reading measurements against NumPy, and writing a completed workbook, in CPU time."""

import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from iconlab.model import as_table, complete, mason2019, read_table, write_completed

from .measuring import Measurement, best_seconds, peak_memory

timed = partial(best_seconds, clock=time.process_time)


def binned(values):
    return [np.searchsorted(np.quantile(each, [0.25, 0.5, 0.75]), each) for each in values.T]


def write_csv(path, values, repeats=1):
    with path.open("w") as file:
        print(",".join(f"ch{k}" for k in range(values.shape[1])), file=file)
        file.write("".join(",".join(map(str, row)) + "\n" for row in values.tolist()) * repeats)


def measurements():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(100_000, 9)).round(6)
    with TemporaryDirectory() as folder:
        npy, text = Path(folder, "t.npy"), Path(folder, "t.csv")
        np.save(npy, values)
        write_csv(text, values)
        for path, load in ((npy, np.load), (text, partial(np.loadtxt, delimiter=",", skiprows=1))):
            ours, theirs = timed(partial(read_table, path), lambda p=path, f=load: binned(f(p)))
            name, detail = f"Reading and binning 100,000 × 9, {path.suffix}", f"{ours:.3f} s"
            yield Measurement(name, ours / theirs, "× NumPy's time", detail, at_most=2)

        values[rng.random(values.shape) < 0.05] = np.nan
        table, out = as_table(values, mason2019(), bins=4), Path(folder, "out.xlsx")
        (seconds,) = timed(
            lambda: write_completed(out, table, complete(mason2019(), table)), rounds=1
        )
        yield Measurement("Completing 100,000 × 9 into xlsx", seconds, "s", "5% gaps", at_most=4)

        write_csv(text, rng.normal(size=(20_000, 32)).round(4), repeats=50)
        script = f"from iconlab.model import read_table\nread_table({str(text)!r})"
        yield peak_memory("Reading 1,000,000 × 32, .csv", script, 1024)
