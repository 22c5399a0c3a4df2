"""The tables that were found in documents, as a folder of CSV files."""

import contextlib
import csv
import io
import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from cat.entry.content import Content
from cat.entry.entry import Entry
from cat.entry.slugs import ascii_slug
from cat.entry.tables import TABLES
from cat.errors import CatError
from cat.files import dump_json, load_json, locked, shown, write_atomically
from cat.ledgers import EXPORT_LEDGER
from cat.spreadsheet import inert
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
    text = io.StringIO()
    csv.writer(text).writerows([inert(cell or "") for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _complete_rows(entry: Entry) -> dict[str, Rows]:
    """By id, each table as it stands in the text: one row of complete headings, and every row with its labels."""
    found: dict[str, Rows] = {}
    for _, blocks in Content(entry).sections():
        for block in blocks:
            if isinstance(block, Table) and block.id:
                headings, *rows = plain_rows(flattened(block))
                found.setdefault(block.id, [headings] if any(headings) else []).extend(rows)
    return found


def _files(entries: Iterable[Entry], notes: list[str]) -> Iterator[tuple[str, bytes]]:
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


def write(entries: Iterable[Entry], folder: Path, notes: list[str]) -> int:
    """Returns the number of tables. If an entry cannot be read, the folder stays as it was."""
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder):
        before = load_json(folder / EXPORT_LEDGER, set[str]) if (folder / EXPORT_LEDGER).exists() else set()
        # One name for the scratch folder, so that what a killed run left there goes with the next.
        scratch = folder / ".cat-export"
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        try:
            names = []
            for number, (name, data) in enumerate(_files(entries, notes)):
                if name not in before and (folder / name).exists():
                    raise CatError(f"{shown(folder / name)} is in the way and is not from an export; use another --out")
                (scratch / str(number)).write_bytes(data)
                names.append(name)
            _put_in_place(names, before, scratch, folder)
        finally:
            shutil.rmtree(scratch)
    return len(names) - 1


def _put_in_place(names: list[str], before: set[str], scratch: Path, folder: Path) -> None:
    write_atomically(folder / EXPORT_LEDGER, dump_json(sorted(before.union(names))))
    for name in before.difference(names):
        if (path := folder / name).parent.resolve().is_relative_to(folder.resolve()):
            path.unlink(missing_ok=True)
            with contextlib.suppress(OSError):
                path.parent.rmdir()
    for number, name in enumerate(names):
        (folder / name).parent.mkdir(exist_ok=True)
        (scratch / str(number)).replace(folder / name)
    write_atomically(folder / EXPORT_LEDGER, dump_json(sorted(names)))
