"""The tables that were found in documents, as a folder of CSV files."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from cat.entry.content import Content
from cat.entry.entry import Entry
from cat.entry.slugs import ascii_slug
from cat.entry.tables import TABLES
from cat.files import shown
from cat.spreadsheet import csv_text
from rungs.document.blocks import Table
from rungs.document.tables import Rows, flattened, plain_rows

INDEX = "index.csv"


class _Table(Struct):
    id: str
    rows: list[list[str | None]]
    section_id: str | None = None
    caption: str | None = None
    pages: list[int] = []


class _Tables(Struct):
    tables: list[_Table] | None = None


def as_csv(rows: Iterable[Sequence[str | None]]) -> bytes:
    """With a byte order mark, without which Excel misreads UTF-8."""
    return csv_text(rows).encode("utf-8-sig")


def _complete_rows(entry: Entry) -> dict[str, Rows]:
    """By id, each table as it stands in the text: one row of complete headings, and every row with its labels."""
    found: dict[str, Rows] = {}
    for _, blocks in Content(entry).sections():
        for block in blocks:
            if isinstance(block, Table) and block.id:
                headings, *rows = plain_rows(flattened(block))
                found.setdefault(block.id, [headings] if any(headings) else []).extend(rows)
    return found


def files(entries: Iterable[Entry], notes: list[str]) -> Iterator[tuple[str, bytes]]:
    index: list[Sequence[str | None]] = [("file", "entry", "section", "caption", "pages", "rows")]
    for entry in entries:
        if entry.kind == "paged" and not entry.has(TABLES) and entry.record is None:
            notes.append(f"{shown(entry.path)}: its tables were not recorded; ingest it again to find them")
        tables = (entry.json(TABLES, _Tables) or _Tables()).tables or []
        complete = _complete_rows(entry) if tables else {}
        for table in tables:
            rows = complete.get(table.id, table.rows)
            name, pages = f"{entry.slug}/{ascii_slug(table.id)}.csv", " ".join(map(str, table.pages))
            index.append((name, entry.slug, table.section_id, table.caption, pages, str(len(rows))))
            yield name, as_csv(rows)
    yield INDEX, as_csv(index)
