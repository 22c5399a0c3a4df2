"""Whether a draft is a table. The less of it is drawn, the more its text has to show."""

from collections import Counter

from rungs.pdf.page import Page
from rungs.pdf.tables import lookalikes
from rungs.pdf.tables.captions import captioned_as
from rungs.pdf.tables.draft import Draft
from rungs.pdf.tables.graphics import is_drawing, is_wired, may_be_figure
from rungs.pdf.tables.wording import is_figure, is_marker


def grid_fault(draft: Draft, page: Page) -> str | None:
    """Why a draft with drawn cells is no table, or None if it is one."""
    if is_drawing(draft, page) or (may_be_figure(draft, page) and captioned_as(draft.box, page) in ("figure", "chart")):
        return "drawing"
    if draft.filled_share < 0.25 and max(map(len, draft.rows[:3])) < 0.8 * draft.width:
        return "sparse"
    if draft.width == 2 and all(0 in row and is_marker(row[0][0].text) for row in draft.rows):
        return "list"
    return "prose" if lookalikes.is_sections(draft) else _page_part(draft, page)


def aligned_fault(draft: Draft, page: Page, rules: int) -> str | None:
    """The same for a draft that was read from its text. `rules` counts those that run its width."""
    if draft.full_rows < max(2, 0.4 * len(draft.rows)):
        return "one row"
    if draft.filled_share < 0.35:
        return "sparse"
    caption = captioned_as(draft.box, page)
    is_declared = caption == "table" and (rules > 0 or max(draft.full_rows, draft.width) > 2)
    if not is_declared and (fault := _undeclared_fault(draft, rules, caption)):
        return fault
    if draft.full_rows > 3 and _aligned_share(draft) < (0.5 if rules > 1 else 0.75):
        return "ragged"
    if is_drawing(draft, page) or (rules < 2 and caption != "table" and is_wired(draft, page)):
        return "drawing"
    return "leaves text behind" if _has_strays(draft, page) else _page_part(draft, page)


def _page_part(draft: Draft, page: Page) -> str | None:
    if lookalikes.is_running_box(draft, page):
        return "running head"
    if lookalikes.is_contents(draft) and captioned_as(draft.box, page) != "table":
        return "contents"
    return None


def _undeclared_fault(draft: Draft, rules: int, other_caption: str | None) -> str | None:
    figures, headed = _figure_columns(draft), _is_headed(draft)
    if other_caption and not (figures and draft.filled_share > 0.8):
        return "figure"
    if not _is_convincing(draft, rules, figures, headed):
        return "too little to go on"
    if lookalikes.is_listing(draft) and not figures:
        return "code"
    if lookalikes.is_sections(draft):
        return "prose"
    if headed and rules > 1:
        return None
    if lookalikes.is_code(draft.lines):
        return "code"
    if lookalikes.is_list(draft) and rules < 3:
        return "list"
    if lookalikes.is_mathematics(draft) and not (rules > 1 and figures):
        return "mathematics"
    if rules < 3 and not figures and (lookalikes.is_prose(draft) or lookalikes.is_written_by_column(draft)):
        return "prose"
    return None


def _is_convincing(draft: Draft, rules: int, figures: int, headed: bool) -> bool:
    """Rules, columns of figures and a bold header each count; without any, only a full, regular block will do."""
    if draft.full_rows == 2:
        return rules > 1 and (figures > 1 or headed or (rules > 2 and draft.width > 2))
    if rules > 2 or figures > 1:
        return True
    if headed and len(draft.rows[0]) >= draft.width - figures:
        return draft.width > 2 or rules > 0 or figures > 0
    if figures:
        return draft.full_rows > 3 and draft.filled_share > 0.8
    seldom_wraps = len(draft.lines) < 1.2 * draft.width * len(draft.rows)
    return draft.full_rows > 3 and draft.width > 2 and draft.filled_share > 0.95 and seldom_wraps


def _is_headed(draft: Draft) -> bool:
    """Whether the first row is bold and the body is not."""
    first, *_, last = [all(cell[0].bold for cell in row.values()) for row in draft.rows]
    return first and not (last and all(line.bold for line in draft.lines))


def _figure_columns(draft: Draft) -> int:
    """How many columns after the first hold a figure in at least half of the rows."""
    texts = [(column, cell[0].text) for row in draft.rows for column, cell in row.items() if column]
    counts = Counter([column for column, text in texts if is_figure(text) and not is_marker(text)])
    return sum(count >= max(2, 0.5 * draft.full_rows) for count in counts.values())


def _aligned_share(draft: Draft) -> float:
    """The share of the body's cells that have the same left edge, right edge or centre as another in their column."""
    marks = [
        ((column, 0, cell[0].x0 // 3), (column, 1, cell[0].x1 // 3), (column, 2, (cell[0].x0 + cell[0].x1) // 6))
        for row in draft.rows[1:]
        for column, cell in row.items()
    ]
    counts = Counter([mark for three in marks for mark in three])
    return sum([counts[left] + counts[right] + counts[centre] > 3 for left, right, centre in marks]) / len(marks)


def _has_strays(draft: Draft, page: Page) -> bool:
    left, top, right, bottom = draft.box
    inside = [line for line in page.lines if top < (line.y0 + line.y1) / 2 < bottom and left <= line.x0 < right]
    return sum(line.upright for line in inside) > len(draft.lines)
