"""Reading a table whose cells are drawn."""

from bisect import bisect_right
from collections import Counter, defaultdict
from itertools import pairwise

from rungs.pdf.page import Line
from rungs.pdf.tables.bands import bands_of, box_of, lines_in, lines_of, middle_of, text_size
from rungs.pdf.tables.cells import Cell, Layout, Row, add_to, pieces_in
from rungs.pdf.tables.grid import Area, Grid, areas_of
from rungs.pdf.tables.header import count_header_rows, is_record
from rungs.pdf.tables.pieces import Pieces
from rungs.pdf.tables.rows import by_line, rows_of
from rungs.pdf.tables.rules import Rules
from rungs.pdf.tables.signs import is_parted, is_title
from rungs.pdf.tables.spans import deepen_labels
from rungs.pdf.tables.thresholds import (
    CELLS_TO_A_LINE,
    FEW,
    FEWEST_ROWS,
    HEADER_LINES,
    HEADING_STEP,
    LINE_STEP,
    PADDING,
    SAME_LINE,
    SENTENCE,
    SNAP,
    WIDEST_SPACE,
)
from rungs.pdf.tables.wording import caption_kind, is_figure, is_heading, is_marker, is_note, is_number


def read_grid(grid: Grid, lines: list[Line], pieces: Pieces) -> list[Layout]:
    """One table, or several where headings or captions are set inside the same frame."""
    inside = [line for line in lines_in(grid.box, lines) if not _is_stamp(line)]
    if len(inside) < max(2, len(grid.xs) * len(grid.ys) / CELLS_TO_A_LINE):
        return []
    rows: dict[int, Row] = defaultdict(dict)
    for area, content in _contents(grid, inside, pieces).items():
        for top, cell in _cells(grid, area, content, pieces):
            rows[top][cell.left] = cell
    return [_layout(grid, run, rows, inside, pieces) for run in _runs(rows, len(grid.xs) - 1, text_size(inside))]


def hides_columns(layout: Layout) -> bool:
    """Whether a drawn column holds more: each under a heading, or of figures in most rows or in one tall cell."""
    for column, head in layout.rows[0].items():
        cells = [row[column] for row in layout.rows[1:] if column in row and row[column].right == head.right]
        if _has_gutter(head, cells) or _holds_subheadings(head, layout.edges):
            return True
    counts = [(column, _beside(cell.pieces)) for row in layout.rows for column, cell in row.items()]
    rows = Counter([column for column, count in counts if count])
    return max(rows.values(), default=0) >= max(2, len(layout.rows) / 2) or any(n >= FEWEST_ROWS for _, n in counts)


def _holds_subheadings(head: Cell, edges: list[float]) -> bool:
    """Whether a cell over several columns has a last line with a heading for each."""
    if head.right - head.left < 2 or len(head.pieces) <= 2:
        return False
    columns = [_column(edges, piece) for piece in bands_of(head.pieces)[-1].lines]
    return columns == list(range(head.left, head.right))


def _has_gutter(head: Cell, cells: list[Cell]) -> bool:
    """Whether white space runs down the column, with text on both sides of it in the first row and in others."""
    if len(head.pieces) < 2 or not cells:
        return False
    reach = float("inf")
    pieces = sorted(head.pieces + [piece for cell in cells for piece in cell.pieces], key=lambda piece: piece.x0)
    for index, piece in enumerate(pieces):
        if piece.x0 - reach > WIDEST_SPACE * piece.size and 1 < index < len(pieces) - 1:
            before = [line for line in head.pieces if line.x0 < piece.x0]
            if 0 < len(before) < len(head.pieces) and not is_marker(before[0].text):
                return True
        reach = max(reach, piece.x1) if index else piece.x1
    return False


def _beside(cell: list[Line]) -> int:
    """How many figures stand apart, to the right of something else in the cell."""
    if len(cell) == 1:
        first, gap, second = cell[0].text.partition("  ")
        return bool(gap and is_figure(first) and is_figure(second.strip()))
    pieces = [piece for piece in cell if piece.text not in "$€£¥%)"]
    return sum(
        1
        for before, after in pairwise(pieces)
        if after.x0 > before.x1 + SNAP
        and after.y0 < middle_of(before)
        and (after.text[-1].isdigit() or is_figure(after.text))
    )


def with_headings_above(layout: Layout, lines: list[Line]) -> Layout:
    """Headings may stand on the top rule, each over its own column."""
    left, top, right, bottom = layout.box
    size = layout.lines[0].size
    heads: Row = {}
    floor, reach = top, HEADING_STEP * size
    for band in reversed(bands_of(lines_in((left, top - HEADER_LINES * size, right, top), lines))):
        columns = [bisect_right(layout.edges, line.x0 + SNAP) - 1 for line in band.lines]
        fits = all(n >= 0 and line.x1 < layout.edges[n + 1] + SNAP for n, line in zip(columns, band.lines, strict=True))
        is_like = not heads or all(line.font == pieces_in(heads)[0].font for line in band.lines)
        if (
            floor - band.middle > reach
            or not (fits and is_like)
            or len(set(columns)) < len(columns)
            or is_title(band, size)
        ):
            break
        for column, line in zip(columns, band.lines, strict=True):
            heads[column] = Cell([line, *(heads[column].pieces if column in heads else [])], column, column + 1)
        floor, reach = band.middle, LINE_STEP * size
    above = pieces_in(heads)
    is_enough = len(heads) >= max(2, layout.width - 1) and (layout.width > 2 or all(line.bold for line in above))
    if not is_enough or is_record(heads) or not heads.keys() <= set().union(*layout.rows):
        return layout
    box = (left, box_of(above)[1], right, bottom)
    return Layout(box, [heads, *layout.rows], 1, layout.edges, above + layout.lines, "lines", layout.walled)


def _is_stamp(line: Line) -> bool:
    """A watermark lies aslant over many cells; a turned heading is one line thick."""
    return not line.upright and min(line.x1 - line.x0, line.y1 - line.y0) > 2 * line.size


def _contents(grid: Grid, lines: list[Line], pieces: Pieces) -> dict[Area, list[Line]]:
    xs, areas = grid.xs, areas_of(grid)
    contents: dict[Area, list[Line]] = defaultdict(list)
    for line in lines:
        row = areas[bisect_right(grid.ys, (line.y0 + line.y1) / 2) - 1]
        area = row[_column(xs, line)]
        if line.x0 > xs[area.left] - SNAP and line.x1 < xs[area.right] + SNAP:
            contents[area].append(line)
        else:
            for piece in pieces.cut_at(line, sorted({xs[area.left] for area in row[1:]} - {xs[0]})):
                contents[row[_column(xs, piece)]].append(piece)
    return contents


def _column(xs: list[float], line: Line) -> int:
    return bisect_right(xs, (line.x0 + line.x1) / 2, 1, len(xs) - 1) - 1


def _cells(grid: Grid, area: Area, content: list[Line], pieces: Pieces) -> list[tuple[int, Cell]]:
    """Missing walls make a merged cell, unless its text keeps to the rows and columns that are drawn elsewhere."""
    if area.right - area.left > 1 and any("  " in line.text for line in content):
        content = lines_of([pieces.of_band(band, []) for band in bands_of(content)])
    if len(content) == 1:
        return [(area.top, Cell(content, area.left, area.right, area.bottom - area.top))]
    columns = _by_column(grid, area, content)
    cells = []
    for left, right in pairwise([*sorted(columns), area.right]):
        rows = _by_row(grid, area, columns[left])
        for top, bottom in pairwise([*sorted(rows), area.bottom]):
            height = bottom - top if len(rows) == 1 else 1
            cells.append(
                (top, Cell(lines_of(bands_of(rows[top])), left, right if len(columns) == 1 else left + 1, height))
            )
    return cells


def _by_column(grid: Grid, area: Area, content: list[Line]) -> dict[int, list[Line]]:
    """An edge holds where it is not drawn if no more than the odd long label crosses it."""
    if area.right - area.left == 1:
        return {area.left: content}
    parted = sum(map(is_parted, bands_of(content)))
    starts = [area.left] + [
        column
        for column in range(area.left + 1, area.right)
        if sum(piece.x0 + SNAP < grid.xs[column] < piece.x1 - SNAP for piece in content) < FEW * parted
    ]
    edges = [grid.xs[column] for column in starts]
    columns: dict[int, list[Line]] = defaultdict(list)
    for piece in content:
        columns[starts[bisect_right(edges, piece.x0 + SNAP, 1) - 1]].append(piece)
    return columns if len(columns) > 1 else {area.left: content}


def _by_row(grid: Grid, area: Area, content: list[Line]) -> dict[int, list[Line]]:
    if area.bottom - area.top == 1:
        return {area.top: content}
    rows: dict[int, list[Line]] = defaultdict(list)
    for piece in content:
        rows[bisect_right(grid.ys, middle_of(piece)) - 1].append(piece)
    inner = grid.ys[area.top + 1 : area.bottom]
    straddles = any(abs(middle_of(piece) - y) < SAME_LINE * piece.size for piece in content for y in inner)
    labels = len(rows) > 2 and not any(part[0].text[0].islower() for part in rows.values())
    figures = all(is_number(piece.text) for piece in content)
    return rows if len(rows) > 1 and not straddles and (labels or figures) else {area.top: content}


def _runs(rows: dict[int, Row], width: int, size: float) -> list[list[int]]:
    """The rows of each table, without the captions, headings and notes that share its frame."""
    banners = {index: row[0] for index, row in rows.items() if row.keys() == {0} and row[0].right == width}
    runs: list[list[int]] = [[]]
    for index in sorted(rows):
        if index in banners and (caption_kind(banners[index].text) or is_heading(banners[index].pieces[0], size)):
            runs.append([])
        else:
            runs[-1].append(index)
    for run in runs:
        for end in (-1, 0):
            while run and run[end] in banners and _is_prose(banners[run[end]]):
                run.pop(end)
    return [run for run in runs if run]


def _is_prose(banner: Cell) -> bool:
    return bool(is_note(banner.text)) or sum(len(piece.text) for piece in banner.pieces) > 2 * SENTENCE


def _layout(grid: Grid, run: list[int], ruled: dict[int, Row], inside: list[Line], pieces: Pieces) -> Layout:
    top = grid.ys[run[0]]
    bottom = grid.ys[min([index for index in ruled if index > run[-1]], default=-1)]
    box = (grid.xs[0], top, grid.xs[-1], bottom)
    rules = Rules(grid.across, sorted(grid.down))
    parts = {index: _split(ruled[index], grid, rules, pieces, index == run[0], len(run)) for index in run}
    for index in run:
        for cell in [cell for cell in ruled[index].values() if cell.height > 1]:
            cell.height = sum([len(parts.get(below, ())) for below in range(index, index + cell.height)])
    rows = [row for index in run for row in parts[index]]
    _close_slivers(rows, grid.xs)
    known = len(parts[run[0]]) if len(run) > 1 and not any(map(is_record, parts[run[0]][1:])) else 1
    layout = Layout(box, rows, count_header_rows(rows, known), grid.xs, lines_in(box, inside), "lines", grid.walled)
    if len(rows) > len(run):
        deepen_labels(layout, rules)
    return layout


def _close_slivers(rows: list[Row], edges: list[float]) -> None:
    """A shade that stops short of its cell's wall draws a column of padding, and moves the text one further right."""
    for left, inner in pairwise(sorted(set().union(*rows))):
        if edges[inner] - edges[left] < PADDING and not any(left in row and inner in row for row in rows):
            for row in [row for row in rows if inner in row]:
                row[left] = row.pop(inner)
                row[left].left = left


def _split(row: Row, grid: Grid, rules: Rules, pieces: Pieces, is_first: bool, ruled_rows: int) -> list[Row]:
    """Many tables draw their columns, but rule off only the header, the total or groups of rows."""
    short = [cell for cell in row.values() if cell.height == 1]
    if sum(len(cell.pieces) > 1 for cell in short) < 2:
        return [row]
    cells = [Cell([piece], cell.left, cell.right) for cell in short for piece in cell.pieces]
    if is_first and sum(map(is_record, by_line(cells))) < FEWEST_ROWS:
        return [row]
    rows = rows_of(cells, grid.xs[1:], rules, pieces.order, boxed=True)
    for cell in [cell for cell in row.values() if cell.height > 1]:
        add_to(rows[0], cell)
    return rows
