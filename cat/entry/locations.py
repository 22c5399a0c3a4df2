"""Where any stretch of a section came from: page, printed label, line and box."""

from bisect import bisect_right
from typing import Literal

import msgspec

from cat.entry.entry import Entry, SectionInfo
from cat.entry.record import LOCATIONS
from cat.entry.sources import cited_path
from cat.files import parse_json, shown
from rungs.document.blocks import Box, Origin

TITLE_OFFSET = -1
"""The offset of a stored Origin that places a heading which is left out of its section's text."""


class Location(msgspec.Struct, omit_defaults=True):
    """What was not recorded is None. `page_end` is set where only a range of pages is known."""

    unit: Literal["page", "slide", "cell", "line", "row", "section"]
    page: int | None = None
    """The physical page, slide or cell."""
    label: str | None = None
    page_end: int | None = None
    file: str | None = None
    line: int | None = None
    box: Box | None = None
    label_end: str | None = None
    unnumbered: bool = False
    """The document prints page numbers, but none is known here."""
    sheet: str | None = None
    """The sheet of a row, whose number is `line`."""
    source: str | None = None
    """The source's path, where it takes its folders to tell it from others of its name."""

    def __str__(self) -> str:
        return self._within() if self.unit == "line" else ", ".join(filter(None, [self.source, self._within()]))

    def _within(self) -> str:
        """A bare number is both the printed one and the PDF's, or the document prints none."""
        if self.unit == "row":
            return f"{f'sheet {self.sheet}, ' if self.sheet else ''}row {self.line}"
        if self.unit == "line":
            return f"{self.source or self.file}, line {self.line}"
        if self.page is None:
            return ""
        single = self.page_end is None
        physical = f"{self.unit} {self.page}" if single else f"{self.unit}s {self.page}-{self.page_end}"
        if self.unnumbered:
            return f"PDF {physical}"
        if self.label and (self.label, self.label_end) != (str(self.page), None if single else str(self.page_end)):
            return (
                f"p. {self.label} (PDF {physical})" if single else f"pp. {self.label}-{self.label_end} (PDF {physical})"
            )
        return f"p. {self.page}" if single and self.unit == "page" else physical


def printed_labels(entry: Entry) -> dict[int, str]:
    """By physical page, for the pages that have one."""
    return {page["physical"]: page["label"] for page in entry.structure.get("pages") or [] if page["label"]}


def on_pages(labels: dict[int, str], slides: bool, first: int, last: int | None = None) -> Location:
    location = Location("slide" if slides else "page", first, labels.get(first))
    if last not in (None, first):
        location.page_end, location.label_end = last, labels.get(last)
    location.unnumbered = bool(labels) and not (first in labels and (last or first) in labels)
    return location


class Locator:
    def __init__(self, entry: Entry) -> None:
        self._stored: dict[str, msgspec.Raw] = entry.json(LOCATIONS, dict[str, msgspec.Raw]) or {}
        self._name = f"{shown(entry.path)}/{LOCATIONS}"
        self._origins: dict[str, list[Origin]] = {}
        self._labels = printed_labels(entry)
        self._slides, self._source = entry.is_deck, cited_path(entry)

    def origins(self, section: SectionInfo) -> list[Origin]:
        """In order of offset. In a PDF there is one for each printed line and table row."""
        if section.id not in self._origins:
            stored = self._stored.get(section.id, b"[]")
            self._origins[section.id] = parse_json(bytes(stored), self._name, list[Origin])
        return self._origins[section.id]

    def locate(self, section: SectionInfo, text: str, offset: int) -> Location:
        """The place of `text[offset]`, where `text` is the section's body; TITLE_OFFSET asks for its heading's."""
        return self.among(self.origins(section), section, text, offset)

    def heading(self, section: SectionInfo) -> Location:
        return self.locate(section, "", TITLE_OFFSET)

    def among(self, origins: list[Origin], section: SectionInfo, text: str, offset: int) -> Location:
        """The same, given origins whose offsets count in `text`."""
        location = self._find(origins, section, text, offset)
        location.source = self._source
        return location

    def _find(self, origins: list[Origin], section: SectionInfo, text: str, offset: int) -> Location:
        before = bisect_right(origins, offset, key=lambda origin: origin.offset)
        if not before:
            return self._whole(section, offset == TITLE_OFFSET)
        origin = origins[before - 1]
        line = origin.line
        if line is not None and origin.box is None and offset > origin.offset >= 0:
            line += text.count("\n", origin.offset, offset)
        return self._at(section, origin.page, line, origin.box)

    def _whole(self, section: SectionInfo, at_start: bool) -> Location:
        first, last = (section.page_start, section.page_end)
        if section.cell_start is not None:
            first, last = section.cell_start, section.cell_end
        location = self._at(section, first, section.line_start, None)
        if first != last and not at_start:
            if first and location.unit in ("page", "slide"):
                return on_pages(self._labels, self._slides, first, last)
            location.page_end = last
        return location

    def _at(self, section: SectionInfo, page: int | None, line: int | None, box: Box | None) -> Location:
        if section.file is not None:
            return Location("line", file=section.file, line=line)
        if section.cell_start is not None:
            return Location("cell", page, line=line)
        if section.page_start is None:
            return Location("section")
        location = on_pages(self._labels, self._slides, page) if page else Location("page")
        location.line, location.box = line, box
        return location
