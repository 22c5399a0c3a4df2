"""Reading a table whose columns show only in how its text lines up."""

from bisect import bisect_right
from itertools import takewhile

from rungs.pdf.lines.cutting import Cutter, Token
from rungs.pdf.page import Line
from rungs.pdf.tables.bands import Band, bands_of, box_of, lines_of
from rungs.pdf.tables.columns import Columns, columns_of
from rungs.pdf.tables.draft import Draft, Row
from rungs.pdf.tables.header import header_length, header_rows
from rungs.pdf.tables.pieces import pieces_of, without_leader
from rungs.pdf.tables.rows import Tier, are_separate, merged, split_rows
from rungs.pdf.tables.rules import Rule
from rungs.pdf.tables.wording import has_leader, is_figure, is_number, is_typed_rule


def read_aligned(region: list[Band], rules: list[Rule], cutter: Cutter) -> Draft | None:
    lines = lines_of(region)
    left, top, right, bottom = box = box_of(lines)
    typed = [band for band in region if all(is_typed_rule(line.text) for line in band.lines)]
    rules = [rule for rule in rules if top < rule[0] < bottom and rule[1] < right and rule[2] > left]
    rules = sorted(rules + [(band.middle, line.x0, line.x1) for band in typed for line in band.lines])
    bands = [pieces_of(band, cutter) for band in region if band not in typed]
    if sum(len(band.lines) > 1 for band in bands) < 2:
        return None
    dividers = _dividers(rules, left, right)
    length = header_length(bands, dividers, rules)
    header, body = bands[:length], bands[length:]
    columns = columns_of(body, header)
    if len(columns.lefts) < 2:
        return None
    if prose := len(list(takewhile(lambda band: _is_prose(band, columns), reversed(body)))):
        return read_aligned(region[:-prose], rules, cutter)
    if rest := _without_prose_beside(region, bands, columns):
        return read_aligned(rest, rules, cutter)
    header = [_cut_heads(band, columns, cutter) for band in header]
    tiers = [_tier(band, columns, cutter) for band in body]
    rows = header_rows(header, columns, rules) + _body_rows(tiers, dividers, columns)
    return Draft(box, rows, columns.edges(left, right), lines, "text")


def _dividers(rules: list[Rule], left: float, right: float) -> list[float]:
    """The heights at which rules, in one stroke or a stroke to each column, run the width of the table."""
    lengths: dict[float, float] = {}
    starts: dict[float, float] = {}
    for y, x0, x1 in rules:
        lengths[y] = lengths.get(y, 0) + min(x1, right) - max(x0, left)
        starts.setdefault(y, x0)
    width = right - left
    return [y for y, length in lengths.items() if length > 0.7 * width and starts[y] < left + 0.05 * width]


def _is_prose(band: Band, columns: Columns) -> bool:
    """A paragraph that opens with a run-in heading passes for a row, until the columns are known."""
    last = band.lines[-1]
    return len(band.lines) < 3 and len(last.text) > 50 and len(columns.overlapped(last.x0, last.x1)) > 2


def _without_prose_beside(region: list[Band], bands: list[Band], columns: Columns) -> list[Band]:
    """The rest of the region, where its first or last column is a paragraph that flows around the table."""
    for side in (0, -1) if len(columns.lefts) > 2 else ():
        left, right = columns.lefts[side], columns.rights[side]
        beside = [band.lines[side] for band in bands if len(band.lines) > 1]
        flowing = [line for line in beside if line.x1 - line.x0 > max(0.8 * (right - left), 14 * line.size)]
        mid_sentence = sum(line.text[0].islower() for line in flowing)
        if len(flowing) > max(3, 0.7 * len(beside)) and 2 * mid_sentence > len(flowing):
            rest = [line for line in lines_of(region) if line.x1 < left or line.x0 > right]
            return bands_of(rest) if len(rest) < len(lines_of(region)) else []
    return []


def _cut_heads(band: Band, columns: Columns, cutter: Cutter) -> Band:
    return Band(band.middle, band.size, [part for piece in band.lines for part in _cut(piece, columns, cutter)])


def _cut(piece: Line, columns: Columns, cutter: Cutter) -> list[Line]:
    """Cut a piece that crosses a gutter where its own words leave that gutter open."""
    if " " not in piece.text or len(columns.overlapped(piece.x0, piece.x1)) < 2:
        return [piece]
    space = (0.65 if piece.mono else 0.36) * piece.size

    def parts(before: Token, after: Token) -> bool:
        apart = columns.covered(before[0], before[1])[-1] < columns.covered(after[0], after[1])[0]
        figures = is_number(after[2]) and (is_number(before[2]) or (after[1] >= piece.x1 - 4 and not piece.bold))
        return apart and bool(after[0] - before[1] > space or figures)

    return cutter.cut(piece, parts)


def _tier(band: Band, columns: Columns, cutter: Cutter) -> Tier:
    cells: Row = {}
    for piece in band.lines:
        span = columns.covered(piece.x0, piece.x1)
        if len(span) == 1:
            cells.setdefault(span.start, []).append(piece)
        else:
            for part in _cut(piece, columns, cutter):
                cells.setdefault(columns.covered(part.x0, part.x1).start, []).append(part)
    if 0 in cells and has_leader(cells[0][-1].text):
        cells[0][-1] = without_leader(cells[0][-1])
    return Tier(band.middle, band.size, cells)


def _body_rows(tiers: list[Tier], dividers: list[float], columns: Columns) -> list[Row]:
    """Where rules part most rows, what lies between two of them is one row unless it plainly holds several."""
    strips: dict[int, list[Tier]] = {}
    for tier in tiers:
        strips.setdefault(bisect_right(dividers, tier.middle), []).append(tier)
    rows: list[Row] = []
    for strip in strips.values():
        split = split_rows(strip, columns.rights)
        is_whole_body = len(strips) < 3 and (len(strips) == 1 or sum(0 in row for row in split) > 1)
        is_plain = len(split) == 1 or is_whole_body or sum(map(_has_figure, split)) > 1 or are_separate(split)
        rows += split if is_plain else [merged(strip)]
    return rows


def _has_figure(row: Row) -> bool:
    _, *others = sorted(row)
    return any(is_figure(row[column][0].text) for column in others)
