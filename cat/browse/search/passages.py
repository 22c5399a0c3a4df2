"""Everything in an entry that a search can find."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from cat.browse.pieces import pieces
from cat.browse.texts import DAMAGE, caption_line, damaged_records, own_heading, require_text, source_text
from cat.entry.entry import Entry, Json
from cat.errors import DamagedFileError

LONGEST = 20_000
"""A longer section is searched in parts: words further apart than this have little to do with each other."""

Kind = Literal["title", "section", "caption", "summary", "description", "headers", "member", "outline"]


class Passage(Struct, gc=False):
    kind: Kind
    heading: str
    text: str
    section: str | None = None
    start: int = 0
    """Where in its section's body the text begins."""
    page: int | None = None
    state: str | None = None
    """For what somebody wrote about the source: draft, confirmed or stale."""

    def __post_init__(self) -> None:
        require_text(self.heading, self.text)


def passages(entry: Entry) -> list[Passage]:
    try:
        return [Passage("title", entry.title, _identity(entry)), *_paged(entry), *_unpaged(entry), *_written(entry)]
    except DAMAGE:
        raise DamagedFileError(damaged_records(entry)) from None


def _identity(entry: Entry) -> str:
    identity = entry.description.get("identity") or {}
    facts = [value for key, value in identity.items() if key != "title" and isinstance(value, str)]
    return " · ".join([*facts, entry.source.get("file") or entry.slug])


def _paged(entry: Entry) -> Iterator[Passage]:
    captions = entry.structure.get("figures") or []
    for section in entry.sections:
        text = source_text(entry, section)
        for part, (start, end) in enumerate(list(pieces(text, LONGEST)) or [(0, 0)]):
            yield Passage("section", "" if part else own_heading(section), text[start:end], section.id, start)
        first, last = section.page_start or 0, section.page_end or 0
        captions = [one for one in captions if not (first <= one["page"] <= last and _holds(text, one["title"]))]
    # Most captions stand in a section's text, and are found there.
    for caption in captions:
        yield Passage("caption", "", caption_line(caption), page=caption["page"])


def _holds(text: str, caption: str) -> bool:
    return caption in text or caption in text.replace("\n", " ")


def _unpaged(entry: Entry) -> Iterator[Passage]:
    described = entry.description
    if entry.kind == "tabular":
        for sheet in described.get("sheets", []):
            yield Passage("headers", sheet["name"], " | ".join(sheet["headers"]))
    elif entry.kind == "archive":
        yield from (Passage("member", "", member["path"]) for member in described["entries"])
    elif entry.kind == "referenced":
        yield from (Passage("outline", "", row["title"], page=row["page"]) for row in described.get("outline", []))


def _written(entry: Entry) -> Iterator[Passage]:
    """Summaries and descriptions, unless a person has rejected them."""
    from cat.entry import datasets, narrative
    from cat.entry.pictures import Pictures
    from cat.entry.summaries import Summaries

    def standing(holder: Json) -> list[Json]:
        return [one for one in narrative.written(holder.get("narrative")) if one["state"] != "rejected"]

    summaries = Summaries(entry)
    for section in entry.sections if summaries.records else ():
        for one in standing(summaries.records.get(entry.prose_block(section), {})):
            state = "stale" if summaries.of(section).status == "stale" else one["state"]
            yield Passage("summary", "", one["text"], section.id, state=state)
    pictures = Pictures(entry)
    for key, row in (pictures.placed | pictures.described_drawings).items():
        for one in standing(row):
            yield Passage("description", "", one["text"], page=pictures.page(key), state=one["state"])
    for one in standing(entry.description):
        yield Passage("description", "", one["text"], state="stale" if datasets.is_stale(entry, one) else one["state"])
