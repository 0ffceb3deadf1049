"""What a cell's text means: a gap, a number or a word."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from pydantic_core import SchemaValidator, core_schema

from ...arrays import Floats
from ...wording import abridged

# What spreadsheets, R and pandas write where they have no value.
GAPS = frozenset(
    {"", "na", "n/a", "nan", "null", "<na>"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
)
# Among words, these can be states.
GAPS_AMONG_NUMBERS = frozenset({"-", "--", "–", "—", "?", ".", "none", "missing"})
NO_VALUE = GAPS | GAPS_AMONG_NUMBERS

# Pydantic's parser is twice as fast as NumPy's, and does not stop at a gap or a word.
_FLOAT = core_schema.float_schema()
_FLOAT_OR_NAN = core_schema.with_default_schema(_FLOAT, default=math.nan, on_error="default")
_FLOATS = SchemaValidator(core_schema.list_schema(_FLOAT_OR_NAN))
# It takes 1_2 for 12, as Python does, and knows no decimal comma.
_RESPELT = {".": {"_": "?"}, ",": {"_": "?", ".": "?", ",": "."}}

_CODE = re.compile(r"0\d+|\+\d{7,}|\d{16,}")
_SPACES = " \u00a0\u202f'’"
_DIGITS = r"(\d+|[1-9]\d{{0,2}}([{other}{spaces}]\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+"
_UNSIGNED = rf"({_DIGITS})([eE][+-]?\d+)?[{{spaces}}]?%?"
_SIGNED = rf"[+\-−]?{_UNSIGNED}|\({_UNSIGNED}\)|{_UNSIGNED}-"  # Accounts write (5) or 5-.
_NUMBERS = {
    mark: re.compile(_SIGNED.format(mark=mark, other=other, spaces=_SPACES))
    for mark, other in (".,", ",.")
}
_AS_PYTHON = {mark: str.maketrans(mark, ".", f"{other}{_SPACES}%−") for mark, other in (".,", ",.")}

# Each scale in rising order. States that all lie on one are ordered by it.
_SCALES = (
    "none|lowest|very low|low|lo|mid|middle|med|medium|moderate|normal|high|hi|very high|highest",
    "none|absent|mild|small|weak|medium|moderate|large|strong|severe",
    "strongly disagree|disagree|neutral|agree|strongly agree",
    "never|rarely|sometimes|often|usually|always",
    "black|dark|grey|gray|light|bright|white",
)


def plain(text: str, match_case: bool = False) -> str:
    """The form in which two spellings of one word are equal."""
    spaced = " ".join(unicodedata.normalize("NFKC", text).split())
    return spaced if match_case else spaced.casefold()


def plain_numbers(texts: Sequence[str], decimal: str) -> Floats:
    """Many cells at once, with NaN for any that is more than digits, a sign and an exponent."""
    joined = "".join(texts)
    for old, new in _RESPELT[decimal].items():
        if old in joined:
            texts = [text.replace(old, new) for text in texts]
    return np.fromiter(_FLOATS.validate_python(texts), float, len(texts))


def numbers_of(texts: Sequence[str], decimal: str) -> Floats:
    """The `number` of each."""
    numbers = plain_numbers(texts, decimal)
    others = np.flatnonzero(~np.isfinite(numbers)).tolist()
    numbers[others] = [number(texts[index], decimal) for index in others]
    return numbers


def number(text: str, decimal: str = ".") -> float:
    """A number as a spreadsheet shows it, or NaN. `decimal` settles those like 1,234."""
    if not (marks := _marks(text)):
        return math.nan
    mark = decimal if decimal in marks else marks[0]
    value = float(text.translate(_AS_PYTHON[mark]).strip("(-)"))
    value = -value if text[0] in "(-−" or text[-1] == "-" else value
    return value / 100 if "%" in text else value + 0.0


@lru_cache(2**12)
def _marks(text: str) -> str:
    """The decimal marks with which a text is a number."""
    return "".join(mark for mark, pattern in _NUMBERS.items() if pattern.fullmatch(text))


def is_number(text: str) -> bool:
    return bool(_marks(text))


def is_code(text: str) -> bool:
    """Whether it is digits that a number would not keep, such as 007."""
    return bool(_CODE.fullmatch(text))


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The mark of the first number that can be read in only one way."""
    return next((marks for marks in map(_marks, texts) if len(marks) == 1), None)


def number_text(value: float) -> str:
    """The shortest text that reads back as this number, so a float32's 0.1 stays 0.1."""
    return str(value + 0.0).removesuffix(".0")


def cell_text(cell: object) -> str:
    """A cell of an array or a workbook as text. None and NaN are empty."""
    if isinstance(cell, bytes):
        return cell.decode(errors="replace").strip()
    if isinstance(cell, float | bool):
        return "" if math.isnan(cell) else number_text(cell)
    return "" if cell is None else str(cell).strip()


def identity(text: str, match_case: bool = False) -> str:
    """Equal for two spellings of one state: 1 and 1.0, or Low and low."""
    value = number(text.strip())
    return plain(text, match_case) if math.isnan(value) else number_text(value)


def natural_order(states: Iterable[str]) -> list[str]:
    """Numbers by value, the words of a known scale by it, and others alphabetically."""
    found = set(states)
    for scale in (words.split("|") for words in _SCALES):
        if {plain(state) for state in found} <= set(scale):
            return sorted(found, key=lambda state: (scale.index(plain(state)), state))

    def place(state: str) -> tuple[float, str, str]:
        padded = re.sub(r"\d+", lambda digits: digits[0].zfill(20), plain(state))
        return number(state) if is_number(state) else math.inf, padded, state

    return sorted(found, key=place)


def quoted(text: str) -> str:
    """A user's text, short enough for a one-line message."""
    return repr(text if len(text) <= 40 else f"{text[:39]}…")


def listed(texts: Iterable[str], most: int = 8) -> str:
    return abridged(list(map(quoted, texts)), most)
