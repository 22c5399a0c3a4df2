"""A Table block from each cell's blocks."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import zip_longest

from rungs.document.blocks import Caption, CellSpan, Table
from rungs.office.blocks import Blocks, displayed, doubts_of, flatten

Cells = list[list[Blocks]]
"""By row and column. A position that a merged cell covers is empty."""

_MOST_HEADER_ROWS = 4


def table(cells: Cells, spans: Iterable[CellSpan] = (), header_rows: int | None = None) -> Blocks:
    """`header_rows` is None where the source does not say. A table of one cell is only a frame around its content."""
    if sum(map(len, cells)) == 1:
        return next(filter(None, cells))[0]
    flat = [[flatten(cell) for cell in row] for row in cells]
    loose = [block for row in flat for _, blocks in row for block in blocks]
    texts = [[text for text, _ in row] for row in flat]
    # Rows and columns with nothing in them only space the others out.
    rows = [index for index, row in enumerate(texts) if any(row)]
    columns = [index for index, column in enumerate(zip_longest(*texts, fillvalue="")) if any(column)]
    if not rows:
        return loose
    kept = [[texts[row][column] if column < len(texts[row]) else "" for column in columns] for row in rows]
    if len(kept) == 1 and (formula := displayed(" ".join(kept[0]))):
        return [formula, *loose]
    merged = [moved for span in spans if (moved := _moved(span, rows, columns))]
    heads = None if header_rows is None else bisect_left(rows, header_rows)
    title: Blocks = []
    if len(kept) > 2 and CellSpan(0, 0, 1, len(columns)) in merged and any(kept[1][1:]):
        title = [Caption(kept.pop(0)[0])]
        merged = [CellSpan(span.row - 1, span.column, span.rows, span.columns) for span in merged if span.row]
        heads = heads and (heads - 1 or None)
    doubts = doubts_of(block for row in cells for cell in row for block in cell)
    return [*title, Table.of(kept, header_rows=_header_rows(heads, merged, kept), spans=merged, doubts=doubts), *loose]


def _moved(span: CellSpan, rows: list[int], columns: list[int]) -> CellSpan | None:
    """Where a merged cell lies among the rows and columns that are kept."""
    top, left = bisect_left(rows, span.row), bisect_left(columns, span.column)
    if rows[top : top + 1] != [span.row] or columns[left : left + 1] != [span.column]:
        return None
    down, across = (
        bisect_left(rows, span.row + span.rows) - top,
        bisect_left(columns, span.column + span.columns) - left,
    )
    return CellSpan(top, left, down, across) if down * across > 1 else None


def _header_rows(stated: int | None, spans: list[CellSpan], rows: list[list[str]]) -> int:
    """A heading over several columns has their names beneath it, if its neighbour reaches down beside them."""
    count = 1 if stated is None or stated >= len(rows) else stated
    while 0 < count < min(_MOST_HEADER_ROWS, len(rows) - 1):
        groups = any(span.columns > 1 and span.row + span.rows == count for span in spans)
        reaches_down = any(span.row < count < span.row + span.rows for span in spans) or not rows[count][0]
        if not (groups and reaches_down):
            break
        count += 1
    return count


def merged_down(starts: Iterable[tuple[int, int, int, bool]]) -> list[CellSpan]:
    """From each cell's row, column, width and whether it continues the cell above, as Word states merges."""
    spans: dict[tuple[int, int], CellSpan] = {}
    above: dict[int, CellSpan] = {}
    for row, column, width, continues in starts:
        upper = above.get(column)
        if continues and upper and upper.row + upper.rows == row:
            span = CellSpan(upper.row, column, upper.rows + 1, upper.columns)
        else:
            span = CellSpan(row, column, 1, width)
        above[column] = span
        if span.rows * span.columns > 1:
            spans[span.row, column] = span
    return list(spans.values())
