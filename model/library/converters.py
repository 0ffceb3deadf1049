"""What a user may pass in place of each of the model's types."""

import os
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ..arguments import (
    PATH,
    Call,
    Converter,
    WrongType,
    column_names,
    converter_for,
    listed,
    numbers,
    of_type,
    several,
)
from ..arrays import BLACK, UNDRAWN, WHITE, Array, Layer, Pixels
from ..errors import InputError
from ..experiments.presets import preset
from ..files.circuits import read_circuit
from ..files.disk import PathLike
from ..files.labs.lab_file import read_lab
from ..files.labs.saved_lab import SavedLab
from ..files.memories import read_memories, read_memory
from ..files.photos import Photographs
from ..files.pictures import picture_of_array, picture_of_image, read_picture
from ..files.relation_files import SavedRelations, read_relations
from ..files.small_networks import read_small_network
from ..files.tables.arguments import as_data, as_table
from ..files.tables.table import Table
from ..float_entropy.completion.completing import Completion
from ..float_entropy.completion.contest import CellMask
from ..float_entropy.geometry.recording import Recording
from ..float_entropy.relation import Relations
from ..float_entropy.typical import TypicalData
from ..integration.circuit import Circuit
from ..integration.small_network import Bits, Node, SmallNetwork
from ..network.description import Description
from ..network.drawing import as_cue, blank
from ..network.memory import Memory, checked_layer, with_distinct_names
from ..network.network import Network, Run
from ..network.runs.history import Frame
from ..network.runs.recall import Recalled
from ..network.setup import Setup
from ..pictures.picture import Picture, Shape
from ..plots.charts import Chart
from ..probes import Probed
from ..result import Result, shown
from ..sweep.results import Results, Summary, read_results

_PICTURES = Picture, Image.Image


def _is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def _is_file(value: Any) -> bool:
    """Text with no suffix is a name, such as a preset's."""
    return isinstance(value, os.PathLike) or (isinstance(value, str) and bool(Path(value).suffix))


def _lab(value: Any, _: Call) -> SavedLab:
    """Whatever stands for a network is first made a lab, which holds all that any of them does."""
    if isinstance(value, Run):
        return SavedLab(Setup.of(value), value.moment)
    if _is_file(value):
        return read_lab(value)
    if isinstance(value, Network | Description):
        description = value.description if isinstance(value, Network) else value
        undrawn = blank(description.size)
        return SavedLab(Setup(description, undrawn if description.two_stage else None, undrawn))
    value = preset(value) if isinstance(value, str) else value
    return SavedLab(value) if isinstance(value, Setup) else of_type(value, SavedLab)


def _network(value: Any, call: Call) -> Network:
    return value.network if isinstance(value, Run) else Network(_lab(value, call).setup.description)


def _run(value: Any, call: Call) -> Run:
    return value.start() if isinstance(value, Network) else _lab(value, call).resume()


def _shape(value: Any, call: Call) -> Any:
    if min(shape := several(converter_for(int), tuple, 2).convert(value, call)) < 1:
        raise WrongType
    return shape


def _picture(value: Any, call: Call) -> Picture:
    if isinstance(value, Picture | Memory):
        return value if isinstance(value, Picture) else value.picture
    if isinstance(value, Image.Image):
        return picture_of_image(value)
    return read_picture(value) if _is_path(value) else picture_of_array(numbers(value))


def _memory(value: Any, call: Call, name: str = "memory") -> Memory:
    if isinstance(value, Memory):
        return value
    if _is_path(value):
        return read_memory(value)
    if not isinstance(value, _PICTURES):
        value = numbers(value)
        if value.ndim == 2 and np.isin(value, (BLACK, WHITE, UNDRAWN)).all():
            return Memory.of_layer(name, value)
    return Memory.of_picture(name, _picture(value, call))


def _memories(value: Any, call: Call) -> Sequence[Memory]:
    if isinstance(value, Mapping):
        return [_memory(each, call).but(name=str(name)) for name, each in value.items()]
    if _is_path(value):
        return read_memories([value])
    values = [value] if isinstance(value, Memory) else listed(value)
    if all(isinstance(each, Memory) for each in values):
        return list(values)
    named = (_memory(each, call, f"memory {k}") for k, each in enumerate(values, 1))
    return with_distinct_names(named)


def _description_in(call: Call) -> Description | None:
    """That of the call's network, or of the network whose run or attractor has this method."""
    for name in ("network", "description", "self"):
        network = getattr(given := call.earlier.get(name), "network", given)
        if isinstance(description := getattr(network, "description", network), Description):
            return description
    return None


def _layer(value: Any, call: Call) -> Any:
    """A picture is placed on the call's network. That checks the shape of an array itself."""
    description = _description_in(call)
    if isinstance(value, Run | Frame):
        return value.state
    if description and isinstance(value, Memory):
        return description.layer(value)
    if description and (_is_file(value) or isinstance(value, _PICTURES)):
        return as_cue(_picture(value, call), description)
    return numbers(value)


def _pixels(value: Any, call: Call) -> Pixels:
    array, description = _layer(value, call), _description_in(call)
    layer = checked_layer(array, "a layer", description.size if description else None)
    return array if array.dtype == layer.dtype else layer


def _small_network(value: Any, call: Call) -> SmallNetwork:
    if isinstance(value, Circuit):
        return value.network()
    if isinstance(value, Network):
        raise InputError("choose some of its neurons, with chosen_neurons or held_neurons")
    if _is_path(value):
        return read_small_network(value)[0]
    if isinstance(value, list | tuple) and all(isinstance(each, Node) for each in value):
        return SmallNetwork(value)
    return SmallNetwork.from_matrix(numbers(value))


def _bits(value: Any, call: Call) -> Any:
    if isinstance(value, str) and set(value) <= {"0", "1"}:
        return [int(bit) for bit in value]
    return numbers(value)


def _circuit(value: Any, _: Call) -> Circuit:
    return read_circuit(value) if _is_path(value) else of_type(value, Circuit)


def _data(value: Any, call: Call) -> TypicalData:
    """A table is read as the call's relations need: with their columns, and cut at their edges."""
    relations = call.earlier.get("relations")
    if isinstance(value, Recording):
        value = np.rec.fromarrays(value.values.T, [(node, float) for node in value.nodes])
    among_nodes = relations[0] if relations and isinstance(relations, list) else relations
    return as_data(_rows(value), among_nodes, call.argument)


def _table(value: Any, call: Call) -> Table:
    relations = getattr(call.given.get("completion"), "relations", None)
    return as_table(_rows(value), relations, argument=call.argument)


def _cell_mask(value: Any, call: Call) -> Array:
    """Its columns follow those of the table that was given, which may since have been reordered."""
    mask, test = numbers(value), call.earlier.get("test")
    given = list(map(str, column_names(value) or column_names(call.given.get("test"))))
    if test and mask.shape[1:] == (len(given),) and set(test.nodes) <= set(given):
        mask = mask[:, list(map(given.index, test.nodes))]
    return np.asarray(mask)


def _rows(value: Any) -> Any:
    """What may be a table. Its reader says more exactly."""
    if isinstance(value, Photographs | Completion | Probed):
        return value.data
    if isinstance(value, list | tuple):
        return [of_type(row, Iterable | Real) for row in value]
    return of_type(value, os.PathLike | Result | Iterable)


def _saved_relations(value: Any, _: Call) -> SavedRelations:
    if _is_path(value):
        return read_relations(value)
    if isinstance(value, SavedRelations):
        return value
    return SavedRelations(of_type(getattr(value, "relations", value), Relations))


def _summary(value: Any, _: Call) -> Summary:
    results: Results = read_results(value) if _is_path(value) else of_type(value, Results)
    return results.summary()


def _charts(value: Any, call: Call) -> Sequence[Chart]:
    if isinstance(value, Result):
        charts = list(shown(value).charts())
    else:
        charts = [chart for each in of_type(value, list | tuple) for chart in _charts(each, call)]
    if not charts:
        raise InputError("has no chart; plot().savefig(path) writes pictures")
    return charts


def _frames(value: Any, call: Call) -> Sequence[Frame]:
    frames = value.frames if isinstance(value, Recalled) else listed(value)
    return [of_type(frame, Frame) for frame in frames]


def _paths(value: Any, call: Call) -> Sequence[PathLike]:
    return [value] if _is_path(value) else [PATH.convert(each, call) for each in listed(value)]


_PATHS = Converter("a path or a list of paths", _paths)
_A_NETWORK = "a network, a description, a setup, a preset's name or a lab"
_A_TABLE = "an array, a DataFrame, a path or a table"
_RELATIONS = "relations, a fit or a path"

CONVERTERS: dict[Any, Converter] = {
    object: Converter(_A_TABLE, lambda value, _: _rows(value)),
    Sequence[PathLike]: _PATHS,
    Iterable[PathLike]: _PATHS,
    Layer: Converter("a layer, a picture's path or a memory", _layer),
    Pixels: Converter("an array of 0, 1 and 2", _pixels),
    Shape: Converter("two whole numbers above 0", _shape),
    Picture: Converter("a picture, a path or an array", _picture),
    Memory: Converter("a memory, a path or an array", _memory),
    Sequence[Memory]: Converter("a list of memories, paths or arrays", _memories),
    Description: Converter(_A_NETWORK, lambda value, call: _lab(value, call).setup.description),
    Network: Converter(_A_NETWORK, _network),
    Setup: Converter(_A_NETWORK, lambda value, call: _lab(value, call).setup),
    Run: Converter(f"a run, {_A_NETWORK}", _run),
    SavedLab: Converter(f"a run, {_A_NETWORK}", _lab),
    Sequence[Frame]: Converter("a recall, or its frames", _frames),
    SmallNetwork: Converter(
        "a small network, a circuit, a transition matrix or a path", _small_network
    ),
    Bits: Converter("a 0 or 1 for each node", _bits),
    Circuit: Converter("a circuit or a path", _circuit),
    TypicalData: Converter(_A_TABLE, _data),
    Table: Converter(_A_TABLE, _table),
    CellMask: Converter("an array of True and False", _cell_mask),
    Relations: Converter(_RELATIONS, lambda value, call: _saved_relations(value, call).relations),
    SavedRelations: Converter(_RELATIONS, _saved_relations),
    Summary: Converter("a sweep's results, summary or folder", _summary),
    Sequence[Chart]: Converter("a result, or a list of them", _charts),
}
