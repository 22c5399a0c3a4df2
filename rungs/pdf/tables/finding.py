"""Finding the tables of one page: first those with drawn columns, then those between rules, then the rest."""

from collections.abc import Callable, Iterable

from rungs.pdf.lines.cutting import Cutter
from rungs.pdf.page import Line, Page, Word
from rungs.pdf.tables.aligned import read_aligned
from rungs.pdf.tables.bands import Band, side_by_side
from rungs.pdf.tables.between_rules import ruled_regions, stacks_of
from rungs.pdf.tables.captions import add_captions
from rungs.pdf.tables.draft import Draft, move_into_table
from rungs.pdf.tables.grid import Grid, grids_of
from rungs.pdf.tables.lookalikes import is_led_to_pages
from rungs.pdf.tables.partly_ruled import is_partial, with_heads_above
from rungs.pdf.tables.ruled import read_grid
from rungs.pdf.tables.rules import MOST_RULES, Rule, page_rules
from rungs.pdf.tables.unruled import open_regions
from rungs.pdf.tables.verdict import aligned_fault, grid_fault
from rungs.reading import Box, Unread


def find_tables(page: Page, words: Callable[[], list[Word]]) -> None:
    """Move each table's lines out of `page.lines` into `page.tables`. `words` is called only to cut a line."""
    neighbours = side_by_side(page.lines)
    if neighbours < 2 and len(page.drawings) + len(page.curves) < 4:
        return
    across, down = _rules(page)
    search = _Search(page, across, Cutter(words))
    for grid in grids_of(across, down):
        search.try_grid(grid)
    for stack in stacks_of(across):
        search.try_regions(ruled_regions(stack, page.lines, across))
    if (side_by_side(page.lines) if page.tables else neighbours) > 2:
        search.try_regions(open_regions(page))
    add_captions(page)


def _rules(page: Page) -> tuple[list[Rule], list[Rule]]:
    across, down = page_rules(page)
    if len(across) + len(down) <= MOST_RULES:
        return across, down
    why = f"its {len(across) + len(down):,} drawn lines are too many to search for ruled tables; its text is kept"
    page.unread.append(Unread(f"page {page.number}", why))
    return [], []


class _Search:
    def __init__(self, page: Page, across: list[Rule], cutter: Cutter) -> None:
        self._page, self._across, self._cutter = page, across, cutter
        self._refused: list[Box] = []
        """Grids that turned out to be something else, such as a chart, whose text is no table without them either."""

    def try_grid(self, grid: Grid) -> None:
        page = self._page
        for draft in read_grid(grid, page.lines, self._cutter):
            if draft.full_rows < 2:
                continue
            if grid_fault(draft, page):
                self._refused.append(draft.box)
            else:
                move_into_table(self._whole_of(draft) or with_heads_above(draft, page.lines), page)

    def try_regions(self, regions: Iterable[list[Band]]) -> None:
        for region in regions:
            if draft := self._read(region):
                move_into_table(draft, self._page)

    def _whole_of(self, part: Draft) -> Draft | None:
        """The table read from its text, where that finds more of it than its grid draws."""
        lines = self._page.lines
        if not is_partial(part, lines, self._across):
            return None
        left, top, right, bottom = part.box
        for region in ruled_regions([(top, left, right), (bottom, left, right)], lines, self._across):
            whole = self._read(region)
            if whole and (whole.width > part.width or len(whole.rows) > len(part.rows)):
                return whole
        return None

    def _read(self, region: list[Band]) -> Draft | None:
        if is_led_to_pages(region) or self._is_refused(region[len(region) // 2].lines[0]):
            return None
        draft = read_aligned(region, self._across, self._cutter)
        return draft if draft and not aligned_fault(draft, self._page, self._rules_along(draft)) else None

    def _is_refused(self, line: Line) -> bool:
        return any(x0 < line.x1 and line.x0 < x1 and y0 < line.y0 < y1 for x0, y0, x1, y1 in self._refused)

    def _rules_along(self, draft: Draft) -> int:
        left, top, right, bottom = draft.box
        reach = 1.5 * draft.lines[0].size
        near = [rule for rule in self._across if top - reach < rule[0] < bottom + reach]
        return sum(min(x1, right) - max(x0, left) > 0.8 * (right - left) for _, x0, x1 in near)
