"""Listing, reading, searching and exporting."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cat.api.area import Area, Pathname
from cat.errors import as_cat_errors

if TYPE_CHECKING:
    from rdflib.query import Result

    from cat.browse.export import Format
    from cat.browse.listing import Listed
    from cat.browse.search import Hit
    from cat.browse.showing import Contents, Section


class Browse(Area):
    @as_cat_errors()
    def entries(self) -> list[Listed]:
        from cat.browse.listing import listing

        return [row for library in self._workspace.libraries(self._library) for row in listing(library)]

    @as_cat_errors()
    def contents(self, entry: str) -> Contents:
        from cat.browse import showing

        return showing.contents(*self._workspace.entry(entry, self._library))

    @as_cat_errors()
    def section(self, entry: str, name: str) -> Section:
        """`name` is the section's id, number or title."""
        from cat.browse import showing

        return showing.section(*self._workspace.entry(entry, self._library), name)

    @as_cat_errors()
    def search(self, query: str, limit: int = 10) -> list[Hit]:
        from cat.browse import search

        results = search.search(self._workspace.libraries(self._library), query, limit)
        self.notes += results.problems
        return results.hits

    @as_cat_errors()
    def write_keywords(self) -> list[str]:
        """Return the slugs whose keywords changed."""
        from cat.browse import keywords

        return [slug for library in self._workspace.libraries(self._library) for slug in keywords.write(library)]

    @as_cat_errors()
    def export(self, form: Format, out: Pathname, max_chars: int = 2000) -> None:
        from cat.browse.export import export

        self.notes += export(self._workspace.libraries(self._library), form, self._root / out, max_chars)

    @as_cat_errors()
    def query(self, sparql: str) -> Result:
        from cat.browse.export.sparql import query

        return query(self._workspace.libraries(self._library), sparql, self.notes)
