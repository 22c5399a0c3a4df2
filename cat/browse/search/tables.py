"""The tables of the search index: putting an entry's passages in, taking them out, and looking words up."""

import math
import sqlite3
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec
import Stemmer

from cat.browse.folding import fold
from cat.browse.search import ranking
from cat.browse.search.passages import SEAM, Passage
from cat.browse.search.query import Term
from cat.browse.search.ranking import ENTRY_SHIFT, HEADING_WEIGHT, PAGE_SHIFT
from cat.browse.search.words import stems

LAYOUT = 6
"""Raise this when the tables, the passages or the folding change."""
# Deleting a passage folds and stems it again, and must get the words that were put in.
_VERSION = zlib.crc32(f"{LAYOUT} {unicodedata.unidata_version} {Stemmer.version()}".encode()) >> 1
_TABLES = f"""
BEGIN;
CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT, folder TEXT UNIQUE, stamp, passages, title, digest, newest, problem, awaits
);
CREATE INDEX with_problems ON entries (id) WHERE problem NOT NULL;
CREATE TABLE passages (id INTEGER PRIMARY KEY, previous INTEGER, next INTEGER, record BLOB);
CREATE VIRTUAL TABLE stemmed USING fts5 (heading, text, context, content = '', tokenize = ascii);
CREATE VIRTUAL TABLE exact USING fts5 (heading, text, seam, content = '', tokenize = ascii);
PRAGMA user_version = {_VERSION};
COMMIT;
"""
_MOST_ON_A_PAGE = 1 << PAGE_SHIFT - 1
_DECODER = msgspec.json.Decoder(Passage)


class Tables:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        # What is deleted is overwritten, not left in free pages.
        database.execute("PRAGMA secure_delete = ON")
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version == 0:
            database.executescript(_TABLES)
        elif version != _VERSION:
            raise sqlite3.DatabaseError("another release wrote the index")

    def insert(self, entry: int, passages: list[Passage], records: list[bytes]) -> None:
        numbers = list(_numbers(entry, passages))
        rows = zip(numbers, [None, *numbers], [*numbers[1:], None], records, strict=False)
        self.database.executemany("INSERT INTO passages VALUES (?, ?, ?, ?)", rows if passages else [])
        # FTS5 starts a new segment whenever the numbers go down.
        self._write_words(None, sorted(zip(numbers, passages, strict=True), key=lambda pair: pair[0]))

    def delete(self, entry: int) -> list[Passage]:
        """Return what it held. Its words stay in the file until `scrub`."""
        rows = self.database.execute("SELECT id, record FROM passages WHERE id BETWEEN ? AND ?", _range(entry))
        self._write_words("delete", held := [(number, _decoded(record)) for number, record in rows])
        self.database.execute("DELETE FROM passages WHERE id BETWEEN ? AND ?", _range(entry))
        self.database.execute("DELETE FROM entries WHERE id = ?", [entry])
        return [passage for _, passage in held]

    def _write_words(self, command: str | None, passages: Iterable[tuple[int, Passage]]) -> None:
        for number, passage in passages:
            whole = passage.body.text
            heading, text = fold(f"{passage.above}\n{whole[: passage.opening]}"), fold(whole[passage.opening :])
            seam = fold(whole[-SEAM:] + passage.onward) if passage.onward else ""
            context = [*stems(fold(passage.context)), *(label.token for label in passage.labels)]
            self.database.execute(
                "INSERT INTO stemmed (stemmed, rowid, heading, text, context) VALUES (?, ?, ?, ?, ?)",
                [command, number, " ".join(stems(heading)), " ".join(stems(text)), " ".join(context)],
            )
            self.database.execute(
                "INSERT INTO exact (exact, rowid, heading, text, seam) VALUES (?, ?, ?, ?, ?)",
                [command, number, heading, text, seam],
            )

    def scrub(self) -> None:
        """FTS5 only marks a deleted word as gone; merging its segments is what takes the word out."""
        for table in ("stemmed", "exact"):
            self.database.execute(f"INSERT INTO {table} ({table}) VALUES ('optimize')")

    def passage(self, number: int) -> Passage:
        return _decoded(self._row("record", number)[0])

    def neighbours(self, number: int) -> tuple[int | None, int | None]:
        """The numbers of the passages before and after it in its entry."""
        previous, following = self._row("previous, next", number)
        return previous, following

    def _row(self, columns: str, number: int) -> Any:
        if not (row := self.database.execute(f"SELECT {columns} FROM passages WHERE id = ?", [number]).fetchone()):
            raise sqlite3.DatabaseError("a passage is missing")
        return row

    def count(self, term: Term, entries: Sequence[int] | None = None) -> int:
        return sum(count for (count,) in self._select("count(*)", term, entries))

    def holders(self, term: Term, entries: Sequence[int] | None) -> list[int]:
        return [number for (number,) in self._select("rowid", term, entries)]

    def strengths(
        self, term: Term, entries: Sequence[int] | None, pages: Iterable[int] | None, holding: int, among: int
    ) -> dict[int, float]:
        """BM25's weight for how often each passage has the term, or 0 if only its context or seam has it.

        `holding` of the `among` passages in the library have the term. With `pages`, only those are read.
        """
        # FTS5 multiplies by its own rarity, which is next to nothing for a word in half the passages.
        rarity = math.log((among - holding + 0.5) / (holding + 0.5))
        columns = f"rowid, bm25({_table(term)}, {HEADING_WEIGHT}, 1, 0) / {-rarity if rarity > 0 else -1e-6}"
        return dict(self._select(columns, term, entries, pages))

    def _select(
        self, columns: str, term: Term, entries: Sequence[int] | None, pages: Iterable[int] | None = None
    ) -> list[Any]:
        phrase = " ".join(term.words).replace('"', " ")
        query = f"SELECT {columns} FROM {_table(term)}(?) WHERE rowid BETWEEN ? AND ?"
        if pages is not None:
            query += f" AND rowid >> {PAGE_SHIFT} IN (SELECT value FROM json_each(?))"
        chosen = [] if pages is None else [msgspec.json.encode(list(pages)).decode()]
        ranges = [(0, 2**63 - 1)] if entries is None else map(_range, entries)
        expression = f'"{phrase}"{"*" * term.prefix}'
        return [row for ends in ranges for row in self.database.execute(query, [expression, *ends, *chosen])]


def _table(term: Term) -> str:
    return "exact" if term.exact else "stemmed"


def _range(entry: int) -> tuple[int, int]:
    return entry << ENTRY_SHIFT, (entry + 1 << ENTRY_SHIFT) - 1


def _decoded(record: bytes) -> Passage:
    try:
        return _DECODER.decode(record)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise sqlite3.DatabaseError(error) from None


def _numbers(entry: int, passages: list[Passage]) -> Iterator[int]:
    """A passage that is on no page counts as a page by itself."""
    pages: dict[object, int] = {}
    placed: Counter[object] = Counter()
    for position, passage in enumerate(passages):
        at = passage.location
        on_page = at and at.unit in ("page", "slide") and not at.page_end and placed[at.page] < _MOST_ON_A_PAGE
        key = at.page if at and on_page else f"passage {position}"
        yield ranking.number(entry, pages.setdefault(key, len(pages)), placed[key], passage.minor)
        placed[key] += 1
