"""Exact efe and a whole fit, against NumPy, on one thread."""

import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from iconlab.model import Sampling, complete, efe, fit, mason2019, read_photographs
from iconlab.model.kernels.compiling import has_feature
from tests.model.float_entropy.systems import random_relations, smooth_data, with_gaps

from . import baselines
from .measuring import Measurement, best_seconds, command_seconds, peak_memory, speedup

LARGEST = """
import numpy as np
from iconlab.model import score
from tests.model.float_entropy.systems import random_data, random_relations
rng = np.random.default_rng(0)
score(random_relations(rng, 16, 4), random_data(rng, 400, 16, 4), exact=True, threads=1)
"""


def first_fit(data):
    with TemporaryDirectory() as folder:
        np.save(table := Path(folder, "rows.npy"), data.codes)
        command = "efe", "fit", table, "--out", Path(folder, "relations.json")
        first, again = (command_seconds(*command, NUMBA_CACHE_DIR=folder) for _ in range(2))
    return Measurement("The first `efe fit`", first, "CPU s", f"then {again:.1f} s", at_most=9)


def measurements():
    rng = np.random.default_rng(0)
    scenes = read_photographs(sampling=Sampling(samples=5)).data
    drawn, smooth = random_relations(rng, 12, 4), smooth_data(rng, 400, 3, 4)
    cases = {
        "4⁹, Table 3": (mason2019(), scenes),
        "4⁹, fitted relations": (fit(scenes).relations, scenes),
        "4⁹, random relations": (random_relations(np.random.default_rng(0), 9, 4), scenes),
        "4¹², fitted relations": (fit(smooth).relations, smooth),
        "4¹², random relations": (drawn, smooth),
    }
    for name, (relations, data) in cases.items():
        yield speedup(
            f"Exact efe at {name}",
            lambda r=relations, d=data: efe(r, d, threads=1),
            lambda r=relations, d=data: baselines.efe(r.R, r.U, d.codes),
            at_least=50 if has_feature("avx512f") else 35,
            rounds=7,
            clock=time.process_time,
            calls=20 if data is scenes else 1,
        )
    table_3 = mason2019()
    fitting, one = best_seconds(
        lambda: fit(scenes, threads=1),
        lambda: baselines.efe(table_3.R, table_3.U, scenes.codes),
        clock=time.process_time,
    )
    yield Measurement(
        "A nine-node fit", fitting / one, "baseline efes", f"{fitting:.2f} s", at_most=100
    )
    yield first_fit(scenes)
    yield peak_memory("Exact efe at 4¹⁶", LARGEST, 500)
    few, many = (with_gaps(rng, smooth_data(rng, rows, 3, 3), 0.1) for rows in (20_000, 200_000))
    for name, work in (
        ("fit", lambda d: fit(d, threads=1)),
        ("completion", lambda d: complete(table_3, d, threads=1)),
    ):
        short, long = best_seconds(partial(work, few), partial(work, many), rounds=2)
        yield Measurement(f"Ten times the rows: time of a {name}", long / short, "×", at_most=12)
