"""Scan the rows of a sheet. An entry holds none of them, so they are read from its source, in a worker."""

import tempfile
from itertools import takewhile
from pathlib import Path

from cat.link.documents import clauses
from cat.link.documents.marks import Body, Line, Mark, Place
from cat.link.documents.scanning import business, columns, own_number
from cat.link.documents.scanning.passages import around
from cat.link.progress import beating
from rungs import routing, tabular
from rungs.limits import Limits
from rungs.request import Request

LONGEST_FORM = 500
"""Lines with codes. A longer sheet is a list, and is not read again for a number of its own."""


def scan(source: Path, limits: Limits) -> Body:
    found = []
    with tempfile.TemporaryDirectory() as scratch:
        request = Request(source, Path(scratch), limits=limits)
        route = routing.route(request)
        for sheet, rows in tabular.rows(request, route):
            found += _sheet_lines(sheet, list(beating(rows)))
        # An invoice made in a spreadsheet has its title and number above its table. A ledger has neither.
        first = takewhile(lambda row: row.number <= own_number.HEAD_LINES, tabular.sheet_rows(request, route))
        above = (
            [row for row in first if row.role == "note" or len(list(filter(None, row.cells))) <= 2]
            if len(found) < LONGEST_FORM
            else []
        )
    head = [Line(" | ".join(filter(None, row.cells)), Place(row.sheet, line=row.number), []) for row in above]
    kind = business.kind_of(head, "")
    own = own_number.of_business(head, kind, "")
    return Body([own, *own_number.without_definitions(found)] if own else found)


def _sheet_lines(sheet: str, rows: list[list[str]]) -> list[Line]:
    found = []
    for number, (row, defined) in enumerate(zip(beating(rows), columns.defined(rows) if rows else (), strict=True), 1):
        text, at = " | ".join(row), 0
        quotes: dict[str, list[Mark]] = {}
        for column, cell in enumerate(row):
            header = rows[0][column] if column < len(rows[0]) else ""
            for start, end, mark in [(0, len(cell), defined[column])] if column in defined else _uses(cell, header):
                opening, closing = around(0, len(text), at + start, at + end)
                quote = "…" * (opening > 0) + " ".join(text[opening:closing].split()) + "…" * (closing < len(text))
                quotes.setdefault(quote, []).append(mark)
            at += len(cell) + len(" | ")
        if number > 1 or defined:
            found += [Line(quote, Place(sheet, line=number), marks) for quote, marks in quotes.items()]
    return found


def _uses(cell: str, header: str) -> list[tuple[int, int, Mark]]:
    uses = [(start, end, Mark(spellings)) for start, end, spellings in columns.cited(cell, header)]
    named = [(0, len(cell), mark)] if (mark := business.under_header(header, cell)) else []
    return [*(named or uses), *clauses.cited(cell)]
