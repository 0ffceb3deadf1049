"""Where the nodes truly are: on a circle, a plane or a sphere, or anywhere in space."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ...arguments import Like, checked
from ...arrays import Array, Floats, read_only
from ...errors import InputError
from ...result import Result
from ...wording import abridged
from ..typical import MAX_NODES, names

_SPHERE_TOLERANCE = 0.1  # A head is a sphere to within this share of its radius.


@checked
@dataclass(frozen=True, eq=False)
class Positions(Result):
    """`points` is (nodes, 2) or (nodes, 3). With no `nodes`, they are in the recording's order.

    Examples
    --------
    >>> from iconlab.model import Positions
    >>> Positions.of_angles([0, 90, 180]).points.shape
    (3, 2)
    """

    points: Like[Floats]
    nodes: Sequence[str] = ()
    on_circle: bool = False

    def __post_init__(self) -> None:
        points = np.array(self.points, float)
        if points.ndim != 2 or points.shape[1] not in (2, 3):
            raise InputError("a position must be an angle in degrees, or two or three coordinates")
        points.flags.writeable = False
        vars(self).update(points=points, nodes=tuple(self.nodes))

    @classmethod
    def of_angles(cls, degrees: Like[Floats], nodes: Sequence[str] = ()) -> Self:
        turned = np.radians(degrees)
        return cls(np.column_stack([np.cos(turned), np.sin(turned)]), nodes, on_circle=True)

    def of(self, nodes: Sequence[str]) -> Self:
        """The positions of a recording's nodes, found by name, or else in order.

        Letter case does not count, and nor does anything but a name's number if that is enough:
        cell 3 of a list of spikes is "cell03".
        """
        unnamed = not self.nodes or tuple(nodes) == names("node", (), len(nodes), MAX_NODES)
        if unnamed and len(nodes) == len(self.points) and not set(nodes) <= set(self.nodes):
            return replace(self, nodes=nodes)
        if not self.nodes:
            raise InputError(f"there are {len(self.points)} positions for {len(nodes)} nodes")
        keys: list[Callable[[str], object]] = [str, str.casefold, _number]
        for key in keys:
            own, wanted = [key(node) for node in self.nodes], [key(node) for node in nodes]
            if len(set(wanted)) == len(nodes) and all(own.count(each) == 1 for each in wanted):
                return replace(self, points=self.points[list(map(own.index, wanted))], nodes=nodes)
        known = [node.casefold() for node in self.nodes]
        odd = [node for node in nodes if known.count(node.casefold()) != 1]
        raise InputError(
            f"the positions must list each node once, and do not for {abridged(odd, 4)}; "
            "mend them, or leave a column out with --drop"
        )

    @cached_property
    def apart(self) -> Floats:
        """Straight distances, as shares of the greatest. They order pairs as arcs would."""
        from scipy.spatial.distance import cdist

        if not (placed := np.isfinite(self.points).all(axis=1)).all():
            raise InputError(f"the position of {self.nodes[int(placed.argmin())]} is missing")
        distances = cdist(self.points, self.points)
        if not distances.any():
            raise InputError("the positions are all the same")
        return read_only((distances / distances.max()).round(9))  # So that a grid keeps its ties.

    @cached_property
    def neighbours(self) -> Array:
        """(nodes, nodes) booleans: the 2 nearest on a circle, or else the 4, either way round."""
        ranks = (self.apart - np.eye(len(self.points))).argsort(kind="stable").argsort()
        near = (ranks > 0) & (ranks <= (2 if self.on_circle else 4))
        return read_only(near | near.T)

    @cached_property
    def flat(self) -> Floats:
        """(nodes, 2), to draw. A sphere is unrolled about its middle, as a scalp map is."""
        if self.points.shape[1] == 2:
            return self.points
        centred = self.points - self.points.mean(axis=0)
        design = np.column_stack([2 * centred, np.ones(len(centred))])
        solution, _, rank, _ = np.linalg.lstsq(design, (centred**2).sum(axis=1))
        outward = centred - solution[:3]
        radii = np.linalg.norm(outward, axis=1, keepdims=True)
        if rank < 4 or radii.std() > _SPHERE_TOLERANCE * radii.mean():
            return read_only(centred @ np.linalg.svd(centred)[2][:2].T)
        outward /= radii
        pole = np.linalg.svd(outward.mean(axis=0)[None])[2][0]
        pole *= np.copysign(1, pole @ outward.mean(axis=0))
        # The two axes that lie most nearly across the pole keep their directions.
        first, second = np.delete(np.eye(3) - np.outer(pole, pole), np.abs(pole).argmax(), axis=0)
        second -= first * (first @ second) / (first @ first)
        across = outward @ np.column_stack(
            [axis / np.linalg.norm(axis) for axis in (first, second)]
        )
        sines = np.maximum(np.linalg.norm(across, axis=1), 1e-12)
        return read_only(across * (np.arctan2(sines, outward @ pole) / sines)[:, None])


def _number(name: str) -> object:
    numbers = re.findall(r"[0-9]+", name)
    return numbers[0].lstrip("0") if len(numbers) == 1 else name.casefold()
