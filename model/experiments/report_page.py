"""The experiments' findings as one HTML page."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby
from typing import Any

from PIL import Image

from ..arrays import GREY_LEVELS
from ..files.exports.figures import figure_bytes
from ..plots.charts import Chart
from ..plots.markup import image_source, png_source, table_html
from .catalogue import Experiment
from .findings import Claim, Figure, Findings, Strip, TextTable

_VERDICTS = {True: "Holds", False: "Does not hold", None: "Undecided"}
_CONTROL_VERDICTS = {False: "Rejected.", True: "Not rejected.", None: "Not rejected."}
_CLASSES = {True: "holds", False: "fails", None: "undecided"}
_HEADER = "Claim", "The paper", "Measured", "Verdict", "Control"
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


def report_page(
    sections: Sequence[tuple[Experiment, Findings]], summary: str, settings: dict[str, Any]
) -> Iterator[str]:
    made = (
        f"iconlab {settings['version']}, seed {settings['seed']}, effort {settings['effort']:g}. "
        f"Memories: {', '.join(settings['memories'])}. Photographs: {settings['photographs']}."
    )
    yield '<!doctype html><html lang="en"><meta charset="utf-8">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f"<title>What reproduces</title><style>{_STYLE}</style><h1>What reproduces</h1>"
    yield f"<p>{summary} {escape(made)}</p>"
    yield "<p>The papers' own pictures are not available, so these are tests on others. Under each "
    yield "verdict is the rule that decides it. The same rule judges a control, on which the claim "
    yield "is false. A claim is undecided if its 95% interval spans the rule's bar, or if it "
    yield "passes a rule that does not reject the control.</p>"
    for paper, of_paper in groupby(sections, lambda section: section[0].paper):
        yield f"<h2>{escape(paper)}</h2>"
        for experiment, findings in of_paper:
            yield f'<h3 id="{experiment.name}">{escape(findings.title)}</h3>'
            yield from (f"<p>{escape(text)}</p>" for text in findings.method.split("\n\n"))
            yield table_html(_HEADER, map(_claim, findings.claims), "claims")
            yield from map(_figure, findings.figures)


def _claim(claim: Claim) -> tuple[str, ...]:
    control = claim.on_control
    return (
        escape(claim.claim),
        escape(claim.paper),
        f"{escape(claim.evidence.measured)}<small>{escape(claim.caveat)}</small>",
        f'<span class="{_CLASSES[claim.holds]}">{_VERDICTS[claim.holds]}</span>'
        f"<small>Holds if {escape(claim.rule)}.</small>",
        f"<small><strong>{_CONTROL_VERDICTS[control.holds]}</strong> {escape(claim.control)}: "
        f"{escape(control.measured)}</small>",
    )


def _figure(figure: Figure) -> str:
    title = escape(figure.title)
    if isinstance(figure, Chart):
        source = image_source("svg+xml", figure_bytes(figure, "svg", 100))
        return f'<figure><img class="chart" alt="{title}" src="{source}"></figure>'
    if isinstance(figure, TextTable):
        header, *rows = (map(escape, row) for row in figure.rows)
        body = table_html(header, rows)
    else:
        body = _strip(figure)
    return f"<figure><figcaption>{title}</figcaption>{body}</figure>"


def _strip(strip: Strip) -> str:
    pictures = []
    for caption, pixels in strip.pictures:
        source = png_source(Image.fromarray(pixels if strip.grey else GREY_LEVELS[pixels]))
        look = "smooth" * (len(pixels) > 147)
        pictures.append(f'<span><img class="{look}" alt="" src="{source}">{escape(caption)}</span>')
    return f'<div class="strip">{"".join(pictures)}</div>'
