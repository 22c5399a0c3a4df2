"""Listing, reading, searching and checking quotations."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from cat.api.area import Area, Pathname
from cat.errors import CatError, NothingToCheckError, as_cat_errors

if TYPE_CHECKING:
    from cat.browse.cite import Check, Place
    from cat.browse.listing import Listed
    from cat.browse.reading import Excerpt
    from cat.browse.scope import Scope
    from cat.browse.search import Hit, Results
    from cat.browse.showing import Contents, Section
    from cat.entry.entry import Entry
    from cat.entry.library import Library
    from cat.entry.status import Status

Entries = str | Sequence[str] | None
"""One entry's name, or several; None for all."""

SNIPPET_CHARACTERS = 220


class Scoped(Area):
    _with_withheld = True
    """A library's own users may read what it does not publish."""

    def _named(self, entry: str) -> tuple[Library, Entry, Status]:
        from cat.entry.status import Statuses

        library, found = self._workspace.entry(entry, self._library)
        return library, found, Statuses(library).of(found)

    def _scope(self, entries: Entries = None) -> Scope:
        from cat.browse.scope import Scope

        workspace = self._workspace
        named = [self._named(name) for name in ([entries] if isinstance(entries, str) else entries or ())]
        libraries = list(dict.fromkeys(one[0] for one in named)) or workspace.libraries_to_use(self._library)
        return Scope(libraries, workspace.limits, [one[1] for one in named], self._with_withheld)


class Browse(Scoped):
    @as_cat_errors()
    def entries(self) -> list[Listed]:
        from cat.browse.listing import listing

        return [row for library in self._workspace.libraries(self._library) for row in listing(library)]

    @as_cat_errors()
    def contents(self, entry: str) -> Contents:
        from cat.browse import showing

        return showing.contents(*self._named(entry))

    @as_cat_errors()
    def section(self, entry: str, name: str, start: int = 0, max_chars: int | None = None) -> Section:
        """`name` is the section's id, number or title."""
        from cat.browse import reading, showing

        library, found, status = self._named(entry)
        return showing.section(library, found, name, reading.Window(start, max_chars), status)

    @as_cat_errors()
    def read(
        self,
        entry: str,
        name: str | None = None,
        page: int | str | None = None,
        rows: int | str | None = None,
        start: int = 0,
        max_chars: int | None = None,
    ) -> Section | Excerpt:
        """A section, table, figure or sheet by `name`, or pages, or rows. A cut answer's `next` is a `start`."""
        from cat.browse import reading, showing
        from cat.workers.lazy import LazyWorker

        (library, found, status), window = self._named(entry), reading.Window(start, max_chars)
        if page is not None:
            if name is not None or rows is not None:
                raise CatError("a page and a part were both named; name one or the other")
            return reading.pages(found, str(page), window, status)
        if found.kind == "tabular" or rows is not None:
            with LazyWorker(self._workspace.limits) as worker:
                return reading.rows(library, found, worker, name, None if rows is None else str(rows), window, status)
        if name is None:
            raise CatError(f"name a section, table, figure or page of {found.slug}; its contents list them")
        excerpt = None if showing.has_section(found, name) else reading.item(found, name, window, status)
        return excerpt or showing.section(library, found, name, window, status)

    @as_cat_errors()
    def picture(self, entry: str, name: str | None = None, page: int | str | None = None) -> bytes:
        """A PNG of a page, or of something like "Figure 2", "Table 1" or "doubt 3". It needs the source."""
        from cat.browse import pictures
        from cat.drawing import Drawing

        library, found, _ = self._named(entry)
        with Drawing(self._workspace.limits) as drawing:
            if name is not None and page is None:
                return pictures.of_item(drawing, library, found, name)
            if name is None and page is not None:
                return pictures.of_page(drawing, library, found, str(page))
        raise CatError("a picture is of a page or of a named figure, table or doubt; give one of the two")

    def search(self, query: str, limit: int = 10, entry: Entries = None, **options: Any) -> list[Hit]:
        """The hits of `search_results`, whose options it takes."""
        try:
            return self.search_results(query, limit, entry, **options).hits
        except NothingToCheckError as error:
            self.notes.append(str(error))
            return []

    @as_cat_errors()
    def search_results(
        self,
        query: str,
        limit: int = 10,
        entry: Entries = None,
        every: bool = False,
        rebuild: bool = False,
        snippet_chars: int = SNIPPET_CHARACTERS,
    ) -> Results:
        """`every` lists each occurrence, whatever the limit."""
        from cat.browse import search

        options = search.Options(max(limit, 0), every, rebuild, snippet_chars)
        results = search.search(self._scope(entry), query, options)
        self.notes += results.problems
        return results

    @as_cat_errors()
    def cite(self, quotation: str, entry: Entries = None) -> Check:
        """A quotation that is not there is an answer, not an error."""
        return self._checked([quotation], entry)[0]

    @as_cat_errors()
    def cite_draft(self, draft: Pathname, entry: Entries = None) -> list[Check]:
        """Check each quotation in a Markdown file."""
        from rungs.decoding import decode

        return self.cite_markdown(decode((self._root / draft).read_bytes()), entry)

    @as_cat_errors()
    def cite_markdown(self, markdown: str, entry: Entries = None) -> list[Check]:
        from cat.browse.cite.draft import quotations

        quoted = list(quotations(markdown.replace("\r\n", "\n")))
        checks = self._checked([text for _, text in quoted], entry)
        for (line, _), check in zip(quoted, checks, strict=True):
            check.line = line
        return checks

    @as_cat_errors()
    def marked_page(self, place: Place) -> bytes:
        """A PNG of the page on which a quotation starts, with its lines marked."""
        from cat.drawing import Drawing

        library, entry, _ = self._named(str(place.folder))
        if not place.lines:
            raise CatError(f"{place.entry} does not record where on a page these words are printed, so none is drawn")
        page = place.lines[0].page
        with Drawing(self._workspace.limits) as drawing:
            return drawing.page(library, entry, page, marks=[line.box for line in place.lines if line.page == page])

    def _checked(self, quotations: list[str], entries: Entries) -> list[Check]:
        from cat.browse import cite

        checks = cite.check(self._scope(entries), quotations)
        self.notes += checks[0].problems if checks else []
        return checks
