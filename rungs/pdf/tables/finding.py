"""Finding the tables of one page: those with drawn cells, those that are tagged, those between rules, then the rest."""

from bisect import insort
from collections.abc import Callable, Iterable
from functools import cached_property
from operator import attrgetter

from rungs.pdf.page import Line, Page, Word
from rungs.pdf.tables.aligned import read_aligned
from rungs.pdf.tables.bands import Band, bands_of, box_of, lines_in, lines_of
from rungs.pdf.tables.bars import bar_charts
from rungs.pdf.tables.between_rules import beside_rule, labels_start, ruled_regions, stacks_of
from rungs.pdf.tables.captions import add_captions, caption_lines, captioned_as
from rungs.pdf.tables.cells import Layout, finished
from rungs.pdf.tables.doubts import doubt_cells, doubt_missing, doubt_surroundings
from rungs.pdf.tables.graphics import is_crowded_with_curves, is_tangle, touching
from rungs.pdf.tables.grid import Grid, grids_of
from rungs.pdf.tables.pieces import Pieces
from rungs.pdf.tables.ruled import hides_columns, read_grid, with_headings_above
from rungs.pdf.tables.rules import Rules, has_walls, page_rules
from rungs.pdf.tables.sideways import take_sideways
from rungs.pdf.tables.signs import signs_of_rows
from rungs.pdf.tables.stacked import joint_region, unstacked
from rungs.pdf.tables.tagged import read_tagged
from rungs.pdf.tables.thresholds import FEWEST_ROWS, LINE_STEP, MARGIN, MOST_RULES, NEARLY_ALL, SNAP
from rungs.pdf.tables.unruled import open_regions
from rungs.pdf.tables.verdict import DRAWING, first_objection, grid_objection, tagged_objection, text_objection
from rungs.pdf.tables.zones import without_paragraphs, zones_of
from rungs.reading import Box, Unread

_is_upright = attrgetter("upright")


def find_tables(page: Page, words: Callable[[], list[Word]], hairlines: Callable[[], list[Box]] = list) -> None:
    """Move each table's lines out of `page.lines` into `page.tables`.

    `words` is called only to cut a line, and `hairlines` only where there may be rows and little is drawn.
    """
    levels = {line.y1 // SNAP for line in page.lines if "   " not in line.text}
    is_walled = len(page.drawings) + len(page.curves) >= FEWEST_ROWS and has_walls(page)
    if len(page.lines) - len(levels) < 2 and not is_walled:
        return  # Nothing stands side by side, as on most pages.
    if not all(map(_is_upright, page.lines)):
        take_sideways(page, words, find_tables)
    top, bottom = MARGIN / 2 * page.height, (1 - MARGIN / 2) * page.height  # Running heads stand side by side too.
    body = [line for line in page.lines if top < line.y1 and line.y0 < bottom and line.upright]
    signs = signs_of_rows(body)
    if signs > 1 and len(page.drawings) < signs and (unseen := hairlines()):
        page.drawings += unseen
        page.fills += [None] * len(unseen)
    if signs > 2 or (signs > 1 and len(page.drawings) + len(page.curves) > 1) or is_walled:
        _Search(page, _rules(page), Pieces(page.lines, words)).run(body, signs)


def move_into_table(layout: Layout, page: Page) -> None:
    """The page's tables stay in order from the top."""
    doubt_cells(layout, page)
    taken = set(map(id, layout.lines))
    page.lines = [line for line in page.lines if id(line) not in taken]
    insort(page.tables, finished(layout), key=lambda table: (table.box[1], table.box[0]))


def _rules(page: Page) -> Rules:
    rules = page_rules(page)
    if (count := len(rules.across) + len(rules.down)) <= MOST_RULES:
        return rules
    why = f"its {count:,} drawn lines are too many to search for ruled tables; its text is kept"
    page.unread.append(Unread(f"page {page.number}", why))
    return Rules([], [])


class _Search:
    def __init__(self, page: Page, rules: Rules, pieces: Pieces) -> None:
        self._page, self._rules, self._pieces = page, rules, pieces
        self._found: list[Layout] = []
        self._refused: list[Box] = []
        """Grids that turned out to be something else, such as a chart, whose text is no table without them either."""

    def run(self, body: list[Line], signs: int) -> None:
        """`body` has that many `signs` of rows."""
        page, across = self._page, self._rules.across
        partial = [part for grid in grids_of(across, self._rules.down) for part in self._take_whole(grid)]
        for tags in page.tagged_tables:
            layout = read_tagged(tags, page.lines, self._rules, self._pieces)
            if layout and not tagged_objection(layout, page, self._caption(layout.box)):
                self._accept(layout)
        for stack in stacks_of(across) if signs > 1 else ():
            self._take(ruled_regions(stack, page.lines, across))
        for part in partial:
            self._take_partial(part)
        if signs > 2:
            self._take_unruled(body)
        for layout in self._reunited():
            move_into_table(layout, page)
        if page.tables:
            add_captions(page)
            doubt_surroundings(page)
        if page.declined and self._captions:
            doubt_missing(page)

    def _take_unruled(self, body: list[Line]) -> None:
        if self._found or self._refused:
            untaken = set(map(id, self._page.lines))
            body = [line for line in body if id(line) in untaken and not self._is_refused(line)]
            if signs_of_rows(body) <= 2:
                return
        zones = zones_of(body)
        for zone in zones:
            if len(zones) == 1 or signs_of_rows(zone) > 2:
                regions = list(open_regions(zone, self._rules.across))
                if regions and len(rest := without_paragraphs(zone)) < len(zone):
                    kept = set(map(id, rest))
                    if not all(id(line) in kept for region in regions for line in lines_of(region)):
                        regions = list(open_regions(rest, self._rules.across))
                self._take(regions)

    def _accept(self, layout: Layout) -> None:
        taken = set(map(id, layout.lines))
        self._page.lines = [line for line in self._page.lines if id(line) not in taken]
        self._found.append(layout)

    def _reunited(self) -> list[Layout]:
        """Figures with no headings of their own, straight under a table, are the rest of it."""
        tables: list[Layout] = []
        for layout in sorted(self._found, key=lambda layout: layout.box[1]):
            for index, above in enumerate(tables):
                region = joint_region(above, layout, self._page.lines)
                whole = region and read_aligned(region, self._rules, self._pieces)
                if (
                    whole
                    and whole.width <= max(above.width, layout.width)
                    and len(whole.lines) == len(lines_of(region))
                ):
                    tables[index] = whole
                    break
            else:
                tables.append(layout)
        return tables

    def _take_whole(self, grid: Grid) -> list[Layout]:
        """Take the grid's tables. Returns those of which it draws only a part, to be read from their text."""
        inside = len(lines_in(grid.box, self._page.lines))
        if inside < 2 or (len(grid.ys) == 2 and inside < FEWEST_ROWS):
            return []
        if is_crowded_with_curves(grid.box, inside, self._page) or is_tangle(grid, self._page):
            self._refuse(grid.box, DRAWING)
            return []
        partial = []
        for layout in read_grid(grid, self._page.lines, self._pieces):
            if layout.full_rows < 2:
                continue
            if objection := grid_objection(layout, self._page, self._caption(layout.box)):
                self._refuse(layout.box, objection)
            elif layout.walled < NEARLY_ALL and self._is_charted(layout):
                self._refuse(layout.box, DRAWING)
            elif self._is_partial(layout):
                partial.append(layout)
            else:
                self._accept(with_headings_above(layout, self._page.lines))
        return partial

    def _is_partial(self, layout: Layout) -> bool:
        left, top, right, bottom = layout.box
        lines, across = self._page.lines, self._rules.across
        level = [line for line in lines if top < line.y1 and line.y0 < bottom]
        if hides_columns(layout) or labels_start(layout.lines, beside_rule((top, left, right), level, across), lines):
            return True
        tagged = [row for table in self._page.tagged_tables for row in table if len(row) > layout.width]
        if any(len(touching([cell.box for cell in row], layout.box)) == len(row) for row in tagged):
            return True
        if len(layout.rows) >= FEWEST_ROWS:
            return False
        # Only the header may be ruled.
        below = bands_of(lines_in((left, bottom, right, self._page.height), lines))[:2]
        is_close = len(below) > 1 and below[0].middle - bottom < LINE_STEP * below[0].size
        return is_close and all(len(band.lines) > max(2, layout.width - 2) for band in below)

    def _take_partial(self, part: Layout) -> None:
        """Where no rules across marked out more of it, the grid's own box does."""
        page = self._page
        left, top, right, bottom = part.box
        if self._is_free(part):
            self._take(ruled_regions([(top, left, right), (bottom, left, right)], page.lines, self._rules.across))
        if self._is_free(part):
            self._accept(part)

    def _is_free(self, layout: Layout) -> bool:
        return set(map(id, self._page.lines)).issuperset(map(id, layout.lines))

    def _take(self, regions: Iterable[list[Band]]) -> None:
        for region in regions:
            if self._is_refused(region[len(region) // 2].lines[0]):
                continue
            box, size = box_of(lines_of(region)), region[0].size
            if objection := first_objection(region, self._page, self._rules_along(box, size), self._caption(box)):
                self._decline(box, objection)
                continue
            for part in unstacked(region, self._rules):
                if layout := read_aligned(part, self._rules, self._pieces):
                    rules = self._rules_along(layout.box, size)
                    if objection := text_objection(layout, self._page, rules, self._caption(layout.box)):
                        self._decline(layout.box, objection)
                    elif self._is_charted(layout):
                        self._refuse(layout.box, DRAWING)
                    else:
                        self._accept(layout)

    @cached_property
    def _charts(self) -> list[Box]:
        return bar_charts(self._page)

    def _is_charted(self, layout: Layout) -> bool:
        """A table may have one column of bars among its others."""
        charted = sum([len(lines_in(chart, layout.lines)) for chart in self._charts])
        return 2 * charted > len(layout.lines) and self._caption(layout.box) != "table"

    @cached_property
    def _captions(self) -> list[Line]:
        return caption_lines(self._page)

    def _caption(self, box: Box) -> str | None:
        return captioned_as(box, self._captions, self._page, [found.box for found in self._found])

    def _refuse(self, box: Box, reason: str) -> None:
        self._refused.append(box)
        self._decline(box, reason)

    def _decline(self, box: Box, reason: str) -> None:
        if all(known.box != self._page.place(box) for known in self._page.declined):
            self._page.decline("table", reason, box)

    def _is_refused(self, line: Line) -> bool:
        return any(x0 < line.x1 and line.x0 < x1 and y0 < line.y0 < y1 for x0, y0, x1, y1 in self._refused)

    def _rules_along(self, box: Box, size: float) -> int:
        left, top, right, bottom = box
        reach = LINE_STEP * size
        near = [rule for rule in self._rules.across if top - reach < rule[0] < bottom + reach]
        return sum(min(x1, right) - max(x0, left) > NEARLY_ALL * (right - left) for _, x0, x1 in near)
