"""Running the experiments, and writing their findings in a folder."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ..arguments import Like
from ..errors import InputError
from ..files.destinations import FileKind, require_destination
from ..files.disk import PathLike, writing
from ..files.exports.shipped import is_shipped, public_name
from ..files.memories import faces
from ..files.photos import SCENES, photograph_files
from ..jobs import Job, Progress, job, stage
from ..network.memory import Memory
from ..result import Result
from ..threads import thread_count
from .catalogue import MASON, Experiment, chosen_experiments
from .findings import Conditions, Findings, Strip, TextTable
from .report_page import report_page

REPORT_FILE, CLAIMS_FILE = "report.html", "claims.json"
_FILES = {
    REPORT_FILE: FileKind("a report", (".html",), None, rb"\A<!doctype.{0,200}>What reproduces<"),
    CLAIMS_FILE: FileKind("a list of claims", (".json",), None, rb'\A\{\n "made_with".*"claims"'),
}


@dataclass(frozen=True)
class Report(Result):
    """The claims that were tested, and the `path` of the page that reports them.

    Examples
    --------
    >>> from iconlab.model import reproduce
    >>> report = reproduce("report", ["4a"], effort=0.05)
    >>> report.path.name, report.claims[0]["experiment"]
    ('report.html', '4a')
    """

    path: Path
    sections: Sequence[tuple[Experiment, Findings]]

    @property
    def claims(self) -> list[dict[str, Any]]:
        return [
            {"experiment": experiment.name, **claim.record()}
            for experiment, findings in self.sections
            for claim in findings.claims
        ]

    @property
    def summary(self) -> str:
        count = Counter(claim["holds"] for claim in self.claims)
        return (
            f"Of {count.total()} claims, {count[True]} hold, {count[False]} do not, "
            f"and the evidence cannot decide {count[None]}."
        )


@job
def reproduce(
    folder: PathLike,
    names: Sequence[str] = (),
    memories: Like[Sequence[Memory]] | None = None,
    photos: PathLike | None = None,
    seed: int = 1,
    threads: int | None = None,
    effort: float = 1.0,
    include_sources: bool = False,
    force: bool = False,
    inputs: Sequence[PathLike] = (),
) -> Job[Report]:
    """Test the papers' claims, and write `report.html` and `claims.json` in a folder.

    By default: every experiment, on the shipped faces and scenes. `effort` scales samples.

    The report shows and names the user's own pictures only with `include_sources`. `force` also
    replaces files that iconlab did not write, but never one of `inputs`.

    References
    ----------
    Aleksander and Gamez (2009), Iconic training and effective information.
    Mason (2019), From learning to consciousness, Entropy 21(1): 60.

    Examples
    --------
    >>> from iconlab.model import reproduce
    >>> reproduce("report", ["4a"], effort=0.05).path.name
    'report.html'
    """
    if not 0 < effort <= 100:
        raise InputError(f"effort must be above 0 and at most 100, not {effort}")
    experiments, sections, done = chosen_experiments(names), [], 0.0
    chosen, source = tuple(memories or faces()), Path(photos or SCENES)
    is_shipped_source = source.resolve() == SCENES.resolve()
    shows_photos = include_sources or is_shipped_source
    shows_memories = include_sources or all(map(is_shipped, chosen))
    if not shows_memories:
        chosen = tuple(each.but(name=public_name(each, k)) for k, each in enumerate(chosen))
    conditions = Conditions(chosen, source, seed, thread_count(threads), effort, shows_photos)
    # Refuse a bad folder now, and not after minutes of work.
    photograph_files(source)
    path = Path(folder, REPORT_FILE)
    for name, kind in _FILES.items():
        require_destination(Path(folder, name), kind, force, inputs)
    total = sum(experiment.cost for experiment in experiments)
    for experiment in experiments:
        span = done / total, (done := done + experiment.cost) / total
        findings = yield from stage(experiment.run(conditions), *span)
        is_shown = shows_photos if experiment.paper == MASON else shows_memories
        sections.append((experiment, findings if is_shown else _without_pictures(findings)))
    report = Report(path, sections)
    folder_name = source.resolve().name if include_sources else "the user's own"
    settings = {
        "version": version("iconlab"),
        "seed": seed,
        "effort": effort,
        "memories": [memory.name for memory in chosen],
        "photographs": "the shipped scenes" if is_shipped_source else folder_name,
    }
    with writing(path) as file:
        file.write(
            "\n".join(report_page(sections, report.summary, settings)).encode(errors="replace")
        )
    with writing(path.with_name(CLAIMS_FILE)) as file:
        file.write(json.dumps({"made_with": settings, "claims": report.claims}, indent=1).encode())
    yield Progress(1, 1, report)


def _without_pictures(findings: Findings) -> Findings:
    note = "Left out, because it shows the user's own pictures. --include-sources puts it in."
    figures = [
        TextTable(figure.title, [[note]]) if isinstance(figure, Strip) else figure
        for figure in findings.figures
    ]
    return replace(findings, figures=figures)
