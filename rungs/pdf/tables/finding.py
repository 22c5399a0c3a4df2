"""Finding the tables of one page: first those with drawn columns, then those between rules, then the rest."""

from collections.abc import Callable

from rungs.pdf.page import Line, Page, Word
from rungs.pdf.tables.aligned import read_aligned
from rungs.pdf.tables.bands import Band
from rungs.pdf.tables.captions import add_captions
from rungs.pdf.tables.cutting import Cutter
from rungs.pdf.tables.draft import Draft, finished
from rungs.pdf.tables.grid import grids_of
from rungs.pdf.tables.regions import open_regions, ruled_regions, stacks_of
from rungs.pdf.tables.ruled import read_grid
from rungs.pdf.tables.rules import Rule, page_rules
from rungs.pdf.tables.verdict import aligned_fault, grid_fault
from rungs.reading import Unread

MOST_RULES = 1500  # After joining; a page of small print with every cell boxed apart has under a thousand.


def find_tables(page: Page, words: Callable[[], list[Word]]) -> None:
    """Move each table's lines out of `page.lines` into `page.tables`. `words` is called only to cut a line."""
    neighbours = _side_by_side(page.lines)
    if not neighbours:
        return
    cutter = Cutter(words)
    across, down = _rules(page)
    for grid in grids_of(across, down) if down else ():
        for draft in read_grid(grid, page.lines, cutter):
            if not grid_fault(draft, page):
                _take(draft, page)
    for stack in stacks_of(across):
        for region in ruled_regions(stack, page.lines):
            _try_region(region, across, page, cutter)
    if (_side_by_side(page.lines) if page.tables else neighbours) > 2:
        for region in open_regions(page):
            _try_region(region, across, page, cutter)
    if page.tables:
        page.tables.sort(key=lambda table: (table.box[1], table.box[0]))
        add_captions(page)


def _side_by_side(lines: list[Line]) -> int:
    """Roughly how many lines stand beside another or hold a run of spaces. Most pages of prose have none."""
    return len(lines) - len({(line.y0 + line.y1) // 8 for line in lines if "   " not in line.text})


def _rules(page: Page) -> tuple[list[Rule], list[Rule]]:
    if not page.drawings:
        return [], []
    across, down = page_rules(page)
    if len(across) + len(down) <= MOST_RULES:
        return across, down
    why = f"its {len(page.drawings):,} drawn lines and boxes are too many to search for ruled tables; its text is kept"
    page.unread.append(Unread(f"page {page.number}", why))
    return [], []


def _try_region(region: list[Band], across: list[Rule], page: Page, cutter: Cutter) -> None:
    draft = read_aligned(region, across, cutter)
    if draft:
        left, top, right, bottom = draft.box
        reach = 1.5 * region[0].size
        rules = sum(
            top - reach < y < bottom + reach and min(x1, right) - max(x0, left) > 0.8 * (right - left)
            for y, x0, x1 in across
        )
        if not aligned_fault(draft, page, rules):
            _take(draft, page)


def _take(draft: Draft, page: Page) -> None:
    page.tables.append(finished(draft))
    taken = set(map(id, draft.lines))
    page.lines = [line for line in page.lines if id(line) not in taken]
