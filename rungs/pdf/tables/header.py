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
    records = [index for index, band in enumerate(top) if _is_record(band, broadest)]
    first_record = next(filter(None, records), None)
    parted = next((index for index, band in enumerate(top) if len(band.lines) > 1), 0)
    ruled = next((index for index in range(parted + 1, len(top)) if _is_ruled_off(top, index, dividers)), None)
    is_bold_above = bool(first_record and bands[first_record - 1].lines[-1].bold > bands[first_record].lines[-1].bold)
    if ruled and (not first_record or ruled <= first_record + (0 if is_bold_above else 1)):
        length, levels = ruled, [rule[0] for rule in rules]
    elif first_record and (records[0] or bands[0].lines[-1].bold):
        length, levels = first_record, None
    else:
        return parted + 1
    labels = length
    while labels > parted + 1 and len(bands[labels - 1].lines) == 1 and _is_label(bands[labels - 1], broadest):
        labels -= 1
    return labels if levels is None or _is_ruled_off(bands, labels, levels) else length


def _is_ruled_off(bands: list[Band], index: int, levels: list[float]) -> bool:
    return any(bands[index - 1].middle < y < bands[index].middle for y in levels)


def _is_record(band: Band, broadest: Band) -> bool:
    """A label with figures beside it, and the figures are not years."""
    figures = [piece.text for piece in band.lines[1:] if is_figure(piece.text)]
    if not figures or 2 * len(figures) < len(band.lines) - 1 or not _is_label(band, broadest):
        return False
    return not all(text[:2] in ("19", "20") and text[:4].isdigit() for text in figures)


def _is_label(band: Band, broadest: Band) -> bool:
    """Whether the band starts in the first column."""
    first = band.lines[0]
    return first.x0 < broadest.lines[0].x1 or first.x1 < broadest.lines[1].x0 - 2 * first.size


def header_rows(bands: list[Band], columns: Columns, rules: list[Rule]) -> list[Row]:
    """A row for each level of heads. The lines of one head are those stacked over the same columns."""
    heads: list[Head] = []
    for index, band in enumerate(bands):
        lower = bands[index + 1 :]
        taken = 0
        for position, piece in enumerate(band.lines):
            span = columns.covered(piece.x0, piece.x1)
            underline = _underline(piece, band, lower, columns, rules)
            if underline:
                span = underline
            elif len(span) > 1 or not columns.overlapped(piece.x0, piece.x1):
                following = band.lines[position + 1 : position + 2]
                stop = columns.covered(following[0].x0, following[0].x1).start if following else len(columns.lefts)
                span = (
                    _centred(piece, span, range(max(taken, 1), stop), columns) if lower else _main(piece, span, columns)
                )
            taken = span.stop
            _place(heads, Head(span, 0, [piece]))
    rows: list[Row] = [{} for _ in range(max(head.level for head in heads) + 1)]
    for head in heads:
        rows[head.level].setdefault(head.columns.start, []).extend(head.pieces)
    return rows


def _underline(piece: Line, band: Band, lower: list[Band], columns: Columns, rules: list[Rule]) -> range | None:
    """The columns under a rule that this head alone stands on."""
    if not lower:
        return None
    for y, x0, x1 in rules:
        if band.middle < y < min(lower[-1].middle, band.middle + 2.6 * band.size):
            standing = [other for other in band.lines if x0 < (other.x0 + other.x1) / 2 < x1]
            between = [
                line for below in lower if below.middle < y for line in below.lines if x0 < line.x1 and line.x0 < x1
            ]
            if standing == [piece] and len(between) <= 1:
                span = columns.covered(x0 + 2, x1 - 2)
                return span if len(span) > 1 and span.start else None
    return None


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
