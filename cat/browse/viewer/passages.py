"""The passages of `library:search` that may be published, in the form that the site's search loads."""

from collections.abc import Iterator
from urllib.parse import quote

from msgspec import Struct

from cat.browse.places import Places
from cat.browse.plain import PlainText
from cat.browse.search.passages import Passage, each_passage
from cat.browse.texts import own_heading
from cat.browse.viewer.records import listed_tables, record_of
from cat.browse.viewer.rendering import HOME
from cat.entry.entry import Entry

_TABS = {"headers": "sheets", "member": "members", "outline": "outline", "caption": "figures", "description": "figures"}
_KINDS = {"headers": "Sheet", "member": "File", "section": "", "title": "Entry"}
_EVEN_IF_WITHHELD = ("title", "summary", "member", "outline")


class ShownPassage(Struct, omit_defaults=True):
    href: str
    """From the entry's folder."""
    text: str
    opening: int = 0
    """The length of the heading with which the text begins, as JavaScript counts."""
    onward: str = ""
    heading: str = ""
    kind: str = ""
    """What the text is, unless it is the source's own."""
    place: str = ""
    at: int | None = None
    """Its page, slide or cell."""
    file: str = ""
    lines: list[tuple[int, int]] = []
    """In a text file, offsets with their line numbers."""
    doubts: list[tuple[int, int, str]] = []


def published(entry: Entry, withheld: bool) -> Iterator[Passage]:
    """What was written about an earlier edition may quote it, and is left out."""
    for passage in each_passage(entry):
        of_a_dataset = passage.kind == "description" and entry.kind == "tabular"
        if passage.state != "stale" and (not withheld or passage.kind in _EVEN_IF_WITHHELD or of_a_dataset):
            yield passage
    if withheld:
        yield from _names(entry)


def _names(entry: Entry) -> Iterator[Passage]:
    """The headings, captions and sheet names that a withheld entry's page shows."""
    places, record = Places(entry), record_of(entry)
    for section in entry.sections:
        if heading := own_heading(section):
            named = Passage("section", PlainText(heading), len(heading), minor=True, section=section.id)
            named.cited_heading, named.location = heading, places.whole(section)
            yield named
    captions = [(str(caption), caption.page) for caption in record.figures or []]
    if not any(caption.kind == "table" for caption in record.figures or []):
        captions += [(one.caption, min(one.pages or [0])) for one in listed_tables(entry) or [] if one.caption]
    for text, page in captions:
        yield Passage("caption", PlainText(text), location=places.page(page) if page else None)
    for sheet in record.sheets or []:
        yield Passage("headers", PlainText(sheet.name), len(sheet.name), cited_heading=sheet.name)


def shown_passage(passage: Passage, withheld: bool) -> ShownPassage:
    text, location = passage.body.text, passage.location

    def units(offset: int) -> int:
        return offset if text.isascii() else len(text[:offset].encode("utf-16-le", "replace")) // 2

    in_text = passage.kind == "section" and not withheld
    anchor = quote(passage.section) if passage.section else _TABS.get(passage.kind)
    shown = ShownPassage(("text.html" if in_text else HOME) + (f"#{anchor}" if anchor else ""), text)
    shown.opening, shown.onward, shown.heading = units(passage.opening), passage.onward, passage.cited_heading or ""
    shown.kind = _KINDS.get(passage.kind, passage.kind.capitalize()) + (f", {passage.state}" if passage.state else "")
    shown.doubts = [(units(start), units(end), doubt.reason) for start, end, doubt in passage.body.doubts]
    if location:
        shown.place, shown.at = str(location), location.page if in_text else None
        if in_text and location.file:
            shown.file = location.source or location.file
            shown.lines = [(units(origin.offset), origin.line) for origin in passage.body.origins if origin.line]
    return shown
