"""Scan the rows of a sheet. An entry holds none of them, so they are read from its source, in a worker."""

import tempfile
from pathlib import Path

from cat.link.documents import clauses
from cat.link.documents.marks import Line, Mark, Place
from cat.link.documents.scanning import columns
from cat.link.documents.scanning.passages import excerpt
from cat.link.progress import beating
from rungs import routing, tabular
from rungs.limits import Limits
from rungs.request import Request


def lines(source: Path, limits: Limits) -> list[Line]:
    found = []
    with tempfile.TemporaryDirectory() as scratch:
        request = Request(source, Path(scratch), limits=limits)
        for sheet, rows in tabular.rows(request, routing.route(request)):
            found += _sheet_lines(sheet, list(beating(rows)))
    return found


def _sheet_lines(sheet: str, rows: list[list[str]]) -> list[Line]:
    found = []
    for number, (row, defined) in enumerate(zip(beating(rows), columns.defined(rows) if rows else (), strict=True), 1):
        text, at = " | ".join(row), 0
        quotes: dict[str, list[Mark]] = {}
        for column, cell in enumerate(row):
            header = rows[0][column] if column < len(rows[0]) else ""
            for start, end, mark in [(0, len(cell), defined[column])] if column in defined else _uses(cell, header):
                quotes.setdefault(excerpt(text, 0, len(text), at + start, at + end), []).append(mark)
            at += len(cell) + len(" | ")
        if number > 1 or defined:
            found += [Line(quote, Place(sheet, line=number), marks) for quote, marks in quotes.items()]
    return found


def _uses(cell: str, header: str) -> list[tuple[int, int, Mark]]:
    uses = [(start, end, Mark(spellings)) for start, end, spellings in columns.cited(cell, header)]
    return [*uses, *clauses.cited(cell)]
