"""Cite a page, or a whole section, of an entry."""

from functools import cached_property
from itertools import groupby

from msgspec.structs import replace

from cat.entry.entry import Entry, SectionInfo
from cat.entry.locations import Location, Locator, on_pages, printed_labels
from cat.entry.sources import cited_path
from cat.wording import short
from rungs.document.blocks import Origin


def citation(title: str, heading: str | None, location: Location | None) -> str:
    """A heading that only repeats the title or the file's name is said once."""
    heading = None if location and heading == location.file else heading
    parts = [short(title), short(heading or ""), str(location or "")]
    return ", ".join(dict.fromkeys(filter(None, parts)))


def page_turns(origins: list[Origin]) -> list[Origin]:
    """The first origin of each run that lies on one page."""
    return [next(run) for _, run in groupby(origins, key=lambda origin: origin.page)]


class Places:
    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self.sections = {section.id: section for section in entry.sections}
        self.labels = printed_labels(entry)
        self._slides, self._source = entry.is_deck, cited_path(entry)

    @cached_property
    def locator(self) -> Locator:
        return Locator(self.entry)

    def page(self, page: int, last: int | None = None) -> Location | None:
        """None in a document without pages, where a picture's "page" is only its section's position."""
        if self.entry.sections and self.entry.sections[0].page_start is None:
            return None
        return replace(on_pages(self.labels, self._slides, page, last), source=self._source)

    def whole(self, section: SectionInfo) -> Location | None:
        if section.file is not None:
            return Location("line", file=section.file, line=section.line_start, source=self._source)
        if section.cell_start is not None:
            last = _further(section.cell_start, section.cell_end)
            return Location("cell", section.cell_start, page_end=last, source=self._source)
        if section.page_start is None:
            return Location("section", source=self._source) if self._source else None
        return self.page(section.page_start, section.page_end)


def _further(first: int, last: int | None) -> int | None:
    return None if last == first else last
