"""Headers of several rows: how far one reaches, and each column's complete heading."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from rungs import decoding
from rungs.document.characters import one_line
from rungs.tabular.header import Row, column_kinds

Merges = Mapping[tuple[int, int], int]
"""How many columns a merged cell covers, by its row number and first column."""

_MOST_ROWS = 4
"""Group, subgroup, name and unit."""
_LONGEST_GROUP_WORDS = 8
"""A longer text above a header is a note."""
_DASHES = ("-", "–", "—")
_UNIT = re.compile(
    r"[(\[].*[)\]]|[%‰$€£¥#]|°\s?[CFK]?|(?:[kcmµμnMG]?(?:g|m|l|L|s|W|Wh|V|A|Hz|Pa|J|N|mol)[²³23]?|t|h|min|ha|ppm)(?:/\w+)?"
    r"|USD|EUR|GBP|tonnes|years|days"
)


def header_extent(rows: Sequence[Row], found: int, merges: Merges) -> range:
    """The rows of the header that `rows[found]` is part of."""
    first = last = found
    while last - first + 1 < _MOST_ROWS and last + 2 < len(rows) and _continues(rows[last], rows[last + 1 :], merges):
        last += 1
    while last - first + 1 < _MOST_ROWS and first and _groups(rows[first - 1], rows[first:], last - first + 1, merges):
        first -= 1
    return range(first, last + 1)


def complete_headings(header: Sequence[Row], merges: Merges) -> list[str]:
    """Each column's names from the top down, as in "2024 Tonnes". A column without one keeps its place."""
    width = max((max(row.cells) + 1 for row in header), default=0)
    names: list[list[str]] = [[] for _ in range(width)]
    starts: set[int] = set()
    for index, row in enumerate(header):
        named_below = {column for lower in header[index + 1 :] for column in lower.cells}
        starts |= row.cells.keys()
        for column, text in row.cells.items():
            end = column + 1
            while column in named_below and end in named_below and end not in starts:
                end += 1
            if named_below and merges:
                end = column + merges.get((row.number, column), 1 if _has_merges(row, merges) else end - column)
            for covered in [] if index and text in _DASHES else names[column:end]:
                covered.append(one_line(decoding.plain(text)))
    return [" ".join(dict.fromkeys(parts)) for parts in names]


def _has_merges(row: Row, merges: Merges) -> bool:
    return any((row.number, column) in merges for column in row.cells)


def _continues(upper: Row, below: Sequence[Row], merges: Merges) -> bool:
    """Whether the first row of `below` holds more names or units, rather than the first data."""
    lower, kinds = below[0], column_kinds(below[1:])
    if lower.number != upper.number + 1 or not lower.all_names:
        return False
    values = [column for column, kind in kinds.items() if kind != "label" and column in lower.cells]
    # Among units, a dash says that a column has none.
    stated = {column: text for column, text in lower.cells.items() if text not in _DASHES}
    if stated and stated.keys() <= set(values) and all(map(_UNIT.fullmatch, stated.values())):
        return True
    heads_values = bool(values) and all(lower.kinds[column] not in (kinds[column], "missing") for column in values)
    if any(merges.get((upper.number, column), 1) > 1 and column + 1 in lower.cells for column in upper.cells):
        stub_is_blank = min(upper.cells) not in lower.cells
        return heads_values or (not values and (stub_is_blank or lower.names < len(lower.cells)))
    fills_gaps = any(column > min(upper.cells) for column in lower.cells.keys() - upper.cells.keys())
    under_stub = min(upper.cells) not in lower.cells and min(upper.cells) in kinds
    if not heads_values:
        return not values and fills_gaps and under_stub
    units = all(_UNIT.fullmatch(lower.cells[column]) for column in values)
    return units or under_stub or (len(values) > 1 and (fills_gaps or upper.names < len(upper.cells)))


def _groups(upper: Row, below: Sequence[Row], header_rows: int, merges: Merges) -> bool:
    """Whether `upper` names groups of the columns beneath it, rather than being a title or a note."""
    lower = below[0]
    columns = {column for row in below[:header_rows] for column in row.cells}
    wordy = any(len(text.split()) > _LONGEST_GROUP_WORDS or text.endswith(":") for text in upper.cells.values())
    if upper.number + 1 != lower.number or wordy or max(upper.cells) > max(columns) + 1:
        return False
    first = min(columns | column_kinds(below[header_rows:]).keys())
    if len(upper.cells) == 1 and min(upper.cells) <= first:
        return False
    spans = {column: after - column for column, after in pairwise([*upper.cells, max(columns) + 1])}
    over_names = [column for column in upper.cells if column in columns]
    repeated = upper.names < len(upper.cells) and all(kind != "number" for kind in upper.kinds.values())
    names = complete_headings(below[:header_rows], merges)
    if len(set(filter(None, names))) < len(list(filter(None, names))):
        return len(set(complete_headings([upper, *below[:header_rows]], merges))) > len(set(names))
    if not over_names or not upper.all_names:
        return False
    if all(merges.get((upper.number, column), 1) > 1 for column in over_names):
        return True
    return repeated or (first not in over_names and all(spans[column] > 1 for column in over_names))
