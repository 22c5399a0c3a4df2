"""Column headings: where they end, which lines make one heading, and which columns each stands over."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from math import inf

from msgspec import Struct

from rungs.pdf.page import Line
from rungs.pdf.tables.bands import Band, lines_of, middle_of, most, offset
from rungs.pdf.tables.cells import Cell, Row, add_to, in_order
from rungs.pdf.tables.columns import Columns
from rungs.pdf.tables.rules import Rules
from rungs.pdf.tables.thresholds import ALIGNED, CENTRED, HEADER_LINES, INDENT, NEXT_LINE, SAME_LINE, SNAP, TOUCH
from rungs.pdf.tables.wording import is_amount, is_figure

_DIGITS = re.compile(r"\d+")


def header_length(bands: list[Band], dividers: list[float], rules: Rules) -> int:
    """How many bands come before the first full-width rule or, where figures come sooner, before the figures."""
    top = bands[: HEADER_LINES + 1]
    broadest = max(bands, key=lambda band: len(band.lines))
    records = [index for index, band in enumerate(top) if has_amounts(band) and _is_labelled(band, top, broadest)]
    record = next(filter(None, records), None)
    least = 1 + next((index for index, band in enumerate(top) if len(band.lines) > 1), 0)
    if least - 1 in records and not _is_set_off(bands, least, dividers):
        return 0
    ruled = next((index for index in range(least, len(top)) if _is_ruled_off(top, index, dividers)), None)
    if ruled and (not record or ruled <= _latest_end(bands, record)):
        heads = _before_group_labels(bands[:ruled], least, broadest)
        is_label_apart = bands[heads - 1].lines[0].x0 > broadest.lines[0].x1 or bands[ruled - 1].lines[0].text.endswith(
            ":"
        )
        return heads if is_label_apart or _is_ruled_off(bands, heads, [rule[0] for rule in rules.across]) else ruled
    if record and (records[0] or bands[0].lines[-1].bold):
        return _before_group_labels(bands[:record], least, broadest)
    return least


def has_amounts(band: Band) -> bool:
    """Mostly figures after its first piece, and not all years, which head columns."""
    figures = [piece.text for piece in band.lines[1:] if is_figure(piece.text)]
    return 2 * len(figures) >= len(band.lines) - 1 and any(map(is_amount, figures))


def _is_set_off(bands: list[Band], length: int, dividers: list[float]) -> bool:
    """Whether a first row of figures is a header all the same: it is bold, or has one of few rules under it."""
    if length == len(bands) or any(piece.text[0] in "$€£¥" for piece in bands[length - 1].lines):
        return False
    if any(piece.x0 > bands[length - 1].lines[0].x1 for piece in lines_of(bands[: length - 1])):
        return True
    is_ruled_off = _is_ruled_off(bands, length, dividers[:1]) and 2 * len(dividers) < len(bands)
    return is_ruled_off or (bands[length - 1].lines[-1].bold and not bands[length].lines[-1].bold)


def _latest_end(bands: list[Band], record: int) -> int:
    """A band of figures just above a rule may be the headings, unless it is set lighter than those before it."""
    return record if bands[record - 1].lines[-1].bold and not bands[record].lines[-1].bold else record + 1


def _before_group_labels(bands: list[Band], least: int, broadest: Band) -> int:
    """The label of the first group of rows is no heading."""
    length = len(bands)
    while length > least and len(bands[length - 1].lines) == 1 and _is_label(bands[length - 1], broadest):
        length -= 1
    return length


def _is_ruled_off(bands: list[Band], index: int, levels: list[float]) -> bool:
    return any(bands[index - 1].middle < y < bands[index].middle for y in levels)


def _is_labelled(band: Band, bands: list[Band], broadest: Band) -> bool:
    """The label may be in the second column, or of two lines with the figures centred beside it."""
    if bands[0].lines[-1].bold and not any(piece.bold for piece in band.lines) and not is_figure(band.lines[0].text):
        return True
    around = [other for other in bands if 0 < abs(other.middle - band.middle) < NEXT_LINE * band.size]
    return _is_label(band, broadest) or sum(_is_label(other, broadest) for other in around) > 1


def _is_label(band: Band, broadest: Band) -> bool:
    """Whether the band starts in the first column."""
    first = band.lines[0]
    return first.x0 < broadest.lines[0].x1 or first.x1 < broadest.lines[1].x0 - INDENT * first.size


def count_header_rows(rows: list[Row], known: int) -> int:
    """At least `known` rows, and more for as long as the headings are plainly not finished."""
    count = known
    while count < len(rows) - 1 and _is_more_header(rows[:count], rows[count], rows[-1]):
        count += 1
    return count


def _is_more_header(header: list[Row], row: Row, last: Row) -> bool:
    if any(top + cell.height > len(header) for top, above in enumerate(header) for cell in above.values()):
        return 0 not in row or not is_record(row)
    if len(row) < 2:
        return False
    wide = [cell for cell in header[-1].values() if cell.right - cell.left > 1]
    if any(sum(cell.left <= column < cell.right for column in row) > 1 for cell in wide):
        return 0 not in row or _is_bold(row) or (not is_record(row) and (0 not in header[-1] or len(header[-1]) == 1))
    return _is_bold(row) and _is_bold(header[-1]) and not _is_bold(last) and not is_record(row) and 0 not in header[-1]


def _is_bold(row: Row) -> bool:
    return all(cell.pieces[0].bold for cell in row.values())


def is_record(row: Row) -> bool:
    return most(is_amount(cell.text) for cell in in_order(row)[1:])


class _Heading(Struct):
    pieces: list[Line]
    columns: range
    level: int = 0


class Header:
    """Read from the bottom line up, so that a heading over several columns can be measured against theirs."""

    def __init__(self, bands: list[Band], columns: Columns, rules: Rules, order: Callable[[Line], int]) -> None:
        self._columns, self._rules, self._order = columns, rules, order
        self._units = bands[-1].lines if len(bands) > 1 and _gives_units(bands, columns, rules) else []
        bands = bands[:-1] if self._units else bands
        self._pieces = lines_of(bands)
        self._headings: list[_Heading] = []
        self._topmost: dict[int, _Heading] = {}
        self._extents = Columns(list(columns.lefts), list(columns.rights))
        """Of each column's text, with that of its own heading."""
        self.guesses: list[str] = []
        for band in reversed(bands):
            self._add(band)

    def rows(self) -> list[Row]:
        """A row for each level. A heading with none under it reaches down to the body."""
        headings = sorted(self._headings, key=lambda heading: heading.pieces[0].y0)
        for index, heading in enumerate(headings):
            over = [other.level + 1 for other in headings[:index] if _overlap(other.columns, heading.columns)]
            heading.level = max(over, default=0)
        rows: list[Row] = [{} for _ in range(max([heading.level + 1 for heading in headings], default=0))]
        for heading in headings:
            under = [o.level for o in headings if o.level > heading.level and _overlap(o.columns, heading.columns)]
            top = heading.level if under else self._printed_level(heading, headings)
            height = min(under, default=len(rows)) - top
            add_to(rows[top], Cell(heading.pieces, heading.columns.start, heading.columns.stop, height))
        return [*rows, {1: Cell(self._units, 1, len(self._columns))}] if self._units else rows

    def _printed_level(self, heading: _Heading, headings: list[_Heading]) -> int:
        """A heading that was set in a lower row, with an empty cell above it, stays in that row."""
        first = heading.pieces[0]
        lower = [o for o in headings if o.level > heading.level and o.pieces[0].y0 < first.y0 + SAME_LINE * first.size]
        upper = [o for o in headings if o.level == heading.level and len(o.columns) > 1]
        is_later = all(self._order(o.pieces[0]) < self._order(first) for o in upper)
        return max([other.level for other in lower], default=heading.level) if is_later else heading.level

    def _add(self, band: Band) -> None:
        repeats = self._repeated_groups(band)
        spans = []
        for index, piece in enumerate(band.lines):
            free = self._free(piece, spans[-1].stop if spans else 0)
            span = self._drawn_span(piece, band)
            if repeats and (not span or set(span) < set(repeats[index])):
                span = repeats[index]
            span = span or self._text_span(piece, free)
            spans.append(span)
        has_wide = any(len(span) > 1 for span in spans)
        names = Counter([heading.pieces[0].text for heading in {id(h): h for h in self._topmost.values()}.values()])
        for piece, span in zip(band.lines, spans, strict=True):
            under = self._topmost.get(span.start)
            is_level = under and has_wide and len(span) == 1 and names[under.pieces[0].text] > 1
            is_level = under and is_level and not self._is_drawn_just_before(piece, under.pieces[0])
            if under and under.columns == span and not is_level and not self._rules.between(piece, under.pieces[0]):
                beside = [line for line in under.pieces if line in band.lines]
                under.pieces.insert(len(beside), piece)
            else:
                self._headings.append(heading := _Heading([piece], span))
                self._topmost.update(dict.fromkeys(span, heading))
            if len(span) == 1:
                self._extents.lefts[span.start] = min(self._extents.lefts[span.start], piece.x0)
                self._extents.rights[span.start] = max(self._extents.rights[span.start], piece.x1)

    def _is_drawn_just_before(self, piece: Line, other: Line) -> bool:
        return self._order(other) == self._order(piece) + 1

    def _under(self, piece: Line) -> list[_Heading]:
        """The topmost headings that the piece stands over."""
        headings = {id(heading): heading for heading in self._topmost.values()}.values()
        return [h for h in headings if any(low.x0 < piece.x1 and low.x1 > piece.x0 for low in h.pieces)]

    def _free(self, piece: Line, start: int) -> range:
        """The columns between the headings on either side of it. It leaves the row labels their own."""
        own = self._columns.within(piece.x0, piece.x1)
        is_lowest = not any(other.y0 > middle_of(piece) for other in self._pieces if other.x1 > self._columns.rights[0])
        start, stop = max(start, 1), len(self._columns)
        for other in self._pieces:
            is_level = abs(middle_of(other) - middle_of(piece)) < NEXT_LINE * piece.size
            if is_level or is_lowest:
                span = self._columns.within(other.x0, other.x1)
                if other.x1 <= piece.x0:
                    start = max(start, span.stop)
                elif other.x0 >= piece.x1:
                    stop = min(stop, span.start)
        return range(min(start, own.start), max(stop, own.stop))

    def _drawn_span(self, piece: Line, band: Band) -> range | None:
        """The columns over the rule that it alone stands on, or else between the walls that it alone stands in."""
        columns = self._columns
        if rule := self._rules.under(piece):
            span = columns.within(*rule)
            is_over_headings = any(column in self._topmost for column in span)
            is_long = rule[1] - rule[0] > piece.x1 - piece.x0 - SNAP and (
                is_over_headings or rule[0] > columns.rights[0]
            )
            if is_long and len(span) < len(columns) and self._is_alone(piece, *rule):
                return span
        walls = [-inf, *self._rules.walls_at(band.middle), inf]
        index = bisect_right(walls, (piece.x0 + piece.x1) / 2)
        span = columns.within(walls[index - 1], walls[index])
        is_beside_labels = not span.start and piece.x0 > columns.rights[0]
        if len(span) == len(columns) or (is_beside_labels and self._miss(piece, 0, span.stop) > ALIGNED * piece.size):
            return None
        return span if self._is_alone(piece, walls[index - 1], walls[index]) else None

    def _is_alone(self, piece: Line, x0: float, x1: float) -> bool:
        level = [line for line in self._pieces if abs(middle_of(line) - middle_of(piece)) < NEXT_LINE * piece.size]
        return all(line is piece or not 2 * x0 < line.x0 + line.x1 < 2 * x1 for line in level)

    def _repeated_groups(self, band: Band) -> list[range] | None:
        """Where the same run of headings comes again and again, and each run has one piece of the band over it."""
        lower = sorted({id(h): h for h in self._topmost.values()}.values(), key=lambda heading: heading.columns.start)
        names = [" ".join([piece.text for piece in heading.pieces]) for heading in lower]
        first = next((name for name in names if names.count(name) > 1), None)
        starts = [index for index, name in enumerate(names) if name == first]
        if not starts or (period := min(b - a for a, b in pairwise(starts))) < 2:
            return None
        runs = [lower[start : start + period] for start in starts]
        groups = [range(run[0].columns.start, run[-1].columns.stop) for run in runs]
        if any(names[start : start + period] != names[starts[0] : starts[0] + period] for start in starts):
            return None
        if len({piece.text for piece in band.lines}) < len(band.lines):
            return None  # Then they are the first lines of headings that repeat.
        own = [self._columns.within(piece.x0, piece.x1) for piece in band.lines]
        over = [[span for span in own if _overlap(span, group)] for group in groups]
        if any(len(spans) != 1 for spans in over) or len({spans[0] for spans in over}) < len(groups):
            return None
        return [next((group for group in groups if _overlap(span, group)), span) for span in own]

    def _text_span(self, piece: Line, free: range) -> range:
        """That of the line that it is set flush or centred with, or else the widest that it is centred over."""
        under = self._under(piece)
        if (
            len(under) == 1
            and self._is_first_line(piece, under[0].pieces[0])
            and not self._is_in_series(piece, under[0], free)
        ):
            return under[0].columns
        own = self._columns.within(piece.x0, piece.x1)
        if under:
            own = range(min(h.columns.start for h in under), max(h.columns.stop for h in under))
        runs = [
            range(first, stop)
            for first in range(min(free.start, own.start), own.start + 1)
            for stop in range(own.stop, max(free.stop, own.stop) + 1)
            if self._miss(piece, first, stop) < CENTRED * piece.size and self._is_whole(first, stop)
        ]
        if not runs and len(under) > 1:
            self.guesses.append(f"it is not clear which columns the heading “{piece.text}” stands over")
        least = min([self._miss(piece, run.start, run.stop) for run in runs], default=0.0) + ALIGNED * piece.size
        runs = [run for run in runs if self._miss(piece, run.start, run.stop) < least]
        is_settled = own in runs and not self._topmost and self._is_flush(piece, own.start)
        return own if is_settled else max(runs, key=len, default=own)

    def _is_in_series(self, piece: Line, heading: _Heading, free: range) -> bool:
        """Whether the heading has its like on both sides, as 2019 has 2018 and 2020, with nothing over them."""
        sides = [
            self._topmost.get(column) if column in free else None
            for column in (heading.columns.start - 1, heading.columns.stop)
        ]
        shapes = {side and _DIGITS.sub("0", side.pieces[0].text) for side in (heading, *sides)}
        return len(shapes) == 1 and not self._is_drawn_just_before(piece, heading.pieces[0])

    def _is_flush(self, piece: Line, column: int) -> bool:
        return min(abs(piece.x0 - self._columns.lefts[column]), abs(piece.x1 - self._columns.rights[column])) < TOUCH

    def _is_first_line(self, piece: Line, line: Line) -> bool:
        is_set_with = offset(piece, line) < ALIGNED * piece.size or self._is_drawn_just_before(piece, line)
        return is_set_with and not self._rules.between(piece, line)

    def _miss(self, piece: Line, first: int, stop: int) -> float:
        return abs(self._extents.lefts[first] + self._extents.rights[stop - 1] - piece.x0 - piece.x1) / 2

    def _is_whole(self, first: int, stop: int) -> bool:
        """Whether these columns cut no lower heading in two."""
        ends = [self._topmost.get(first), self._topmost.get(stop - 1)]
        return all(not end or (first <= end.columns.start and end.columns.stop <= stop) for end in ends)


def _gives_units(bands: list[Band], columns: Columns, rules: Rules) -> bool:
    """Accounts print "(in thousands)" once under the headings, ruled off from them or wider than any one."""
    line, *others = bands[-1].lines
    if others or line.text[0] != "(" or " " not in line.text or line.x0 < columns.rights[0]:
        return False
    over = [other for other in lines_of(bands[:-1]) if other.x0 < line.x1 and other.x1 > line.x0]
    return not over or len(columns.overlapped(line.x0, line.x1)) > 1 or rules.between(over[-1], line)


def _overlap(one: range, other: range) -> bool:
    return one.start < other.stop and other.start < one.stop
