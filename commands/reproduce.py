"""iconlab reproduce: the papers' claims, tested."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..model.experiments.catalogue import CATALOGUE
from ..model.experiments.report import reproduce
from ..model.files.memories import read_memories
from ..model.jobs import follow
from .console import Outcome, add_seed, input_files, picked, set_action

_VERDICTS = {True: "holds", False: "FAILS", None: "undecided"}


def configure(parser: ArgumentParser) -> None:
    names = " ".join(experiment.name for experiment in CATALOGUE)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"default: all of {names}")
    parser.add_argument("--out", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--memories", nargs="+", type=Path, metavar="PICTURE", help="for 1a to 4b")
    parser.add_argument("--photos", type=Path, metavar="FOLDER", help="for Mason's experiments")
    parser.add_argument("--effort", type=float, default=1, help="scales every sample (default 1)")
    add_seed(parser)
    set_action(parser, run, "--include-sources", "--force", "--threads")


def run(arguments: Namespace) -> Outcome:
    memories = read_memories(arguments.memories) if arguments.memories else None
    keys = "photos", "seed", "threads", "effort", "include_sources", "force"
    conditions, inputs = picked(arguments, *keys), input_files(arguments)
    job = reproduce.job(arguments.out, arguments.names, memories, inputs=inputs, **conditions)
    report = follow(job, "Reproducing")
    lines = [line for claim in report.claims for line in _lines(claim)]
    data = {"claims": report.claims, "report": str(report.path)}
    return Outcome(data, "\n".join([*lines, report.summary, f"Wrote {report.path}"]))


def _lines(claim: dict[str, Any]) -> Iterator[str]:
    control = claim["control"]
    yield f"{_VERDICTS[claim['holds']]:<11}{claim['experiment']}: {claim['claim']}"
    notes = [claim["measured"], claim["caveat"]]
    if control["holds"] is not False:
        notes.append(f"The control was not rejected. {control['control']}: {control['measured']}")
    yield from (" " * 11 + note for note in notes if note)
