"""Relations in files: JSON, with R and U as rows of numbers from 0 to 1."""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from pydantic import ConfigDict, FiniteFloat

from ..arguments import Like
from ..errors import InputError
from ..float_entropy.relation import Relations, mason2019
from ..float_entropy.typical import BinEdges, Coding
from ..result import Result
from ..settings import Settings
from .destinations import RELATIONS, require_destination
from .disk import PathLike, reading, writing
from .exports.provenance import Record, made_with
from .json_files import json_object, require_format

KIND, FORMAT = "iconlab relations", 1
BUILT_IN = "mason2019"
_MOST_MIB = 32
_ROW_OF_NUMBERS = re.compile(r"\[\n[-+\d.e,\s]+\]")


@dataclass(frozen=True, eq=False)
class SavedRelations(Result):
    """A file's `relations`, and in `made_with` the version, settings and seed of their fit.

    Its `edges`, `dropped` and `match_case` say how the table that they were fitted to was read.

    Examples
    --------
    >>> from iconlab.model import read_relations
    >>> read_relations("mason2019").relations.U.shape
    (4, 4)
    """

    relations: Relations
    made_with: Record = field(default_factory=dict)
    edges: BinEdges = field(init=False)
    dropped: Sequence[str] = field(init=False)
    match_case: bool = field(init=False)

    def __post_init__(self) -> None:
        vars(self).update(vars(self.relations.coding))


class _Document(Settings):
    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True)

    kind: Literal["iconlab relations"] = "iconlab relations"
    R: list[list[float]]
    U: list[list[float]]
    nodes: list[str] = []  # noqa: RUF012
    states: list[str] = []  # noqa: RUF012
    metric: int | Literal["inf"] = 1
    edges: dict[str, list[FiniteFloat]] = {}  # noqa: RUF012
    dropped: list[str] = []  # noqa: RUF012
    match_case: bool = False
    made_with: Record = {}  # noqa: RUF012


def read_relations(path: PathLike) -> SavedRelations:
    """A relations file, or for the name "mason2019", that paper's Table 3.

    Examples
    --------
    >>> from iconlab.model import read_relations
    >>> read_relations("mason2019")
    <SavedRelations: 9 nodes, 4 states>
    """
    if str(path).casefold() == BUILT_IN:
        return SavedRelations(mason2019())
    with reading(path) as file:
        return relations_from_data(json_object(file, _MOST_MIB))


def write_relations(
    path: PathLike,
    relations: Like[SavedRelations],
    *,
    force: bool = False,
    **settings: Any,
) -> None:
    """Write relations, with the version and any settings that made them.

    Examples
    --------
    >>> from iconlab.model import mason2019, write_relations
    >>> write_relations("table3.json", mason2019())
    """
    require_destination(path, RELATIONS, force)
    record = made_with(**settings) if settings or not relations.made_with else relations.made_with
    text = json.dumps(relations_data(relations.relations, record), indent=1, ensure_ascii=False)
    a_row_a_line = _ROW_OF_NUMBERS.sub(lambda row: json.dumps(json.loads(row[0])), text)
    with writing(path) as file:
        file.write(f"{a_row_a_line}\n".encode(errors="replace"))


def relations_data(relations: Relations, record: Record | None = None) -> Record:
    """For JSON. Every entry reads back as the same fraction."""
    coding = relations.coding
    return {
        "kind": KIND,
        "format": FORMAT,
        "nodes": list(relations.nodes),
        "states": list(relations.states),
        "metric": "inf" if math.isinf(relations.metric) else relations.metric,
        "R": relations.node_weights.tolist(),
        "U": relations.state_weights.tolist(),
        "edges": {node: list(edges) for node, edges in coding.edges.items()},
        "dropped": list(coding.dropped),
        "match_case": coding.match_case,
        "made_with": record or {},
    }


def relations_from_data(data: Record) -> SavedRelations:
    require_format(data.get("format", FORMAT), FORMAT)
    found = _Document(**data)
    for name, rows in (("R", found.R), ("U", found.U)):
        for number, row in enumerate(rows, 1):
            if len(row) != len(rows):
                raise InputError(
                    f"{name}, row {number}: has {len(row)} columns, but there are {len(rows)} rows"
                )
    metric = float(found.metric)
    relations = Relations.from_weights(found.R, found.U, found.nodes, found.states, metric)
    for node, edges in found.edges.items():
        if node not in relations.nodes or len(edges) != len(found.U) - 1 or edges != sorted(edges):
            raise InputError(
                f"edges: {node!r} must be a node, with {len(found.U) - 1} rising edges"
            )
    coding = Coding(found.edges, found.dropped, found.match_case)
    return SavedRelations(replace(relations, coding=coding), found.made_with)
