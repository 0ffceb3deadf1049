"""Telling a table's names from the titles and units around them, and from its data."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from ...errors import InputError
from .cells import GAPS, NO_VALUE, decimal_mark, identity, is_number, listed, number
from .sheet import SPARE_ROWS, Record


def find_header(head: Sequence[Record], header_row: int | None) -> tuple[int | None, int]:
    """Among a table's first rows: which names the columns, if any, and which begins its data."""
    places, rows = [row for row, _ in head], [cells for _, cells in head]
    if header_row and header_row not in places:
        raise InputError(f"row {header_row} cannot name the columns: it is empty or far down")
    sample, titles, candidates = _Sample(rows), list[int](), list[int]()
    for index, (row, cells) in enumerate(head[:SPARE_ROWS]):
        is_wide = 2 * sum(map(bool, cells)) > len(sample.used)
        may_be_numbers = is_wide and header_row is None and not candidates
        if sample.is_heading(cells) or (may_be_numbers and sample.numbers_columns(row, cells)):
            (candidates if is_wide else titles).append(index)
        elif any(cells[max(sample.used) :]):  # A narrower row may be in a block of settings.
            break
    if header_row == 0 or not (header_row or candidates):
        return None, min(max(titles, default=-1) + 1, len(rows) - 1)

    def likelihood(index: int) -> tuple[bool, int, int]:
        """Groups and units repeat themselves, and an empty row sets a title apart."""
        fits, variety = len(rows[index]) <= len(rows[-1]), len({*rows[index][1:]} - {""})
        return fits, variety, places[index] - index

    header = places.index(header_row) if header_row else max(candidates, key=likelihood)
    first = header + 1
    while first < len(rows) - 1 and sample.is_units(rows[first]):
        first += 1
    if header_row or first >= len(rows) - 1 or places[first + 1] == places[first] + 1:
        return header, first
    # An empty row follows what would be the first row of data, so that may end a block of settings.
    width = max(len(cells) - cells.count("") for cells in rows[: first + 1])
    if width == 2 < len(sample.used) and not is_number(rows[first][0]):
        names, below = find_header(head[first + 1 :], None)
        return None if names is None else first + 1 + names, first + 1 + below
    if first in candidates + titles:
        above = " ".join(map(str, places[: first + 1]))
        raise InputError(
            f"row {places[first]} ({listed(rows[first], 4)}) could be data or a setting; "
            f"give --header-row {places[header]}, or --skip-rows {above}"
        )
    return header, first


def aligned_names(names: Sequence[str], records: Sequence[Record]) -> Sequence[str]:
    """NumPy puts a # before the names, and R's write.table no cell above the rows' own names."""
    lengths = {len(cells) for _, cells in records}
    if names[0] == "#" and lengths == {len(names) - 1}:
        return names[1:]
    are_distinct = len({cells[0] for _, cells in records}) == len(records)
    return ["", *names] if are_distinct and lengths == {len(names) + 1} else names


class _Sample:
    """What a table's first rows hold, by which each of them is judged."""

    def __init__(self, rows: Sequence[Sequence[str]]) -> None:
        self.used = {i for cells in rows[len(rows) // 3 :] for i, text in enumerate(cells) if text}
        columns = [_filled(column) for column in zip_longest(*rows, fillvalue="")]
        lower = [each[len(each) // 3 :] for each in columns]
        self._numeric = [2 * sum(map(is_number, each)) >= max(len(each), 1) for each in lower]
        self._repeats = [len(each) >= max(2 * len(set(each)), 8) for each in columns]
        texts = [text for each in columns for text in each if is_number(text)]
        mark = decimal_mark(texts) or "."
        numbers = [number(text, mark) for text in texts]
        self._is_measured = sum(each % 1 > 0 for each in numbers) > 0.6 * len(numbers)
        holders = Counter[str]()
        for cells, times in Counter(map(tuple, rows)).items():
            # A row that comes only a few times may be the header of exports pasted together.
            is_common = times > 2 + len(rows) / 20
            holders.update(dict.fromkeys(map(identity, cells), times if is_common else 1))
        self._in_several_rows = {text for text, count in holders.items() if count > 1}
        self._rare_numbers = set(filter(is_number, holders)) - self._in_several_rows

    def is_heading(self, cells: Sequence[str]) -> bool:
        """Whether half its cells are unlike data. See `numbers_columns` for a row of numbers."""
        verdicts, texts = self._verdicts(cells), _filled(cells)
        return 2 * sum(verdicts) >= len(verdicts) if verdicts else 0 < len(texts) == len(set(texts))

    def is_units(self, cells: Sequence[str]) -> bool:
        """Whether it has words over numbers, or only dashes, and nothing that is like data."""
        pairs = zip(cells, self._numeric, strict=False)
        over_numbers = {text.casefold() for text, is_numeric in pairs if is_numeric}
        is_dashes = "-" in over_numbers and set(cells) <= {"-", ""}
        has_words = bool(over_numbers - NO_VALUE) and not any(map(is_number, cells))
        return is_dashes or (has_words and all(self._verdicts(cells)))

    def numbers_columns(self, row: int, cells: Sequence[str]) -> bool:
        """Whether its numbers are names, such as pandas' 0, 1, 2, … or wavelengths."""
        texts = list(filter(is_number, cells))
        if not 2 <= len(texts) == len(set(texts)):
            return False
        whole = list(map(int, texts)) if all(map(str.isdecimal, texts)) else []
        steps = {later - earlier for earlier, later in pairwise(whole)}
        rises = min(steps, default=0) > 0
        is_even = (rises and len(whole) > 2 and len(steps) == 1) or whole == [0, 1]
        over_index = self._numeric[0] and not self._repeats[0] and not is_number(cells[0])
        rare = {*map(identity, texts)} & self._rare_numbers
        is_new, has_all_rare = 2 * len(rare) > len(texts), rare and rare == self._rare_numbers
        if over_index and (is_even or (whole and cells[0].casefold() not in NO_VALUE)):
            return True
        if (rises and self._is_measured) or (is_new and (is_even or has_all_rare)):
            return True
        stands_out = any(self._repeats) and (is_new or (has_all_rare and len(texts) > 2))
        if is_even or (rises and (over_index or is_new)) or (whole and stands_out):
            raise InputError(
                f"row {row} ({listed(texts, 4)}) could be data or the columns' names; "
                f"give --header-row {row}, or --header-row 0 for none"
            )
        return False

    def _verdicts(self, cells: Sequence[str]) -> list[bool]:
        """Whether each cell is unlike data. Gaps, and labels among labels, cannot be judged."""
        verdicts = []
        for text, is_numeric, repeats in zip(cells, self._numeric, self._repeats, strict=False):
            if text.casefold() in (NO_VALUE if is_numeric else GAPS):
                continue
            is_new = identity(text) not in self._in_several_rows
            if is_number(text):
                verdicts.append(is_new and not is_numeric)
            elif is_numeric or repeats or not is_new:
                verdicts.append(is_numeric or is_new)
        return verdicts


def _filled(cells: Sequence[str]) -> list[str]:
    return [text for text in cells if text.casefold() not in GAPS]
