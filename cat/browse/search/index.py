"""A library's full-text index. It is a cache: whatever is wrong with it, it is built again."""

import contextlib
import hashlib
import re
import sqlite3
import unicodedata
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

import msgspec

from cat.browse.folding import fold, unfolder
from cat.browse.search.passages import Passage, passages
from cat.browse.search.snippet import Span
from cat.browse.stamps import stamps
from cat.browse.texts import missing_text
from cat.entry.entry import Entry
from cat.entry.library import CACHES, Library
from cat.errors import CatError
from cat.files import locked

FILE = "search.sqlite"
LAYOUT = 1
"""Raise this when the tables, the passages or the folding change."""
# Deleting a passage folds it again, and must get the words that were put in.
_VERSION = LAYOUT * 1000 + int(unicodedata.unidata_version.partition(".")[0])
_TABLES = f"""
BEGIN;
CREATE TABLE entries (folder TEXT PRIMARY KEY, stamp TEXT, title TEXT, digest BLOB, problem TEXT) WITHOUT ROWID;
CREATE TABLE passages (id INTEGER PRIMARY KEY, folder TEXT, kind, heading, text, section, start, page, state);
CREATE INDEX passages_by_folder ON passages (folder);
CREATE VIEW folded AS
    SELECT id, fold(title) AS title, fold(heading) AS heading, fold(text) AS text
    FROM passages JOIN entries USING (folder);
CREATE VIRTUAL TABLE words USING fts5 (
    title, heading, text, content = folded, content_rowid = id,
    tokenize = "porter unicode61 remove_diacritics 0 categories 'L* N* M*'"
);
PRAGMA user_version = {_VERSION};
COMMIT;
"""
_SCORE = "bm25(words, 0.5, 6, 1)"
_COLUMNS = {"heading": 1, "text": 2}
_MARKED = re.compile("\x01([^\x02]*)\x02")

Answer = TypeVar("Answer")


class Match(msgspec.Struct):
    id: int
    score: float
    folder: str
    title: str
    passage: Passage


class Index:
    def __init__(self, database: sqlite3.Connection, library: Library) -> None:
        self._database, self._library = database, library
        database.create_function("fold", 1, lru_cache(maxsize=4)(fold), deterministic=True)
        # What is deleted is overwritten, not left in free pages.
        database.execute("PRAGMA secure_delete = ON")
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version == 0:
            database.executescript(_TABLES)
        elif version != _VERSION:
            raise sqlite3.DatabaseError("another release wrote the index")

    def refresh(self) -> None:
        """Read only the entries that changed."""
        known = dict(self._database.execute("SELECT folder, stamp FROM entries"))
        present = stamps(self._library)
        if present == known:
            return
        with self._database:
            departed = [self._delete(folder) for folder in known.keys() - present.keys()]
            departed += [self._update(folder, stamp) for folder, stamp in present.items() if known.get(folder) != stamp]
            if any(departed):
                # FTS5 only marks a deleted word as gone; merging its segments is what takes the word out.
                self._database.execute("INSERT INTO words (words) VALUES ('optimize')")

    def reread(self, folders: set[str]) -> None:
        """For entries that turn out to have changed, though their stamps have not."""
        with self._database:
            self._database.executemany("UPDATE entries SET stamp = '' WHERE folder = ?", zip(folders))
        self.refresh()

    def _delete(self, folder: str) -> bool:
        self._database.execute("DELETE FROM words WHERE rowid IN (SELECT id FROM passages WHERE folder = ?)", [folder])
        self._database.execute("DELETE FROM passages WHERE folder = ?", [folder])
        return bool(self._database.execute("DELETE FROM entries WHERE folder = ?", [folder]).rowcount)

    def _update(self, folder: str, stamp: str) -> bool:
        """True if the entry had text in the index, and may no longer hold any."""
        entry = Entry(self._library.path / folder)
        try:
            found, problem = passages(entry), missing_text(entry)
        except CatError as error:
            found, problem = [], f"it was not searched: {error}"
        digest = hashlib.sha256(msgspec.json.encode([found, problem])).digest()
        # Writing keywords or a licence changes an entry's stamp and none of its words.
        restamp = "UPDATE entries SET stamp = ? WHERE folder = ? AND digest = ?"
        if self._database.execute(restamp, [stamp, folder, digest]).rowcount:
            return False
        replaced = self._delete(folder)
        title = found[0].heading if found else ""
        self._database.execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?)", [folder, stamp, title, digest, problem])
        rows = [(folder, *msgspec.structs.astuple(passage)) for passage in found]
        self._database.executemany("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
        first = self._database.execute("SELECT min(id) FROM passages WHERE folder = ?", [folder]).fetchone()[0]
        words = [(first + n, fold(title), fold(one.heading), fold(one.text)) for n, one in enumerate(found)]
        self._database.executemany("INSERT INTO words (rowid, title, heading, text) VALUES (?, ?, ?, ?)", words)
        return replaced and entry.kind == "referenced"

    def problems(self) -> list[tuple[str, str]]:
        return self._database.execute("SELECT folder, problem FROM entries WHERE problem NOT NULL").fetchall()

    def matches(self, expression: str, folders: list[str] | None) -> Iterator[Match]:
        """Best first, within `folders` if they are given."""
        within, values = "", [expression]
        if folders is not None:
            within = "AND +rowid IN (SELECT id FROM passages WHERE folder IN (SELECT value FROM json_each(?)))"
            values.append(msgspec.json.encode(folders).decode())
        ranking = f"SELECT rowid, -{_SCORE} FROM words WHERE words MATCH ? {within} ORDER BY 2 DESC"
        fetch = "SELECT title, passages.* FROM passages JOIN entries USING (folder) WHERE id = ?"
        for number, score in self._database.execute(ranking, values):
            title, _, folder, *fields = self._database.execute(fetch, [number]).fetchone()
            yield Match(number, score, folder, title, Passage(*fields))

    def spans(self, match: Match, column: str, terms: list[str]) -> list[list[Span]]:
        """For each term, where it stands in the passage's heading or text."""
        marking = f"SELECT highlight(words, {_COLUMNS[column]}, char(1), char(2)) FROM words(?) WHERE rowid = ?"
        original = unfolder(getattr(match.passage, column))
        spans = []
        for term in terms:
            (marked,) = self._database.execute(marking, [term, match.id]).fetchone() or ("",)
            folded = [(one.start() - 2 * n, len(one[1])) for n, one in enumerate(_MARKED.finditer(marked))]
            spans.append([(original(start), original(start + length - 1) + 1) for start, length in folded])
        return spans


def consult(library: Library, ask: Callable[[Index], Answer], rebuild: bool = False) -> Answer:
    """Put a question to the index once it is up to date. `ask` may be called again, with a new index."""
    with contextlib.ExitStack() as stack:
        # The second try is for an index that is damaged. One that cannot be written fails both.
        with contextlib.suppress(OSError, sqlite3.DatabaseError):
            path = library.cache(FILE)
            stack.enter_context(locked(path.parent))
            if not rebuild:
                with contextlib.suppress(sqlite3.DatabaseError):
                    return _answer(sqlite3.connect(path), library, ask)
            _discard(path)
            return _answer(sqlite3.connect(path), library, ask)
        return _answer(_private_copy(None if rebuild else library.path / CACHES / FILE, library), library, ask)


def _answer(database: sqlite3.Connection, library: Library, ask: Callable[[Index], Answer]) -> Answer:
    with contextlib.closing(database):
        index = Index(database, library)
        index.refresh()
        return ask(index)


def _discard(path: Path) -> None:
    path.unlink(missing_ok=True)
    path.with_name(f"{path.name}-journal").unlink(missing_ok=True)


def _private_copy(path: Path | None, library: Library) -> sqlite3.Connection:
    """For a library that we cannot write to: a database that SQLite deletes on closing, begun from its index."""
    database = sqlite3.connect("")
    try:
        if path:
            with contextlib.closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as stored:
                stored.backup(database)
            Index(database, library).refresh()
    except sqlite3.DatabaseError:
        database.close()
        return sqlite3.connect("")
    return database


def purge(library: Library) -> None:
    """Take out the text of entries that have gone, if there is an index."""
    if (library.path / CACHES / FILE).exists():
        consult(library, lambda index: None)
