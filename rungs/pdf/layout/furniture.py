"""Move what is printed around the text, page after page, to Page.furniture. Where there is doubt, it stays."""

from collections import Counter

from rungs.pdf.layout.margins import strip_line_numbers, strip_side_heads, strip_sideways
from rungs.pdf.layout.running import TITLE_PAGE_LINES, ZONE, shape_of, strip_running_rows
from rungs.pdf.measures import FEWEST_REPEATS, HEADING_SIZE
from rungs.pdf.page import Line, Page, PageTable

SAME_PLACE = 4
"""Points by which a ruled running head may shift from page to page."""
RUNNING_SHARE = 0.4
"""Of the pages. Under a half, since left and right pages may differ."""


def strip_furniture(pages: list[Page], body_size: float) -> None:
    _strip_running_tables(pages)
    strip_line_numbers(pages, body_size)
    strip_running_rows(pages, body_size)
    _strip_repeated_titles(pages, body_size)
    strip_side_heads(pages, body_size)
    strip_sideways(pages)
    for page in pages:
        page.furniture.sort(key=lambda line: (round(line.y1), line.x0))


def _strip_running_tables(pages: list[Page]) -> None:
    """Manuals and procedures often rule their running head like a table."""
    outer = [
        (page, table, (round(table.box[1] / SAME_PLACE), *[shape_of(cell) for row in table.rows for cell in row]))
        for page in pages
        for table in page.tables
        if table.box[3] < ZONE * page.height or table.box[1] > (1 - ZONE) * page.height
    ]
    counts = Counter([key for _, _, key in outer])
    for page, table, key in outer:
        if counts[key] >= max(FEWEST_REPEATS, RUNNING_SHARE * len(pages)) and page.lines:
            page.tables.remove(table)
            page.furniture += _cells_as_lines(table)


def _strip_repeated_titles(pages: list[Page], body_size: float) -> None:
    """A section's title that is printed again atop each of its later pages. Slides keep theirs."""
    before: list[Line] = []
    for page in pages:
        top, large = ZONE * page.height, HEADING_SIZE * body_size
        titles = [line for line in page.lines if line.y1 < top and line.size > large and line.upright]
        again = [line for line in titles if any(line.text == old.text and line.box == old.box for old in before)]
        if again and len(again) == len(titles) and page.height > page.width and len(page.lines) > TITLE_PAGE_LINES:
            floor = min([line.y1 for line in again])
            if not any(line.y1 < floor and line.size <= large for line in page.lines):
                page.set_aside(again)
        before = titles


def _cells_as_lines(table: PageTable) -> list[Line]:
    return [
        Line(cell, *box, box[3] - box[1], "")
        for row, box in zip(table.rows, table.row_boxes, strict=True)
        for cell in row
        if cell
    ]
