"""Small networks in files: our JSON, a circuit, or PyPhi's matrices in any usual format."""

import codecs
import json
import math
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, BinaryIO

import numpy as np
from pydantic import ConfigDict, StrictInt

from ..arguments import Like
from ..arrays import Array
from ..errors import InputError
from ..integration.small_network import Bits, Node, SmallNetwork, matrix_nodes
from ..settings import Settings
from .circuits import circuit_from
from .destinations import NETWORK, require_destination
from .disk import PathLike, reading, writing
from .exports.provenance import made_with
from .json_files import json_object
from .npy import npy_header
from .transition_tables import read_transition_table

_LARGEST_SMALL_ARRAY = 64 * 64


class _Node(Settings):
    model_config = ConfigDict(extra="ignore")

    inputs: list[StrictInt]
    p_on: list[float]


class _Document(Settings):
    model_config = ConfigDict(extra="ignore")

    nodes: list[_Node]
    state: list[int] | None = None


def read_small_network(path: PathLike) -> tuple[SmallNetwork, Array | None]:
    """A network, and its state if the file has one.

    A .npz holds `tpm`, and perhaps `cm` and `state`. A .npy, .csv, .tsv or .txt holds a `tpm`
    alone; see `SmallNetwork.from_matrix`. Any other file is JSON: of nodes, of a circuit, or of
    the same three matrices.

    Examples
    --------
    >>> from iconlab.model import Node, phi, read_small_network, write_small_network
    >>> write_small_network("couple.json", [Node([1], [0, 1]), Node([0], [0, 1])], [0, 1])
    >>> phi(*read_small_network("couple.json")).phi
    2.0
    """
    readers = {".npz": _from_npz, ".npy": _from_npy}
    readers |= dict.fromkeys((".csv", ".tsv", ".txt"), _from_table)
    with reading(path) as file:
        network, state = readers.get(Path(path).suffix.lower(), _from_json)(file)
        return network, None if state is None else network.checked_state(state)


def write_small_network(
    path: PathLike,
    network: Like[SmallNetwork],
    state: Bits | None = None,
    *,
    force: bool = False,
    **settings: Any,
) -> None:
    """Write a .json, or a .npz of `tpm`, `cm` and `state` in PyPhi's convention.

    Nodes are numbered from 0 in the file. `labels` records the number that each had here, and
    `made_with` the version and any settings.

    Examples
    --------
    >>> from iconlab.model import Node, write_small_network
    >>> write_small_network("couple.npz", [Node([1], [0, 1]), Node([0], [0, 1])], [0, 1])
    """
    require_network_path(path, force)
    record = made_with(**settings)
    content: dict[str, Any] = {"labels": network.labels}
    if state is not None:
        content["state"] = network.checked_state(state).tolist()
    with writing(path) as file:
        if _is_npz(path):
            content["made_with"] = json.dumps(record)
            np.savez_compressed(file, tpm=network.matrix(), cm=network.connections(), **content)
        else:
            nodes = [{"inputs": node.inputs, "p_on": node.p_on} for node in network.nodes]
            text = codecs.getwriter("utf-8")(file)
            json.dump(
                {"nodes": nodes, **content, "made_with": record}, text, default=np.ndarray.tolist
            )


def require_network_path(
    path: PathLike, force: bool = False, inputs: Iterable[PathLike] = ()
) -> None:
    if Path(path).suffix.lower() not in (".npz", ".json"):
        raise InputError(f"{path}: a small network is written as .npz or .json")
    require_destination(path, NETWORK, force, inputs)


def _is_npz(path: PathLike) -> bool:
    return Path(path).suffix.lower() == ".npz"


def _from_json(file: BinaryIO) -> tuple[SmallNetwork, Bits | None]:
    content = json_object(file)
    if "units" in content:
        circuit = circuit_from(content)
        return circuit.network(), circuit.state if "state" in content else None
    if "tpm" in content:
        return SmallNetwork.from_matrix(content["tpm"], content.get("cm")), content.get("state")
    document = _Document(**content)
    return SmallNetwork([Node(node.inputs, node.p_on) for node in document.nodes]), document.state


def _from_table(file: BinaryIO) -> tuple[SmallNetwork, Bits | None]:
    return SmallNetwork.from_matrix(read_transition_table(file)), None


def _from_npy(file: BinaryIO) -> tuple[SmallNetwork, Bits | None]:
    with _unpacking(".npy"):
        tpm = _array(file, "tpm")
    return SmallNetwork.from_matrix(tpm), None


def _from_npz(file: BinaryIO) -> tuple[SmallNetwork, Bits | None]:
    arrays = {}
    with _unpacking(".npz"), zipfile.ZipFile(file) as archive:
        for name in ("tpm", "cm", "state"):
            if f"{name}.npy" in archive.namelist():
                with archive.open(f"{name}.npy") as member:
                    arrays[name] = _array(member, name)
    if "tpm" not in arrays:
        raise InputError("has no array named tpm")
    return SmallNetwork.from_matrix(arrays["tpm"], arrays.get("cm")), arrays.get("state")


@contextmanager
def _unpacking(suffix: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, ValueError, EOFError, RuntimeError) as error:
        raise InputError(f"is not a readable {suffix}: {error}") from None


def _array(file: IO[bytes], name: str) -> Array:
    """Its header is checked first, since a small file can unpack to a vast array."""
    shape, kind = npy_header(file)
    if kind.kind not in "biuf":
        raise InputError(f"{name}: must hold plain numbers, not {kind}")
    if name == "tpm":
        matrix_nodes(shape)
    elif math.prod(shape) > _LARGEST_SMALL_ARRAY:
        raise InputError(f"{name}: its shape {shape} is too large to match any tpm")
    return np.asarray(np.lib.format.read_array(file, allow_pickle=False))
