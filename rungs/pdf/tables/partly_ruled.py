"""Grids that draw only part of their table."""

from bisect import bisect_right
from collections import Counter
from itertools import pairwise

from msgspec.structs import replace

from rungs.pdf.page import Line
from rungs.pdf.tables.bands import bands_of, box_of
from rungs.pdf.tables.between_rules import beside_rule, labels_start
from rungs.pdf.tables.draft import Draft, Row
from rungs.pdf.tables.rules import Rule
from rungs.pdf.tables.signs import is_title
from rungs.pdf.tables.wording import is_figure


def is_partial(draft: Draft, lines: list[Line], across: list[Rule]) -> bool:
    """Whether the table seems to have columns or rows that its grid does not draw."""
    left, top, right, _ = draft.box
    return (
        _hides_columns(draft)
        or _runs_on_below(draft, lines)
        or labels_start(draft.lines, beside_rule((top, left, right), lines, across)) is not None
    )


def _hides_columns(draft: Draft) -> bool:
    """Whether a drawn column holds more columns of figures: in most of its rows, or many in one tall cell."""
    counts = [(column, _figures_beside(cell)) for row in draft.rows for column, cell in row.items()]
    rows = Counter([column for column, count in counts if count])
    return max(rows.values(), default=0) >= max(2, 0.5 * len(draft.rows)) or any(count > 3 for _, count in counts)


def _figures_beside(cell: list[Line]) -> int:
    """How many figures stand apart, to the right of something else in the cell."""
    if len(cell) == 1:
        first, gap, second = cell[0].text.partition("  ")
        return bool(gap and is_figure(first) and is_figure(second.strip()))
    pieces = [piece for piece in cell if piece.text not in "$€£¥%)"]
    return sum(1 for before, after in pairwise(pieces) if after.x0 > before.x1 and is_figure(after.text))


def _runs_on_below(draft: Draft, lines: list[Line]) -> bool:
    """Whether the grid is only the header of a table whose body is not ruled."""
    left, _, right, bottom = draft.box
    if len(draft.rows) > 3:
        return False
    below = bands_of([line for line in lines if line.y0 + line.y1 > 2 * bottom and line.x1 > left and line.x0 < right])
    return (
        len(below) > 1
        and all(len(band.lines) >= max(3, draft.width - 1) for band in below[:2])
        and (below[0].middle - bottom < 1.5 * below[0].size)
    )


def with_heads_above(draft: Draft, lines: list[Line]) -> Draft:
    """Column heads may stand on the top rule, each over its own column."""
    left, top, right, bottom = draft.box
    above = [line for line in lines if top - 1.2 * line.size < line.y1 < top + 2 and line.x1 > left and line.x0 < right]
    if draft.width < 3 or len(above) < draft.width - 1 or is_title(bands_of(above)[0], draft.lines[0].size):
        return draft
    heads: Row = {}
    for line in above:
        column = bisect_right(draft.edges, line.x0 + 2) - 1
        if column in heads or not any(column in row for row in draft.rows) or line.x1 > draft.edges[column + 1] + 2:
            return draft
        heads[column] = [line]
    box = (left, box_of(above)[1], right, bottom)
    return replace(draft, box=box, rows=[heads, *draft.rows], lines=above + draft.lines)
