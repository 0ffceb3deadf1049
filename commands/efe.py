"""iconlab efe: expected float entropy of photographs and tables."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ..model.files.destinations import RELATIONS, require_destination
from ..model.files.exports.provenance import made_with
from ..model.files.photos import read_photographs
from ..model.files.relation_files import read_relations, write_relations
from ..model.files.tables.table import Table, read_table
from ..model.files.tables.writing import (
    require_completed_path,
    require_table_path,
    write_completed,
    write_table,
)
from ..model.float_entropy.completion.completing import complete
from ..model.float_entropy.fit.fitting import fit
from ..model.float_entropy.relation import Relations
from ..model.float_entropy.sampling import SAMPLING_MEANINGS, Sampling
from ..model.float_entropy.score.left_tail import iter_left_tail
from ..model.float_entropy.score.scoring import score
from ..model.jobs import follow
from .console import Outcome, add_seed, input_files, picked, set_action
from .recordings import add_geometry_options, add_unity_options, run_geometry, run_unity
from .table_options import add_table, table_options

_FITTING = "metric", "symmetric", "seed", "threads"


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    def add(run: Callable[[Namespace], Outcome], out: str = "") -> ArgumentParser:
        name = run.__name__.removeprefix("run_")
        made = actions.add_parser(name, help=run.__doc__, description=run.__doc__)
        if run is not run_sample:
            add_table(made)
        if run in (run_score, run_complete):
            made.add_argument("--relations", type=Path, required=True, metavar="FILE|mason2019")
        if run in (run_fit, run_histogram):
            made.add_argument("--metric", type=float, default=1, help="1, 2, … or inf (default 1)")
            meaning = "let R(a, b) ≠ R(b, a)"
            made.add_argument("--asymmetric", action="store_false", dest="symmetric", help=meaning)
        if out:
            made.add_argument("--out", type=Path, required=True, metavar=out)
        add_seed(made)
        set_action(made, run, "--threads", *["--force"] * bool(out or run is run_geometry))
        return made

    sampler = add(run_sample, "TABLE")
    sampler.add_argument("folder", type=Path, metavar="FOLDER")
    for key, meaning in SAMPLING_MEANINGS.items():
        usual = getattr(Sampling(), key)
        sampler.add_argument(
            f"--{key}", type=int, default=usual, help=f"{meaning} (default {usual})"
        )
    add(run_score)
    add(run_fit, "FILE")
    histograms = add(run_histogram)
    histograms.add_argument("--samples", type=int, metavar="N", help="random relations to try")
    add(run_complete, "TABLE")
    add_geometry_options(add(run_geometry))
    add_unity_options(add(run_unity))


def _table(arguments: Namespace, relations: Relations | None = None) -> Table:
    options = dict(table_options(arguments))
    return follow(read_table.job(arguments.table, relations, **options), "Reading")


def _outcome(table: Table, text: str, **data: object) -> Outcome:
    nodes, states = table.data.nodes, table.data.states
    read = [f"Read {table.data}", f"Nodes: {', '.join(nodes)}", f"States: {', '.join(states)}"]
    found = {"nodes": nodes, "states": states, **data, "notes": list(table.notes)}
    return Outcome(found, "\n".join([*table.notes, *read, text]))


def run_sample(arguments: Namespace) -> Outcome:
    """make a table from a folder of photographs"""
    require_table_path(arguments.out, arguments.force, input_files(arguments))
    sampling = Sampling(**picked(arguments, *Sampling.model_fields))
    found = follow(read_photographs.job(arguments.folder, sampling, arguments.threads), "Sampling")
    names = [path.name for path in found.paths]
    write_table(arguments.out, found.data, names, force=arguments.force, **dict(sampling))
    rows, photographs = len(found.data), len(found.paths)
    lines = [f"Skipped {line}" for line in found.skipped]
    lines.append(f"Wrote {rows:,} rows from {photographs:,} photographs to {arguments.out}")
    data = {"rows": rows, "photographs": photographs, "skipped": found.skipped}
    return Outcome(data, "\n".join(lines))


def run_score(arguments: Namespace) -> Outcome:
    """a table's efe under given relations"""
    saved = read_relations(arguments.relations)
    table = _table(arguments, saved.relations)
    job = score.job(saved.relations, table.data, seed=arguments.seed, threads=arguments.threads)
    found = follow(job, "Scoring")
    data = picked(found, "efe", "exact", "error", "rows_with_gaps")
    return _outcome(table, f"efe: {found}", rows=len(table.data), **data)


def run_fit(arguments: Namespace) -> Outcome:
    """search for the relations that give a table its least efe"""
    require_destination(arguments.out, RELATIONS, arguments.force, input_files(arguments))
    table = _table(arguments)
    found = follow(fit.job(table.data, **picked(arguments, *_FITTING)), "Fitting")
    relations, options = found.relations, picked(arguments, "force", "seed", "symmetric")
    write_relations(arguments.out, table.saved(relations), **options)
    return _outcome(
        table,
        f"efe of the fitted rows: {found.score}\nMethod: {found.method}\n"
        f"Wrote the relations to {arguments.out}",
        method=found.method,
        efe=found.efe,
        exact=found.score.exact,
        R=relations.node_weights.tolist(),
        U=relations.state_weights.tolist(),
    )


def run_histogram(arguments: Namespace) -> Outcome:
    """a table's efe under random relations, and its left tail against shuffled columns"""
    table, options = _table(arguments), picked(arguments, *_FITTING)
    fitted = follow(iter_left_tail(table.data, arguments.samples, **options), "Scoring")
    found, tail, shuffled = fitted.histogram, fitted.bits, fitted.shuffled_bits
    data = picked(found, "mean", "sd", "min", "exact")
    data |= {"left_tail": found.left_tail(), "fitted_tail": tail, "shuffled_tail": shuffled}
    text = (
        f"efe: {found}\nLeft tail, down to a fit: {tail:.2f} bits, against {shuffled:.2f} with "
        "shuffled columns. Only the difference shows structure."
    )
    return _outcome(table, text, values=found.values.tolist(), **data)


def run_complete(arguments: Namespace) -> Outcome:
    """fill a table's gaps with the states of least float entropy"""
    require_completed_path(arguments.out, arguments.force, input_files(arguments))
    saved, seed = read_relations(arguments.relations), arguments.seed
    table = _table(arguments, saved.relations)
    job = complete.job(saved.relations, table.data, seed=seed, threads=arguments.threads)
    found = follow(job, "Completing")
    writing = write_completed.job(
        arguments.out, table, found, made_with(seed=seed), force=arguments.force
    )
    written = list(map(str, follow(writing, "Writing")))
    if empty := len(table.sheet.empty_rows):
        notes = [*table.notes, f"Rows with no value, left empty: {empty:,}."]
        table = replace(table, data=replace(table.data, notes=notes))
    return _outcome(
        table,
        f"{found}\nWrote {' and '.join(written)}",
        filled=int(found.filled.sum()),
        tied=found.tied,
        searched=int(found.searched.sum()),
        written=written,
    )
