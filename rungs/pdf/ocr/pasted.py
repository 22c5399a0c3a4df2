"""Scans of print that were pasted into a typed page. Geometry and the captions rule out nearly all pictures."""

from collections import Counter

from rungs.lexicon import CAPTION_KINDS
from rungs.pdf.lines.captions import CAPTION
from rungs.pdf.page import Page
from rungs.pdf.picture import Picture

LEAST_WIDTH, LEAST_HEIGHT = 0.35, 40
"""A share of the page's width, and points: three lines of a column."""
LEAST_DPI = 145
"""Scanners start at 150, and screenshots, which are figures, have 96 to 144."""
CAPTION_REACH = 45
"""Points."""


def candidates(pages: list[Page]) -> dict[int, list[Picture]]:
    """By page. A picture that is shown more than once is a letterhead or a background."""
    showings = Counter(picture.digest for page in pages for picture in page.placed)
    found: dict[int, list[Picture]] = {}
    for page in pages:
        for picture in () if page.ocr_reason or page.has_ocr_layer else page.placed:
            if showings[picture.digest] == 1 and _may_be_scan(picture, page):
                found.setdefault(page.number, []).append(picture)
    return found


def _may_be_scan(picture: Picture, page: Page) -> bool:
    x0, y0, x1, y1 = picture.box
    if x1 - x0 < LEAST_WIDTH * page.width or y1 - y0 < LEAST_HEIGHT:
        return False
    if picture.pixels < (x1 - x0) * (y1 - y0) * (LEAST_DPI / 72) ** 2:
        return False
    for line in page.lines:
        if line.x0 < x1 and line.x1 > x0 and y0 - CAPTION_REACH < line.y1 and line.y0 < y1 + CAPTION_REACH:
            is_on_it = y0 < line.y0 and line.y1 < y1
            if is_on_it or ((caption := CAPTION.match(line.text)) and caption["word"].lower() != "exhibit"):
                return False
    if _is_in_figure(picture, page):
        return False
    return not any(x0 < (table.box[0] + table.box[2]) / 2 < x1 and y0 < table.box[1] < y1 for table in page.tables)


def _is_in_figure(picture: Picture, page: Page) -> bool:
    """Only a figure's own lettering, in other fonts than the page's, parts it from a figure's caption further down."""
    x0, _, x1, y1 = picture.box
    below = sorted(
        [line for line in page.lines if line.y0 > y1 and line.x0 < x1 and line.x1 > x0], key=lambda line: line.y0
    )
    for index, line in enumerate(below):
        if (caption := CAPTION.match(line.text)) and CAPTION_KINDS.get(caption["word"].lower()) == "figure":
            fonts = {other.font for other in below[index:]}
            return not any(other.font in fonts for other in below[:index])
    return False
