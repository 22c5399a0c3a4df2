"""The column heads of a table that does not draw its cells: heads of several lines, and heads over several columns."""

from msgspec import Struct

from rungs.pdf.page import Line
from rungs.pdf.tables.bands import Band
from rungs.pdf.tables.columns import Columns
from rungs.pdf.tables.draft import Row
from rungs.pdf.tables.rules import Rule
from rungs.pdf.tables.wording import is_figure

_MOST_BANDS = 10  # Heads of five lines, set at different heights.


class Head(Struct):
    columns: range
    level: int
    pieces: list[Line]


def header_length(bands: list[Band], dividers: list[float], rules: list[Rule]) -> int:
    """How many bands come before the first full-width rule or, where figures come sooner, before the figures."""
    top = bands[: _MOST_BANDS + 1]
    broadest = max(bands, key=lambda band: len(band.lines))
    records = [index for index, band in enumerate(top) if _has_figures(band) and _is_labelled(band, top, broadest)]
    record = next(filter(None, records), None)
    least = 1 + next((index for index, band in enumerate(top) if len(band.lines) > 1), 0)
    ruled = next((index for index in range(least, len(top)) if _is_ruled_off(top, index, dividers)), None)
    if ruled and (not record or ruled <= _latest_end(bands, record)):
        heads = _before_group_labels(bands[:ruled], least, broadest)
        return heads if _is_ruled_off(bands, heads, [rule[0] for rule in rules]) else ruled
    if record and (records[0] or bands[0].lines[-1].bold):
        return _before_group_labels(bands[:record], least, broadest)
    return least


def _latest_end(bands: list[Band], record: int) -> int:
    """A band of figures just above a rule may be the column heads, unless it is set lighter than those before it."""
    return record if bands[record - 1].lines[-1].bold and not bands[record].lines[-1].bold else record + 1


def _before_group_labels(bands: list[Band], least: int, broadest: Band) -> int:
    """The label of the first group of rows is no column head."""
    length = len(bands)
    while length > least and len(bands[length - 1].lines) == 1 and _is_label(bands[length - 1], broadest):
        length -= 1
    return length


def _is_ruled_off(bands: list[Band], index: int, levels: list[float]) -> bool:
    return any(bands[index - 1].middle < y < bands[index].middle for y in levels)


def _has_figures(band: Band) -> bool:
    """Mostly figures after its first piece, and not years, which head columns."""
    figures = [piece.text for piece in band.lines[1:] if is_figure(piece.text)]
    are_years = all(text[:2] in ("19", "20") and text[:4].isdigit() for text in figures)
    return 2 * len(figures) >= len(band.lines) - 1 and not are_years


def _is_labelled(band: Band, bands: list[Band], broadest: Band) -> bool:
    """Figures may stand half a line off, centred beside a label of two lines."""
    around = [other for other in bands if 0 < abs(other.middle - band.middle) < 0.9 * band.size]
    return _is_label(band, broadest) or sum(_is_label(other, broadest) for other in around) > 1


def _is_label(band: Band, broadest: Band) -> bool:
    """Whether the band starts in the first column."""
    first = band.lines[0]
    return first.x0 < broadest.lines[0].x1 or first.x1 < broadest.lines[1].x0 - 2 * first.size


def header_rows(bands: list[Band], columns: Columns, rules: list[Rule]) -> list[Row]:
    """A row for each level of heads. The lines of one head are those stacked over the same columns."""
    heads: list[Head] = []
    for index, band in enumerate(bands):
        lower = bands[index + 1 :]
        spans = [columns.covered(piece.x0, piece.x1) for piece in band.lines]
        stops = [span.start for span in spans[1:]] + [len(columns.lefts)]
        taken = 1
        for piece, span, stop in zip(band.lines, spans, stops, strict=True):
            rule = _rule_under(piece, band, lower, rules)
            underlined = columns.covered(rule[1] + 2, rule[2] - 2) if rule else None
            if underlined and len(underlined) > 1 and underlined.start:
                span = underlined
            elif len(bands) > 1 and (shared := _shared(piece, band, lower[0] if lower else bands[-2], columns)):
                span = shared
            elif not lower or (not rule and len(span) < 3 and _is_stacked(piece, lower)):
                span = _main(piece, span, columns)
            else:
                span = _centred(piece, span, range(taken, stop), columns)
            taken = span.stop
            _place(heads, Head(span, 0, [piece]))
    rows: list[Row] = [{} for _ in range(max(head.level for head in heads) + 1)]
    for head in heads:
        rows[head.level].setdefault(head.columns.start, []).extend(head.pieces)
    return rows


def _rule_under(piece: Line, band: Band, lower: list[Band], rules: list[Rule]) -> Rule | None:
    """A rule within the header that this head, of one line or two, alone stands on."""
    for rule in rules if lower else ():
        y, x0, x1 = rule
        if band.middle < y < min(lower[-1].middle, band.middle + 2.6 * band.size):
            standing = [other for other in band.lines if x0 < (other.x0 + other.x1) / 2 < x1]
            between = [line for below in lower if below.middle < y for line in below.lines if x0 < line.x1 < x1]
            if standing == [piece] and len(between) <= 1:
                return rule
    return None


def _shared(piece: Line, band: Band, finer: Band, columns: Columns) -> range | None:
    """The columns of the heads, a line up or down, that it is centred on. Figures set flush right would mislead."""
    count = len(finer.lines) // len(band.lines)
    middle, slack = piece.x0 + piece.x1, 0.5 * piece.size
    if count < 2 or len(band.lines) < 2 or any(abs(line.x0 + line.x1 - middle) < 2 * slack for line in finer.lines):
        return None
    for first, last in zip(finer.lines, finer.lines[count - 1 :], strict=False):
        if abs(first.x0 + last.x1 - middle) < slack:
            span = range(columns.covered(first.x0, first.x1).start, columns.covered(last.x0, last.x1).stop)
            return span if span.start and len(span) == count else None
    return None


def _is_stacked(piece: Line, lower: list[Band]) -> bool:
    """Whether the head goes on in a line that is set flush with it, or centred under it."""
    slack = 0.7 * piece.size
    under = [line for band in lower[:2] for line in band.lines if line.x0 < piece.x1 and line.x1 > piece.x0]
    if not under:
        return True
    left, right = under[0].x0 - piece.x0, under[0].x1 - piece.x1
    is_alone = all(line.x0 < under[0].x1 for line in under)
    return is_alone and min(abs(left), abs(right), abs(left + right) / 2) < slack


def _centred(piece: Line, span: range, free: range, columns: Columns) -> range:
    """The widest run of free columns that the head is centred over."""
    middle = (piece.x0 + piece.x1) / 2
    runs = [
        range(first, stop)
        for first in range(free.start, span.start + 1)
        for stop in range(span.stop, free.stop + 1)
        if abs((columns.lefts[first] + columns.rights[stop - 1]) / 2 - middle) < 1.5 * piece.size
    ]
    return max(runs, key=len, default=span)


def _main(piece: Line, span: range, columns: Columns) -> range:
    """A head that only grazes a neighbouring column does not cover it."""
    kept = [column for column in span if piece.x0 < (columns.lefts[column] + columns.rights[column]) / 2 < piece.x1]
    return range(kept[0], kept[-1] + 1) if kept else span


def _place(heads: list[Head], new: Head) -> None:
    above = [head for head in heads if head.columns.start < new.columns.stop and new.columns.start < head.columns.stop]
    if above and above[-1].columns == new.columns:
        above[-1].pieces += new.pieces
        return
    new.level = max([head.level + 1 for head in above], default=0)
    heads.append(new)
