"""A diagram: from and to a network file, and as a lab file keeps it."""

from pathlib import Path

import numpy as np

from ..integration.circuit import Circuit
from ..integration.diagram import Diagram
from ..integration.small_network import Node, SmallNetwork
from .circuits import circuit_from, write_circuit
from .disk import reading
from .json_files import json_object
from .labs.saved_lab import Snapshot
from .small_networks import read_small_network, write_small_network


def read_diagram(path: Path) -> Diagram:
    """Of any file that `read_small_network` reads."""
    if path.suffix.lower() == ".json":
        with reading(path) as file:
            if "units" in (content := json_object(file)):
                return Diagram.of(circuit_from({"title": path.stem, **content}))
    return Diagram.of_tables(*read_small_network(path), title=path.stem)


def write_diagram(path: Path, diagram: Diagram, force: bool = False) -> None:
    """A .json keeps a circuit whole. A .npz holds PyPhi's matrices."""
    if diagram.tables is None and path.suffix.lower() == ".json":
        write_circuit(path, diagram.circuit, force=force)
    else:
        write_small_network(path, diagram.network, diagram.circuit.state, force=force)


def diagram_snapshot(diagram: Diagram) -> Snapshot:
    nodes = () if diagram.tables is None else diagram.tables.nodes
    return {
        "circuit": diagram.circuit.model_dump(mode="json"),
        "background": sorted(diagram.background),
        "tables": [{"inputs": list(node.inputs), "p_on": np.asarray(node.p_on)} for node in nodes],
    }


def diagram_from(snapshot: Snapshot) -> Diagram:
    nodes = [Node(**table) for table in snapshot["tables"]]
    circuit = Diagram.of(Circuit(**snapshot["circuit"])).circuit
    tables = SmallNetwork(nodes) if nodes else None
    return Diagram(circuit, tables, frozenset(snapshot["background"]))
