"""One sheet's cells, from either kind of source, as a table that starts at its header."""

import datetime
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from rungs.facts import Sheet
from rungs.markdown import one_line
from rungs.request import Request
from rungs.tabular.header import Row, continues_header, find_header

Cells = Sequence[object]

# Enough that the table outnumbers the longest block of notes that people put above one.
_ROWS_EXAMINED = 200
_ROWS_PER_HEARTBEAT = 10_000


class Grid:
    """Its rows are read once: by `measure` or by `text_rows`."""

    def __init__(self, name: str, rows: Iterable[Cells], request: Request) -> None:
        self.name = name
        filled = _filled_rows(rows, request)
        top = list(islice(filled, _ROWS_EXAMINED))
        examined = [Row.of(number, [text_of(cell) for cell in row[:width]]) for number, width, row in top]
        start, headed = find_header(examined) if top else (0, False)
        self._rows = chain(top[start:], filled)
        self._width = max((width for _, width, _ in top[start:]), default=0)
        self._header = examined[start] if headed else None
        self._rows_above = start
        self._header_continues = continues_header(examined[start + 1 :])

    @property
    def headers(self) -> list[str]:
        """A column without a name keeps its place, as an empty string."""
        cells = self._header.cells if self._header else {}
        names = (cells.get(column, "") for column in range(max(cells, default=-1) + 1))
        return [unicodedata.normalize("NFC", one_line(name)) for name in names]

    @property
    def remark(self) -> str | None:
        """What a reader of the record would not otherwise know about the header."""
        if self._header is None:
            return f"{self.name}: no row names the columns." if self._width else None
        if self._header_continues:
            return f"{self.name}: row {self._header.number} was taken as the header; the next row may be part of it."
        if self._rows_above:
            return f"{self.name}: the header is row {self._header.number}; the rows above it are not counted."
        return None

    def measure(self) -> Sheet:
        rows = columns = 0
        for _, width, _ in self._rows:
            rows += 1
            if width > columns:
                columns = width
        return Sheet(self.name, self.headers, rows, columns or None, "counted")

    def text_rows(self) -> Iterator[list[str]]:
        body = islice(self._rows, 1 if self._header else 0, None)
        for row in chain([self.headers], ([text_of(cell) for cell in row[:width]] for _, width, row in body)):
            yield row + [""] * (self._width - len(row))


def _filled_rows(rows: Iterable[Cells], request: Request) -> Iterator[tuple[int, int, Cells]]:
    """Each non-empty row, after its number and its width up to the last filled cell."""
    cells = 0
    for number, row in enumerate(rows, 1):
        width = len(row)
        cells += width
        while width and not str(row[width - 1]).strip():
            width -= 1
        if width:
            yield number, width, row
        if not number % _ROWS_PER_HEARTBEAT:
            request.limits.check("sheet_cells", cells)
            request.heartbeat()
    request.limits.check("sheet_cells", cells)


def text_of(cell: object) -> str:
    match cell:
        case str():
            return cell
        case bool():
            return "TRUE" if cell else "FALSE"
        case float():
            # Spreadsheets show 15 digits; past that is the noise of binary fractions.
            return str(int(cell)) if cell.is_integer() and abs(cell) < 2**53 else f"{cell:.15g}"
        case datetime.date() | datetime.time():
            return cell.isoformat()
    return str(getattr(cell, "value", cell))
