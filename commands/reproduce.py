"""iconlab reproduce: the papers' claims, tested."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..model.experiments.catalogue import CATALOGUE
from ..model.experiments.report import reproduce
from ..model.files.pictures import read_memories
from .console import (
    Outcome,
    add_force,
    add_include_sources,
    add_seed,
    add_threads,
    follow,
    input_files,
    runs,
)


def configure(parser: ArgumentParser) -> None:
    names = " ".join(experiment.name for experiment in CATALOGUE)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"default: all of {names}")
    parser.add_argument("--out", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--memories", nargs="+", type=Path, metavar="PICTURE", help="for 1a to 4b")
    parser.add_argument("--photos", type=Path, metavar="FOLDER", help="for Mason's experiments")
    parser.add_argument("--effort", type=float, default=1, help="scales every sample (default 1)")
    add_include_sources(parser)
    add_force(parser)
    add_seed(parser)
    add_threads(parser)
    runs(parser, run)


def run(arguments: Namespace) -> Outcome:
    memories = read_memories(arguments.memories) if arguments.memories else None
    keys = "photos", "seed", "threads", "effort", "include_sources", "force"
    conditions = {key: getattr(arguments, key) for key in keys}
    conditions["inputs"] = input_files(arguments)
    job = reproduce.job(arguments.out, arguments.names, memories, **conditions)
    report = follow(job, "Reproducing")
    lines = [
        f"{'holds' if each['holds'] else 'FAILS'}  {each['experiment']}: {each['claim']}\n"
        f"       {each['measured']}"
        for each in report.claims
    ]
    data = {"claims": report.claims, "report": str(report.path)}
    return Outcome(data, "\n".join([*lines, f"Wrote {report.path}"]))
