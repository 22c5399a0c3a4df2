"""OpenDocument tables, which store equal neighbours once with a count."""

from collections.abc import Callable, Iterator

from rungs.document.blocks import (
    CellSpan,
)
from rungs.office import tables
from rungs.office.blocks import Blocks
from rungs.office.package import Package
from rungs.office.xml import Element, attribute, integer, name, text_of

_CELL_BYTES = 64
"""About what a cell takes when it is written out, so that repeats count against the limit on expansion."""


def read(table: Element, content: Callable[[Element], Blocks], package: Package) -> Blocks:
    rows: list[list[Blocks]] = []
    spans: list[CellSpan] = []
    header_rows = None
    for row, is_header in _rows(table):
        runs = [(cell, content(cell) if name(cell) == "table-cell" else []) for cell in row]
        # An embedded sheet pads itself with blanks to its last possible row and column.
        while runs and not runs[-1][1]:
            runs.pop()
        repeats = _repeats(row, "rows")
        cells: list[Blocks] = []
        for cell, found in runs:
            across = _repeats(cell, "columns")
            if copies := across * repeats - 1:
                package.expand(copies * (_CELL_BYTES + len(text_of(cell))))
            if found:
                down, wide = (max(integer(attribute(cell, f"number-{way}-spanned")), 1) for way in ("rows", "columns"))
                spans.append(CellSpan(len(rows), len(cells), down, wide))
            cells += [found] * across
        rows += [cells] * (repeats if cells else 1)
        header_rows = len(rows) if is_header else header_rows
    return tables.table(rows, spans, header_rows)


def _rows(group: Element) -> Iterator[tuple[Element, bool]]:
    for element in group:
        if name(element) == "table-row":
            yield element, name(group) == "table-header-rows"
        elif name(element) in ("table-header-rows", "table-rows", "table-row-group"):
            yield from _rows(element)


def _repeats(element: Element, direction: str) -> int:
    return max(integer(attribute(element, f"number-{direction}-repeated"), 1), 1)
