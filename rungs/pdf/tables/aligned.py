"""Reading a table whose cells show only, or mostly, in how its text lines up."""

import re
from bisect import bisect_right
from itertools import pairwise, takewhile

from rungs.pdf.lines.cutting import Token
from rungs.pdf.page import Line
from rungs.pdf.tables.bands import Band, bands_of, box_of, lines_of, most, offset
from rungs.pdf.tables.cells import Cell, Layout, Row
from rungs.pdf.tables.columns import Columns, columns_of
from rungs.pdf.tables.header import count_header_rows, header_length
from rungs.pdf.tables.headings import Headings
from rungs.pdf.tables.pieces import Pieces, are_two_figures
from rungs.pdf.tables.rows import rows_of, without_broken_labels
from rungs.pdf.tables.rules import Rules
from rungs.pdf.tables.signs import is_parted
from rungs.pdf.tables.spans import deepen_labels, widen_labels
from rungs.pdf.tables.thresholds import (
    ALIGNED,
    INDENT,
    LINE_STEP,
    NEARLY_ALL,
    PADDING,
    PROSE_WIDTH,
    ROW_STEP,
    SENTENCE,
    SNAP,
    TYPED_SPACE,
    WIDEST_SPACE,
    WORD_SPACE,
)
from rungs.pdf.tables.wording import has_leader, is_number, is_typed_rule

_FIGURE_THEN_WORDS = re.compile(r"(?:\(?\d[\d.,]*\)?|—) [A-Z][a-z]")


def read_aligned(region: list[Band], page_rules: Rules, pieces: Pieces) -> Layout | None:
    region = _without_foot(region)
    if len(region) < 2:
        return None
    lines = lines_of(region)
    left, _, right, _ = box = box_of(lines)
    typed = [band for band in region if all(is_typed_rule(line.text) for line in band.lines)]
    rules = page_rules.within(box, [(band.middle, line.x0, line.x1) for band in typed for line in band.lines])
    bands = [
        pieces.of_band(_cut_after_figures(band, pieces), rules.walls_at(band.middle))
        for band in region
        if band not in typed
    ]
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
    if sentences := [index for index, band in enumerate(head, 1) if _is_introduction(band, columns)]:
        return read_aligned(region[sentences[-1] :], page_rules, pieces)
    if rest := _without_prose_beside(region, bands, columns, pieces):
        return read_aligned(rest, page_rules, pieces)
    header = Headings(_cut_headings(head, body, columns, rules, pieces), columns, rules, pieces.order)
    heads = header.rows()
    rows = heads + _body_rows(body, dividers, columns, rules, pieces)
    count = count_header_rows(rows, len(heads)) if heads else 0
    layout = Layout(box, rows, count, columns.edges(left, right), lines, "text", guesses=header.guesses)
    if 2 * len(dividers) < len(rows) and any(_was_joined_by_wording(row, pieces) for row in layout.body):
        layout.guesses.append(
            "lines were joined into rows by their wording and spacing, as nothing is drawn between them"
        )
    widen_labels(layout)
    deepen_labels(layout, rules)
    return layout


def _cut_after_figures(band: Band, pieces: Pieces) -> Band:
    """A figure that is set flush right may come close to the text of the last column, which is set flush left."""
    *others, last = band.lines
    if len(others) < 2 or not _FIGURE_THEN_WORDS.match(last.text):
        return band
    cut = pieces.cut(last, lambda one, after: one[0] < last.x0 + SNAP and after[0] - one[1] > WIDEST_SPACE * last.size)
    return Band(band.middle, band.size, others + cut)


def _without_foot(region: list[Band]) -> list[Band]:
    """The rule at the foot of a page may be as long as the table's, and so take in a note or the page's number."""
    last = max([index for index, band in enumerate(region) if is_parted(band)], default=len(region))
    for index in range(last + 1, len(region)):
        band, row = region[index], region[last]
        step, line = (band.middle - region[index - 1].middle) / band.size, band.lines[0]
        is_more = not line.text.isdecimal() and any(
            abs(line.x0 - cell.x0) < INDENT * band.size for cell in row.lines[1:]
        )
        is_label = (
            abs(line.x0 - row.lines[0].x0) < SNAP and line.x1 < row.lines[-1].x0 and line.size == row.lines[0].size
        )
        if is_label and last and band.middle - region[index - 1].middle < row.middle - region[last - 1].middle + SNAP:
            continue  # A last row with only its label.
        is_folio = line.text.isdecimal() and all(
            offset(line, cell) > band.size for cell in row.lines if cell.text != "$"
        )
        if is_folio or step > (ROW_STEP if is_more else LINE_STEP):
            return region[:index]
    return region


def _was_joined_by_wording(row: Row, pieces: Pieces) -> bool:
    """Whether its label and another cell each have lines that were not drawn one after the other."""
    joined = [
        column
        for column, cell in row.items()
        if any(pieces.order(low) - pieces.order(high) not in (0, 1) for high, low in pairwise(cell.pieces))
    ]
    return len(joined) > 1 and min(row) in joined


def _dividers(rules: Rules, left: float, right: float) -> list[float]:
    """The heights at which rules, in one stroke or a stroke to each column, run the width of the table."""
    lengths: dict[float, float] = {}
    starts: dict[float, float] = {}
    for y, x0, x1 in rules.across:
        lengths[y] = lengths.get(y, 0) + min(x1, right) - max(x0, left)
        starts.setdefault(y, x0)
    return [y for y, length in lengths.items() if length > NEARLY_ALL * (right - left) and starts[y] < left + PADDING]


def _walls(rules: Rules, body: list[Band]) -> list[float]:
    """The upright rules that run beside most of the body."""
    beside = [{round(wall) for wall in rules.walls_at(band.middle)} for band in body] if rules.down else []
    return sorted(wall for wall in set().union(*beside) if most(wall in walls for walls in beside))


def _is_prose(band: Band, columns: Columns) -> bool:
    """A paragraph that opens with a run-in heading passes for a row, until the columns are known."""
    last = band.lines[-1]
    return len(band.lines) <= 2 and len(last.text) > SENTENCE and len(columns.overlapped(last.x0, last.x1)) > 2


def _is_introduction(band: Band, columns: Columns) -> bool:
    """A sentence above the headings starts at the left edge. It is long, ends in a stop, or runs into the columns."""
    line = band.lines[0]
    signs = (len(line.text) > SENTENCE) + line.text.endswith((".", ":")) + (line.x1 > columns.lefts[1])
    return len(band.lines) == 1 and line.x0 < columns.lefts[0] + INDENT * line.size and signs > 1


def _without_prose_beside(region: list[Band], bands: list[Band], columns: Columns, pieces: Pieces) -> list[Band]:
    """The rest of the region, where its first or last column is a paragraph that flows around the table."""
    for side in (0, -1) if len(columns) > 2 else ():
        left, right = columns.lefts[side], columns.rights[side]
        beside = [line for line in lines_of(bands) if line.x0 < right and line.x1 > left]
        wide = [line.x1 - line.x0 > max(NEARLY_ALL * (right - left), PROSE_WIDTH * line.size) for line in beside]
        if (
            sum(wide) > 2
            and most(wide)
            and most(line.text[0].islower() for line in beside)
            and _is_apart(beside, bands, pieces)
        ):
            rest = [line for line in lines_of(region) if line.x1 < left or line.x0 > right]
            return bands_of(rest) if len(rest) < len(lines_of(region)) else []
    return []


def _is_apart(column: list[Line], bands: list[Band], pieces: Pieces) -> bool:
    """Whether its lines were drawn one after another, and not each with a row."""
    drawn = [pieces.order(line) for line in column]
    first, last = min(drawn), max(drawn)
    return len(drawn) > NEARLY_ALL * sum(first <= pieces.order(line) <= last for line in lines_of(bands))


def _cut_headings(head: list[Band], body: list[Band], columns: Columns, rules: Rules, pieces: Pieces) -> list[Band]:
    """From the bottom up. A heading that stands on a rule of its own is whole, however wide its spaces."""
    cut: list[Band] = []
    for band in reversed(head):
        lower = cut[0].lines if cut else []
        lines: list[Line] = []
        has_stacked = any(
            offset(one, low) < SNAP
            for one in band.lines
            if one.x0 > columns.rights[0]
            for low in lower
            if _is_over_only(one, low, lower)
        )
        for piece in band.lines:
            x0, x1 = rules.under(piece) or (0.0, 0.0)
            is_whole = lower and x0 - SNAP < piece.x0 and piece.x1 < x1 + SNAP and x0 > columns.rights[0]
            parts = [piece] if is_whole else _cut_at_gutters(piece, columns, pieces, False)
            is_whole = is_whole or len({low.text for low in lower}) <= len(lower) / 2  # Groups that repeat.
            may_be_several = (
                (has_stacked and len(head) > 2) or len(parts) > 1 or any(map(is_number, piece.text.split()[1:-1]))
            )
            lines += (
                [one for part in parts for one in _cut_over(part, lower, pieces)]
                if may_be_several and not is_whole
                else parts
            )
        if not lower and len(lines) < len(columns):
            cells = max(body, key=lambda band: len(band.lines)).lines
            lines = [one for line in lines for one in _cut_words_over(line, cells, pieces)]
        cut.insert(0, Band(band.middle, band.size, lines))
    return cut


def _cut_words_over(piece: Line, cells: list[Line], pieces: Pieces) -> list[Line]:
    """Headings of one word each, all capitalised, are told apart by the cells that they stand over."""
    words = piece.text.split()
    cut = _cut_over(piece, cells, pieces) if all(not word[0].islower() and word[0].isalnum() for word in words) else []
    return cut if len(cut) == len(words) else [piece]


def _is_over_only(piece: Line, line: Line, lower: list[Line]) -> bool:
    return [low for low in lower if low.x0 < piece.x1 and low.x1 > piece.x0] == [line]


def _cut_over(piece: Line, lower: list[Line], pieces: Pieces) -> list[Line]:
    """Headings may be only a space apart. Then each is flush or centred with its own next line.

    Words may be so by chance, so this is tried only in a tall header, or where there are figures among them.
    """
    under = [line for line in lower if line.x0 < piece.x1 and line.x1 > piece.x0]
    if len(under) < 2 or " " not in piece.text:
        return [piece]
    gutters = [one.x1 + other.x0 for one, other in pairwise(under)]
    cut = pieces.cut(piece, lambda one, after: any(one[0] + one[1] < x < after[0] + after[1] for x in gutters))
    slack = ALIGNED * piece.size if len(under) > 2 else SNAP
    is_aligned = len(cut) == len(under) and all(offset(*pair) < slack for pair in zip(cut, under, strict=True))
    return cut if is_aligned else [piece]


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
            is_led = has_leader(piece.text) and (not span.start or piece.text.endswith(".."))
            strip.append(Cell([pieces.without_leader(piece) if is_led else piece], span.start, span.stop))
    boxed = len(strips) > 2
    rows = [row for cells in strips.values() for row in rows_of(cells, columns.rights, rules, pieces.order, boxed)]
    return without_broken_labels(rows)
