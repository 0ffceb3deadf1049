"""Weighted relations: R among the nodes and U among their states."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..arguments import Like, checked
from ..arrays import Array, Floats, read_only
from ..errors import InputError
from ..result import Result
from .typical import MAX_NODES, MAX_STATES, Coding, TypicalData, names

FIT_SCALE, MAX_SCALE = 256, 4096


@checked
@dataclass(frozen=True, eq=False)
class Relations(Result):
    """R and U as integers on one scale, because ties decide float entropy and floats break them.

    Parameters
    ----------
    R, U : (nodes, nodes) and (states, states) integers from 0 to `scale`
        Neither need be symmetric. `from_weights` takes entries from 0 to 1.
    nodes, states : names, optional
    metric : 1, 2, 3, … or `math.inf`
        The n of the distance dn.
    coding : how the table that they were fitted to was read
        Other tables are read alike, and measurements are cut into bins at the same `edges`.

    References
    ----------
    Mason (2019), From learning to consciousness, Entropy 21(1): 60.

    Examples
    --------
    >>> from iconlab.model import Relations
    >>> Relations.from_weights([[1, 0.5], [0.5, 1]], [[1, 0], [0, 1]])
    <Relations: 2 nodes, 2 states>
    """

    R: Like[Array]
    U: Like[Array]
    scale: int = FIT_SCALE
    nodes: Sequence[str] = ()
    states: Sequence[str] = ()
    metric: float = 1
    coding: Coding = field(default_factory=Coding)

    def __post_init__(self) -> None:
        if not 1 <= self.scale <= MAX_SCALE:
            raise InputError(f"the scale must be from 1 to {MAX_SCALE:,}, not {self.scale}")
        R, U = _whole("R", self.R, self.scale), _whole("U", self.U, self.scale)
        nodes = names("node", self.nodes, len(R), MAX_NODES)
        states = names("state", self.states, len(U), MAX_STATES)
        finest = finest_scale(len(R), self.metric)
        if self.scale > finest:
            raise InputError(
                f"{metric_name(self.metric)} among {len(R)} nodes can be counted exactly only in "
                f"steps of 1/{finest} or coarser, and these relations have steps of 1/{self.scale}"
            )
        metric = self.metric if math.isinf(self.metric) else int(self.metric)
        vars(self).update(R=R, U=U, nodes=nodes, states=states, metric=metric)

    @classmethod
    def from_weights(
        cls,
        R: ArrayLike,
        U: ArrayLike,
        nodes: Sequence[str] = (),
        states: Sequence[str] = (),
        metric: float = 1,
    ) -> Self:
        """From entries between 0 and 1.

        They are taken exactly if they have a common denominator up to 4,096, and are otherwise
        rounded to 4,096ths, which turns the decimals of the paper's Table 3 into its true 64ths.
        """
        r, u = _square("R", R, 1), _square("U", U, 1)
        scale = _common_denominator(np.unique(np.append(r, u)))
        r, u = (np.rint(weights * scale).astype(np.int64) for weights in (r, u))
        shared = int(np.gcd.reduce(np.append(r, u), initial=scale))
        return cls(r // shared, u // shared, scale // shared, nodes, states, metric)

    @property
    def node_weights(self) -> Floats:
        """R, from 0 to 1."""
        return read_only(self.R / self.scale)

    @property
    def state_weights(self) -> Floats:
        """U, from 0 to 1."""
        return read_only(self.U / self.scale)

    @property
    def is_symmetric(self) -> bool:
        return bool((self.R == self.R.T).all() and (self.U == self.U.T).all())

    def with_entry(
        self, name: str, a: int, b: int, value: int, stay_symmetric: bool = True
    ) -> Self:
        """With one entry of "R" or "U" changed, on the scale of the others."""
        table = getattr(self, name).copy()
        table[a, b] = value
        if stay_symmetric and self.is_symmetric:
            table[b, a] = value
        return replace(self, **{name: table})

    def require_match(self, data: TypicalData) -> None:
        """Refuse data whose codes would mean something else under these relations."""
        if len(data.nodes) != len(self.nodes):
            raise InputError(
                f"the relations have {len(self.nodes)} nodes, but the data has {len(data.nodes)}"
            )
        if data.nodes != self.nodes and set(data.nodes) == set(self.nodes):
            raise InputError("the data has the relations' nodes in another order")
        if data.states != self.states:
            raise InputError(
                f"the relations' states are {list(self.states)}, "
                f"but the data's are {list(data.states)}"
            )


def metric_name(metric: float) -> str:
    return "d∞" if math.isinf(metric) else f"d{metric:g}"


def finest_scale(nodes: int, metric: float) -> int:
    """The finest scale at which every distance, as a sum of powers, fits in 62 bits."""
    if metric == math.inf:
        return MAX_SCALE
    if not (1 <= metric <= 16 and metric == int(metric)):
        raise InputError(
            f"the metric must be a whole number from 1 to 16 or infinite, not {metric}"
        )
    return min(MAX_SCALE, int((2**62 / nodes**2) ** (1 / metric)))


def mason2019() -> Relations:
    """The paper's Table 3: a 3×3 grid, row by row, and the shades 0 to 3 from dark to light.

    References
    ----------
    Mason (2019), From learning to consciousness, Entropy 21(1): 60.

    Examples
    --------
    >>> from iconlab.model import mason2019
    >>> mason2019()
    <Relations: 9 nodes, 4 states>
    """
    row, column = np.divmod(np.arange(9), 3)
    squared = (row[:, None] - row) ** 2 + (column[:, None] - column) ** 2
    by_squared_distance = np.array([64, 61, 51, 0, 47, 39, 0, 0, 39])
    U = np.array([[64, 19, 3, 1], [19, 64, 27, 7], [3, 27, 64, 21], [1, 7, 21, 64]])
    return Relations(by_squared_distance[squared], U, 64)


def _square(name: str, entries: ArrayLike, top: int) -> Array:
    try:
        table = np.asarray(entries, np.float64)
    except (TypeError, ValueError):
        table = np.empty(0)
    if table.ndim != 2 or table.shape[0] != table.shape[1] or not table.size:
        raise InputError(f"{name} must be a square table of numbers")
    inside = (table >= 0) & (table <= top)
    if not inside.all():
        row, column = np.argwhere(~inside)[0]
        raise InputError(
            f"{name}, row {row + 1}, column {column + 1}: "
            f"{table[row, column]:g} is not from 0 to {top}"
        )
    return table


def _whole(name: str, entries: ArrayLike, scale: int) -> Array:
    table = _square(name, entries, scale)
    whole = table.astype(np.int64, order="C")
    if (whole != table).any():
        raise InputError(f"{name} must hold whole numbers; Relations.from_weights takes fractions")
    whole.flags.writeable = False
    return whole


def _common_denominator(weights: Floats) -> int:
    scales = np.arange(1, MAX_SCALE + 1)
    for weight in weights:
        scales = scales[np.abs(weight * scales - np.rint(weight * scales)) < 1e-9]
        if not scales.size:
            return MAX_SCALE
    return int(scales[0])
