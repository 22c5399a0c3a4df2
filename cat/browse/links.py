"""What an entry refers to and cites in other entries, and the reverse, as it may be shown and published."""

from collections import defaultdict
from functools import cache, cached_property

from msgspec import Struct

from cat.browse.texts import without_heading_marks
from cat.entry import links
from cat.entry.entry import Entry
from cat.entry.library import Library
from cat.entry.withheld import Withheld


class End(Struct):
    entry: str
    section: str | None
    page: int | None
    line: str | None
    """The evidence. None if the entry is withheld."""


class Reference(Struct):
    identifier: str
    """Empty if both entries are withheld."""
    source: End
    target: End
    confidence: float | None


class Links:
    def __init__(self, library: Library, only: str | None = None) -> None:
        """With `only`, just that entry's links are kept."""
        self._library, self._withheld = library, Withheld(library)
        self._outgoing: defaultdict[str, list[Reference]] = defaultdict(list)
        self._incoming: defaultdict[str, list[Reference]] = defaultdict(list)
        self._cites: defaultdict[str, list[Reference]] = defaultdict(list)
        self._cited_by: defaultdict[str, list[Reference]] = defaultdict(list)
        quotable = cache(self._quotable)
        for mention, definition in links.pairs(library, only):
            slugs = mention.entry, definition.entry
            if slugs[0] == slugs[1] or None in map(quotable, slugs):
                continue
            source, target = (
                End(
                    node.entry,
                    node.section,
                    node.page,
                    without_heading_marks(node.line_text) if quotable(node.entry) else None,
                )
                for node in (mention, definition)
            )
            name = definition.identifier if quotable(target.entry) else mention.span if quotable(source.entry) else ""
            if mention.cites:
                reference = Reference(
                    mention.span if quotable(source.entry) else "", source, target, mention.confidence
                )
                self._cites[source.entry].append(reference)
                self._cited_by[target.entry].append(reference)
                continue
            reference = Reference(name, source, target, mention.confidence)
            self._outgoing[source.entry].append(reference)
            self._incoming[target.entry].append(reference)

    @cached_property
    def _entries(self) -> dict[str, Entry]:
        return {entry.slug: entry for entry in self._library.entries()}

    def _quotable(self, slug: str) -> bool | None:
        """None of an entry that has gone since the links were made."""
        entry = self._entries.get(slug)
        return None if entry is None else entry.kind != "referenced" and not self._withheld.covers(entry)

    def refers_to(self, slug: str) -> list[Reference]:
        return sorted(self._outgoing[slug], key=lambda link: _order(link.target, link))

    def referred_to_by(self, slug: str) -> list[Reference]:
        return sorted(self._incoming[slug], key=lambda link: _order(link.source, link))

    def cites(self, slug: str) -> list[Reference]:
        """Each of its references that names an entry, and each mark in its text that points to one of those."""
        return sorted(self._cites[slug], key=lambda link: (link.target.entry, link.source.page or 0))

    def cited_by(self, slug: str) -> list[Reference]:
        return sorted(self._cited_by[slug], key=lambda link: (link.source.entry, link.source.page or 0))


def _order(other: End, link: Reference) -> tuple[str, str, int, str]:
    return other.entry, link.identifier, link.source.page or 0, link.source.section or ""
