"""Pieces for a retrieval pipeline. None crosses a section, and each says where it came from."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator

import msgspec

from cat.browse.pieces import pieces
from cat.browse.places import Places, citation
from cat.browse.texts import own_heading, source_text, with_paths
from cat.entry.entry import Entry, SectionInfo
from cat.entry.locations import Location
from cat.files import sha256

LONGEST = 2000
"""About 500 tokens of English, which the common embedding models all take."""
_TABLE = re.compile(r"^(\|.*\n\|(?: *:?-+:? *\|)+)(?:\n\|.*)*", re.M)


class Chunk(msgspec.Struct, gc=False):
    id: str
    """Made from the entry, headings and text, so it outlasts a new edition that renumbers the sections."""
    entry: str
    title: str
    section: str
    headings: list[str]
    pages: list[int]
    """Physical pages or slides. Where lines were not located, all of the section's."""
    page_labels: list[str | None]
    citation: str
    start: int
    end: int
    table_header: str | None
    """The header row, if the text begins part of the way down a table."""
    text: str


def chunks(entry: Entry, longest: int = LONGEST) -> Iterator[Chunk]:
    places, title = Places(entry), entry.title
    seen: Counter[str] = Counter()
    for section, headings in with_paths(entry):
        text = source_text(entry, section)
        tables = list(_TABLE.finditer(text))
        for start, end in pieces(text, longest):
            digest = sha256(msgspec.json.encode([headings, text[start:end]]))[:16]
            seen[digest] += 1
            first, last = (places.locator.locate(section, text, offset) for offset in (start, end - 1))
            pages = _pages(places, section, first, start, end)
            while tables and tables[0].end() <= start:
                tables.pop(0)
            yield Chunk(
                id=f"{entry.slug}:{digest}{f'-{seen[digest]}' if seen[digest] > 1 else ''}",
                entry=entry.slug,
                title=title,
                section=section.id,
                headings=headings,
                pages=pages,
                page_labels=[places.labels.get(page) for page in pages],
                citation=citation(title, own_heading(section), _spanning(first, last)),
                start=start,
                end=end,
                table_header=tables[0][1] if tables and tables[0].start() < start else None,
                text=text[start:end],
            )


def _pages(places: Places, section: SectionInfo, first: Location, start: int, end: int) -> list[int]:
    if first.unit not in ("page", "slide") or first.page is None:
        return []
    origins = places.locator.origins(section)
    begin, stop = (bisect_left(origins, offset, key=lambda origin: origin.offset) for offset in (start, end))
    later = {origin.page for origin in origins[begin:stop] if origin.page is not None}
    return sorted({*range(first.page, (first.page_end or first.page) + 1), *later})


def _spanning(first: Location, last: Location) -> Location:
    runs_on = first.page is not None and last.page is not None and last.page > first.page
    return msgspec.structs.replace(first, page_end=last.page) if runs_on else first
