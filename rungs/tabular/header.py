"""Which row names a table's columns, when titles and notes may stand above it and there may be no such row."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from msgspec import Struct

Kind = Literal["label", "year", "date", "number", "truth", "missing"]

_KINDS = re.compile(
    r"""(?P<year>(?:19|20)\d\d)
      | (?P<date>\d{1,4}[-/.]\d\d?[-/.]\d{1,4}(?:[ T]\d\d?:[\d:.]+\s?(?:[ap]m|z|[-+][\d:]+)?)? | \d+:\d\d[\d:.]*)
      | (?P<number>[-+−(]?[$€£¥]?\s?[.,]?\d[\d.,'\s]*(?:e[-+]?\d+)?[%$€£)]?)
      | (?P<truth>true|false)
      | (?P<missing>n/?a|nan|null|none|-?inf(?:inity)?|[-–—.?]+|\#[a-z/0]+[!?]|\#n/a)""",
    re.I | re.X,
)
_ANNOTATION = re.compile(r"^#\s|:$")
# A header may leave some columns unnamed, but a title or a row of group names leaves about half or more.
_LEAST_COVER = 0.6
_ROWS_COMPARED = 20
_MOST_DETAILS = 8
LONGEST_NOTES = 30


class Row(Struct):
    """A non-empty row."""

    number: int
    cells: dict[int, str]
    kinds: dict[int, Kind]

    @classmethod
    def of(cls, number: int, texts: Sequence[str]) -> "Row":
        cells = {column: text for column, text in enumerate(map(str.strip, texts)) if text}
        return cls(number, cells, {column: kind_of(text) for column, text in cells.items()})

    @property
    def names(self) -> int:
        return len(set(self.cells.values()))

    @property
    def all_names(self) -> bool:
        """Years and dates name columns too."""
        return set(self.kinds.values()) <= {"label", "year", "date", "missing"}

    @property
    def all_labels(self) -> bool:
        return "label" in self.kinds.values() and set(self.kinds.values()) <= {"label", "year", "missing"}


def kind_of(text: str) -> Kind:
    found = _KINDS.fullmatch(text)
    return found.lastgroup if found else "label"  # type: ignore[return-value]


def find_header(rows: Sequence[Row]) -> tuple[int, bool]:
    """The index of the table's first row, and whether that row is a header rather than data."""
    start = _first_full_row(rows)
    for later in range(start + 1, min(len(rows) - 1, start + LONGEST_NOTES)):
        if rows[later].all_labels and _supersedes(rows, start, later):
            start = later
    if not _is_data(rows[start], rows[start + 1 :]):
        return start, True
    above = start - 1
    if above >= 0 and rows[above].number + 1 == rows[start].number and _heads_values(rows[above], rows[start:]):
        # A lone cell in the first column is a title; elsewhere it is a header whose index column has no name.
        is_title = rows[above].cells.keys() == {min(rows[start].cells)}
        if not is_title:
            return above, True
    return start, False


def _first_full_row(rows: Sequence[Row]) -> int:
    """The first row that is about as wide as the rows below it."""
    for index, row in enumerate(rows[:-1]):
        below = sorted(len(other.cells) for other in rows[index + 1 :])
        if len(row.cells) >= _LEAST_COVER * below[len(below) * 3 // 4]:
            return index
    return len(rows) - 1


def _supersedes(rows: Sequence[Row], start: int, later: int) -> bool:
    """Whether what seemed to start the table is only notes above a later row of labels."""
    first, candidate, notes = rows[start], rows[later], rows[start + 1 : later]
    if not _heads_values(candidate, rows[later + 1 :]) or _heads_values(first, notes, least_rows=2):
        return False
    if candidate.names < len(candidate.cells):
        return False
    set_apart = rows[later - 1].number + 1 < candidate.number
    annotates = _ANNOTATION.search(next(iter(first.cells.values())))
    if annotates or (set_apart and not _is_table(rows[start:later], len(candidate.cells))):
        return candidate.names >= first.names
    holds_data = any(len(row.cells) >= len(candidate.cells) and not row.all_labels for row in notes)
    body = column_kinds(rows[later + 1 :])
    names_more = candidate.names > first.names or first.cells.keys() & body < candidate.cells.keys() & body
    return names_more and not holds_data


def _is_table(block: Sequence[Row], next_width: int) -> bool:
    """Whether a block above another table is one too. Notes are few or narrow: a key and its value."""
    width = len(block[0].cells)
    even = sum(len(row.cells) == width for row in block)
    return even >= 3 if width > 2 else even > _MOST_DETAILS and width >= next_width


def continues_header(rows: Sequence[Row]) -> bool:
    """Whether the first of these rows, just under a header, is more names or units rather than data."""
    return bool(rows) and rows[0].all_labels and len(rows[0].cells) > 1 and _heads_values(rows[0], rows[1:], 2)


def column_kinds(rows: Sequence[Row]) -> dict[int, Kind]:
    """The kind of value that most of each column holds, for the columns that have one."""
    seen: dict[int, Counter[Kind]] = {}
    for row in rows[:_ROWS_COMPARED]:
        for column, kind in row.kinds.items():
            if kind != "missing":
                seen.setdefault(column, Counter())[kind] += 1
    commonest = {column: kinds.most_common(1)[0] for column, kinds in seen.items()}
    return {column: kind for column, (kind, count) in commonest.items() if count * 2 > seen[column].total()}


def _heads_values(row: Row, below: Sequence[Row], least_rows: int = 1) -> bool:
    """Whether a word in `row` stands over a column of numbers, dates or truth values."""
    kinds = column_kinds(below) if len(below) >= least_rows else {}
    return any(row.kinds.get(column) == "label" and kind != "label" for column, kind in kinds.items())


def _is_data(row: Row, below: Sequence[Row]) -> bool:
    """Whether `row` holds values like those beneath it. Years or dates over other values are names."""
    if _heads_values(row, below):
        return False
    kinds = column_kinds(below)
    values = {column: kind for column, kind in row.kinds.items() if kind not in ("label", "missing")}
    alike = sum(kinds.get(column, "number") == kind for column, kind in values.items())
    return alike * 2 > len(values) and not _numbers_its_columns(row, below)


def _numbers_its_columns(row: Row, below: Sequence[Row]) -> bool:
    """Whether the row alone counts up in even steps, as in "Age, 10, 20, 30"."""

    def counts_up(row: Row) -> bool:
        numbers = [int(text) for text in list(row.cells.values())[1:] if text.isdecimal() and len(text) < 10]
        steps = {after - before for before, after in pairwise(numbers)}
        return len(numbers) == len(row.cells) - 1 >= 3 and len(steps) == 1 and min(steps) > 0

    return bool(below) and counts_up(row) and not counts_up(below[0])
