"""Where each entry's source was last seen, and what is known of files that have not changed since. A cache."""

import contextlib
import os
import sqlite3
import tempfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from cat.entry.entry import Entry
from cat.entry.library import CACHES, SOURCES, Library
from cat.errors import CatError, DamagedFileError
from cat.files import file_sha256, shown

_TABLES = """
CREATE TABLE IF NOT EXISTS files (path BLOB PRIMARY KEY, stamp TEXT, probe BLOB);
CREATE TABLE IF NOT EXISTS origins (slug TEXT PRIMARY KEY, path BLOB, sha256 TEXT);
CREATE TABLE IF NOT EXISTS entries (slug TEXT PRIMARY KEY, stamp TEXT, sha256 TEXT);
CREATE INDEX IF NOT EXISTS origins_by_path ON origins (path);
"""
BUSY_SECONDS = 60


class Sources:
    """Paths are kept relative to the library, so that a workspace can be moved. Reading creates nothing."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._file = library.path / CACHES / SOURCES
        self._database: sqlite3.Connection | None = None
        if self._file.exists():
            with self._dispensable():
                self._database = self._open()
        self._pending: list[tuple[str, tuple[object, ...]]] = []

    def _open(self) -> sqlite3.Connection:
        database = sqlite3.connect(self._file, timeout=BUSY_SECONDS)
        database.executescript("PRAGMA synchronous = OFF;" + _TABLES)
        return database

    @contextlib.contextmanager
    def _dispensable(self) -> Iterator[None]:
        """Go on without a cache that cannot be used, on a full disk say, and throw away one that is damaged."""
        try:
            yield
        except (sqlite3.OperationalError, OSError):
            pass
        except sqlite3.DatabaseError:
            self._database = None
            with contextlib.suppress(OSError):
                self._file.unlink()

    def _rows(self, query: str, *values: object) -> list[tuple[str, ...]]:
        with self._dispensable():
            if self._database:
                return self._database.execute(query, values).fetchall()
        return []

    def _key(self, path: Path) -> bytes:
        return os.fsencode(os.path.relpath(path, self._library.path))

    def probe(self, path: Path, stamp: str) -> str | None:
        rows = self._rows("SELECT probe FROM files WHERE path = ? AND stamp = ?", self._key(path), stamp)
        return rows[0][0] if rows else None

    def slug_from(self, path: Path) -> tuple[str, ...] | None:
        """The entry last ingested from `path`, and the digest that its source had then."""
        rows = self._rows("SELECT slug, sha256 FROM origins WHERE path = ? ORDER BY rowid DESC", self._key(path))
        return rows[0] if rows else None

    def last_seen(self, slug: str) -> Path | None:
        rows = self._rows("SELECT path FROM origins WHERE slug = ?", slug)
        return Path(os.path.normpath(self._library.path / os.fsdecode(rows[0][0]))) if rows else None

    def digests(self, entries: list[Entry]) -> dict[str, str]:
        """Each entry's source digest by slug, opening only the entries that changed."""
        known = {slug: (stamp, digest) for slug, stamp, digest in self._rows("SELECT * FROM entries")}
        digests = {}
        for entry in entries:
            stamp, digest = known.get(entry.slug, ("", ""))
            with contextlib.suppress(DamagedFileError, FileNotFoundError):
                if stamp != entry.stamp():
                    digest = entry.source.get("sha256", "")
                    self.note_entry(entry, digest)
                digests[entry.slug] = digest
        return digests

    def note_entry(self, entry: Entry, digest: str) -> None:
        self._pending.append(("entries", (entry.slug, entry.stamp(), digest)))

    def note_probe(self, path: Path, stamp: str, probe: bytes) -> None:
        self._pending.append(("files", (self._key(path), stamp, probe)))

    def note_origin(self, slug: str, path: Path, digest: str) -> None:
        self._pending.append(("origins", (slug, self._key(path), digest)))

    def save(self) -> None:
        with self._dispensable():
            self._library.cache(SOURCES)
            self._database = self._database or self._open()
            with self._database:
                for table, row in self._pending:
                    self._database.execute(f"REPLACE INTO {table} VALUES (?, ?, ?)", row)
            self._pending.clear()


@contextlib.contextmanager
def source_file(library: Library, entry: Entry, seen_at: Path | None = None) -> Iterator[Path]:
    """The very bytes that the entry was read from, or a CatError that says which file to ingest again."""
    path = seen_at or Sources(library).last_seen(entry.slug)
    with tempfile.TemporaryDirectory() as scratch:
        found = path and _reach(path, Path(scratch))
        if not found or file_sha256(found) != entry.source.get("sha256"):
            state = f"{shown(path)} has {'changed' if found else 'gone'}" if path else "it has not been seen here"
            raise CatError(f"{entry.slug} needs its source, and {state}; ingest {entry.source.get('file', 'it')} again")
        yield found


def _reach(path: Path, scratch: Path) -> Path | None:
    """A path may run on through an archive to one of its members, which is then copied out."""
    if path.is_file():
        return path
    archive = next((parent for parent in path.parents if parent.is_file()), None)
    if archive is None:
        return None
    from rungs.members import copy_out

    return copy_out(archive, PurePosixPath(path.relative_to(archive)), scratch)
