"""The Links tab: what an entry refers to and what refers to it, with a quoted line and a place at each end."""

import re
from functools import lru_cache
from urllib.parse import quote, urlencode

from msgspec import Struct

from cat.browse.links import End, Links, Reference
from cat.browse.places import Places
from cat.browse.texts import own_heading
from cat.browse.viewer.markup import inline
from cat.browse.viewer.rendering import HOME, within
from cat.entry.entry import Entry
from cat.entry.library import Library
from cat.errors import CatError
from rungs.document.blocks import AnyBlock
from rungs.document.reader import read_markdown

ENTRIES_REMEMBERED = 256
QUOTED_IN_ADDRESS = 80
"""Characters: enough to find the line by."""

_BAR = re.compile(r"(?<!\\)\||\t")


class ShownEnd(Struct):
    title: str
    href: str
    place: str
    line: str | None
    """As HTML. None if the entry is withheld."""


class ShownLink(Struct):
    identifier: str
    here: ShownEnd
    there: ShownEnd
    confidence: float | None


class LinkTables:
    def __init__(self, library: Library, homes: dict[str, tuple[str, str]]) -> None:
        """`homes` has, by slug, each entry's folder in the library and its name in the site."""
        self._links, self._homes = Links(library), homes
        self._opened = lru_cache(ENTRIES_REMEMBERED)(self._open)

    def references(self, slug: str) -> dict[str, list[Reference]]:
        """By the name of their table. Empty tables are left out."""
        links = self._links
        kinds = {
            "Cites": links.cites,
            "Cited by": links.cited_by,
            "Refers to": links.refers_to,
            "Referred to by": links.referred_to_by,
        }
        return {name: found for name, find in kinds.items() if (found := find(slug))}

    def shown(self, slug: str) -> dict[str, list[ShownLink]]:
        return {name: [self._row(link, slug) for link in links] for name, links in self.references(slug).items()}

    def _row(self, link: Reference, slug: str) -> ShownLink:
        here, there = (link.source, link.target) if link.source.entry == slug else (link.target, link.source)
        return ShownLink(link.identifier, self._end(here), self._end(there), link.confidence)

    def _open(self, slug: str) -> tuple[str, Places | None]:
        """The other entry's own page says that it is damaged."""
        entry = Entry(self._homes[slug][0])
        try:
            return entry.title, Places(entry)
        except CatError:
            return slug, None

    def _end(self, end: End) -> ShownEnd:
        title, places = self._opened(end.entry)
        section = places.sections.get(end.section or "") if places else None
        place = within(places.page(end.page) if places and end.page else None) or (section and own_heading(section))
        cells = [] if end.line is None else _cells(end.line)
        page = HOME
        if section and end.line is not None:
            words = " ".join(block.text for cell in cells for block in cell)[:QUOTED_IN_ADDRESS]
            page = f"text.html?{urlencode(({'at': end.page} if end.page else {}) | {'quote': words})}"
        href = f"../{quote(self._homes[end.entry][1])}/{page}" + (f"#{quote(section.id)}" if section else "")
        line = " · ".join(" ".join(inline(block.text, block.marks) for block in cell) for cell in cells)
        return ShownEnd(title, href, place or "", None if end.line is None else line)


def _cells(line: str) -> list[list[AnyBlock]]:
    """A link keeps its line as the entry stores it, so a table's row comes with its bars."""
    return [blocks for cell in _BAR.split(line) if (blocks := read_markdown(cell.strip()))]
