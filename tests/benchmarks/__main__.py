"""Run the benchmarks: all of them, or those named, as in `scripts/benchmark --avx2 step census`."""

import argparse
import os
from importlib import import_module
from pathlib import Path

# Numba and NumPy read these when they are imported. Numba keeps a cache for each processor.
AVX2_ONLY = {
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "+64bit,+avx,+avx2,+bmi,+bmi2,+f16c,+fma,+lzcnt,+popcnt,+sse4.2",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR "  # As NumPy names them from 2.4.
    "AVX512F AVX512CD AVX512_SKX AVX512_CLX AVX512_CNL",
}
NAMES = sorted(
    file.stem.removeprefix("bench_") for file in Path(__file__).parent.glob("bench_*.py")
)

parser = argparse.ArgumentParser(prog="scripts/benchmark")
parser.add_argument("names", nargs="*", default=NAMES, help=f"any of: {', '.join(NAMES)}")
parser.add_argument("--avx2", action="store_true", help="switch AVX-512 off, in NumPy too")
arguments = parser.parse_args()
if unknown := set(arguments.names) - set(NAMES):
    parser.error(f"there is no benchmark named {', '.join(sorted(unknown))}")
os.environ.update(
    AVX2_ONLY if arguments.avx2 else {}, OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1"
)
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


def verdict(row):
    if row.at_least is not None:
        return f"≥ {row.at_least:g} {'met' if row.value >= row.at_least else 'MISSED'}"
    if row.at_most is not None:
        return f"≤ {row.at_most:g} {'met' if row.value <= row.at_most else 'MISSED'}"
    return ""


print("| Benchmark | Measured | Target | Detail |\n|---|---|---|---|")
for name in arguments.names:
    for row in import_module(f"tests.benchmarks.bench_{name}").measurements():
        value = f"{row.value:,.0f}" if row.value >= 100 else f"{row.value:.3g}"
        print(f"| {row.name} | {value} {row.unit} | {verdict(row)} | {row.detail} |", flush=True)
