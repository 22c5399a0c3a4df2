"""The caption that belongs to a table. It stays among the page's lines."""

from msgspec import Struct

from rungs.pdf.lines.captions import caption_starts
from rungs.pdf.page import Line, Page
from rungs.pdf.tables.bands import bands_of, box_of, middle_of
from rungs.pdf.tables.thresholds import CAPTION_GAP, CAPTION_LINES, LINE_STEP, PROSE_WIDTH, SNAP
from rungs.pdf.tables.wording import caption_kind, caption_text, is_heading
from rungs.reading import Box


class Offer(Struct):
    """A caption that is near enough to a box to be its own."""

    gap: float
    """A line more for a caption below, as most tables have theirs above."""
    kind: str
    start: Line
    text: str


def add_captions(page: Page) -> None:
    """Each caption goes to one table, the nearest pairs first."""
    starts = caption_lines(page)
    pairs = [
        (offer, table) for table in page.tables for offer in offers(table.box, starts, page) if offer.kind == "table"
    ]
    taken: list[Line] = []
    for offer, table in sorted(pairs, key=lambda pair: pair[0].gap):
        if table.caption is None and offer.start not in taken:
            taken.append(offer.start)
            table.caption = offer.text
            table.caption_source = "above" if offer.start.y0 < table.box[1] else "below"


def captioned_as(box: Box, starts: list[Line], page: Page, found: list[Box]) -> str | None:
    """What the nearest caption calls the box, leaving out captions that are nearer to a table already found."""
    free = [
        offer
        for offer in offers(box, starts, page)
        if not any((rival := _offer(offer.start, other, page)) and rival.gap < offer.gap for other in found)
    ]
    if any(offer.kind == "table" for offer in free):
        return "table"
    return min(free, key=lambda offer: offer.gap).kind if free else None


def caption_lines(page: Page) -> list[Line]:
    return [page.lines[index] for index, _ in caption_starts(page.lines)]


def offers(box: Box, starts: list[Line], page: Page) -> list[Offer]:
    return [offer for start in starts if (offer := _offer(start, box, page))]


def _offer(start: Line, box: Box, page: Page) -> Offer | None:
    left, top, right, bottom = box
    length, reach = CAPTION_LINES * LINE_STEP * start.size, CAPTION_GAP * start.size
    if (
        not top - length - reach < start.y0 < bottom + reach
        or start.x0 > right
        or not (kind := caption_kind(start.text))
    ):
        return None
    above = start.y0 < top
    caption = _paragraph(start, page.lines, top - SNAP if above else start.y0 + length)
    _, _, end, lowest = box_of(caption)
    gap = top - lowest if above else start.y0 - bottom
    if end < left or not -start.size < gap < reach:
        return None
    return Offer(gap if above else gap + start.size, kind, start, caption_text(caption))


def _paragraph(start: Line, lines: list[Line], bottom: float) -> list[Line]:
    right = max(start.x1, start.x0 + PROSE_WIDTH * start.size)  # The title may stand apart from its number.
    near = [line for line in lines if start.y0 - SNAP < line.y0 < bottom and line.x0 < right]
    caption: list[Line] = []
    for band in bands_of([line for line in near if line.x1 > start.x0]):
        if caption and (
            band.middle - middle_of(caption[-1]) > LINE_STEP * start.size
            or is_heading(start, band.size)
            or is_heading(band.lines[0], start.size)
        ):
            break
        caption += band.lines
    return caption or [start]
