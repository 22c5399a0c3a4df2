"""A dataset's cells. Its entry holds none, so they are read from the source."""

import tempfile
from functools import partial
from pathlib import Path

from msgspec import Struct

from cat.entry.entry import Entry
from cat.entry.library import Library
from cat.entry.sources import source_file
from cat.workers.lazy import LazyWorker
from rungs.limits import Limits

MOST_CHARACTERS = 20_000_000
"""At one reading. Indexing more would hold a search up for minutes."""


class Row(Struct, array_like=True, gc=False):
    sheet: str
    number: int
    cells: list[str]
    headings: list[str]
    """Those of its table; none for a header row, a title or a note."""
    is_header: bool


class Rows(Struct):
    rows: list[Row]
    complete: bool


def has_sheets(entry: Entry) -> bool:
    return entry.description.get("format") not in ("csv", "fixed-width")


def read_rows(
    library: Library, entry: Entry, worker: LazyWorker, sheet: str | None = None, numbers: range | None = None
) -> Rows:
    """Raises CatError if the source is not at hand, or is no longer what was ingested."""
    with source_file(library, entry) as source:
        return worker.run(partial(_rows, source, worker.limits, sheet, numbers))


def _rows(source: Path, limits: Limits, sheet: str | None, numbers: range | None) -> Rows:
    from cat.workers.worker import heartbeat
    from rungs import routing, tabular
    from rungs.request import Request

    found: list[Row] = []
    size = 0
    with tempfile.TemporaryDirectory() as scratch:
        request = Request(source, Path(scratch), limits=limits, heartbeat=heartbeat)
        for row in tabular.sheet_rows(request, routing.route(request)):
            if sheet not in (None, row.sheet) or (numbers is not None and row.number not in numbers):
                continue
            if (size := size + sum(map(len, row.cells)) + len(row.cells)) > MOST_CHARACTERS:
                return Rows(found, False)
            headings = row.table.headings if row.table and row.role == "data" else []
            found.append(Row(row.sheet, row.number, row.cells, headings, row.role == "header"))
    return Rows(found, True)
