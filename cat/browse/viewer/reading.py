"""An entry's full text, laid out in parts with the source's pages marked. Never made for a withheld entry."""

import re
from collections import Counter
from html import escape
from urllib.parse import quote

from msgspec import Struct

from cat.browse.places import Places
from cat.browse.texts import opening_heading, own_heading, source_text, with_paths
from cat.browse.viewer import markup
from cat.browse.viewer.index import Passage
from cat.entry.entry import SectionInfo
from cat.entry.locations import Location
from cat.entry.structure import UNREAD

PART_CHARACTERS = 250_000
"""A part ends with the section that takes it past this, about 100 pages, so that a phone lays it out at once."""
_LANGUAGE_TAG = re.compile(r"[a-z]{2,3}(?:-[a-z0-9]{2,8})*", re.I)


class Shown(Struct):
    """A section as it is read."""

    info: SectionInfo
    depth: int
    href: str
    html: str
    plain: str
    absence: str | None
    """Why there is no text, if there is none."""


class Reading:
    def __init__(self, places: Places) -> None:
        self._places, entry = places, places.entry
        self.parts: list[list[Shown]] = []
        self.sections: dict[str, Shown] = {}
        self.pages: dict[int, str] = {}
        """Where each page's text starts."""
        self.passages: list[Passage] = []
        language = (record := entry.record) and record.language
        self.language = language if language and _LANGUAGE_TAG.fullmatch(language) else None
        self._marked: Counter[int] = Counter()
        # Only Markdown sources style their words, or repeat a section's heading in its text.
        self._is_markdown = entry.structure.get("_schema") in ("text-structure/v1", "notebook-structure/v1")
        size = PART_CHARACTERS
        for section, path in with_paths(entry):
            if size >= PART_CHARACTERS:
                self.parts.append([])
                size = 0
            self.sections[section.id] = shown = self._lay_out(section, len(path) - 1)
            self.parts[-1].append(shown)
            size += len(shown.html)

    @staticmethod
    def file(part: int) -> str:
        return "text.html" if part == 1 else f"text-{part}.html"

    def _href(self, anchor: str) -> str:
        return f"{self.file(len(self.parts))}#{quote(anchor)}"

    def _lay_out(self, section: SectionInfo, depth: int) -> Shown:
        text, href = source_text(self._places.entry, section), self._href(section.id)
        start = opening_heading(text) if self._is_markdown else 0
        marks, stops = [], [(href, self._places.whole(section))]
        for offset, page in self._turns(section, text):
            location = self._places.page(page) or Location("cell", page)
            anchor = self._anchor(location.unit, page)
            marks.append((max(offset - start, 0), self._mark(anchor, location, page)))
            stops.append((self._href(anchor), location))
        rendered = markup.render(text[start:], marks, self._is_markdown)
        found = [(stop, words) for stop, words in zip(stops, rendered.stretches, strict=True) if words]
        for position, ((link, place), words) in enumerate(found or [(stops[0], "")]):
            heading = own_heading(section)
            self.passages.append(Passage(link, heading, str(place or ""), words, opens=position == 0))
        if section.page_start is not None:
            self.pages.setdefault(section.page_start, href)
        plain = " ".join(filter(None, rendered.stretches))
        return Shown(section, depth, href, rendered.html, plain, None if plain else self._absence(section))

    def _turns(self, section: SectionInfo, text: str) -> list[tuple[int, int]]:
        """Each offset at which the text goes on to another page, and that page."""
        turns: list[tuple[int, int]] = []
        for origin in self._places.locator.origins(section):
            is_paged = origin.page is not None and (section.page_start is not None or section.cell_start is not None)
            if is_paged and 0 <= origin.offset < len(text) and (not turns or turns[-1][1] != origin.page):
                turns.append((origin.offset, origin.page or 0))
        return turns

    def _anchor(self, unit: str, page: int) -> str:
        self._marked[page] += 1
        anchor = f"at-{unit}-{page}" + (f"-{self._marked[page]}" if self._marked[page] > 1 else "")
        self.pages.setdefault(page, self._href(anchor))
        return anchor

    def _mark(self, anchor: str, location: Location, page: int) -> str:
        """The label is drawn by the style sheet, so that it is not copied or found with the words around it."""
        label = f"p. {location.label}" if location.label else str(location)
        shown = f' data-label="{escape(label)}" title="{escape(str(location))}"' if self._marked[page] == 1 else ""
        return f'<span class="folio" id="{anchor}"{shown}></span>'

    def _absence(self, section: SectionInfo) -> str:
        stored = self._places.entry.text(section)
        if stored is None:
            return "(its text file is missing)"
        return "(its text could not be read)" if stored.strip() == UNREAD else "(no content carried)"
