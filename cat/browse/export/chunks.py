"""Pieces for a retrieval pipeline. None crosses a section, and each says where it came from."""

from collections import Counter
from collections.abc import Iterator

import msgspec

from cat.browse.paged_text import PagedText, Turn
from cat.browse.places import Places, citation
from cat.browse.texts import own_heading, with_paths
from cat.entry.content import Content
from cat.entry.entry import Entry
from cat.entry.identity import SourceState
from cat.entry.locations import Location
from cat.files import sha256
from rungs.document.blocks import Doubt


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
    """The header row, if the chunk begins part of the way down a table."""
    text: str
    page_turns: list[Turn]
    doubts: list[Doubt]
    source_state: SourceState


def chunks(entry: Entry, longest: int, state: SourceState = "current") -> Iterator[Chunk]:
    places, content, title = Places(entry), Content(entry), entry.title
    seen: Counter[str] = Counter()
    for section, headings in with_paths(entry):
        whole = PagedText.of_section(content, section)
        for start, end in whole.cuts(longest):
            digest = sha256(msgspec.json.encode([headings, whole.body.text[start:end]]))[:16]
            seen[digest] += 1
            part = whole.part(start, end, longest)
            location = content.locator.among(part.body.origins[:1], section, "", len(part.body.text))
            turns = part.turns(places.labels) if location.unit in ("page", "slide") else []
            pages = sorted({turn.page for turn in turns}) or _all_pages(location)
            yield Chunk(
                id=f"{entry.slug}:{digest}{f'-{seen[digest]}' if seen[digest] > 1 else ''}",
                entry=entry.slug,
                title=title,
                section=section.id,
                headings=headings,
                pages=pages,
                page_labels=[places.labels.get(page) for page in pages],
                citation=citation(title, own_heading(section), places.page(pages[0], pages[-1]) if pages else location),
                start=start,
                end=end,
                table_header=whole.header_over(start),
                text=part.body.text,
                page_turns=turns,
                doubts=whole.body.doubts_on(start, end),
                source_state=state,
            )


def _all_pages(location: Location) -> list[int]:
    if location.unit not in ("page", "slide") or location.page is None:
        return []
    return list(range(location.page, (location.page_end or location.page) + 1))
