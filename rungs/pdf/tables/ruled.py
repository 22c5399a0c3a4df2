"""Reading a table whose columns are drawn."""

from bisect import bisect_right
from collections import defaultdict

from rungs.pdf.lines.cutting import Cutter, Token
from rungs.pdf.page import Line
from rungs.pdf.tables.bands import bands_of, text_size
from rungs.pdf.tables.draft import Draft, Row
from rungs.pdf.tables.grid import Cell, Grid, cells_of
from rungs.pdf.tables.rows import Tier, are_separate, holds_records, spaced_rows, split_rows
from rungs.pdf.tables.signs import is_parted
from rungs.pdf.tables.wording import caption_kind, is_heading, is_note, is_number

_OVERHANG = 3.0  # A line's box may include a trailing space, which can stick out through the wall.
_MOST_CELLS_TO_A_LINE = 60  # More than a blank form has under each column head: graph paper or hatching.


def read_grid(grid: Grid, lines: list[Line], cutter: Cutter) -> list[Draft]:
    """One table, or several where headings or captions are set inside the same frame."""
    left, top, right, bottom = grid.box
    inside = [
        line
        for line in lines
        if top < (line.y0 + line.y1) / 2 < bottom and left < (line.x0 + line.x1) / 2 < right and not _is_stamp(line)
    ]
    if len(inside) < max(2, len(grid.xs) * len(grid.ys) / _MOST_CELLS_TO_A_LINE):
        return []
    contents = _contents(grid, inside, cutter)
    rows: dict[int, Row] = defaultdict(dict)
    for cell, pieces in contents.items():
        for row, column, part in _parts(grid, cell, pieces):
            rows[row][column] = part if len(part) == 1 else [line for band in bands_of(part) for line in band.lines]
    banners = {cell.top for cell in contents if cell.right - cell.left == len(grid.xs) - 1 and len(rows[cell.top]) == 1}
    return [_draft(grid, run, rows, inside) for run in _runs(rows, banners, text_size(inside))]


def _is_stamp(line: Line) -> bool:
    """A watermark lies aslant over many cells; a turned column head is one line thick."""
    return not line.upright and min(line.x1 - line.x0, line.y1 - line.y0) > 2 * line.size


def _contents(grid: Grid, lines: list[Line], cutter: Cutter) -> dict[Cell, list[Line]]:
    xs, cells = grid.xs, cells_of(grid)
    contents: dict[Cell, list[Line]] = defaultdict(list)
    for line in lines:
        row = cells[bisect_right(grid.ys, (line.y0 + line.y1) / 2) - 1]
        cell = row[_column(xs, line.x0, line.x1)]
        fits = line.x0 > xs[cell.left] - _OVERHANG and line.x1 < xs[cell.right] + _OVERHANG
        if not line.upright or (fits and (cell.right - cell.left == 1 or "  " not in line.text)):
            contents[cell].append(line)
        else:
            for piece in _cut_at_walls(line, row, xs, cutter):
                contents[row[_column(xs, piece.x0, piece.x1)]].append(piece)
    return contents


def _cut_at_walls(line: Line, row: list[Cell], xs: list[float], cutter: Cutter) -> list[Line]:
    def parts(before: Token, after: Token) -> bool:
        first, second = _column(xs, before[0], before[1]), _column(xs, after[0], after[1])
        return row[first] != row[second] or (first != second and after[0] - before[1] > 0.7 * line.size)

    return cutter.cut(line, parts)


def _column(xs: list[float], x0: float, x1: float) -> int:
    return bisect_right(xs, (x0 + x1) / 2, 1, len(xs) - 1) - 1


def _parts(grid: Grid, cell: Cell, pieces: list[Line]) -> list[tuple[int, int, list[Line]]]:
    """Missing walls make a merged cell, unless its text keeps to the rows and columns that are drawn elsewhere."""
    if len(pieces) == 1 or (cell.right - cell.left == 1 and cell.bottom - cell.top == 1):
        return [(cell.top, cell.left, pieces)]
    columns = _by_column(grid, cell, pieces)
    return [
        (row, column, part) for column, stack in columns.items() for row, part in _by_row(grid, cell, stack).items()
    ]


def _by_column(grid: Grid, cell: Cell, pieces: list[Line]) -> dict[int, list[Line]]:
    """An edge holds where it is not drawn if no more than the odd long label crosses it."""
    parted = sum(map(is_parted, bands_of(pieces)))
    starts = [cell.left] + [
        column
        for column in range(cell.left + 1, cell.right)
        if 3 * sum(piece.x0 + _OVERHANG < grid.xs[column] < piece.x1 - _OVERHANG for piece in pieces) < parted
    ]
    edges = [grid.xs[column] for column in starts]
    columns: dict[int, list[Line]] = defaultdict(list)
    for piece in pieces:
        columns[starts[bisect_right(edges, piece.x0 + _OVERHANG, 1) - 1]].append(piece)
    return columns if len(columns) > 1 else {cell.left: pieces}


def _by_row(grid: Grid, cell: Cell, pieces: list[Line]) -> dict[int, list[Line]]:
    rows: dict[int, list[Line]] = defaultdict(list)
    for piece in pieces:
        rows[bisect_right(grid.ys, (piece.y0 + piece.y1) / 2) - 1].append(piece)
    inner = grid.ys[cell.top + 1 : cell.bottom]
    straddles = any(abs((piece.y0 + piece.y1) / 2 - y) < 0.3 * piece.size for piece in pieces for y in inner)
    labels = len(rows) > 2 and not any(part[0].text[0].islower() for part in rows.values())
    figures = all(is_number(piece.text) for piece in pieces)
    return rows if len(rows) > 1 and not straddles and (labels or figures) else {cell.top: pieces}


def _runs(rows: dict[int, Row], banners: set[int], size: float) -> list[list[int]]:
    """The rows of each table, without the captions, headings and notes that share its frame."""
    runs: list[list[int]] = [[]]
    for index in sorted(rows):
        first = next(iter(rows[index].values()))[0]
        if index in banners and (caption_kind(first.text) or is_heading(first, size)):
            runs.append([])
        else:
            runs[-1].append(index)
    for run in runs:
        while run and run[-1] in banners and _is_prose(rows[run[-1]]):
            run.pop()
        while run and run[0] in banners and _is_prose(rows[run[0]]):
            run.pop(0)
    return [run for run in runs if run]


def _is_prose(banner: Row) -> bool:
    (pieces,) = banner.values()
    return bool(is_note(pieces[0].text)) or sum(len(piece.text) for piece in pieces) > 100


def _draft(grid: Grid, run: list[int], rows: dict[int, Row], inside: list[Line]) -> Draft:
    ruled = [rows[index] for index in run]
    top = grid.ys[run[0]]
    later = [index for index in rows if index > run[-1]]
    bottom = grid.ys[min(later)] if later else grid.ys[-1]
    lines = [line for line in inside if top <= (line.y0 + line.y1) / 2 < bottom]
    split = [row for index, whole in enumerate(ruled) for row in _unruled_rows(whole, grid, index, len(ruled))]
    return Draft((grid.xs[0], top, grid.xs[-1], bottom), split, grid.xs, lines, "lines", grid.walled)


def _unruled_rows(row: Row, grid: Grid, index: int, ruled_rows: int) -> list[Row]:
    """Many tables draw their columns but rule off only the header and the total."""
    if sum(len(cell) > 1 for cell in row.values()) < 2:
        return [row]
    column_of = {id(piece): column for column, cell in row.items() for piece in cell}
    tiers = []
    for band in bands_of([piece for cell in row.values() for piece in cell]):
        tiers.append(Tier(band.middle, band.size, {}))
        for piece in band.lines:
            tiers[-1].cells.setdefault(column_of[id(piece)], []).append(piece)
    if holds_records(tiers, 2 if index else 4):
        return split_rows(tiers, grid.xs[1:])
    if index and (spaced := spaced_rows(tiers)):
        return spaced
    if ruled_rows <= 3 and len(tiers) > 3 and are_separate(split := split_rows(tiers, grid.xs[1:])):
        return split
    return [row]
