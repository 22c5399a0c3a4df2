"""OpenDocument tables, which store equal neighbours once with a count."""

from collections.abc import Callable, Iterator

from rungs.office import blocks
from rungs.office.blocks import Block
from rungs.office.package import Package
from rungs.office.xml import Element, attribute, integer, name, text_of

_CELL_BYTES = 64
"""About what a cell takes when it is written out, so that repeats count against the limit on expansion."""


def read(table: Element, content: Callable[[Element], list[Block]], package: Package) -> list[Block]:
    rows: list[list[list[Block]]] = []
    for row in _rows(table):
        runs = [(cell, content(cell) if name(cell) == "table-cell" else []) for cell in row]
        # An embedded sheet pads itself with blanks to its last possible row and column.
        while runs and not runs[-1][1]:
            runs.pop()
        repeats = _repeats(row, "rows")
        cells: list[list[Block]] = []
        for cell, found in runs:
            across = _repeats(cell, "columns")
            if copies := across * repeats - 1:
                package.expand(copies * (_CELL_BYTES + len(text_of(cell))))
            cells += [found] * across
        if cells:
            rows += [cells] * repeats
    return blocks.grid(rows)


def _rows(group: Element) -> Iterator[Element]:
    for element in group:
        if name(element) == "table-row":
            yield element
        elif name(element) in ("table-header-rows", "table-rows", "table-row-group"):
            yield from _rows(element)


def _repeats(element: Element, direction: str) -> int:
    return max(integer(attribute(element, f"number-{direction}-repeated"), 1), 1)
