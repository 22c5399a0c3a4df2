"""Reading a table from the rows and cells that a tagged PDF states."""

from itertools import pairwise, takewhile

from msgspec.structs import replace

from rungs.document.boxes import hull
from rungs.pdf.page import Line, TaggedCell
from rungs.pdf.tables.bands import Band, bands_of, box_of, lines_in, lines_of, middle_of
from rungs.pdf.tables.cells import Cell, Layout, Row, pieces_in
from rungs.pdf.tables.columns import Columns, columns_of
from rungs.pdf.tables.header import count_header_rows, is_record
from rungs.pdf.tables.headings import Headings
from rungs.pdf.tables.pieces import Pieces
from rungs.pdf.tables.rules import Rules
from rungs.pdf.tables.spans import deepen_labels, widen_labels
from rungs.pdf.tables.thresholds import PADDING, SNAP


def read_tagged(tags: list[list[TaggedCell]], lines: list[Line], page_rules: Rules, pieces: Pieces) -> Layout | None:
    """None where the tags are not sound: they miss text, overlap, hold headings or give no steady columns.

    Tags say which text is one cell and one row. They do not say where a cell stands, so its position still does.
    """
    tags = _without_title_and_notes(tags)
    if len(tags) < 2:
        return None
    inside = lines_in(hull(cell.box for row in tags for cell in row), lines)
    if not inside or any(line.tag for line in inside) or not (contents := _contents(tags, inside, pieces)):
        return None
    blocks = [Band(middle_of(row[0][0]), row[0][0].size, list(map(_block, row))) for row in contents]
    columns = columns_of(blocks[1:], blocks[:1], [])
    rows = [_row(row, columns) for row in contents] if len(columns) > 1 else []
    if len(rows) < 2 or any(len(row) < len(cells) for row, cells in zip(rows, contents, strict=True)):
        return None
    box = box_of(inside)
    rules = page_rules.within(box, [])
    stated = len(list(takewhile(lambda row: all(cell.is_heading for cell in row), tags[:-1])))
    count = count_header_rows(rows, stated or 1) if stated or 0 not in rows[0] or not is_record(rows[0]) else 0
    guesses: list[str] = []
    if count > 1 or (count and len(rows[0]) < len(columns) - 1):
        header = Headings(
            bands_of([line for row in rows[:count] for line in pieces_in(row)]), columns, rules, pieces.order
        )
        heads, guesses = header.rows(), header.guesses
        rows, count = heads + rows[count:], len(heads)
    layout = Layout(box, rows, count, columns.edges(box[0], box[2]), inside, "text", guesses=guesses)
    widen_labels(layout)
    deepen_labels(layout, rules)
    return layout


def _without_title_and_notes(tags: list[list[TaggedCell]]) -> list[list[TaggedCell]]:
    """Authors put them in rows of one cell at the left edge, before the first full row and after the last."""
    left = min([cell.box[0] for row in tags for cell in row])
    own = [index for index, row in enumerate(tags) if len(row) > 1 or row[0].box[0] > left + PADDING]
    return tags[own[0] : own[-1] + 1] if own else []


def _contents(tags: list[list[TaggedCell]], lines: list[Line], pieces: Pieces) -> list[list[list[Line]]] | None:
    """The pieces in each filled cell of each row, if every piece is in one."""
    rows: list[list[list[Line]]] = []
    left = lines
    for row in tags:
        boxes = sorted([cell.box for cell in row])
        top, bottom = min([box[1] for box in boxes]), max([box[3] for box in boxes])
        walls = [(one[2] + other[0]) / 2 for one, other in pairwise(boxes)]
        own = [line for line in left if top < middle_of(line) < bottom and _is_in(line, row)]
        taken = set(map(id, own))
        left = [line for line in left if id(line) not in taken]
        cut = [piece for line in own for piece in pieces.cut_at(line, walls)]
        cells = [lines_in((x0 - SNAP, y0, x1 + SNAP, y1), cut) for x0, y0, x1, y1 in boxes]
        if sorted(id(piece) for cell in cells for piece in cell) != sorted(map(id, cut)):
            return None
        if cut:
            rows.append([lines_of(bands_of(cell)) for cell in cells if cell])
    return None if left else rows


def _is_in(line: Line, row: list[TaggedCell]) -> bool:
    middle = middle_of(line)
    return any(y0 < middle < y1 and x0 < line.x1 and line.x0 < x1 for (x0, y0, x1, y1) in [cell.box for cell in row])


def _block(cell: list[Line]) -> Line:
    left, _, right, _ = box_of(cell)
    return replace(cell[0], x0=left, x1=right)


def _row(cells: list[list[Line]], columns: Columns) -> Row:
    spans = [columns.covered(block.x0, block.x1) for block in map(_block, cells)]
    return {span.start: Cell(cell, span.start, span.stop) for cell, span in zip(cells, spans, strict=True)}
