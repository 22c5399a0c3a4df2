"""Whether what is drawn among a draft's text makes it a chart or a diagram."""

from collections import defaultdict
from itertools import pairwise

from rungs.pdf.page import Page
from rungs.pdf.tables.draft import Draft
from rungs.reading import Box

_FEWEST_LENGTHS = 4  # Merged cells come in two or three lengths; bars in as many as there are values.


def is_drawing(draft: Draft, page: Page) -> bool:
    """A table that has nearly every cell filled may hold ticks, icons and bars of its own."""
    filled = draft.filled_share
    if filled < 0.8 and (_has_axis(draft) or _is_scattered(draft) or _has_bars(draft, page)):
        return True
    if draft.strategy == "lines" and ((draft.walled < 0.55 and filled < 0.6) or _boxes_stand_apart(draft)):
        return True
    curves = [box for box in _touching(page.curves, draft.box) if min(box[2] - box[0], box[3] - box[1]) > 1]
    if len(curves) > 4 * len(draft.lines) or _holds_plots(curves, draft):
        return True
    if draft.strategy == "lines":
        stand_apart = len(draft.edges) >= 2 * draft.width > 4  # Boxes joined by arrows leave every other column empty.
        return (filled < 0.75 and _crosses_columns(curves, draft)) or (
            len(curves) > 2 and (filled < 0.4 or stand_apart)
        )
    return _crosses_columns(curves, draft) or (len(curves) > 2 and filled < 0.7)


def may_be_figure(draft: Draft, page: Page) -> bool:
    """Whether a grid is irregular enough for a figure's caption to settle it. Some tables are captioned as figures."""
    return min(draft.filled_share, draft.walled) < 0.6 or len(_touching(page.curves, draft.box)) > 2


def is_wired(draft: Draft, page: Page) -> bool:
    """Whether upright strokes or curves run among the text, as they do not in a table that has no rules across."""
    left, top, right, bottom = draft.box
    size = draft.lines[0].size
    area = (left - size, top - size, right + size, bottom + size)
    upright = [box for box in _touching(page.drawings, area) if box[3] - box[1] > max(size, box[2] - box[0])]
    return len(upright) > draft.width or len(_touching(page.curves, area)) > 2


def _boxes_stand_apart(draft: Draft) -> bool:
    """Boxes joined by lines leave wide columns that no text enters, between the columns that it does."""
    edges = draft.edges
    if len(edges) < 2 * draft.width or draft.walled > 0.85:
        return False
    gaps = [
        (start, end)
        for start, end in pairwise(edges[1:-1])
        if not any(line.x0 < end and line.x1 > start for line in draft.lines)
    ]
    return sum(end - start > draft.lines[0].size for start, end in gaps) >= draft.width - 1


def _holds_plots(curves: list[Box], draft: Draft) -> bool:
    """Small charts set out in a grid, each under its title."""
    size = draft.lines[0].size
    plots = [
        box for box in curves if min(box[2] - box[0], box[3] - box[1]) > 2.5 * size and not _holds_words(box, draft)
    ]
    return len(plots) >= max(2, sum(map(len, draft.rows)) / 2)


def _crosses_columns(curves: list[Box], draft: Draft) -> bool:
    left, _, right, _ = draft.box
    size = draft.lines[0].size
    return any(
        y1 - y0 > 2 * size and any(x0 + size < edge < x1 - size for edge in draft.edges[1:-1])
        for x0, y0, x1, y1 in curves
        if draft.filled_share < 0.7 or x1 - x0 < 0.95 * (right - left)  # A rounded frame is as wide as the table.
    )


def _touching(boxes: list[Box], area: Box) -> list[Box]:
    left, top, right, bottom = area
    return [box for box in boxes if box[1] < bottom and box[3] > top and box[0] < right and box[2] > left]


def _has_axis(draft: Draft) -> bool:
    """Numbers down the first column that fall by equal steps."""
    texts = [row[0][0].text.rstrip("%").replace(",", "").replace(".", "") for row in draft.rows if 0 in row]
    ticks = [int(text) for text in texts if text.isdecimal() and len(text) < 16]
    steps = {above - below for above, below in pairwise(ticks)}
    return len(ticks) > 3 and len(steps) == 1 and ticks[0] > ticks[1] and not 1800 < ticks[-1] < 2100


def _is_scattered(draft: Draft) -> bool:
    """A plot's points may be characters. A table of ticks has labels, and a plot has them outside its grid."""
    return 10 * sum([not line.text.strip("• ") for line in draft.lines]) > 9 * len(draft.lines)


def _has_bars(draft: Draft, page: Page) -> bool:
    """Rectangles of one thickness that stand on one base, reach different lengths and hold little of the text."""
    upright: dict[tuple[int, int], dict[int, Box]] = defaultdict(dict)
    lying: dict[tuple[int, int], dict[int, Box]] = defaultdict(dict)
    for box in _touching(page.drawings, draft.box):
        x0, y0, x1, y1 = box
        if x1 - x0 > 2.5 and y1 - y0 > 2.5:
            upright[round(y1), round(x1 - x0)][round(y0)] = box
            lying[round(x0), round(y1 - y0)][round(x1)] = box
    for bars in (*upright.values(), *lying.values()):
        if len(bars) >= _FEWEST_LENGTHS and sum(_holds_words(bar, draft) for bar in bars.values()) < len(bars) / 2:
            return True
    return False


def _holds_words(box: Box, draft: Draft) -> bool:
    x0, y0, x1, y1 = box
    return any(y0 < (line.y0 + line.y1) / 2 < y1 and line.x0 < x1 and line.x1 > x0 for line in draft.lines)
