"""iconlab efe geometry and efe unity: what float entropy makes of a recording."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..model.errors import InputError
from ..model.files.exports.figures import require_figure_path, write_figure
from ..model.files.exports.provenance import made_with
from ..model.float_entropy.geometry.charts import geometry_charts
from ..model.float_entropy.geometry.comparison import Comparison
from ..model.float_entropy.geometry.recovery import Geometry
from ..model.float_entropy.geometry.simulation import simulated_ring
from ..model.jobs import follow
from ..model.recordings import compare_geometry, geometry, unity
from .console import Outcome, input_files, picked
from .table_options import table_options

EXAMPLE = Path("simulated-ring")


def add_geometry_options(parser: ArgumentParser) -> None:
    parser.epilog = f"In place of a table, {EXAMPLE} is a simulated ring of head-direction cells."
    parser.add_argument(
        "others", type=Path, nargs="*", metavar="TABLE", help="the same nodes in other conditions"
    )
    parser.add_argument(
        "--positions", type=Path, metavar="FILE", help="columns: node, and angle_deg or x, y, [z]"
    )
    _add_window(parser)
    parser.add_argument("--out", type=Path, metavar="FIGURE", help="PNG, SVG or PDF")


def add_unity_options(parser: ArgumentParser) -> None:
    parser.add_argument("--parts", metavar="A,B/C,D", help="default: the weakest division in two")
    _add_window(parser)


def _add_window(parser: ArgumentParser) -> None:
    meaning = "the table lists events, a time and a cell: count them in windows so long"
    parser.add_argument("--window", type=float, metavar="SECONDS", help=meaning)


def run_geometry(arguments: Namespace) -> Outcome:
    """recover how near a recording's nodes are, beside three kinds of correlation"""
    if arguments.out:
        require_figure_path(arguments.out, arguments.force, input_files(arguments))
    paths, positions = [arguments.table, *arguments.others], arguments.positions
    if _is_example(arguments.table) and not positions:
        positions = simulated_ring()[1]
    found: Geometry | Comparison
    if arguments.others:
        tables = dict(zip(_condition_names(paths), map(_source, paths), strict=True))
        found = follow(compare_geometry.job(tables, positions, **_settings(arguments)), "Fitting")
        outcome = Outcome(found.to_dict(), str(found))
    else:
        job = geometry.job(_source(arguments.table), positions, **_settings(arguments))
        found = follow(job, "Fitting")
        outcome = Outcome(found.to_dict(), _with_nearest(found))
    if not arguments.out:
        return outcome
    record = made_with(seed=arguments.seed, window=arguments.window)
    write_figure(arguments.out, geometry_charts(found), made_with=record, force=arguments.force)
    return replace(outcome, text=f"{outcome.text}\nWrote the figure to {arguments.out}")


def run_unity(arguments: Namespace) -> Outcome:
    """how much lower a table's efe is as a whole than in parts, beside a surrogate"""
    job = unity.job(_source(arguments.table), arguments.parts, **_settings(arguments))
    found = follow(job, "Fitting")
    return Outcome(found.to_dict(), str(found))


def _settings(arguments: Namespace) -> dict[str, Any]:
    own = picked(arguments, "window", "seed", "threads")
    return own | dict(table_options(arguments))


def _is_example(path: Path) -> bool:
    return path == EXAMPLE and not path.exists()


def _source(path: Path) -> object:
    return simulated_ring()[0] if _is_example(path) else path


def _condition_names(paths: Sequence[Path]) -> list[str]:
    for names in ([path.stem for path in paths], list(map(str, paths))):
        if len(set(names)) == len(paths):
            return names
    raise InputError("a table is given twice; each must be another condition")


def _with_nearest(found: Geometry) -> str:
    """With no positions to score against, the text would otherwise hold no geometry."""
    if found.positions:
        return str(found)
    lines = [f"  {node}: {', '.join(others)}" for node, others in found.nearest().items()]
    return "\n".join([str(found), "Nearest to each node:", *lines])
