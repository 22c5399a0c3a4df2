"""Lines that look like headings, but would put text under a title that is not its own."""

import re

from rungs.lexicon import PAGE_WORD
from rungs.pdf.headings.candidates import Candidate
from rungs.pdf.lines.characters import is_right_to_left
from rungs.pdf.page import Line, Page

COLUMN_HEAD_SHARE = 0.2
"""Of the width of the line below. A word no wider, over that line's right end, heads a column of numbers."""
BOX_LINES = 3
"""Lines of text that a box holds under its title. A band behind a heading holds none."""
BOX_PADDING_EM = 3
"""A box's wall stands no further than this from its text."""
TALLEST_BOX = 0.8
"""Of the page. A taller one is the page's own frame."""
_PAGE_COLUMN = re.compile(rf"{PAGE_WORD}s?(?: (?i:no\.?|number))?")


def without_misleading(headings: list[Candidate], pages: list[Page]) -> list[Candidate]:
    kept = []
    for heading, following in zip(headings, [*headings[1:], None], strict=False):
        page = pages[heading.place.page - 1]
        runs_on = (following.place.page if following else len(pages)) > page.number + 1
        if heading.is_listed or heading.in_run or not (reason := _objection(heading, page, runs_on)):
            kept.append(heading)
        else:
            page.decline("heading", reason, heading.first.box, heading.text)
    return kept


def _objection(heading: Candidate, page: Page, runs_on: bool) -> str | None:
    below = page.lines[heading.place.lines.stop :][:BOX_LINES]
    if _PAGE_COLUMN.fullmatch(heading.text) or (below and _heads_column(heading.last, below[0])):
        return "it heads a column, not the text below"
    if runs_on and len(below) == BOX_LINES and _is_boxed([heading.first, *below], page):
        return "it is the title of a box, and the text goes on for pages outside it"
    return None


def _heads_column(line: Line, below: Line) -> bool:
    is_short = line.x1 - line.x0 < COLUMN_HEAD_SHARE * (below.x1 - below.x0)
    return (
        is_short
        and abs(below.x1 - line.x1) < line.size
        and below.text[-1].isdigit()
        and not is_right_to_left(line.text)
    )


def _is_boxed(lines: list[Line], page: Page) -> bool:
    """On one fill or within one frame, which may be drawn side by side."""
    top, bottom, reach = lines[0].y1, lines[-1].y0, BOX_PADDING_EM * lines[-1].size
    left, right = min([line.x0 for line in lines]), max([line.x1 for line in lines])
    level = [
        box
        for box in page.drawings + page.curves
        if box[1] < top and bottom < box[3] < box[1] + TALLEST_BOX * page.height
    ]
    return any(left - reach < box[0] <= left for box in level) and any(box[2] >= right for box in level)
