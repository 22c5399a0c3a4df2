"""Whether a draft is a table. The less of it is drawn, the more its text has to show."""

from rungs.pdf.page import Page
from rungs.pdf.tables import lookalikes as like
from rungs.pdf.tables.draft import Draft
from rungs.pdf.tables.wording import is_caption


def grid_fault(draft: Draft, page: Page) -> str | None:
    if sum(len(row) > 1 for row in draft.rows) < 2:
        return "rows"
    if like.filled_share(draft) < 0.25:
        return "sparse"
    return _common_fault(draft, page)


def _common_fault(draft: Draft, page: Page) -> str | None:
    if like.is_running_box(draft, page):
        return "running"
    if like.is_drawing(draft, page):
        return "drawing"
    if like.is_contents(draft):
        return "contents"
    return None


def aligned_fault(draft: Draft, page: Page, rules: int) -> str | None:
    full_rows = sum(len(row) > 1 for row in draft.rows)
    if full_rows < 2 or full_rows < 0.4 * len(draft.rows):
        return "rows"
    if fault := _common_fault(draft, page):
        return fault
    if _has_strays(draft, page):
        return "strays"
    if like.filled_share(draft) < 0.4:
        return "sparse"
    figures = like.figure_columns(draft)
    captioned = _is_captioned(draft, page)
    if full_rows > 3 and like.aligned_share(draft) < 0.75:
        return "ragged"
    if captioned and (rules or full_rows > 2):
        return None
    width = len(draft.edges) - 1
    headed = all(cell[0].bold for cell in draft.rows[0].values()) and not all(
        cell[0].bold for cell in draft.rows[-1].values()
    )
    if like.is_list(draft) and not (headed and rules):
        return "list"
    if like.is_code(draft.lines) and not (headed and rules):
        return "code"
    if like.is_mathematics(draft.lines) and not (rules and figures):
        return "math"
    if like.is_prose(draft) and not (headed and rules):
        return "prose"
    if rules > 2:
        return None if full_rows > 2 or figures > 1 or headed else "weak"
    if full_rows < 3:
        return "weak"
    if figures > 1 or (headed and len(draft.rows[0]) == width and (width > 2 or rules or figures)):
        return None
    return None if figures and full_rows > 3 and like.filled_share(draft) > 0.8 else "weak"


def _has_strays(draft: Draft, page: Page) -> bool:
    left, top, right, bottom = draft.box
    inside = [
        line
        for line in page.lines
        if top < (line.y0 + line.y1) / 2 < bottom and left <= line.x0 < right and line.upright
    ]
    return len(inside) > len(draft.lines)


def _is_captioned(draft: Draft, page: Page) -> bool:
    left, top, right, bottom = draft.box
    return any(
        top - 6 * line.size < line.y0 < bottom + 3 * line.size
        and line.x0 < right
        and line.x1 > left - 50
        and is_caption(line.text)
        for line in page.lines
    )
