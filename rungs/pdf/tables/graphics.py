"""Whether what is drawn among some text makes it a chart or a diagram."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import pairwise

from rungs.pdf.page import Page
from rungs.pdf.tables.bands import most, share
from rungs.pdf.tables.cells import Layout, in_order
from rungs.pdf.tables.grid import Grid
from rungs.pdf.tables.thresholds import CURVES_TO_A_LINE, FEW, FEWEST_ROWS, INDENT, LARGEST_BOX, NEARLY_ALL, SNAP, TOUCH
from rungs.pdf.tables.wording import is_number, is_year
from rungs.reading import Box


def is_drawing(layout: Layout, page: Page) -> bool:
    """A table that has nearly every cell filled may hold ticks, icons and bars of its own."""
    is_full = layout.filled_share >= NEARLY_ALL
    if not is_full and (_has_axis(layout) or _is_scattered(layout) or _has_bars(layout, page)):
        return True
    if not layout.header_rows and _has_bars(layout, page, may_hold_figures=True):
        return True
    is_headed = all(cell.pieces[0].bold for cell in layout.rows[0].values())
    if layout.strategy == "lines" and (
        (layout.walled * layout.filled_share < FEW < 1 - layout.filled_share and not is_headed)
        or _boxes_stand_apart(layout)
    ):
        return True
    curves = _curves(layout.box, page)
    if _holds_plots(curves, layout):
        return True
    if layout.strategy == "text":
        return _crosses_columns(curves, layout) or (len(curves) > 2 and not is_full)
    stand_apart = layout.width > 2 and len(layout.edges) >= 2 * layout.width  # Arrows leave every other column empty.
    is_sparse = 2 * layout.filled_share < 1
    is_busy = len(curves) > sum(map(len, layout.rows))
    return ((is_busy or not is_full) and _crosses_columns(curves, layout)) or (
        len(curves) > 2 and (is_sparse or stand_apart)
    )


def is_crowded_with_curves(area: Box, lines: int, page: Page) -> bool:
    """So it is on a map or a plot."""
    return len(page.curves) > CURVES_TO_A_LINE * lines and len(_curves(area, page)) > CURVES_TO_A_LINE * lines


def is_tangle(grid: Grid, page: Page) -> bool:
    """Whether more large curves than it has rows run across its columns, as streets do across a map's squares."""
    large = [box for box in touching(page.curves, grid.box) if min(box[2] - box[0], box[3] - box[1]) > LARGEST_BOX]
    return sum(bisect_left(grid.xs, box[2] - SNAP) > bisect_right(grid.xs, box[0] + SNAP) for box in large) > len(
        grid.ys
    )


def _curves(area: Box, page: Page) -> list[Box]:
    return [box for box in touching(page.curves, area) if box[2] - box[0] > 2 * TOUCH < box[3] - box[1]]


def may_be_figure(layout: Layout, page: Page) -> bool:
    """Whether a grid is irregular enough for a figure's caption to settle it. Some tables are captioned as figures."""
    return layout.filled_share * layout.walled < NEARLY_ALL**2 or len(touching(page.curves, layout.box)) > 2


def is_wired(layout: Layout, page: Page) -> bool:
    """Whether upright strokes or curves run among the text, as they do not in a table that has no rules across."""
    left, top, right, bottom = layout.box
    size = layout.lines[0].size
    area = (left - size, top - size, right + size, bottom + size)
    near = touching(page.drawings, area)
    # A shaded row is painted a cell at a time, its narrow spacers too.
    stripes = {(y0, y1) for x0, y0, x1, y1 in near if x1 - x0 > INDENT * (y1 - y0)}
    upright = {round(x0) for x0, y0, x1, y1 in near if y1 - y0 > max(size, x1 - x0) and (y0, y1) not in stripes}
    return len(upright) > layout.width or len(touching(page.curves, area)) > 2


def touching(boxes: list[Box], area: Box) -> list[Box]:
    left, top, right, bottom = area
    return [box for box in boxes if box[1] < bottom and box[3] > top and box[0] < right and box[2] > left]


def _boxes_stand_apart(layout: Layout) -> bool:
    """Boxes joined by lines leave wide columns that no text enters, between the columns that it does."""
    edges = layout.edges
    if len(edges) < 2 * layout.width or layout.walled > NEARLY_ALL:
        return False
    gaps = [
        (start, end)
        for start, end in pairwise(edges[1:-1])
        if not any(line.x0 < end and line.x1 > start for line in layout.lines)
    ]
    return sum(end - start > layout.lines[0].size for start, end in gaps) >= layout.width - 1


def _holds_plots(curves: list[Box], layout: Layout) -> bool:
    """Small charts set out in a grid, each under its title."""
    least = INDENT * layout.lines[0].size
    plots = [box for box in curves if min(box[2] - box[0], box[3] - box[1]) > least and not _holds_words(box, layout)]
    return len(plots) >= max(2, sum(map(len, layout.rows)) / 2)


def _crosses_columns(curves: list[Box], layout: Layout) -> bool:
    left, _, right, _ = layout.box
    size = layout.lines[0].size
    return any(
        y1 - y0 > INDENT * size and any(x0 + size < edge < x1 - size for edge in layout.edges[1:-1])
        for x0, y0, x1, y1 in curves
        if layout.filled_share < NEARLY_ALL or x1 - x0 < right - left - size  # A rounded frame is as wide as the table.
    )


def _has_axis(layout: Layout) -> bool:
    """Numbers that fall by equal steps down the first column, or rise so along a row that has no label."""
    down = _ticks([row[0].text for row in layout.rows if 0 in row])[::-1]
    along = [
        _ticks([piece.text for cell in in_order(row) for piece in cell.pieces])
        for row in layout.rows
        if 0 in row and is_number(row[0].text)
    ]
    return any(
        len(ticks) >= FEWEST_ROWS and ticks[0] < ticks[1] and len({after - one for one, after in pairwise(ticks)}) == 1
        for ticks in (down, *along)
    )


def _ticks(texts: list[str]) -> list[float]:
    digits = [word.rstrip("%").replace(",", "").replace(".", "") for text in texts for word in text.split()]
    return [float(text) for text in digits if text.isdecimal() and not is_year(text)]


def _is_scattered(layout: Layout) -> bool:
    """A plot's points may be characters. A table of ticks has labels, and a plot has them outside its grid."""
    return share(not line.text.strip("• ") for line in layout.lines) > NEARLY_ALL


def _has_bars(layout: Layout, page: Page, may_hold_figures: bool = False) -> bool:
    """Rectangles of one thickness that stand on one base, reach different lengths and hold little of the text."""
    upright: dict[tuple[int, int], dict[int, Box]] = defaultdict(dict)
    lying: dict[tuple[int, int], dict[int, Box]] = defaultdict(dict)
    for box in touching(page.drawings, layout.box):
        x0, y0, x1, y1 = box
        if x1 - x0 > SNAP and y1 - y0 > SNAP:
            upright[round(y1), round(x1 - x0)][round(y0)] = box
            lying[round(x0), round(y1 - y0)][round(x1)] = box
    return any(
        len(bars) >= FEWEST_ROWS and (may_hold_figures or most(not _holds_words(bar, layout) for bar in bars.values()))
        for bars in (*upright.values(), *lying.values())
    )


def _holds_words(box: Box, layout: Layout) -> bool:
    x0, y0, x1, y1 = box
    return any(y0 < (line.y0 + line.y1) / 2 < y1 and line.x0 < x1 and line.x1 > x0 for line in layout.lines)
