"""The author's bookmarks, each put at the place where its heading is printed."""

import math
import re
from itertools import pairwise

import pymupdf
from msgspec import Struct

from rungs.lexicon import PAGE_WORD
from rungs.pdf.headings.folding import fold
from rungs.pdf.headings.locating import Locator, Place, Wanted
from rungs.pdf.headings.numbering import read_number, split_title
from rungs.pdf.page import Page
from rungs.pdf.source.hidden.echoes import redactor
from rungs.pdf.tree import Heading

_MACHINE_MADE = re.compile(
    rf"(?:{PAGE_WORD}|pp?|slide|folie|scan|image|img|bookmark)[\s_-]*\d+(?:\s*[-–]\s*\d+)?|(?!(?:1[5-9]|20)\d\d$)\d*"
    r"|_(?:GoBack|Toc|Ref|Hlk|Hlt|top|bookmark)\d*|OLE_LINK\d+|blank page|leere seite|page vierge|untitled"
    r"|.*\.(?:tiff?|jpe?g|png)",
    re.IGNORECASE,
)
"""A bare number is a page's, unless it is a year."""
_FILE_NAME = re.compile(r".*\.(?:pdf|docx?|indd)", re.IGNORECASE)
LONG_SECTION = 20
"""Pages."""
NEAR = 45.0
"""Points. A destination lies a line or two above its heading, or on its baseline."""


class Bookmark(Struct, gc=False):
    level: int
    title: str
    page: int
    """0 where it leads nowhere in this document."""
    y: float | None

    @property
    def usable(self) -> bool:
        return self.page > 0 and not _MACHINE_MADE.fullmatch(self.title)


def read_bookmarks(document: pymupdf.Document, pages: list[Page]) -> list[Bookmark]:
    """MuPDF's own outline nodes give y from the top for every kind of destination; `get_toc` does not."""
    bookmarks, redacted = [], redactor(pages)
    pending = [(1, document.outline)]
    while pending:
        level, item = pending.pop()
        if item is None or not item.this.m_internal:
            continue
        page = item.page + 1 if not item.is_external and 0 <= item.page < len(pages) else 0
        title = " ".join((item.title or "").encode(errors="ignore").decode().replace("\0", "").split())
        bookmarks.append(Bookmark(level, redacted(title), page, None if math.isnan(item.y) else item.y))
        pending += [(level, item.next), (level + 1, item.down)]
    return bookmarks


def place_bookmarks(bookmarks: list[Bookmark], locator: Locator) -> list[Heading]:
    """A heading for each usable bookmark, in reading order. One whose title is not printed has length 0."""
    taken: set[tuple[int, int]] = set()
    headings: list[Heading] = []
    ancestors: list[int] = []
    # One file name only wraps the tree; several mark the documents of a bundle.
    files = [bookmark for bookmark in bookmarks if _FILE_NAME.fullmatch(bookmark.title)]
    wrapper = files[0] if len(files) == 1 else None
    for bookmark in bookmarks:
        while ancestors and ancestors[-1] >= bookmark.level:
            ancestors.pop()
        if not bookmark.usable or bookmark is wrapper:
            continue
        ancestors.append(bookmark.level)
        if place := _find(bookmark, locator, taken):
            taken.update((place.page, line) for line in place.lines)
            headings.append(_printed_heading(len(ancestors), bookmark, place, locator))
        else:
            line = _line_at(locator.pages[bookmark.page - 1], bookmark.y)
            headings.append(Heading(len(ancestors), *split_title(bookmark.title), bookmark.page, line, 0))
    _order_unprinted(headings)
    return sorted(headings, key=lambda heading: (heading.page, heading.line, heading.is_printed))


def mostly_unprinted(headings: list[Heading], locator: Locator) -> bool:
    """Whether under half the titles are on their pages. Those on scanned pages get the benefit of the doubt."""

    def is_absent(heading: Heading) -> bool:
        page = locator.pages[heading.page - 1]
        if heading.is_printed or page.ocr_reason or not page.lines:
            return False
        elsewhere = [
            *(line.text for line in page.furniture),
            *(cell for table in page.tables for row in table.rows for cell in row),
        ]
        return fold(heading.title) not in locator.on(heading.page).text + fold("".join(elsewhere))

    return 2 * sum(map(is_absent, headings)) > len(headings)


def is_coarse(headings: list[Heading], page_count: int) -> bool:
    """Whether the sections are so few or so long that the pages may print a better tree."""
    starts = [1, *(heading.page for heading in headings), page_count]
    longest = max(stop - start for start, stop in pairwise(starts))
    return len(headings) <= 2 or 2 * longest > page_count or page_count > LONG_SECTION * len(headings)


def _find(bookmark: Bookmark, locator: Locator, taken: set[tuple[int, int]]) -> Place | None:
    def free(places: list[Place]) -> list[Place]:
        return [place for place in places if not any((place.page, line) in taken for line in place.lines)]

    def merit(place: Place) -> tuple[object, ...]:
        near = bookmark.y is not None and abs(locator.first_line(place).y0 - bookmark.y) < NEAR
        return near and not place.run_in, locator.prominence(place), near

    wanted = Wanted.of(bookmark.title)
    index = locator.on(bookmark.page)
    if places := free(index.places(wanted)) or free(index.near_places(wanted)):
        return max(places, key=merit)
    if bookmark.page == len(locator.pages):
        return None
    # An anchor set just before a page break stays on the page before its heading.
    overleaf = free(locator.on(bookmark.page + 1).places(wanted))
    return next((place for place in overleaf if place.line < 2 and not place.run_in), None)


def _printed_heading(level: int, bookmark: Bookmark, place: Place, locator: Locator) -> Heading:
    """The printed words, spelt as the bookmark has them where they agree: it is free of capitals and line breaks."""
    printed = locator.printed(place)
    if fold(printed) == fold(bookmark.title):
        number, title = split_title(bookmark.title)
    elif fold(printed).endswith(fold(bookmark.title)) and (lead := _leading_number(printed, bookmark.title)):
        number, title = lead, bookmark.title
    else:
        number, title = split_title(printed)
    return Heading(level, number, title, place.page, place.line, place.length, place.run_in)


def _leading_number(printed: str, title: str) -> str | None:
    number = read_number(printed)
    return number.text if number and fold(printed[number.end :]) == fold(title) else None


def _line_at(page: Page, y: float | None) -> int:
    if y is None or page.turn:
        return 0
    return next((index for index, line in enumerate(page.lines) if line.y1 > y + 1), len(page.lines))


def _order_unprinted(headings: list[Heading]) -> None:
    """Keep a heading that is not printed between its neighbours on the page, and outside their printed lines."""
    for heading, following in reversed(list(pairwise(headings))):
        if not heading.is_printed and following.page == heading.page:
            heading.line = min(heading.line, following.line)
    for previous, heading in pairwise(headings):
        if not heading.is_printed and previous.page == heading.page:
            heading.line = max(heading.line, previous.line + previous.length + bool(previous.run_in))
    inside = {
        (heading.page, heading.line + offset): heading.line
        for heading in headings
        for offset in range(1, heading.length + bool(heading.run_in))
    }
    for heading in headings:
        heading.line = inside.get((heading.page, heading.line), heading.line)
