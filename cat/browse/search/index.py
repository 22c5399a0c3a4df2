"""A library's full-text index. It is a cache: whatever is wrong with it, it is built again."""

import contextlib
import hashlib
import os
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

import msgspec

from cat.browse.search.passages import Passage, passages
from cat.browse.search.ranking import ENTRY_SHIFT
from cat.browse.search.tables import Tables
from cat.browse.stamps import stamps
from cat.browse.texts import missing_text
from cat.entry.entry import Entry
from cat.entry.library import CACHES, SOURCES, Library
from cat.errors import CatError
from cat.files import locked
from cat.workers.lazy import LazyWorker
from rungs.limits import Limits

FILE = "search.sqlite"

Answer = TypeVar("Answer")


class Indexed(msgspec.Struct):
    """An entry as the index has it."""

    entry: Entry
    title: str
    newest: int
    """When the last of its sections' files was changed, as of its reading."""

    def still_holds(self, passage: Passage) -> bool:
        """A file that was edited in place changes no stamp, and must not be quoted as it was."""
        return passage.kind != "section" or _changed_at(self.entry, passage.section or "") <= self.newest


class Index(Tables):
    def __init__(self, database: sqlite3.Connection, library: Library, limits: Limits) -> None:
        super().__init__(database)
        self.library, self._limits = library, limits
        self._indexed: dict[int, Indexed] = {}

    def refresh(self) -> None:
        """Read only the entries that changed."""
        known = dict(self.database.execute("SELECT folder, stamp FROM entries"))
        awaiting = "SELECT folder, '' FROM entries WHERE problem NOT NULL AND awaits != ?"
        known.update(self.database.execute(awaiting, [self._last_ingest()]))
        present = stamps(self.library)
        if present == known:
            return
        self._indexed.clear()
        with self.database, LazyWorker(self._limits) as worker:
            departed = [bool(self._remove(folder)) for folder in known.keys() - present.keys()]
            changed = sorted(folder for folder, stamp in present.items() if known.get(folder) != stamp)
            departed += [self._update(folder, present[folder], worker) for folder in changed]
            if any(departed):
                self.scrub()

    def forget(self, replaced: Iterable[Entry]) -> None:
        """Take out these and all that have gone, and read nothing: that is left to the next search."""
        known = {folder for (folder,) in self.database.execute("SELECT folder FROM entries")}
        going = (known - stamps(self.library).keys()) | known.intersection(map(self._folder, replaced))
        with self.database:
            if sum(len(self._remove(folder)) for folder in sorted(going)):
                self.scrub()

    def reread(self, entries: Sequence[Entry]) -> None:
        """For entries that turn out to have changed, though their stamps have not."""
        with self.database:
            self.database.executemany("UPDATE entries SET stamp = '' WHERE folder = ?", zip(map(self._folder, entries)))
        self.refresh()

    def _folder(self, entry: Entry) -> str:
        return entry.folder.removeprefix(f"{self.library.path}/")

    def _last_ingest(self) -> int:
        """A source that was not at hand is looked for again after each ingest."""
        with contextlib.suppress(OSError):
            return max(
                (path.stat().st_mtime_ns for path in (self.library.path / CACHES).glob(f"{SOURCES}*")), default=0
            )
        return 0

    def _remove(self, folder: str) -> list[Passage]:
        found = self.database.execute("SELECT id FROM entries WHERE folder = ?", [folder]).fetchone()
        return self.delete(*found) if found else []

    def _update(self, folder: str, stamp: str, worker: LazyWorker) -> bool:
        """True if the index had text that the entry no longer holds."""
        entry = Entry(f"{self.library.path}/{folder}")
        found, problem, awaits, newest = [], None, None, 0
        try:
            newest = max((_changed_at(entry, section.id) for section in entry.sections), default=0)
            found, problem = passages(entry), missing_text(entry)
            if entry.kind == "tabular":
                problem, awaits = self._add_rows(entry, found, worker)
        except CatError as error:
            problem = f"it was not searched: {error}"
        records = list(map(msgspec.json.encode, found))
        digest = hashlib.sha256(b"".join(records)).digest()
        facts = [stamp, newest, problem, awaits, folder, digest]
        # Writing keywords or a licence changes an entry's stamp and none of its words.
        restamp = "UPDATE entries SET (stamp, newest, problem, awaits) = (?, ?, ?, ?) WHERE folder = ? AND digest = ?"
        if self.database.execute(restamp, facts).rowcount:
            return False
        replaced = self._remove(folder)
        title = found[0].body.text[: found[0].opening] if found else ""
        adding = "INSERT INTO entries (stamp, newest, problem, awaits, folder, digest, title, passages)"
        added = self.database.execute(f"{adding} VALUES (?, ?, ?, ?, ?, ?, ?, ?)", [*facts, title, len(found)])
        self.insert(added.lastrowid or 0, found, records)
        return not {one.body.text for one in replaced} <= {one.body.text for one in found}

    def _add_rows(self, entry: Entry, found: list[Passage], worker: LazyWorker) -> tuple[str | None, int | None]:
        from cat.browse.search.rows import row_passages
        from cat.entry.cells import has_sheets, read_rows

        try:
            read = read_rows(self.library, entry, worker)
        except CatError as error:
            return f"its cells were not searched: {error}", self._last_ingest()
        found += row_passages(read.rows, has_sheets(entry))
        return None if read.complete else f"only its first {len(read.rows):,} rows were searched", None

    def problems(self, entries: Sequence[int] | None) -> list[str]:
        rows = self.database.execute("SELECT id, folder, problem FROM entries WHERE problem NOT NULL")
        return [
            f"{self.library.name}/{folder}: {why}" for key, folder, why in rows if entries is None or key in entries
        ]

    def keys(self, entries: Sequence[Entry]) -> list[int] | None:
        """The numbers of those that are in this library; None, for all, if none are given."""
        finding = "SELECT id FROM entries WHERE folder = ?"
        found = {key for entry in entries for (key,) in self.database.execute(finding, [self._folder(entry)])}
        return sorted(found) if entries else None

    def size(self, entries: Sequence[int] | None = None) -> int:
        """In passages."""
        if entries is None:
            return int(self.database.execute("SELECT total(passages) FROM entries").fetchone()[0])
        return sum(
            self.database.execute("SELECT passages FROM entries WHERE id = ?", [key]).fetchone()[0] for key in entries
        )

    def holder(self, passage: int) -> Indexed:
        if (key := passage >> ENTRY_SHIFT) not in self._indexed:
            row = self.database.execute("SELECT folder, title, newest FROM entries WHERE id = ?", [key]).fetchone()
            if row is None:
                raise sqlite3.DatabaseError("an entry is missing")
            self._indexed[key] = Indexed(Entry(f"{self.library.path}/{row[0]}"), *row[1:])
        return self._indexed[key]

    def current(self, number: int) -> Passage:
        """The passage, unless its file has been edited. Then `consult` reads the entry again and asks anew."""
        passage, holder = self.passage(number), self.holder(number)
        if not holder.still_holds(passage):
            raise _EditedError(holder.entry)
        return passage


class _EditedError(Exception):
    def __init__(self, entry: Entry) -> None:
        self.entry = entry


def _changed_at(entry: Entry, section: str) -> int:
    try:
        return os.lstat(f"{entry.folder}/sections/{section}.md").st_ctime_ns
    except (OSError, ValueError):
        return 0


def consult(library: Library, limits: Limits, ask: Callable[[Index], Answer], rebuild: bool = False) -> Answer:
    """Put a question to the index once it is up to date. `ask` may be called again."""

    def answer(database: sqlite3.Connection) -> Answer:
        with contextlib.closing(database):
            index = Index(database, library, limits)
            index.refresh()
            while True:
                try:
                    return ask(index)
                except _EditedError as edited:
                    index.reread([edited.entry])

    path = None
    # The second try is for an index that is damaged. One that cannot be written fails both.
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError, sqlite3.DatabaseError):
            path = library.cache(FILE)
            stack.enter_context(locked(path.parent))
            if not rebuild:
                with contextlib.suppress(sqlite3.DatabaseError):
                    return answer(sqlite3.connect(path))
            _discard(path)
            return answer(sqlite3.connect(path))
        if path and not rebuild:
            with contextlib.suppress(sqlite3.DatabaseError):
                return answer(_private_copy(path))
        return answer(sqlite3.connect(""))


def _discard(path: Path) -> None:
    path.unlink(missing_ok=True)
    path.with_name(f"{path.name}-journal").unlink(missing_ok=True)


def _private_copy(path: Path) -> sqlite3.Connection:
    """For a library that we cannot write to: a database that SQLite deletes on closing, begun from its index."""
    with contextlib.closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as stored:
        stored.backup(database := sqlite3.connect(""))
    return database


def purge(library: Library, limits: Limits, replaced: Iterable[Entry] = ()) -> None:
    """Leave no word of these entries, or of any that have gone. An index that cannot be edited is deleted."""
    if (path := library.path / CACHES / FILE).exists():
        with locked(library.cache(FILE).parent):
            try:
                with contextlib.closing(sqlite3.connect(path)) as database:
                    Index(database, library, limits).forget(replaced)
            except sqlite3.DatabaseError:
                _discard(path)
