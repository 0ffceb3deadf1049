"""Running the experiments, and writing their findings as one HTML file."""

import json
from base64 import b64encode
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from html import escape
from importlib.metadata import version
from io import BytesIO
from itertools import groupby
from pathlib import Path
from typing import Any

from PIL import Image

from ..arguments import Like
from ..arrays import GREY_LEVELS
from ..errors import InputError
from ..files.destinations import FileKind, require_destination
from ..files.disk import PathLike, writing
from ..files.exports.figures import figure_bytes
from ..files.exports.shipped import is_shipped, public_name
from ..files.memories import faces
from ..files.photos import SCENES, photograph_files
from ..jobs import Job, Progress, job, stage, thread_count
from ..network.memory import Memory
from ..plots.charts import Chart
from ..result import Result
from .catalogue import MASON, Experiment, chosen_experiments
from .findings import Claim, Conditions, Figure, Findings, Strip, TextTable

REPORT_FILE, CLAIMS_FILE = "report.html", "claims.json"
_FILES = {
    REPORT_FILE: FileKind("a report", (".html",), None, rb"\A<!doctype.{0,200}>What reproduces<"),
    CLAIMS_FILE: FileKind("a list of claims", (".json",), None, rb'\A\{\n "made_with".*"claims"'),
}
_VERDICTS = {True: "Holds", False: "Does not hold", None: "Undecided"}
_CONTROL_VERDICTS = {False: "Rejected.", True: "Not rejected.", None: "Not rejected."}
_CLASSES = {True: "holds", False: "fails", None: "undecided"}
_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2026; background: #fff;
       max-width: 68em; margin: 2em auto; padding: 0 1em }
h2 { margin-top: 2em; border-bottom: 2px solid #cfd3da } h3 { margin-top: 2em }
table { border-collapse: collapse; margin: .6em 0 } table.claims { width: 100% }
th, td { text-align: left; vertical-align: top; padding: .3em .7em; border-top: 1px solid #dfe2e7 }
small, figcaption { color: #5b6370 } small { display: block }
.holds { color: #0b66b3; font-weight: bold } .fails { color: #b34700; font-weight: bold }
.undecided { color: #5b6370; font-weight: bold }
figure { display: inline-block; vertical-align: top; margin: .6em 1.2em .6em 0; max-width: 100% }
.strip span { display: inline-block; margin-right: 6px; text-align: center; font-size: 85% }
.strip img { display: block; height: 147px; border: 1px solid #cfd3da; image-rendering: pixelated }
.strip img.smooth { image-rendering: auto } img.chart { width: 30em; max-width: 100% }
"""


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
        file.write("\n".join(_page(report, settings)).encode(errors="replace"))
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


def _page(report: Report, settings: dict[str, Any]) -> Iterator[str]:
    made = (
        f"iconlab {settings['version']}, seed {settings['seed']}, effort {settings['effort']:g}. "
        f"Memories: {', '.join(settings['memories'])}. Photographs: {settings['photographs']}."
    )
    yield '<!doctype html><html lang="en"><meta charset="utf-8">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f"<title>What reproduces</title><style>{_STYLE}</style><h1>What reproduces</h1>"
    yield f"<p>{report.summary} {escape(made)}</p>"
    yield "<p>The papers' own pictures are not available, so these are tests on others. Under each "
    yield "verdict is the rule that decides it. The same rule judges a control, on which the claim "
    yield "is false. A claim is undecided if its 95% interval spans the rule's bar, or if it "
    yield "passes a rule that does not reject the control.</p>"
    for paper, sections in groupby(report.sections, lambda section: section[0].paper):
        yield f"<h2>{escape(paper)}</h2>"
        for experiment, findings in sections:
            yield f'<h3 id="{experiment.name}">{escape(findings.title)}</h3>'
            yield from (f"<p>{escape(text)}</p>" for text in findings.method.split("\n\n"))
            yield '<table class="claims">'
            yield "<tr><th>Claim<th>The paper<th>Measured<th>Verdict<th>Control"
            yield from map(_claim, findings.claims)
            yield "</table>"
            yield from map(_figure, findings.figures)


def _claim(claim: Claim) -> str:
    control = claim.on_control
    cells = (
        escape(claim.claim),
        escape(claim.paper),
        f"{escape(claim.evidence.measured)}<small>{escape(claim.caveat)}</small>",
        f'<span class="{_CLASSES[claim.holds]}">{_VERDICTS[claim.holds]}</span>'
        f"<small>Holds if {escape(claim.rule)}.</small>",
        f"<small><strong>{_CONTROL_VERDICTS[control.holds]}</strong> {escape(claim.control)}: "
        f"{escape(control.measured)}</small>",
    )
    return "<tr>" + "".join(f"<td>{cell}" for cell in cells)


def _figure(figure: Figure) -> str:
    title = escape(figure.title)
    if isinstance(figure, Chart):
        source = _embedded("svg+xml", figure_bytes(figure, "svg", 100))
        return f'<figure><img class="chart" alt="{title}" src="{source}"></figure>'
    body = _table(figure) if isinstance(figure, TextTable) else _strip(figure)
    return f"<figure><figcaption>{title}</figcaption>{body}</figure>"


def _table(table: TextTable) -> str:
    rows = (
        "<tr>" + "".join(f"<{'td' if index else 'th'}>{escape(cell)}" for cell in row)
        for index, row in enumerate(table.rows)
    )
    return f"<table>{''.join(rows)}</table>"


def _strip(strip: Strip) -> str:
    pictures = []
    for caption, pixels in strip.pictures:
        Image.fromarray(pixels if strip.grey else GREY_LEVELS[pixels]).save(
            data := BytesIO(), "PNG"
        )
        look, source = "smooth" * (len(pixels) > 147), _embedded("png", data.getvalue())
        pictures.append(f'<span><img class="{look}" alt="" src="{source}">{escape(caption)}</span>')
    return f'<div class="strip">{"".join(pictures)}</div>'


def _embedded(kind: str, data: bytes) -> str:
    return f"data:image/{kind};base64,{b64encode(data).decode()}"
