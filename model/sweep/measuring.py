"""Measuring one trial of a sweep."""

import math
from collections.abc import Callable
from statistics import fmean

import numpy as np

from ..arrays import Integers, Pixels
from ..attractors.binding import binding
from ..attractors.census import Census, census
from ..attractors.fragments import fragment_count
from ..attractors.recall_counts import cued_starts, tally_recall
from ..attractors.starts import Starts
from ..jobs import Job, Progress, stage
from ..network.network import Network
from ..network.rule import DELETED
from ..probes import Probes, probe
from .measures import MEASURES
from .plan import Trial

Values = tuple[float, ...]  # In the order of the plan's columns. NaN does not apply.
Found = dict[str, float]

_NOISY_COPIES = 64  # Runs share at most this many noisy cues, or one for each memory.


def iter_measure(trial: Trial, threads: int) -> Job[Values]:
    network = yield from stage(Network.iter_train(trial.description), 0, 0)
    wanted = set(trial.measures)
    works: list[Callable[[Network, Trial, int], Job[Found]]] = []
    of_runs = bool(wanted & {"recall", "settling", "fragments"})
    if from_noise := bool(wanted & {"ei", "binding"}):
        works.append(_from_noise)
    if of_runs and (trial.point.is_cued or not from_noise):
        works.append(_ends)
    works += [work for key, work in (("efe", _efe), ("switching", _switching)) if key in wanted]
    found = {"contradictions": float(np.mean(network.outputs == DELETED))}
    for index, work in enumerate(works):
        span = index / len(works), (index + 1) / len(works)
        found |= yield from stage(work(network, trial, threads), *span)
    yield Progress(1, 1, tuple(found[c] for key in trial.measures for c in MEASURES[key].columns))


def _from_noise(network: Network, trial: Trial, threads: int) -> Job[Found]:
    control = trial.point.control_signal
    counting = census.job(network, trial.runs, control=control, threads=threads)
    counted: Census = yield from stage(counting, 0, 1)
    found = {
        "ei": counted.mean_ei if counted.settled else math.nan,
        "ei_is_lower_bound": float(counted.lower_bound and counted.settled > 0),
        "recall": counted.memory_share,
        "settling": math.nan if counted.mean_settling_time is None else counted.mean_settling_time,
        "unsettled": counted.unsettled / counted.runs,
    }
    if "fragments" in trial.measures:
        found["fragments"] = fmean(counted.fragments or [math.nan])
    if "binding" in trial.measures:
        bound = binding(counted)
        for key, side in zip(("one", "other", "whole"), (*bound.sides, bound.whole), strict=True):
            found[f"ei_{key}"] = math.nan if side.lower_bound else side.ei
        shared, found["matched"] = bound.mutual_information, bound.matched_share
        found["mutual_information"] = math.nan if shared is None else shared
    yield Progress(1, 1, found)


def _ends(network: Network, trial: Trial, threads: int) -> Job[Found]:
    """As `_from_noise`, without grouping the ends, and with a cue if the point has one."""
    point, starts = trial.point, Starts.of(network, control=trial.point.control_signal)
    if point.is_cued:
        cues = _cues(network, trial, np.arange(len(network.memories)))
        starts = cued_starts(network, cues, point.control_signal)
    recall = yield from stage(tally_recall.job(starts, trial.runs, threads), 0, 1)
    found = {
        "recall": (recall.on() if point.is_cued else int(recall.basins.sum())) / trial.runs,
        "settling": math.nan if (time := recall.mean_settling_time) is None else time,
        "unsettled": (trial.runs - recall.settled) / trial.runs,
    }
    if "fragments" in trial.measures:
        counts = [fragment_count(network, state) for state in recall.states]
        found["fragments"] = fmean(counts or [math.nan])
    yield Progress(1, 1, found)


def _switching(network: Network, trial: Trial, threads: int) -> Job[Found]:
    """Runs take the ordered pairs of memories in turn, up to 64 of them or one for each memory."""
    count = len(network.memories)
    pairs = np.arange(count * min(count - 1, max(1, _NOISY_COPIES // count)))
    if not len(pairs):
        yield Progress(1, 1, {"followed": math.nan, "held": math.nan})
        return
    held = pairs % count
    shown = (held + 1 + pairs // count) % count
    cues = _cues(network, trial, shown)
    starts = Starts(network, network.memories, cues, trial.point.control_signal)
    recall = yield from stage(tally_recall.job(starts, trial.runs, threads), 0, 1)
    of_pairs = {"followed": shown, "held": held}
    found = {key: recall.on(np.resize(each, len(cues))) for key, each in of_pairs.items()}
    yield Progress(1, 1, {key: count / trial.runs for key, count in found.items()})


def _efe(network: Network, trial: Trial, threads: int) -> Job[Found]:
    probes = Probes(spacing=max(Probes().spacing, network.description.wiring.patch))
    found = {"efe": math.nan, "efe_shuffled": math.nan}
    if trial.runs > 1 and min(network.shape) >= probes.grid:
        job = probe.job(network, probes, trial.runs, threads, trial.point.control_signal)
        probed = yield from stage(job, 0, 1)
        found = {"efe": probed.held_out.efe, "efe_shuffled": probed.shuffled.efe}
    yield Progress(1, 1, found)


def _cues(network: Network, trial: Trial, memories: Integers) -> Pixels:
    """A cue of each of these memories. With noise, the list is repeated."""
    point, seed = trial.point, network.description.seed
    copies = max(1, min(trial.runs, _NOISY_COPIES) // len(memories)) if point.noise_level else 1
    return point.cues(network.memories[np.tile(memories, copies)], seed)
