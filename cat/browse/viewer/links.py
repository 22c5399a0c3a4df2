"""The Links tab: what an entry refers to and what refers to it, with a quoted line and a place at each end."""

import re
from functools import lru_cache
from urllib.parse import quote

from msgspec import Struct

from cat.browse.links import End, Reference
from cat.browse.places import Places
from cat.browse.viewer.markup import inline
from cat.browse.viewer.rendering import HOME
from cat.entry.entry import Entry
from cat.errors import CatError
from rungs.document.reader import read_markdown

ENTRIES_REMEMBERED = 256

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


class LinkEnds:
    def __init__(self, homes: dict[str, tuple[str, str]]) -> None:
        """`homes` has, by slug, each entry's folder in the library and its name in the site."""
        self._homes = homes
        self._opened = lru_cache(ENTRIES_REMEMBERED)(self._open)

    def shown(self, links: list[Reference], outward: bool) -> list[ShownLink]:
        rows = []
        for link in links:
            source, target = self._end(link.source), self._end(link.target)
            here, there = (source, target) if outward else (target, source)
            rows.append(ShownLink(link.identifier, here, there, link.confidence))
        return rows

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
        place = places and ((end.page and places.page(end.page)) or (section and places.whole(section)))
        if section and end.line is not None:
            page = f"text.html{f'?at={end.page}' if end.page else ''}#{quote(section.id)}"
        else:
            page = HOME + (f"#{quote(section.id)}" if section else "")
        href = f"../{quote(self._homes[end.entry][1])}/{page}"
        return ShownEnd(title, href, str(place or ""), None if end.line is None else _quoted(end.line))


def _quoted(line: str) -> str:
    """A link keeps its line as the entry stores it, so a table's row comes with its bars."""
    cells = (read_markdown(cell.strip()) for cell in _BAR.split(line))
    return " · ".join(" ".join(inline(block.text, block.marks) for block in cell) for cell in cells if cell)
