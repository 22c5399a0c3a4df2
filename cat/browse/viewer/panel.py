"""An entry with sections: the pages of its full text, and the Document panel that leads into them."""

from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import quote

from msgspec import Struct

from cat.browse.places import Places
from cat.browse.viewer import document
from cat.browse.viewer.figures import Figures, ShownFigure, caption_only
from cat.browse.viewer.images import Images
from cat.browse.viewer.keywords import keywords_of
from cat.browse.viewer.records import PageLabel, Record, listed_tables
from cat.browse.viewer.rendering import within
from cat.browse.viewer.tables import ShownTable, all_tables
from cat.browse.viewer.text import FullText, Part
from cat.entry.content import Content
from cat.entry.entry import Entry, Json, SectionInfo
from cat.entry.images import IMAGES
from cat.entry.sources import cited_path


class PageRow(Struct):
    number: int
    label: PageLabel | None
    sections: list[SectionInfo]
    """Those that start on it."""
    captions: list[str]
    image: str | None


class Panel:
    """A withheld entry has no `images`. It then has no `text`, and nothing here has its words or pictures to show."""

    def __init__(self, entry: Entry, record: Record, images: Images | None, with_pages: bool) -> None:
        self.entry, self.record, self.places = entry, record, Places(entry)
        self._content, self._images = Content(entry), images
        self.is_deck, self.source = entry.is_deck, cited_path(entry)
        self.has_pages = any(section.page_start is not None for section in entry.sections)
        self.doubts = self._content.doubts
        self.unread = entry.record.unread if entry.record else []
        self._captions = record.figures or []
        self.text: FullText | None = None
        self._figures: Figures | None = None
        self.shows_pages = False
        if images:
            is_pdf = record.source.mimetype_sniffed == "application/pdf"
            pages = [(page, None) for page in range(1, (record.source.pages or 0) + 1)] if with_pages else []
            images.draw([*pages, *(images.doubted(doubt) for doubt in self.doubts if doubt.page)])
            self.shows_pages = any(page in images.drawn for page in pages)
            self._figures = Figures(self.places, [one for one in self._captions if one.kind != "table"], images, is_pdf)
            self.text = FullText(self._content, self.places, self._figures, images, self.shows_pages)

    def page_sizes(self) -> list[tuple[float, float]]:
        return self._images.page_sizes(self.record.source.pages or 0) if self._images and self.shows_pages else []

    def parts(self) -> Iterator[Part]:
        """Go through these before asking for anything below."""
        return self.text.parts() if self.text else iter(())

    def describe(self) -> Json:
        return document.describe(self.entry, self.record, self.text, keywords_of(self.entry))

    def figures(self) -> list[ShownFigure]:
        if self._figures:
            return self._figures.all()
        return [caption_only(self.places, one) for one in self._captions if one.kind != "table"]

    def tables(self) -> list[ShownTable]:
        in_text, seen = (self.text.tables, self.text.table_ids) if self.text else ([], set())
        captions = [one for one in self._captions if one.kind == "table"]
        return all_tables(self.places, captions, in_text, seen, withheld=not self.text)

    @property
    def passed_over(self) -> int:
        return self._figures.passed_over if self._figures else 0

    @property
    def pictures_recorded(self) -> bool:
        return (self.entry.json(IMAGES, Json) or {}).get("images") is not None

    @property
    def tables_recorded(self) -> bool:
        return listed_tables(self.entry) is not None

    def href(self, section: str | None, page: int | None = None) -> str | None:
        """Into the full text where there is one, else to the section's row."""
        if self.text and page in self.text.pages:
            return self.text.pages[page]
        if section not in self.places.sections:
            return None
        return self.text.sections[section].href if self.text else f"index.html#{quote(section)}"

    def place(self, section: str) -> str:
        return within(self.places.whole(self.places.sections[section]))

    def contents(self, toc: list[Json]) -> list[document.Branch]:
        """Where the source has no contents, its pages, slides or files stand in."""
        return document.tree(toc or [document.row_of(section, "sections") for section in self.entry.sections])

    def pages(self) -> list[PageRow]:
        starting, captions = defaultdict(list), defaultdict(list)
        for section in self.entry.sections:
            starting[section.page_start].append(section)
        for caption in self._captions:
            captions[caption.page].append(str(caption))
        labels = {page.physical: page for page in self.record.pages or []}
        drawn = self._images.drawn if self._images and self.shows_pages else {}
        files = {page: image.file for (page, box), image in drawn.items() if box is None}
        last = max(self.record.source.pages or 0, 0, *(section.page_end or 0 for section in self.entry.sections))
        return [PageRow(n, labels.get(n), starting[n], captions[n], files.get(n)) for n in range(1, last + 1)]
