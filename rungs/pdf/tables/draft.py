"""A table whose cells are known, before it is accepted and its lines leave the page."""

from bisect import insort
from functools import cached_property
from typing import Literal

from msgspec import Struct

from rungs.pdf.page import Line, Page, PageTable
from rungs.pdf.tables.bands import box_of
from rungs.pdf.tables.wording import cell_text
from rungs.reading import Box

_WIDEST_SPACER = 20.0  # An empty column narrower than this only sets its neighbours apart.

Row = dict[int, list[Line]]
"""The pieces of text in each filled column, in reading order. A merged cell stands in its first column."""


class Draft(Struct, dict=True):
    box: Box
    rows: list[Row]
    edges: list[float]
    """The left edge of each column, then the right edge of the last."""
    lines: list[Line]
    """The page's lines that the pieces came from."""
    strategy: Literal["lines", "text"]
    walled: float = 0.0
    """The share of the sides of its rows and columns that are drawn."""

    @cached_property
    def width(self) -> int:
        """How many columns hold something."""
        return len(set().union(*self.rows))

    @cached_property
    def full_rows(self) -> int:
        """How many rows have two cells or more."""
        return sum([len(row) > 1 for row in self.rows])

    @cached_property
    def filled_share(self) -> float:
        return sum(map(len, self.rows)) / (len(self.rows) * self.width)


def move_into_table(draft: Draft, page: Page) -> None:
    """The page's tables stay in order from the top."""
    taken = set(map(id, draft.lines))
    page.lines = [line for line in page.lines if id(line) not in taken]
    insort(page.tables, finished(draft), key=lambda table: (table.box[1], table.box[0]))


def finished(draft: Draft) -> PageTable:
    filled = set().union(*draft.rows)
    columns = [column for column in range(len(draft.edges) - 1) if column in filled or _is_left_blank(draft, column)]
    left, _, right, _ = draft.box
    extents = [box_of([piece for cell in row.values() for piece in cell]) for row in draft.rows]
    return PageTable(
        draft.box,
        [[cell_text(row[column]) if column in row else "" for column in columns] for row in draft.rows],
        [(left, top, right, bottom) for _, top, _, bottom in extents],
        [left, *[draft.edges[column] for column in columns[1:]], right],
        draft.strategy,
    )


def _is_left_blank(draft: Draft, column: int) -> bool:
    """Whether a column in which no cell starts is a real one, and no spacer or part of a merged cell."""
    start, end = draft.edges[column : column + 2]
    is_entered = any(line.x0 < end - 2 and line.x1 > start + 2 for line in draft.lines)
    return draft.strategy == "lines" and end - start > _WIDEST_SPACER and not is_entered
