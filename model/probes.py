"""Typical data from a running network, and the relations that it shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isqrt
from typing import Literal

import numpy as np
from pydantic import Field

from .arguments import Like
from .arrays import UNDRAWN, Array, Integers, Pixels
from .attractors.batches import iter_ends
from .attractors.cued import through_cue
from .attractors.starts import BLOCK, Starts
from .errors import InputError
from .float_entropy.charts import strongest
from .float_entropy.fit.fitting import iter_relations
from .float_entropy.geometry.agreement import neighbour_auc
from .float_entropy.geometry.unity import Unity, iter_unity
from .float_entropy.relation import Relations
from .float_entropy.sampling import grid_positions
from .float_entropy.score.scoring import Score, score
from .float_entropy.typical import TypicalData
from .jobs import Job, Progress, job, stage
from .network.description import Cut
from .network.network import Network
from .network.runs.history import Frame
from .pictures.picture import Shape
from .result import Result
from .settings import Settings

RUNS = 1024
MOST_MEMORY_STATES = 8
_GRID_AUC = 0.75
_FEW = 0.9  # If as many states as there are memories make up this share, little varies.


class Probes(Settings):
    """A square grid of neurons. `x` and `y` are its centre, as shares of the layer.

    A probe's state is the memory that its wires match best or, with `reading` "bit", its own
    output. With one memory, or more than eight, it is always its output.

    Examples
    --------
    >>> from iconlab.model import Probes
    >>> Probes(grid=2, spacing=3).neurons((16, 16)).size
    4
    """

    grid: int = Field(default=3, ge=2, le=10)
    spacing: int = Field(default=5, ge=1, le=2048)
    x: float = Field(default=0.5, ge=0, le=1)
    y: float = Field(default=0.5, ge=0, le=1)
    reading: Literal["memory", "bit"] = "memory"

    def neurons(self, shape: Shape) -> Integers:
        """Row by row. The grid is moved and tightened as far as it must be to fit."""
        sides = np.array(shape[::-1])
        if (spacing := min(self.spacing, (min(shape) - 1) // (self.grid - 1))) < 1:
            raise InputError(
                f"a {self.grid}×{self.grid} grid of probes does not fit "
                f"a {shape[0]}×{shape[1]} layer"
            )
        span = spacing * (self.grid - 1)
        corner = np.clip(np.floor(sides * (self.x, self.y) - span / 2), 0, sides - 1 - span)
        x, y = (corner.astype(int) + spacing * grid_positions(self.grid)).T
        return np.asarray(y * shape[1] + x)

    def read(
        self, network: Network, bits: Pixels, rng: np.random.Generator, one_run: bool = False
    ) -> TypicalData:
        """A row for each state. States are packed, lowest bit first, as (states, bytes).

        In `one_run`, a probe's ties always fall the same way, so that a still state reads alike.
        """

        def pixels(neurons: Array) -> Array:
            return np.asarray(bits[:, neurons >> 3] >> (neurons & 7) & 1)

        neurons, names = self.neurons(network.shape), network.description.names
        nodes = [f"probe {number + 1}" for number in range(len(neurons))]
        if self.reading == "bit" or not 2 <= len(names) <= MOST_MEMORY_STATES:
            return TypicalData(pixels(neurons), nodes, ("black", "white"))
        memories, codes = network.memories.reshape(len(names), -1), []
        for neuron in neurons:
            wires = network.wires.of(neuron)
            distances = (pixels(wires)[:, None] != memories[:, wires]).sum(axis=2)
            # Ties fall at random: always giving them to the first memory would relate the probes.
            draw = rng.random(len(names) if one_run else distances.shape)
            codes.append((distances + draw).argmin(axis=1))
        return TypicalData(np.column_stack(codes), nodes, names)

    def iter_fe(
        self, network: Network, relations: Relations, frames: Sequence[Frame]
    ) -> Job[dict[Frame, float]]:
        """The float entropy of each of some frames of a run."""
        bits = np.array([np.packbits(frame.state, bitorder="little") for frame in frames])
        data = self.read(network, bits, np.random.default_rng(network.description.seed), True)
        scored = yield from stage(score.job(relations, data, threads=1), 0, 1)
        yield Progress(1, 1, dict(zip(frames, scored.fe.tolist(), strict=True)))


@dataclass(frozen=True, eq=False)
class Probed(Result):
    """Relations fitted to two thirds of the data, and scored on the `test` third.

    `shuffled` is the same score after each column has been shuffled and the relations refitted.
    Given a cue, `at_start` is the same for the states that runs begin from: the cue amid noise.

    Examples
    --------
    >>> from iconlab.model import Probes, preset, probe
    >>> probe(preset("2a", size=16), Probes(grid=2), runs=64).relations.R.shape
    (4, 4)
    """

    data: TypicalData
    test: TypicalData
    relations: Relations
    held_out: Score
    shuffled: Score
    neighbour_auc: float
    distinct: int
    hardly_varies: bool
    at_start: Score | None = None

    @property
    def grid(self) -> int:
        """The probes along a side."""
        return isqrt(len(self.data.nodes))

    @property
    def shows_grid(self) -> bool:
        """Whether R has found which probes are neighbours."""
        return not self.hardly_varies and self.neighbour_auc >= _GRID_AUC

    @property
    def strongest_pairs(self) -> list[tuple[int, int]]:
        """The most related pairs of probes: as many as are neighbours, or none if little varies."""
        pairs, _ = strongest(self.relations.node_weights)
        return [] if self.hardly_varies else list(pairs[: 2 * self.grid * (self.grid - 1)])


def iter_samples(
    network: Network,
    probes: Probes,
    runs: int = RUNS,
    threads: int | None = None,
    control: int = 1,
    cue: Pixels | None = None,
) -> Job[TypicalData]:
    """One row from the end of each run from noise. An input layer is shown a memory at random.

    With a `cue`, the runs are instead shown each memory in turn, where the cue is drawn.
    """
    shown = {} if cue is None else through_cue(network, cue)
    probes.neurons(network.shape)
    rng, parts = np.random.default_rng(network.description.seed), []
    for progress in iter_ends(Starts.of(network, control=control, **shown), runs, threads):
        if progress.result:
            parts.append(probes.read(network, progress.result.frames[:, 0], rng))
        yield Progress(progress.done, runs)
    yield Progress(1, 1, parts[0].with_codes(np.concatenate([part.codes for part in parts])))


def iter_start_samples(
    network: Network, probes: Probes, cue: Pixels, runs: int = RUNS
) -> Job[TypicalData]:
    """As `iter_samples`, before any recall: each memory where the cue is drawn, amid noise."""
    rng = np.random.default_rng(network.description.seed)
    memories = np.packbits(network.memories.reshape(-1, cue.size), axis=1, bitorder="little")
    drawn, parts = np.packbits(cue != UNDRAWN, bitorder="little"), []
    for first in range(0, runs, BLOCK):
        shown = memories[np.arange(first, min(first + BLOCK, runs)) % len(memories)]
        noise = rng.integers(0, 256, shown.shape, np.uint8)
        parts.append(probes.read(network, shown & drawn | noise & ~drawn, rng))
        yield Progress(first, runs)
    yield Progress(1, 1, parts[0].with_codes(np.concatenate([part.codes for part in parts])))


@job
def probe(
    network: Like[Network],
    probes: Probes | None = None,
    runs: int = RUNS,
    threads: int | None = None,
    control: int = 1,
    cue: Like[Pixels] | None = None,
    on_efe: bool = True,
) -> Job[Probed]:
    """Sample a grid of probes over many runs, and fit and score their relations.

    The efe is in bits. Each run gives the data a row, and each probe a node. Without `on_efe`
    the fit stops at the pseudo-likelihood's relations, which is rougher and much quicker.

    References
    ----------
    Mason (2019), From learning to consciousness, Entropy 21(1): 60.

    Examples
    --------
    >>> from iconlab.model import Probes, preset, probe
    >>> len(probe(preset("2a", size=16), Probes(grid=2), runs=64).data.nodes)
    4
    """
    seed, probes = network.description.seed, probes or Probes()
    data = yield from stage(iter_samples(network, probes, runs, threads, control, cue), 0, 0.6)
    tables, found = [data, data.shuffled(seed)], []
    if cue is not None:
        tables.append((yield from stage(iter_start_samples(network, probes, cue, runs), 0.6, 0.6)))
    shares = np.linspace(0.6, 1, 2 * len(tables) + 1).tolist()
    for index, rows in enumerate(tables):
        start, middle, end = shares[2 * index : 2 * index + 3]
        training, test = rows.split(seed=seed)
        fitting = iter_relations(training, seed=seed, on_efe=on_efe)
        relations = yield from stage(fitting, start, middle)
        scoring = score.job(relations, test, seed=seed, threads=threads)
        found.append((test, relations, (yield from stage(scoring, middle, end))))
    uses = np.sort(data.distinct()[2])
    hardly_varies = bool(uses[-len(network.memories) :].sum() >= _FEW * len(data))
    auc = neighbour_auc(found[0][1].R, grid_positions(probes.grid))
    at_start = None if cue is None else found[2][2]
    probed = Probed(data, *found[0], found[1][2], auc, len(uses), hardly_varies, at_start)
    yield Progress(1, 1, probed)


@job
def probe_unity(
    network: Like[Network],
    probes: Probes | None = None,
    cut: Cut | None = None,
    runs: int = RUNS,
    threads: int | None = None,
    control: int = 1,
) -> Job[Unity]:
    """The model `unity` of the probes on either side of a cut, over many runs from noise.

    The `cut` is by default the network's first. Give one to ask the same of a network that is
    whole. Probes in neither of its regions are left out.

    References
    ----------
    Mason (2021), Model unity and the unity of consciousness. Entropy 23, 1444.

    Examples
    --------
    >>> from iconlab.model import Cut, Probes, Region, preset, probe_unity
    >>> halves = Cut(one=Region(right=0.5), other=Region(left=0.5))
    >>> len(probe_unity(preset("2a", size=16), Probes(grid=2), halves, runs=128).parts)
    2
    """
    probes, cut = probes or Probes(grid=4), cut or next(iter(network.description.wiring.cuts), None)
    if cut is None:
        raise InputError("the network has no cut; give the two regions to compare")
    neurons, regions = probes.neurons(network.shape), (cut.one, cut.other)
    sides = [np.flatnonzero(region.mask(network.shape).flat[neurons]) for region in regions]
    if not all(map(len, sides)):
        raise InputError("the probes must lie on both sides of the cut; move them, or spread them")
    data = yield from stage(iter_samples(network, probes, runs, threads, control), 0, 0.6)
    parts = [[data.nodes[node] for node in side.tolist()] for side in sides]
    for progress in iter_unity(data, parts, seed=network.description.seed, threads=threads):
        yield Progress(0.6 + 0.4 * progress.done / progress.total, 1, progress.result)
