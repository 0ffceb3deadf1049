"""Run the benchmarks: all of them, or those named, as in `scripts/benchmark step census`."""

import os
import sys
from importlib import import_module
from pathlib import Path

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


def verdict(row):
    if row.at_least is not None:
        return f"≥ {row.at_least:g} {'met' if row.value >= row.at_least else 'MISSED'}"
    if row.at_most is not None:
        return f"≤ {row.at_most:g} {'met' if row.value <= row.at_most else 'MISSED'}"
    return ""


files = sorted(Path(__file__).parent.glob("bench_*.py"))
print("| Benchmark | Measured | Target | Detail |\n|---|---|---|---|")
for name in sys.argv[1:] or [file.stem.removeprefix("bench_") for file in files]:
    for row in import_module(f"tests.benchmarks.bench_{name}").measurements():
        value = f"{row.value:,.0f}" if row.value >= 100 else f"{row.value:.3g}"
        print(f"| {row.name} | {value} {row.unit} | {verdict(row)} | {row.detail} |", flush=True)
