"""What a result shows of itself: a line of text, a table, charts and pictures."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from itertools import islice
from typing import Any

import numpy as np
from PIL import Image

from ..arrays import Array
from ..wording import counted
from .charts import Chart, Row
from .drawing import charts_figure, pictures_figure
from .markup import png_source, table_html

Columns = Mapping[str, Sequence[Any] | Array]
Captioned = tuple[str, Array]  # Grey levels from 0 to 255.

_LONGEST_LINE, _LONGEST_CELL = 200, 120
_MOST_ROWS, _MOST_COLUMNS, _MOST_PICTURES = 12, 12, 16
_PICTURE_SIDE = 98


@dataclass(frozen=True)
class View:
    """Each part is made only when it is asked for, since `repr` needs none of them.

    A notebook shows the pictures and the table's first rows, unless `tabulated` is False. `plot`
    draws the charts or, for lack of any, the pictures.
    """

    summary: str
    columns: Callable[[], Columns]
    charts: Callable[[], Sequence[Chart]] = tuple
    pictures: Callable[[], Iterable[Captioned]] = tuple
    tabulated: bool = True
    index: Any = None  # Of the rows, if they came from a DataFrame.

    def line(self, title: str) -> str:
        return f"<{title}: {_shortened(' '.join(self.summary.split()), _LONGEST_LINE)}>"

    def html(self, title: str) -> str:
        shown = list(islice(self.pictures(), _MOST_PICTURES + 1))
        pictures = "".join(_picture_html(*each) for each in shown[:_MOST_PICTURES])
        more = "…" * (len(shown) > _MOST_PICTURES)
        table = _table_html(self.columns()) if self.tabulated else ""
        # These classes keep Jupyter from typesetting a name such as $x$.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{escape(title)}</b>: '
            f"{escape(self.summary)}</p><div>{pictures}{more}</div>{table}</div>"
        )

    def figure(self, axes: Any = None) -> Any:
        if charts := self.charts():
            return charts_figure(charts, axes=axes)
        return pictures_figure(list(islice(self.pictures(), _MOST_PICTURES)), self.summary, axes)


def columns_of(rows: Iterable[Row]) -> Columns:
    """From a header and rows, in which an empty cell is unknown."""
    header, *body = rows
    return {
        str(name): [None if isinstance(row[k], str) and not row[k] else row[k] for row in body]
        for k, name in enumerate(header)
    }


def attributes(records: Sequence[object], *names: str) -> Columns:
    """A row for each record."""
    return {name: [getattr(record, name) for record in records] for name in names}


def _shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def _picture_html(caption: str, levels: Array) -> str:
    picture = Image.fromarray(np.asarray(levels, np.uint8))
    width, height = (max(1, _PICTURE_SIDE * side // max(picture.size)) for side in picture.size)
    source = png_source(picture.resize((width, height), Image.Resampling.BOX))
    return (
        '<div style="display:inline-block;vertical-align:top;text-align:center;font-size:smaller;'
        f'margin:0 8px 8px 0;width:{_PICTURE_SIDE + 2}px;overflow-wrap:anywhere">'
        f'<img alt="{escape(caption)}" style="image-rendering:pixelated;border:1px solid #888" '
        f'src="{source}"><br>{escape(caption)}</div>'
    )


def _table_html(columns: Columns) -> str:
    names = list(columns)[:_MOST_COLUMNS]
    count = len(columns[names[0]]) if names else 0
    if not count:
        return ""
    rows = zip(*(columns[name][:_MOST_ROWS] for name in names), strict=True)
    table = table_html(map(_cell, names), (map(_cell, row) for row in rows))
    if count <= _MOST_ROWS and len(columns) <= _MOST_COLUMNS:
        return table
    size = f"{counted(count, 'row')} × {counted(len(columns), 'column')}"
    return f"{table}<p><small><code>to_pandas()</code> has all {size}.</small></p>"


def _cell(value: object) -> str:
    if isinstance(value, float | np.floating):
        size = abs(float(value))
        return "" if np.isnan(size) else f"{value:.4g}" if size < 1e3 else f"{value:,.0f}"
    if isinstance(value, tuple | list):
        return f"({', '.join(map(_cell, value))})"
    return "" if value is None else escape(_shortened(str(value), _LONGEST_CELL))
