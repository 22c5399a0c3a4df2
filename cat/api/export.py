"""What is made from a library: exports, queries, keywords and working documents. And taking an entry out of one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING, Literal, get_args

from cat.api.area import Pathname
from cat.api.browse import Entries, Scoped
from cat.errors import CatError, NothingToCheckError, as_cat_errors

if TYPE_CHECKING:
    from rdflib.query import Result

    from cat.browse.export.chunks import Chunk
    from cat.browse.folio.seed import Seeded
    from cat.browse.removal import Removal
    from cat.entry.library import Library

Format = Literal["turtle", "nquads", "jsonld", "chunks", "csv", "markdown", "bibtex", "csl-json"]

CHUNK_CHARACTERS = 2000
"""About 500 tokens of English, which the common embedding models all take."""
FEWEST_CHARACTERS = 20


class Export(Scoped):
    @as_cat_errors()
    def export(
        self, form: Format, out: Pathname | IO[bytes], max_chars: int = CHUNK_CHARACTERS, entry: Entries = None
    ) -> None:
        """`out` is a file, a binary stream, or for `csv` and `markdown` a folder."""
        from cat.browse.export import export

        if form not in get_args(Format):
            raise CatError(f"{form!r} is not a format; choose one of {', '.join(get_args(Format))}")
        target = self._root / out if isinstance(out, str | Path) else out
        self.notes += export(self._scope(entry), form, target, max(max_chars, FEWEST_CHARACTERS))

    def chunks(self, max_chars: int = CHUNK_CHARACTERS, entry: Entries = None) -> Iterator[Chunk]:
        """One at a time, as `export` writes them."""
        from cat.browse.export import every_chunk

        with as_cat_errors():
            yield from every_chunk(self._scope(entry), max(max_chars, FEWEST_CHARACTERS), self.notes)

    @as_cat_errors()
    def query(self, sparql: str) -> Result:
        from cat.browse.export.sparql import query

        return query(self._workspace.libraries_to_use(self._library), sparql, self.notes)

    def write_keywords(self) -> list[str]:
        """Return the slugs whose keywords changed."""
        return [slug for slugs in self.keywords_by_library(write=True).values() for slug in slugs]

    @as_cat_errors()
    def keywords_by_library(self, write: bool = False) -> dict[str, list[str]]:
        """The slugs whose keywords are out of date, or with `write` were."""
        from cat.browse import keywords

        return {home.name: keywords.write(home) if write else keywords.stale(home) for home in self._stocked()}

    def _stocked(self) -> list[Library]:
        libraries = self._workspace.libraries(self._library)
        if not any(library.entries() for library in libraries):
            raise NothingToCheckError("there is no entry; promote one with `cat ingest FILE --promote`")
        return libraries

    @as_cat_errors()
    def seed_folio(
        self, entry: str, slug: str, title: str | None = None, authors: Sequence[str] = (), force: bool = False
    ) -> Seeded:
        from cat.browse.folio.seed import seed

        library, found, _ = self._named(entry)
        return seed(self._workspace.root, library, found, slug, title, authors, force)

    @as_cat_errors()
    def check_folio(self, *slugs: str, write: bool = False) -> dict[str, list[str]]:
        """Each working document's drift, by slug."""
        from cat.browse.folio import drift

        if not (documents := drift.documents(self._workspace.root, slugs)):
            raise NothingToCheckError("there is no working document; start one with `cat folio:seed`")
        return {path.name: drift.drift(path, write) for path in documents}

    @as_cat_errors()
    def removal(self, entry: str) -> Removal:
        """What `remove` would take. Changes nothing."""
        from cat.browse import removal

        library, found = removal.removable(self._workspace, entry, self._library)
        return removal.Removal(found.slug, library.name, removal.what_would_go(library, found), removed=False)

    @as_cat_errors()
    def remove(self, entry: str, authored_work: Sequence[str] = ()) -> Removal:
        """An entry with authored work is removed only if `authored_work` is what `removal` says of it."""
        from cat.browse import removal

        workspace = self._workspace
        library, found = removal.removable(workspace, entry, self._library)
        self.notes += removal.remove(library, found, list(authored_work), workspace.limits)
        return removal.Removal(found.slug, library.name, list(authored_work), removed=True)
