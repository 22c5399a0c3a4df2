"""The Document panel of an entry with sections, and the pages of its full text."""

from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import quote

from msgspec import Struct

from cat.browse.places import Places
from cat.browse.texts import caption_line, own_heading
from cat.browse.viewer import document
from cat.browse.viewer.exhibits import Exhibits
from cat.browse.viewer.index import Passage
from cat.browse.viewer.reading import Reading
from cat.entry.entry import Entry, Json, SectionInfo


class PageRow(Struct):
    number: int
    label: Json | None
    sections: list[SectionInfo]
    """Those that start on it."""
    captions: list[str]


class Panel:
    """A withheld entry has no `reading`, and with that nothing here has its text to show."""

    def __init__(self, entry: Entry, withheld: bool, keywords: Json | None) -> None:
        self.entry, self.places = entry, Places(entry)
        self.reading = None if withheld else Reading(self.places)
        self.document = document.describe(entry, self.reading, keywords)
        self.exhibits = Exhibits(self.places, withheld)
        self.is_deck = entry.is_deck
        self.has_pages = any(section.page_start is not None for section in entry.sections)

    def href(self, section: str | None, page: int | None = None) -> str | None:
        """Into the full text where there is one, else to the section's row."""
        if self.reading and page in self.reading.pages:
            return self.reading.pages[page]
        if section not in self.places.sections:
            return None
        return self.reading.sections[section].href if self.reading else f"index.html#{quote(section)}"

    def place(self, section: str) -> str:
        info = self.places.sections[section]
        location = self.places.whole(info)
        if (
            location
            and location.page_end
            and location.label
            and info.label_end
            and location.label != str(location.page)
        ):
            return f"pp. {location.label}-{info.label_end} (PDF {location})"
        return str(location or "")

    def contents(self) -> list[document.Branch]:
        """Where the source has no contents, its pages, slides or files stand in."""
        rows = self.document["toc"] or [document.row_of(section, "sections") for section in self.entry.sections]
        return document.tree(rows)

    def pages(self) -> list[PageRow]:
        starting, captions = defaultdict(list), defaultdict(list)
        for section in self.entry.sections:
            starting[section.page_start].append(section)
        for caption in self.document.get("figures", []):
            captions[caption["page"]].append(caption_line(caption))
        labels = {page["physical"]: page for page in self.document.get("pageLabels", [])}
        last = max(self.document["pages"], 0, *(section.page_end or 0 for section in self.entry.sections))
        return [PageRow(n, labels.get(n), starting[n], captions[n]) for n in range(1, last + 1)]

    def passages(self) -> Iterator[Passage]:
        yield from self.reading.passages if self.reading else ()
        for section, row in zip(self.entry.sections, self.document["sections"], strict=True):
            href, heading, place = f"index.html#{quote(section.id)}", own_heading(section), self.place(section.id)
            if summary := row["summary"]:
                yield Passage(href, heading, place, summary["text"], f"Summary, {summary['status']}")
            if not self.reading:
                yield Passage(href, heading, place, "", "Text withheld", opens=True)
        yield from self.exhibits.passages(with_captions=not self.reading)
