"""A whole run as one job: what it recalled, and its frames."""

import sys
from dataclasses import dataclass, replace

from ...arguments import Like
from ...errors import InputError, require_memory
from ...jobs import Job, Progress, job
from ...result import Result
from ..network import Run
from .history import Frame, History
from .settling import MAX_STEPS
from .verdict import Verdict

_FRAME_OVERHEAD = 600  # Bytes of Python objects around a frame's arrays.


@dataclass(frozen=True, eq=False)
class Recalled(Result):
    """A run's `frames`, and the `verdict` on where it ended.

    The verdict's nearest memory and error are those of the last frame.

    Examples
    --------
    >>> from iconlab.model import recall
    >>> len(recall("mini-4x4", steps=3).frames)
    4
    """

    verdict: Verdict
    frames: list[Frame]
    names: tuple[str, ...]  # Of the memories.


@job
def recall(run: Like[Run], steps: int | None = None, every_frame: bool = True) -> Job[Recalled]:
    """Record a run until it settles, or for exactly `steps` steps. The run is left there.

    References
    ----------
    Aleksander and Gamez (2009), Iconic training and effective information.

    Examples
    --------
    >>> from iconlab.model import Network, part, recall
    >>> network = Network("1a", size=32)
    >>> recall(network.start(state=part(network.memories[1], "top half"))).verdict.nearest
    'curie'
    """
    if steps is not None and steps < 0:
        raise InputError(f"steps must be 0 or more, not {steps}")
    most, description = MAX_STEPS if steps is None else steps, run.network.description
    kept = most + 1 if every_frame else 1
    frame_bytes = description.neurons / 4 + 8 * len(description.memories) + _FRAME_OVERHEAD
    require_memory(f"keeping {kept:,} frames", kept * frame_bytes)
    history = History(run, kept, sys.maxsize)
    for done in range(most):
        if steps is None and history.verdict:
            break
        history.step()
        yield Progress(done, most)
    frames, moment = history.frames(), run.moment
    # Settling shows only in the steps that follow it, so a run that was cut short looks ahead.
    while (verdict := history.verdict) is None:
        history.step()
        yield Progress(most, most)
    run.moment = moment
    if verdict.steps > most:
        verdict = replace(verdict, kind="unsettled", steps=most)
    kind = "mixture" if verdict.settled else verdict.kind
    verdict = run.network.taught.verdict(moment.pixels, verdict.steps, kind, moment.cue)
    yield Progress(1, 1, Recalled(verdict, frames, tuple(description.names)))
