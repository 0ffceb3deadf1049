"""What a cell's text means: a gap, a number or a word."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence

# What spreadsheets, R and pandas write where they have no value.
GAPS = frozenset(
    {"", "na", "n/a", "nan", "null", "<na>"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
)
# Among words, these can be states.
GAPS_AMONG_NUMBERS = frozenset({"-", "--", "–", "—", "?", ".", "none", "missing"})

_CODE = re.compile(r"0\d+|\+\d{7,}|\d{16,}")
_SPACES = " \u00a0\u202f'’"
_NUMBERS = {
    mark: re.compile(
        rf"[+\-−]?(?:\d+(?:[{mark}]\d*)?|[{mark}]\d+|"
        rf"[1-9]\d{{0,2}}(?:[{other}{_SPACES}]\d{{3}})+(?:[{mark}]\d*)?)(?:[eE][+-]?\d+)?\s?%?"
    )
    for mark, other in (".,", ",.")
}
_AS_PYTHON = {
    mark: str.maketrans({mark: ".", "−": "-", **dict.fromkeys(f"{other}{_SPACES}%")})
    for mark, other in (".,", ",.")
}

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


def number(text: str, decimal: str = ".") -> float:
    """A number's value, or NaN. `decimal` settles only those, like 1,234, that read both ways."""
    text = _signed(text)
    for mark in ".," if decimal == "." else ",.":
        if _NUMBERS[mark].fullmatch(text):
            value = float("".join(text.translate(_AS_PYTHON[mark]).split()))
            return value / 100 if text.endswith("%") else value + 0.0
    return math.nan


def _signed(text: str) -> str:
    """Accounting formats write −5 as (5), or as 5-."""
    if text.startswith("(") and text.endswith(")"):
        return f"-{text[1:-1]}"
    return f"-{text[:-1]}" if text.endswith("-") else text


def with_point(texts: Sequence[str], decimal: str) -> Sequence[str]:
    """As Python reads numbers. Under a decimal comma, a text with a point is spoilt for it."""
    return texts if decimal == "." else [text.replace(".", "?").replace(",", ".") for text in texts]


def is_number(text: str) -> bool:
    return not math.isnan(number(text))


def is_code(text: str) -> bool:
    """Whether it is digits that a number would not keep, such as 007."""
    return bool(_CODE.fullmatch(text))


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The mark of the first number that can be read in only one way."""
    for text in texts:
        if "." in text or "," in text:
            marks = [mark for mark, pattern in _NUMBERS.items() if pattern.fullmatch(_signed(text))]
            if len(marks) == 1:
                return marks[0]
    return None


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


def identity(text: str, match_case: bool = False, decimal: str = ".") -> str:
    """Equal for two spellings of one state: 1 and 1.0, or Low and low."""
    value = number(text.strip(), decimal)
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
    shown = [quoted(text) for text in texts]
    more = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more
