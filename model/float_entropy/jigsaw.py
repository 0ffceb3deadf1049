"""A demonstration: shuffle the pixels of a patch, and let R put them back."""

from dataclasses import dataclass
from math import isqrt

import numpy as np

from ..arrays import Array, Floats, Integers
from ..jobs import Job, Progress, stage
from .fit.fitting import iter_relations
from .geometry.layout import layout
from .sampling import Sampling, grid_positions
from .typical import TypicalData

PATCHES = Sampling(grid=8, spacing=4, samples=200)


@dataclass(frozen=True, eq=False)
class Jigsaw:
    """Node k of the shuffled data is pixel `order[k]`, and R puts it at pixel `places[k]`.

    No relation can tell a square from its turns and reflections, so `places` is the one of those
    eight that is nearest to the truth.
    """

    data: TypicalData
    order: Integers
    places: Integers

    @property
    def placed(self) -> int:
        """The pixels that are back where they were."""
        return int((self.places == self.order).sum())

    def pictures(self, row: int) -> tuple[Array, Array, Array]:
        """One patch in grey levels: as it was, shuffled, and as R restores it."""
        side = isqrt(len(self.order))
        original = (self.data.codes[row] * (255 / (len(self.data.states) - 1))).astype(np.uint8)
        shuffled = original[self.order]
        restored = shuffled[np.argsort(self.places)]
        return original.reshape(side, -1), shuffled.reshape(side, -1), restored.reshape(side, -1)

    def telling_rows(self, count: int) -> Integers:
        """Patches with much contrast and few edges, in which a shuffle is easy to see."""
        patches = self.data.codes.reshape(len(self.data), isqrt(len(self.order)), -1)
        edges = sum(np.abs(np.diff(patches, axis=axis)).mean(axis=(1, 2)) for axis in (1, 2))
        return np.argsort(edges - patches.std(axis=(1, 2)), kind="stable")[:count]


def iter_jigsaw(patches: TypicalData, seed: int = 1) -> Job[Jigsaw]:
    """The nodes of `patches` are the pixels of a square, row by row. The fit never sees that."""
    side = isqrt(len(patches.nodes))
    order = np.random.default_rng(seed).permutation(len(patches.nodes))
    shuffled = patches.with_codes(patches.codes[:, order])
    relations = yield from stage(iter_relations(shuffled, seed=seed, on_efe=False), 0, 0.9)
    places, square = places_on_grid(relations.R, side), np.arange(side**2).reshape(side, side)
    views = (np.rot90(each, turns).ravel() for each in (square, square.T) for turns in range(4))
    best = max((view[places] for view in views), key=lambda seen: (seen == order).sum())
    yield Progress(1, 1, Jigsaw(patches, order, best))


def places_on_grid(weights: Array, side: int) -> Integers:
    """A place on a square grid for each node, so that strongly related nodes lie side by side."""
    from scipy.optimize import linear_sum_assignment
    from scipy.spatial.distance import cdist
    from scipy.stats import rankdata

    grid, points = grid_positions(side) - (side - 1) / 2, layout(weights)
    points *= grid.std() / np.maximum(points.std(axis=0), 1e-9)
    strength = rankdata(weights + weights.T).reshape(weights.shape) ** 4
    np.fill_diagonal(strength, 0)
    closeness = np.exp(-cdist(grid, grid))
    candidates = []
    for angle in np.linspace(0, np.pi / 2, 12, endpoint=False):
        turned = points @ np.array(
            [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
        )
        places = linear_sum_assignment(cdist(turned, grid, "sqeuclidean"))[1]
        candidates.append(_swapped(places, strength, closeness))
    return max(candidates, key=lambda places: (strength * closeness[places][:, places]).sum())


def _swapped(places: Integers, strength: Floats, closeness: Floats) -> Integers:
    """Swap the best pair of nodes until no swap gains."""
    while True:
        near = closeness[places][:, places]
        moved = strength @ near
        gains = moved + moved.T - moved.diagonal() - moved.diagonal()[:, None]
        gains += 2 * strength * (near - 1)
        a, b = np.unravel_index(gains.argmax(), gains.shape)
        if gains[a, b] <= 1e-9 * strength.max():
            return places
        places[[a, b]] = places[[b, a]]
