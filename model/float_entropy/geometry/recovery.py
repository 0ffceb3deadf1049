"""The geometry of a recording's nodes (Mason 2019, 4.2), always beside that of its rivals."""

import math
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ...arrays import Floats
from ...errors import InputError
from ...jobs import Job, Progress
from ...result import Result
from ...statistics import Interval, t_critical
from ...threads import map_chunks
from .agreement import auc, rank_correlation
from .layout import procrustes, scaled
from .nearness import BINS, RIDGES, USUAL_RIDGE, Effort, baselines_of, fitted, nearness_of
from .positions import Positions
from .recording import Recording, resampled_blocks, split_in_blocks
from .significance import iter_p

FEWEST_NODES = 3
MEASURES = {"neighbour_auc": "neighbour AUC", "rank_correlation": "rank correlation"}
FLOAT_ENTROPY = "float_entropy"
_HELD_OUT_ROWS = 4000


@dataclass(frozen=True, eq=False)
class Recovered(Result):
    """What one method makes of the nodes.

    Attributes
    ----------
    nearness : (nodes, nodes) floats
        Symmetric, with 1 on the diagonal. Only the order of the entries has meaning.
    layout : (nodes, 2) floats
        Found without the true positions, and then turned to face as they do.
    neighbour_auc, rank_correlation : float or None
        Against the true positions. Among five nodes or so all are neighbours, and there is no AUC.
    resampled : the values of each measure in the block bootstrap

    Examples
    --------
    >>> from iconlab.model import geometry, simulated_ring
    >>> geometry(simulated_ring(cells=6, rows=200)[0]).baselines["correlation"].layout.shape
    (6, 2)
    """

    nearness: Floats
    layout: Floats
    neighbour_auc: float | None = None
    rank_correlation: float | None = None
    resampled: Mapping[str, Floats] = field(default_factory=dict)

    @property
    def scores(self) -> dict[str, float]:
        return {key: value for key in MEASURES if (value := getattr(self, key)) is not None}

    @property
    def intervals(self) -> dict[str, Interval]:
        """Of 95%, for each measure. They cover the sampling of time, not of the nodes."""
        margins = {key: _margin(values) for key, values in self.resampled.items()}
        return {
            key: (max(self.scores[key] - margin, -1), min(self.scores[key] + margin, 1))
            for key, margin in margins.items()
        }

    def __repr__(self) -> str:
        scores = "".join(f", {MEASURES[key]} {value:.2f}" for key, value in self.scores.items())
        return f"<{type(self).__name__}: {len(self.layout)} nodes{scores}>"

    def to_dict(self) -> dict[str, Any]:
        """For JSON."""
        found: dict[str, Any] = {"nearness": self.nearness.tolist(), "layout": self.layout.tolist()}
        if self.scores:
            found |= {key: getattr(self, key) for key in MEASURES} | {"intervals": self.intervals}
        return found


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Geometry(Recovered):
    """What float entropy makes of the nodes: see `Recovered`.

    Attributes
    ----------
    R : (nodes, nodes) floats, from 0 to 1
    ridge : how strongly R's entries were drawn together
    baselines : the same by correlation, diffused_correlation and partial_correlation
    p : against shifted surrogates; None in a job's early results

    Examples
    --------
    >>> from iconlab.model import geometry, simulated_ring
    >>> geometry(simulated_ring(cells=6, rows=200)[0]).nearness.shape
    (6, 6)
    """

    nodes: Sequence[str]
    R: Floats
    ridge: float
    baselines: Mapping[str, Recovered]
    positions: Positions | None = None
    p: float | None = None
    notes: Sequence[str] = ()
    simulated: bool = False

    def nearest(self, count: int = 3) -> dict[str, list[str]]:
        """For each node, the others that are nearest to it, the nearest first."""
        others = np.where(np.eye(len(self.nodes), dtype=bool), np.inf, -self.nearness)
        order = others.argsort(kind="stable")[:, :-1]
        return {
            node: [self.nodes[k] for k in order[n, :count]] for n, node in enumerate(self.nodes)
        }

    @property
    def methods(self) -> dict[str, Recovered]:
        return {FLOAT_ENTROPY: self, **self.baselines}

    @property
    def verdicts(self) -> list[str]:
        """Whether there is any geometry, and where float entropy loses, a sentence each."""
        said = []
        if self.p is not None:
            said.append(
                f"The pairs of nodes differ more than in shifted surrogates (p = {self.p:.3f})."
                if self.p <= 0.05
                else f"Shifted surrogates do as well (p = {self.p:.2f}): the layout may be noise."
            )
        if not self.scores:
            return [*said, "Without true positions, float entropy and its rivals cannot be ranked."]
        losses = [
            f"Float entropy loses to {title(name).lower()} on {' and on '.join(lost)}."
            for name, rival in self.baselines.items()
            if (lost := self._losses(rival))
        ]
        return said + (losses or ["Float entropy loses to no rival."])

    def __str__(self) -> str:
        def cell(found: Recovered, key: str) -> str:
            interval = " ({:.2f} to {:.2f})".format(*found.intervals[key]) if self.resampled else ""
            return f"{found.scores[key]:.2f}{interval}"

        table = [["", *(f"{MEASURES[key]} (95%)" for key in self.scores)]] + [
            [title(name), *(cell(found, key) for key in self.scores)]
            for name, found in self.methods.items()
        ]
        lines = ["".join(f"{text:24}" for text in row).rstrip() for row in table if self.scores]
        return "\n".join([*self.notes, *lines, *self.verdicts])

    def to_dict(self) -> dict[str, Any]:
        return {
            "nodes": list(self.nodes),
            **super().to_dict(),
            "p": self.p,
            "R": self.R.tolist(),
            "ridge": self.ridge,
            "baselines": {name: found.to_dict() for name, found in self.baselines.items()},
            "verdicts": self.verdicts,
            "notes": list(self.notes),
        }

    def _losses(self, rival: Recovered) -> list[str]:
        lost = []
        for key, own in self.scores.items():
            if (behind := rival.scores[key] - own) > 0:
                digits = 2 if behind >= 0.01 else 3
                figures = f"{own:.{digits}f} against {rival.scores[key]:.{digits}f}"
                if self.resampled and behind < _margin(rival.resampled[key] - self.resampled[key]):
                    figures += ", which is within the noise"
                lost.append(f"{MEASURES[key]} ({figures})")
        return lost


def title(method: str) -> str:
    return method.replace("_", " ").capitalize()


def iter_geometry(
    recording: Recording,
    positions: Positions | None = None,
    *,
    seed: int = 1,
    threads: int | None = None,
) -> Job[Geometry]:
    """A first picture from one short fit; then p, a sharper picture, and the intervals."""
    positions = positions and positions.of(recording.nodes)
    recording = recording.varying()
    positions = positions and positions.of(recording.nodes)
    if len(recording.nodes) < FEWEST_NODES:
        raise InputError(f"a geometry needs {FEWEST_NODES} nodes that vary, or more")
    effort, rows = Effort.among(len(recording.nodes)), np.arange(len(recording))
    total = 2 + len(RIDGES) + effort.fits + (effort.resamples if positions else 0)
    baselines = {
        name: _judged(each, positions) for name, each in baselines_of(recording.values).items()
    }
    shared = {key: getattr(recording, key) for key in ("nodes", "notes", "simulated")}

    def stream(*place: int) -> np.random.Generator:
        return np.random.default_rng([seed, *place])

    def picture(R: Floats, ridge: float, p: float | None) -> Geometry:
        R.flags.writeable = False
        own = vars(_judged(nearness_of(R), positions))
        return Geometry(
            **own, **shared, R=R, ridge=ridge, baselines=baselines, positions=positions, p=p
        )

    first = fitted(recording, rows, USUAL_RIDGE, effort.steps // 2, stream(0))
    found = picture(first.R, USUAL_RIDGE, None)
    for test in iter_p(recording, stream(1)):
        yield Progress(1 + test.done / test.total, total, found)
    found, done = replace(found, p=test.result), 2

    def each(work: Callable[[Any], Any], chunks: Sequence[Any]) -> Generator[Any, None, list[Any]]:
        nonlocal done
        results = []
        for result in map_chunks(work, chunks, threads):
            results.append(result)
            done += 1
            yield Progress(done, total, found)
        return results

    def surprise(ridge: float) -> float:
        (training, held), rng = split_in_blocks(len(rows)), stream(2)
        unseen = recording.binned(rng.permutation(held)[:_HELD_OUT_ROWS], BINS, rng)
        return fitted(recording, training, ridge, effort.steps, rng).surprise(unseen.codes)

    ridge = RIDGES[int(np.argmin((yield from each(surprise, RIDGES))))]

    def one_fit(index: int) -> Floats:
        return fitted(recording, rows, ridge, effort.steps, stream(3, index)).R

    fits = yield from each(one_fit, range(effort.fits))
    found = picture(np.mean(fits, axis=0), ridge, found.p)
    yield Progress(done, total, found)
    if positions is None:
        return

    def resample(index: int) -> dict[str, dict[str, float]]:
        rng = stream(4, index)
        drawn = resampled_blocks(len(rows), rng)
        own = nearness_of(fitted(recording, drawn, ridge, effort.steps, rng).R)
        every = {FLOAT_ENTROPY: own, **baselines_of(recording.values[drawn])}
        return {name: _scores(nearness, positions) for name, nearness in every.items()}

    resamples = yield from each(resample, range(effort.resamples))

    def resampled(method: str) -> dict[str, Floats]:
        return {key: np.array([one[method][key] for one in resamples]) for key in found.scores}

    beside = {name: replace(one, resampled=resampled(name)) for name, one in baselines.items()}
    found = replace(found, resampled=resampled(FLOAT_ENTROPY), baselines=beside)
    yield Progress(total, total, found)


def _scores(nearness: Floats, positions: Positions) -> dict[str, float]:
    values = auc(nearness, positions.neighbours), rank_correlation(nearness, -positions.apart)
    return {key: x for key, x in zip(MEASURES, values, strict=True) if not math.isnan(x)}


def _judged(nearness: Floats, positions: Positions | None) -> Recovered:
    scores = _scores(nearness, positions) if positions else {}
    layout = procrustes(scaled(nearness), positions.flat) if positions else scaled(nearness)
    nearness.flags.writeable = layout.flags.writeable = False
    return Recovered(nearness, layout, scores.get("neighbour_auc"), scores.get("rank_correlation"))


def _margin(resampled: Floats) -> float:
    return float(t_critical(len(resampled)) * resampled.std(ddof=1))
