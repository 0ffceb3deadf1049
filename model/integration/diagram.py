"""A small network laid out in the plane, with the system that is measured in it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from string import ascii_uppercase
from typing import Any, Self

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from .circuit import Circuit, Unit, Wire
from .small_network import MAX_COMPLEX_NODES, Bits, SmallNetwork, require_at_most

REACH = np.array([1.8, 1.0])  # Of a position from the origin, across and down.
_ADAPTED = "After "


@dataclass(frozen=True, eq=False)
class Diagram:
    """Nodes in `background` are outside the system.

    A network that came as a matrix keeps its `tables`. Its circuit then only names and places the
    nodes, and shows which reads which.
    """

    circuit: Circuit
    tables: SmallNetwork | None = None
    background: frozenset[int] = frozenset()

    def __post_init__(self) -> None:
        count = len(self.circuit.units)
        if self.tables is not None and len(self.tables) != count:
            raise InputError(f"there are {len(self.tables)} tables for {count} nodes")
        if not self.background <= set(range(count)):
            raise InputError("the background holds a node that does not exist")

    @classmethod
    def of(cls, circuit: Circuit) -> Self:
        """Every unit is given a name if it has none, and a place within reach."""
        placed = [unit.position for unit in circuit.units if unit.position]
        points = ring(len(circuit.units))
        if placed and len(set(placed)) == len(circuit.units):
            points = np.array(placed)
        if (np.abs(points) > REACH).any():
            points /= np.abs(points).max()
            points -= (points.min(axis=0) + points.max(axis=0)) / 2
            points /= (np.abs(points) / REACH).max() or 1
        names = {unit.name for unit in circuit.units}
        free = (letter for letter in ascii_uppercase if letter not in names)
        units = [
            unit.but(name=unit.name or next(free), position=point)
            for unit, point in zip(circuit.units, points.tolist(), strict=True)
        ]
        return cls(circuit.but(units=units))

    @classmethod
    def of_tables(cls, network: SmallNetwork, state: Bits | None, title: str = "") -> Self:
        """Without a state, it is the one that all off most likely leads to, so Φ is defined."""
        require_at_most(MAX_COMPLEX_NODES, len(network), "a diagram")
        circuit = Circuit(
            title=title,
            units=[Unit()] * len(network),
            wires=[
                Wire(source=s, target=t) for s, t in np.argwhere(network.connections()).tolist()
            ],
            state=likeliest_next(network, [0] * len(network))
            if state is None
            else network.checked_state(state).tolist(),
        )
        return replace(cls.of(circuit), tables=network)

    @cached_property
    def network(self) -> SmallNetwork:
        return self.circuit.network() if self.tables is None else self.tables

    @property
    def system(self) -> tuple[int, ...]:
        return tuple(n for n in range(len(self.circuit.units)) if n not in self.background)

    @property
    def positions(self) -> Floats:
        return np.reshape([unit.position or (0, 0) for unit in self.circuit.units], (-1, 2))

    @property
    def mechanism(self) -> object:
        """Equal for two diagrams that differ only in state, system, names and places."""
        return _mechanism(self.circuit), self.tables

    def is_weighted(self, node: int) -> bool:
        return self.tables is None and self.circuit.units[node].kind == "logistic"

    def names_of(self, nodes: Sequence[int]) -> str:
        names = [self.circuit.units[node].name for node in nodes]
        return ("" if all(len(name) == 1 for name in names) else ", ").join(names)

    def edited(self, circuit: Circuit) -> Self:
        """A published network whose mechanism is changed no longer passes for it."""
        if _mechanism(circuit) == _mechanism(self.circuit):
            return replace(self, circuit=circuit)
        if self.tables is not None:
            raise InputError("A network that came as a matrix cannot be rewired.")
        if circuit.credit and not circuit.credit.startswith(_ADAPTED):
            circuit = circuit.but(title="", credit=_ADAPTED + circuit.credit)
        return replace(self, circuit=circuit)

    def with_unit(self, position: Sequence[float] | None = None, **settings: Any) -> Self:
        """By default it goes where there is most room."""
        if position is None:
            spots = np.vstack([ring(12), ring(12) / 2, ring(12) * REACH])
            gaps = np.linalg.norm(spots[:, None] - self.positions, axis=2).min(axis=1, initial=0.9)
            position = spots[gaps.argmax()].tolist()
        return self.edited(self.circuit.with_unit(position=position, **settings))

    def without_unit(self, node: int) -> Self:
        background = frozenset(n - (n > node) for n in self.background - {node})
        return replace(self, background=background).edited(self.circuit.without_unit(node))

    def with_system(self, nodes: Iterable[int]) -> Self:
        return replace(self, background=frozenset(range(len(self.circuit.units))) - set(nodes))

    def stepped(self) -> Self:
        return self.edited(self.circuit.but(state=likeliest_next(self.network, self.circuit.state)))


def _mechanism(circuit: Circuit) -> object:
    return [(unit.kind, unit.steepness, unit.bias) for unit in circuit.units], circuit.wires


def ring(count: int) -> Floats:
    """Points round the unit circle, clockwise from the top."""
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    return np.column_stack([np.sin(angles), -np.cos(angles)]).round(3)


def likeliest_next(network: SmallNetwork, state: Bits) -> list[int]:
    """A node at even chances stays as it is."""
    chances = (
        node.cube()[tuple(state[source] for source in node.inputs)] for node in network.nodes
    )
    return [int(bit if p == 0.5 else p > 0.5) for bit, p in zip(state, chances, strict=True)]
