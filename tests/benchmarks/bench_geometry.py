"""From a recording to its first picture, and to its intervals and p."""

import time

from iconlab.model import simulated_ring
from iconlab.model.float_entropy.geometry.recovery import iter_geometry
from iconlab.model.jobs import finish

from .measuring import Measurement


def measurements():
    next(iter_geometry(*simulated_ring(8, 100)))  # Loads the kernels and the libraries.
    for nodes, first_within, all_within in ((30, 5, 60), (200, None, None)):
        ring, name = simulated_ring(nodes, 10_000), f"{nodes} nodes by 10,000 rows"
        start, job = time.process_time(), iter_geometry(*ring, threads=1)
        next(job)
        seconds = time.process_time() - start
        yield Measurement(f"{name}: first picture", seconds, "CPU s", at_most=first_within)
        detail = f"neighbour AUC {finish(job).neighbour_auc:.2f}"
        seconds = time.process_time() - start
        yield Measurement(f"{name}: intervals and p", seconds, "CPU s", detail, at_most=all_within)
