"""Reading a table whose cells show only, or mostly, in how its text lines up."""

from bisect import bisect_right
from itertools import pairwise, takewhile

from rungs.pdf.page import Line
from rungs.pdf.tables.bands import Band, bands_of, box_of, lines_of, most, offset, share
from rungs.pdf.tables.cells import Cell, Layout, Row
from rungs.pdf.tables.columns import Columns, columns_of
from rungs.pdf.lines.cutting import Token
from rungs.pdf.tables.header import Header, count_header_rows, header_length, is_record
from rungs.pdf.tables.pieces import Pieces, are_two_figures
from rungs.pdf.tables.rows import rows_of
from rungs.pdf.tables.rules import Rules
from rungs.pdf.tables.spans import deepen_labels, widen_labels
from rungs.pdf.tables.thresholds import NEARLY_ALL, PROSE_WIDTH, SENTENCE, SNAP, TYPED_SPACE, WORD_SPACE
from rungs.pdf.tables.wording import has_leader, is_number, is_typed_rule


def read_aligned(region: list[Band], page_rules: Rules, pieces: Pieces) -> Layout | None:
    if len(region) < 2:
        return None
    lines = lines_of(region)
    left, _, right, _ = box = box_of(lines)
    typed = [band for band in region if all(is_typed_rule(line.text) for line in band.lines)]
    rules = page_rules.within(box, [(band.middle, line.x0, line.x1) for band in typed for line in band.lines])
    bands = [pieces.of_band(band, rules.walls_at(band.middle)) for band in region if band not in typed]
    if sum(len(band.lines) > 1 for band in bands) < 2:
        return None
    dividers = _dividers(rules, left, right)
    length = header_length(bands, dividers, rules)
    head, body = bands[:length], bands[length:]
    columns = columns_of(body, head, _walls(rules, body))
    if len(columns) < 2:
        return None
    if prose := len(list(takewhile(lambda band: _is_prose(band, columns), reversed(body)))):
        return read_aligned(region[:-prose], page_rules, pieces)
    if prose := [index for index, band in enumerate(head, 1) if _is_introduction(band, columns)]:
        return read_aligned(region[prose[-1] :], page_rules, pieces)
    if rest := _without_prose_beside(region, bands, columns):
        return read_aligned(rest, page_rules, pieces)
    header = Header(_cut_headings(head, columns, rules, pieces), columns, rules, pieces.order)
    heads = header.rows()
    rows = heads + _body_rows(body, dividers, columns, rules, pieces)
    is_headed = len(heads) > 1 or not is_record(rows[0]) or _is_set_off(rows, dividers)
    count = count_header_rows(rows, len(heads)) if is_headed else 0
    layout = Layout(box, rows, count, columns.edges(left, right), lines, "text", guesses=header.guesses)
    widen_labels(layout)
    deepen_labels(layout, rules)
    return layout


def _dividers(rules: Rules, left: float, right: float) -> list[float]:
    """The heights at which rules, in one stroke or a stroke to each column, run the width of the table."""
    lengths: dict[float, float] = {}
    starts: dict[float, float] = {}
    for y, x0, x1 in rules.across:
        lengths[y] = lengths.get(y, 0) + min(x1, right) - max(x0, left)
        starts.setdefault(y, x0)
    return [y for y, length in lengths.items() if length > NEARLY_ALL * (right - left) and starts[y] < left + 3 * SNAP]


def _walls(rules: Rules, body: list[Band]) -> list[float]:
    """The upright rules that run beside most of the body."""
    beside = [{round(wall) for wall in rules.walls_at(band.middle)} for band in body] if rules.down else []
    return sorted(wall for wall in set().union(*beside) if most(wall in walls for walls in beside))


def _is_set_off(rows: list[Row], dividers: list[float]) -> bool:
    """Whether a first row of figures is a header all the same: it has no label, is bold, or has the only rule."""
    first, second = [next(iter(row.values())) for row in rows[:2]] if len(rows) > 1 else [None, None]
    if not first or not second or 0 not in rows[0]:
        return True
    is_ruled_off = bool(dividers) and first.middle < dividers[0] < second.middle and 2 * len(dividers) < len(rows)
    return is_ruled_off or (first.pieces[0].bold and not second.pieces[0].bold)


def _is_prose(band: Band, columns: Columns) -> bool:
    """A paragraph that opens with a run-in heading passes for a row, until the columns are known."""
    last = band.lines[-1]
    return len(band.lines) <= 2 and len(last.text) > SENTENCE and len(columns.overlapped(last.x0, last.x1)) > 2


def _is_introduction(band: Band, columns: Columns) -> bool:
    """A sentence above the headings starts at the left edge and runs on into the columns."""
    line = band.lines[0]
    runs_across = line.x0 < columns.lefts[0] + line.size and line.x1 > columns.lefts[1]
    return len(band.lines) == 1 and runs_across and (len(line.text) > SENTENCE or line.text.endswith((".", ":")))


def _without_prose_beside(region: list[Band], bands: list[Band], columns: Columns) -> list[Band]:
    """The rest of the region, where its first or last column is a paragraph that flows around the table."""
    for side in (0, -1) if len(columns) > 2 else ():
        left, right = columns.lefts[side], columns.rights[side]
        beside = [band.lines[side] for band in bands if len(band.lines) > 1]
        wide = [line.x1 - line.x0 > max(NEARLY_ALL * (right - left), PROSE_WIDTH * line.size) for line in beside]
        if sum(wide) > 2 and share(wide) > NEARLY_ALL and most(line.text[0].islower() for line in beside):
            rest = [line for line in lines_of(region) if line.x1 < left or line.x0 > right]
            return bands_of(rest) if len(rest) < len(lines_of(region)) else []
    return []


def _cut_headings(head: list[Band], columns: Columns, rules: Rules, pieces: Pieces) -> list[Band]:
    """From the bottom up. A heading that stands on a rule of its own is whole, however wide its spaces."""
    cut: list[Band] = []
    for band in reversed(head):
        lower = cut[0].lines if cut else []
        lines: list[Line] = []
        for piece in band.lines:
            x0, x1 = rules.under(piece) or (0.0, 0.0)
            is_whole = lower and x0 - SNAP < piece.x0 and piece.x1 < x1 + SNAP and x0 > columns.rights[0]
            lines += [piece] if is_whole else _cut_over(_cut_at_gutters(piece, columns, pieces, False), lower, pieces)
        cut.insert(0, Band(band.middle, band.size, lines))
    return cut


def _cut_over(parts: list[Line], lower: list[Line], pieces: Pieces) -> list[Line]:
    """Two headings may be only a space apart. Then each is flush or centred with its own next line."""
    under = [line for line in lower if line.x0 < parts[0].x1 and line.x1 > parts[0].x0]
    if len(parts) > 1 or len(under) < 2 or " " not in parts[0].text:
        return parts
    gutters = [one.x1 + other.x0 for one, other in pairwise(under)]
    cut = pieces.cut_at(parts[0], [gutter / 2 for gutter in gutters])
    is_aligned = len(cut) == len(under) and all(offset(*pair) < SNAP / 2 for pair in zip(cut, under, strict=True))
    return cut if is_aligned else parts


def _cut_at_gutters(piece: Line, columns: Columns, pieces: Pieces, is_label: bool) -> list[Line]:
    """Cut a piece that crosses a gutter where its own words leave that gutter open. A label may run up to a figure."""
    if " " not in piece.text or len(columns.overlapped(piece.x0, piece.x1)) < 2:
        return [piece]
    space = (WORD_SPACE + TYPED_SPACE * piece.mono) * piece.size

    def parts(before: Token, after: Token) -> bool:
        apart = columns.covered(before[0], before[1])[-1] < columns.covered(after[0], after[1])[0]
        ends_label = is_label and after[1] >= piece.x1 - SNAP and is_number(after[2])
        return apart and bool(after[0] - before[1] > space or ends_label or are_two_figures(before[2], after[2]))

    return pieces.cut(piece, parts)


def _body_rows(body: list[Band], dividers: list[float], columns: Columns, rules: Rules, pieces: Pieces) -> list[Row]:
    strips: dict[int, list[Cell]] = {}
    for band in body:
        strip = strips.setdefault(bisect_right(dividers, band.middle), [])
        has_row = len(band.lines) > 1
        for piece in [part for line in band.lines for part in _cut_at_gutters(line, columns, pieces, has_row)]:
            span = columns.covered(piece.x0, piece.x1)
            is_led = not span.start and has_leader(piece.text)
            strip.append(Cell([pieces.without_leader(piece) if is_led else piece], span.start, span.stop))
    boxed = len(strips) > 2
    return [row for cells in strips.values() for row in rows_of(cells, columns.rights, rules, pieces.order, boxed)]
