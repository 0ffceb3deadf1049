"""Circuits in JSON, and the published ones that ship in resources/circuits."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ...resources import RESOURCES
from ..arguments import Like
from ..errors import InputError
from ..integration.circuit import Circuit
from .destinations import CIRCUIT, require_destination
from .disk import PathLike, reading, writing
from .exports.provenance import made_with
from .json_files import json_object, require_format

_KIND, _FORMAT = "iconlab circuit", 1
_EXAMPLES = RESOURCES / "circuits"


def read_circuit(path: PathLike) -> Circuit:
    """A circuit, from the JSON that `write_circuit` writes.

    Examples
    --------
    >>> from iconlab.model import Circuit, read_circuit, write_circuit
    >>> write_circuit("two.json", Circuit().with_unit().with_unit())
    >>> read_circuit("two.json")
    <Circuit: 2 units, 0 wires>
    """
    with reading(path) as file:
        content = json_object(file)
        if "units" not in content:
            raise InputError("is not a circuit: it has no list of units")
        return circuit_from(content)


def write_circuit(
    path: PathLike, circuit: Like[Circuit], *, force: bool = False, inputs: Iterable[PathLike] = ()
) -> None:
    """Write a .json, which `read_small_network` and `iconlab phi` read too.

    Examples
    --------
    >>> from iconlab.model import example_circuit, write_circuit
    >>> write_circuit("example.json", example_circuit("albantakis-1"))
    """
    if not str(path).lower().endswith(".json"):
        raise InputError(f"{path}: a circuit is written as .json")
    require_destination(path, CIRCUIT, force, inputs)
    content = {"kind": _KIND, "format": _FORMAT, **circuit.model_dump(), "made_with": made_with()}
    with writing(path) as file:
        file.write(json.dumps(content, indent=1).encode())


def example_names() -> list[str]:
    return sorted(path.stem for path in _EXAMPLES.glob("*.json"))


def example_path(name: str) -> Path:
    if name not in example_names():
        raise InputError(f"there is no example {name!r}; they are {', '.join(example_names())}")
    return _EXAMPLES / f"{name}.json"


def example_circuit(name: str) -> Circuit:
    """A published network in its published state, such as "albantakis-1" or "balduzzi-3".

    Examples
    --------
    >>> from iconlab.model import example_circuit, phi_s
    >>> circuit = example_circuit("albantakis-1")
    >>> round(phi_s(circuit, circuit.state, nodes=[0, 1]).phi_s, 2)
    0.17
    """
    return read_circuit(example_path(name))


def circuit_from(content: dict[str, Any]) -> Circuit:
    require_format(content.get("format", _FORMAT), _FORMAT)
    return Circuit(**{k: v for k, v in content.items() if k not in ("kind", "format", "made_with")})
