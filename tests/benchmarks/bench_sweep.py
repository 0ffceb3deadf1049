"""What a sweep costs beyond its censuses, and its memory."""

from concurrent.futures import ThreadPoolExecutor
from tempfile import TemporaryDirectory

from iconlab.model import Network, Recipe, census, run_sweep
from iconlab.model.sweep.plan import Plan

from .measuring import Measurement, best_seconds, peak_memory

POINTS = """
from tempfile import TemporaryDirectory
from iconlab.model import Recipe, run_sweep
vary = {{"noise": [k / {points} for k in range({points})]}}
with TemporaryDirectory() as folder:
    run_sweep(Recipe(preset="1a", size=24, repeats=1, runs=4, measure="recall", vary=vary), folder)
"""


def measurements():
    plan = Plan.of(Recipe(preset="1a", repeats=5, vary={"nf": [6, 8, 16, 32]}))
    trials = [plan.trial(point, repeat) for point in range(4) for repeat in range(5)]

    def sweep():
        with TemporaryDirectory() as folder:
            run_sweep(plan, folder, threads=1)

    def count(trial):
        census(Network(trial.description), trial.runs, threads=1)

    def censuses():
        # In a thread, as a sweep's are: the main thread's allocator would make them look slower.
        with ThreadPoolExecutor(1) as thread:
            for trial in trials:
                thread.submit(count, trial).result()

    swept, alone = best_seconds(sweep, censuses, rounds=5)
    yield Measurement("A sweep against its censuses alone", swept / alone, "×", at_most=1.1)
    few = peak_memory("A sweep of 500 points", POINTS.format(points=500), None)
    yield few
    yield peak_memory(
        "A sweep of 5,000 points", POINTS.format(points=5000), round(few.value * 1.05)
    )
