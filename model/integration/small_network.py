"""A network of binary nodes, each given by a table: what Φ is computed on."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Annotated, Self

import numpy as np
from numpy.typing import ArrayLike

from ..arguments import Like, checked
from ..arrays import Array, Floats, read_only
from ..errors import InputError
from ..result import Result
from .state_by_state import MAX_STATE_BY_STATE_NODES, ROUNDING, rounding_of, state_by_node

MAX_PHI_NODES = 22
MAX_COMPLEX_NODES = 16

Bits = Annotated[Like[Sequence[int] | Array], "bits"]  # A user may also give text, such as "01".


def require_at_most(limit: int, count: int, what: str) -> None:
    if count > limit:
        raise InputError(f"{what} is limited to {limit} nodes, and there are {count:,}")


@dataclass(frozen=True, eq=False)
class Node:
    """`p_on[pattern]` is the chance of being on next; `inputs[0]` is the pattern's lowest bit.

    Examples
    --------
    >>> from iconlab.model import Node, SmallNetwork
    >>> xor = Node(inputs=[0, 1], p_on=[0, 1, 1, 0])
    >>> len(SmallNetwork([xor, xor]))
    2
    """

    inputs: Sequence[int]
    p_on: Sequence[float] | Floats

    def cube(self) -> Floats:
        """The table with an axis for each input, in the order of `inputs`."""
        return np.reshape(self.p_on, (2,) * len(self.inputs), order="F")

    def without_idle_inputs(self, slack: Floats) -> "Node":
        """The same node, less each input that never changes its chance by more than its slack."""
        inputs, table = list(self.inputs), np.ascontiguousarray(self.p_on)
        for bit in reversed(range(len(inputs))):
            pairs = table.reshape(-1, 2, 1 << bit)
            if np.abs(pairs[:, 0] - pairs[:, 1]).max() <= slack[bit]:
                table = pairs[:, 0].ravel()
                del inputs[bit]
        return Node(tuple(inputs), table)


@checked
class SmallNetwork(Result):
    """Binary nodes that update together, independently of each other given the previous state.

    Parameters
    ----------
    nodes
        Each node's inputs, as positions in this list, and its table. An input that is listed
        twice is one variable.
    labels
        The number by which each node is chosen and reported; by default, its position.

    Examples
    --------
    >>> from iconlab.model import Node, SmallNetwork
    >>> SmallNetwork([Node([1], [0, 1]), Node([0], [0, 1])])
    <SmallNetwork: 2 nodes, 2 wires>
    """

    def __init__(self, nodes: Sequence[Node], labels: Iterable[int] | None = None) -> None:
        if not nodes:
            raise InputError("a network needs at least one node")
        self.labels = tuple(range(len(nodes)) if labels is None else map(int, labels))
        if len(self.labels) != len(nodes):
            raise InputError(f"labels: there are {len(self.labels)} for {len(nodes)} nodes")
        self.nodes = tuple(
            _in_order(_checked(node, label, len(nodes)))
            for node, label in zip(nodes, self.labels, strict=True)
        )

    def __len__(self) -> int:
        return len(self.nodes)

    @classmethod
    def from_matrix(cls, tpm: ArrayLike, cm: ArrayLike | None = None) -> Self:
        """A network from PyPhi's matrices.

        Parameters
        ----------
        tpm : (2**n, n), (2, ..., 2, n) or (2**n, 2**n)
            The chance that each node is on next. Node 0 is the lowest bit of the row, or the
            first axis. A square matrix is state-by-state, and must be conditionally independent.
        cm : (n, n), optional
            `cm[j, i]` is 1 if node i reads node j. It must allow every dependence in `tpm`.
        """
        tpm = _numbers(tpm, "tpm")
        count, rounding, noise = matrix_nodes(tpm.shape), ROUNDING, 0.0
        if tpm.shape[-1] != count:
            tpm = tpm.astype(float)
            tpm, rounding, noise = state_by_node(tpm), rounding_of(tpm), 1e-14
        wired = np.ones((count, count)) if cm is None else _checked_connections(cm, count)
        slack = np.where(wired, noise, rounding)
        columns = (tpm[..., i].astype(float).ravel(order="F") for i in range(count))
        whole = (_checked(Node(range(count), p), i, count) for i, p in enumerate(columns))
        network = cls([node.without_idle_inputs(slack[:, i]) for i, node in enumerate(whole)])
        for source, target in np.argwhere(network.connections() > wired):
            raise InputError(
                f"cm[{source}, {target}] is 0, but in tpm node {target} depends on node {source}"
            )
        return network

    def matrix(self) -> Floats:
        """PyPhi's state-by-node `tpm`, (2**n, n), with node 0 as the lowest bit of the row."""
        require_at_most(MAX_PHI_NODES, len(self), "a transition matrix")
        tpm = np.empty((2 ** len(self), len(self)), order="F")
        for column, node in zip(tpm.T, self.nodes, strict=True):
            shape = [1 + (source in node.inputs) for source in range(len(self))]
            column.reshape((2,) * len(self)).T[...] = node.cube().reshape(shape)
        return tpm

    def connections(self) -> Array:
        """PyPhi's `cm`, (n, n): 1 at [j, i] if node i reads node j."""
        cm = np.zeros((len(self), len(self)), np.int8)
        for target, node in enumerate(self.nodes):
            cm[list(node.inputs), target] = 1
        return cm

    def positions(self, labels: Iterable[int] | None) -> list[int]:
        """Where the labelled nodes are, in order; all of them for None."""
        if labels is None:
            return list(range(len(self)))
        places = {label: position for position, label in enumerate(self.labels)}
        chosen = Counter(labels)
        if not chosen:
            raise InputError("no nodes are chosen")
        for label, times in chosen.items():
            if label not in places:
                raise InputError(f"there is no node {label} among the {len(self)} of this network")
            if times > 1:
                raise InputError(f"node {label} is chosen more than once")
        return sorted(places[label] for label in chosen)

    def checked_state(self, state: Bits) -> Array:
        bits = _numbers(state, "state")
        if bits.shape != (len(self),):
            raise InputError(f"state: needs a list of {len(self)} values, and has {bits.size}")
        if not set(bits.tolist()) <= {0, 1}:
            raise InputError("state: every value must be 0 or 1")
        return bits.astype(np.uint8)


def matrix_nodes(shape: tuple[int, ...]) -> int:
    """The number of nodes that a `tpm` of this shape describes."""
    count = shape[-1] if shape else 0
    if shape == (count, count) and count > 1 and count.bit_count() == 1:
        count = count.bit_length() - 1
        require_at_most(MAX_STATE_BY_STATE_NODES, count, "tpm: a state-by-state matrix")
    elif not 0 < count < 64 or shape[:-1] not in ((2**count,), (2,) * count):
        raise InputError(
            "tpm: must have 2^n rows, and n columns (state-by-node) or 2^n (state-by-state), "
            f"not the shape {shape}"
        )
    require_at_most(MAX_PHI_NODES, count, "tpm: a transition matrix")
    return count


def _numbers(values: ArrayLike, name: str) -> Array:
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"{name}: its rows must all be of one length") from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name}: must hold plain numbers")
    return array


def _checked_connections(values: ArrayLike, count: int) -> Array:
    cm = _numbers(values, "cm")
    if cm.shape != (count, count):
        raise InputError(f"cm: must be of shape {(count, count)} to match tpm, not {cm.shape}")
    if not np.isin(cm, (0, 1)).all():
        raise InputError("cm: every entry must be 0 or 1")
    return cm


def _checked(node: Node, label: int, count: int) -> Node:
    for source in node.inputs:
        if not isinstance(source, Integral) or not 0 <= source < count:
            raise InputError(f"node {label}: input {source!r} is not a node from 0 to {count - 1}")
    table = np.asarray(node.p_on, np.float64)
    if table.shape != (2 ** len(node.inputs),):
        raise InputError(
            f"node {label}: p_on needs 2^{len(node.inputs)} probabilities, one for each pattern "
            f"of its inputs, and has {table.size}"
        )
    for value in table[~((table >= -ROUNDING) & (table <= 1 + ROUNDING))]:
        raise InputError(f"node {label}: a probability must be from 0 to 1, not {value}")
    return Node(tuple(map(int, node.inputs)), read_only(table.clip(0, 1)))


def _in_order(node: Node) -> Node:
    """The same node with distinct, ascending inputs."""
    distinct = sorted(set(node.inputs))
    if list(node.inputs) == distinct:
        return node
    bits = np.indices((2,) * len(distinct), sparse=True)
    cube = node.cube()[tuple(bits[distinct.index(source)] for source in node.inputs)]
    return Node(tuple(distinct), read_only(cube.ravel(order="F")))
