"""Text laid out in rows and columns, before it is accepted as a table and its lines leave the page."""

from bisect import bisect_left
from functools import cached_property
from typing import Literal

from msgspec import Struct

from rungs.document.blocks import CellSpan
from rungs.pdf.page import Line, PageTable
from rungs.pdf.tables.bands import box_of
from rungs.pdf.tables.thresholds import PADDING, SNAP
from rungs.pdf.tables.wording import cell_text
from rungs.reading import Box


class Cell(Struct, gc=False):
    pieces: list[Line]
    """In reading order."""
    left: int
    right: int
    """One past its last column."""
    height: int = 1
    """How many rows it covers."""

    @property
    def text(self) -> str:
        """Of its first line."""
        return self.pieces[0].text

    @property
    def middle(self) -> float:
        return (self.pieces[0].y0 + self.pieces[-1].y1) / 2


Row = dict[int, Cell]
"""The cells that start in a row, by their first column."""


class Layout(Struct, dict=True):
    box: Box
    rows: list[Row]
    header_rows: int
    edges: list[float]
    """The left edge of each column, then the right edge of the last."""
    lines: list[Line]
    """The page's lines that the pieces came from."""
    strategy: Literal["lines", "text"]
    walled: float = 0.0
    """The share of the sides of its rows and columns that are drawn."""
    guesses: list[str] = []
    """What the page left open, in words for the reader."""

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
        return sum([cell.height for row in self.rows for cell in row.values()]) / (len(self.rows) * self.width)

    @property
    def body(self) -> list[Row]:
        return self.rows[self.header_rows :]


def in_order(row: Row) -> list[Cell]:
    return [row[column] for column in sorted(row)]


def pieces_in(row: Row) -> list[Line]:
    return [piece for cell in row.values() for piece in cell.pieces]


def add_to(row: Row, cell: Cell) -> None:
    """Where the row has text in those columns already, the cell is more of it."""
    if known := row.get(cell.left):
        row[cell.left] = Cell(known.pieces + cell.pieces, known.left, known.right)
    else:
        row[cell.left] = cell


def finished(layout: Layout) -> PageTable:
    filled = set().union(*layout.rows)
    columns = [column for column in range(len(layout.edges) - 1) if column in filled or _is_left_blank(layout, column)]
    left, _, right, _ = layout.box
    extents = [box_of(_own_pieces(row)) if row else layout.box for row in layout.rows]
    return PageTable(
        layout.box,
        [[cell_text(row[column].pieces) if column in row else "" for column in columns] for row in layout.rows],
        [(left, top, right, bottom) for _, top, _, bottom in extents],
        [left, *[layout.edges[column] for column in columns[1:]], right],
        layout.strategy,
        header_rows=layout.header_rows,
        spans=_spans(layout.rows, columns),
    )


def _own_pieces(row: Row) -> list[Line]:
    return [piece for cell in row.values() if cell.height == 1 for piece in cell.pieces] or pieces_in(row)


def _spans(rows: list[Row], columns: list[int]) -> list[CellSpan]:
    """A cell is cut short where it would cover the text of another."""
    spans = []
    covered: set[tuple[int, int]] = set()
    for top, row in enumerate(rows):
        for cell in [cell for cell in in_order(row) if cell.height > 1 or cell.right - cell.left > 1]:
            own = columns[bisect_left(columns, cell.left) : bisect_left(columns, cell.right)]
            width = next((n for n, left in enumerate(own) if n and (left in row or (top, left) in covered)), len(own))
            lower = rows[top + 1 : top + cell.height]
            height = 1 + next((n for n, low in enumerate(lower) if not low.keys().isdisjoint(own[:width])), len(lower))
            if width * height > 1:
                spans.append(CellSpan(top, columns.index(cell.left), height, width))
                covered.update([(top + down, column) for down in range(height) for column in own[:width]])
    return spans


def _is_left_blank(layout: Layout, column: int) -> bool:
    """Whether a column in which no cell starts is a real one, and no spacer or part of a merged cell."""
    start, end = layout.edges[column : column + 2]
    is_entered = any(line.x0 < end - SNAP and line.x1 > start + SNAP for line in layout.lines)
    return layout.strategy == "lines" and end - start > 2 * PADDING and not is_entered
