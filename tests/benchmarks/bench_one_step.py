"""The ei of one step at 98×98, in CPU time: the first rough bracket, and the last."""

import time

import numpy as np

from iconlab.model import Network, one_step_ei, preset
from tests.oracles import cues

from .bench_saving import photographs
from .measuring import Measurement


def runs():
    for name in ("1a", "2a"):
        yield f"`{name}`, step 2", preset(name).begin(), 2
        yield f"`{name}`, at a memory", preset(name).begin(), 30
    yield "`sketch`, step 2", preset("sketch").begin(), 2
    network = Network("sketch", memories=photographs(40))
    strokes = cues.strokes(network.memories[0], 10, np.random.default_rng(0))
    yield "`sketch`, 40 memories, 10 strokes", network.start(image=strokes), 2
    yield "`sketch`, 40 memories, nothing drawn", network.start(), 2


def measurements():
    one_step_ei("mini-4x4", preset("mini-4x4").begin().step(), sampled=True, effort=0.01)
    for name, run, steps in runs():
        for _ in range(steps):
            run.step()
        last, start = run.moment.last, time.process_time()
        job = one_step_ei.job(run.network, run.state, last.image, last.control, last.before)
        found = [(time.process_time() - start, each.result) for each in job if each.result]
        for which, (seconds, ei), goal in (("first", found[0], 0.2), ("last", found[-1], 2)):
            title = f"One-step ei of {name}: {which} bracket"
            yield Measurement(title, seconds, "s", str(ei), at_most=goal)
