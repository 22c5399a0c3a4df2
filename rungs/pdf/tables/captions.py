"""The caption that belongs to a table. It stays among the page's lines."""

import re

from rungs.pdf.page import Line, Page, PageTable
from rungs.pdf.tables.bands import bands_of
from rungs.pdf.tables.wording import cell_text, is_caption

_REACH_ABOVE = 7  # In lines of text: a caption above may run to several, and starts with the farthest.
_REACH_BELOW = 3.5
_SENTENCE = re.compile(r"\S+\s+[\w.-]*\w,?\s+[a-z]{2}")  # "Table 3 shows", as against "Table 3: Results".


def add_captions(page: Page) -> None:
    """Each caption goes to one table, the nearest pairs first."""
    offers = []
    for line in page.lines:
        if is_caption(line.text) and not _SENTENCE.match(line.text):
            for index, table in enumerate(page.tables):
                if offer := _offer(line, table, page.lines):
                    offers.append((*offer, index, line))
    taken: set[int] = set()
    for _, text, index, line in sorted(offers, key=lambda offer: offer[:3]):
        table = page.tables[index]
        if table.caption is None and id(line) not in taken:
            taken.add(id(line))
            table.caption = text
            table.caption_source = "above" if line.y0 < table.box[1] else "below"


def _offer(start: Line, table: PageTable, lines: list[Line]) -> tuple[float, str] | None:
    """The gap between the table and the caption that begins at `start`, and the caption's text."""
    left, top, right, bottom = table.box
    above = start.y0 < top
    if not top - _REACH_ABOVE * 1.2 * start.size < start.y0 < bottom + _REACH_BELOW * start.size:
        return None
    caption = _paragraph(start, lines, max(right, start.x1), top if above else start.y0 + 8 * start.size)
    if start.x0 > right or max(line.x1 for line in caption) < left:
        return None
    gap = top - caption[-1].y1 if above else start.y0 - bottom
    return (gap, cell_text(caption)) if -start.size < gap < _REACH_BELOW * start.size else None


def _paragraph(start: Line, lines: list[Line], right: float, bottom: float) -> list[Line]:
    near = [line for line in lines if start.y0 - 2 < line.y0 < bottom and line.x1 > start.x0 and line.x0 < right]
    caption: list[Line] = []
    for band in bands_of(near):
        if caption and (band.lines[0].y0 - caption[-1].y1 > 0.6 * start.size or abs(band.size - start.size) > 1):
            break
        caption += band.lines
    return caption or [start]
