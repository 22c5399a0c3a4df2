"""Reading order: cut the page at its gaps and gutters, and believe the drawing order wherever it is plausible."""

from functools import cached_property
from itertools import chain, count, pairwise
from operator import attrgetter
from statistics import median_low

from rungs.pdf.layout.choices import join_trailing_boxes
from rungs.pdf.lines.characters import is_right_to_left
from rungs.pdf.lines.rows import COLUMN_WIDTH, join_neighbours, join_rows
from rungs.pdf.page import Line, Page

Interval = tuple[float, float]

GUTTER = 0.6
"""Ems. Wider than the space between words, narrower than any gap between columns."""
MAX_CUTS = 24
"""How deep the cuts may nest. Text needs a handful; only scattered lettering asks for more."""

_top = attrgetter("y0")
_left = attrgetter("x0")


def put_in_order(page: Page) -> None:
    """Order the page's lines, join the pieces of each row, and note where each table stands among them."""
    upright = join_neighbours(join_trailing_boxes([line for line in page.lines if line.upright]))
    # A table takes part as one wide line with no text.
    places = [Line("", *table.box, 10.0, "", block=index, upright=False) for index, table in enumerate(page.tables)]
    for place in places:
        upright.insert(_drawn_at(place, upright), place)
    ordered = _Order(upright).of(upright)
    if places:
        ordered = _take_out_tables(ordered, page)
    page.lines = ordered + [line for line in page.lines if not line.upright]


def _drawn_at(table: Line, drawn: list[Line]) -> int:
    """Before the text under it, and before that text's heading, which may be too short to reach under it."""
    under = [index for index, line in enumerate(drawn) if line.y0 > table.y0 and _overlap(line, table)]
    at = min(under, key=lambda index: drawn[index].y0, default=len(drawn))
    while 0 < at < len(drawn) and table.y1 < drawn[at - 1].y0 < drawn[at].y0 and _overlap(drawn[at - 1], drawn[at]):
        at -= 1
    return at


def _overlap(one: Line, other: Line) -> bool:
    return one.x0 < other.x1 and other.x0 < one.x1


def _take_out_tables(ordered: list[Line], page: Page) -> list[Line]:
    lines: list[Line] = []
    tables = []
    for line in ordered:
        if line.text:
            lines.append(line)
        else:
            tables.append(page.tables[line.block])
            tables[-1].before = len(lines)
    page.tables = tables
    return lines


class _Order:
    def __init__(self, drawn: list[Line]) -> None:
        self._drawn = drawn

    @cached_property
    def _ranks(self) -> dict[int, int]:
        return dict(zip(map(id, self._drawn), count()))

    @cached_property
    def _least_gap(self) -> float:
        """Ems. Where columns are drawn a row at a time, a gap that they share by chance says nothing."""
        wide = [line for line in self._drawn if line.x1 - line.x0 > COLUMN_WIDTH * line.size]
        crossings = sum([one.x1 < other.x0 and abs(one.y1 - other.y1) < one.size for one, other in pairwise(wide)])
        return 3.0 if crossings >= 6 else 0.5

    def _rank(self, line: Line) -> int:
        return self._ranks[id(line)]

    def of(self, lines: list[Line], depth: int = 0) -> list[Line]:
        bands = _bands(lines)
        if len(bands) == len(lines):
            return [band[0] for band in bands]
        if depth < MAX_CUTS and len(parts := self._cut(lines, bands)) > 1:
            return [line for part in parts for line in self.of(part, depth + 1)]
        if self._is_drawn_in_cells(bands):
            return join_rows(sorted(lines, key=self._rank))
        return [line for band in bands for line in self._across(band)]

    def _cut(self, lines: list[Line], bands: list[list[Line]]) -> list[list[Line]]:
        if len(parts := self._cut_at_gaps(bands)) > 1:
            return parts
        em = median_low([line.size for line in lines])
        if gutters := _gutters(_covered(lines, GUTTER * em)):
            return self._cut_into_columns(lines, gutters, em)
        return _cut_where_gutters_end(bands, em)

    def _cut_at_gaps(self, bands: list[list[Line]]) -> list[list[Line]]:
        """Cut where space crosses the whole width, and all above it was drawn before all below."""
        gaps = [lower[0].y0 - _foot(upper) for upper, lower in pairwise(bands)]
        leading = min(gaps, default=0.0)
        lines = list(chain.from_iterable(bands))
        ranks = list(map(self._ranks.__getitem__, map(id, lines)))
        parts, start, end = [], 0, 0
        for gap, (upper, lower) in zip(gaps, pairwise(bands), strict=True):
            end += len(upper)
            if gap > leading + self._least_gap * lower[0].size and max(ranks[start:end]) < min(ranks[end:]):
                parts.append(lines[start:end])
                start = end
        return [*parts, lines[start:]]

    def _cut_into_columns(self, lines: list[Line], gutters: list[Interval], em: float) -> list[list[Line]]:
        for _, edge in sorted(gutters, key=lambda gutter: gutter[0] - gutter[1])[:4]:
            left, right = [line for line in lines if line.x0 < edge], [line for line in lines if line.x0 >= edge]
            if self._are_columns(left, right, em):
                return [right, left] if is_right_to_left("".join([line.text for line in lines[:8]])) else [left, right]
        return [lines]

    def _are_columns(self, left: list[Line], right: list[Line], em: float) -> bool:
        """Or else they are the two halves of rows: labels and values, titles and page numbers, bullets and items."""
        if _is_prose(left, em) and _is_prose(right, em):
            return True
        narrower = min(_width(left), _width(right))
        if not all(line.text for line in left + right):
            return narrower > COLUMN_WIDTH * em
        left_ranks, right_ranks = [self._rank(line) for line in left], [self._rank(line) for line in right]
        drawn_apart = max(left_ranks) < min(right_ranks) or max(right_ranks) < min(left_ranks)
        return drawn_apart and narrower >= 3 * em and not _pair_off(left, right, em)

    def _is_drawn_in_cells(self, bands: list[list[Line]]) -> bool:
        """Whether the drawing order runs down the page, going back up only to start a cell further right."""
        drawn = sorted([line for band in bands for line in band], key=self._rank)
        climbs = [(one, other) for one, other in pairwise(drawn) if other.y1 < one.y0 + 0.3 * one.size]
        is_label_and_value = len(drawn) == 2 * len(bands) and len(climbs) == 1 and not _ends_phrase(climbs[0][0], drawn)
        return (
            bool(climbs)
            and not is_label_and_value
            and all(other.x0 > one.x0 and one.y0 - other.y0 < 12 * one.size for one, other in climbs)
        )

    def _across(self, band: list[Line]) -> list[Line]:
        if len(band) == 1:
            return band
        height = _foot(band) - band[0].y0
        is_row = height < 1.8 * median_low([line.size for line in band])
        return join_rows(sorted(band, key=_left if is_row else self._rank))


def _ends_phrase(line: Line, drawn: list[Line]) -> bool:
    """Whether the line drawn before it wraps to it, so that they are not a label each."""
    above = drawn[max(drawn.index(line) - 1, 0)].text
    return line.text[:1].islower() and " " in above and not above[0].islower()


def _bands(lines: list[Line]) -> list[list[Line]]:
    """From the top down, the groups of lines that stand beside each other."""
    bands: list[list[Line]] = []
    floor = float("-inf")
    for line in sorted(lines, key=_top):
        # Tightly set lines overlap by up to a quarter of their size.
        if line.y0 + 0.3 * line.size > floor:
            bands.append([line])
        else:
            bands[-1].append(line)
        if line.y1 > floor:
            floor = line.y1
    return bands


def _foot(band: list[Line]) -> float:
    return band[0].y1 if len(band) == 1 else max([line.y1 for line in band])


def _merged(intervals: list[Interval], gap: float) -> list[Interval]:
    intervals.sort()
    start, end = intervals[0]
    merged = []
    for x0, x1 in intervals:
        if x0 > end + gap:
            merged.append((start, end))
            start, end = x0, x1
        elif x1 > end:
            end = x1
    return [*merged, (start, end)]


def _covered(lines: list[Line], gap: float) -> list[Interval]:
    return _merged([(line.x0, line.x1) for line in lines], gap)


def _gutters(covered: list[Interval]) -> list[Interval]:
    return [(left[1], right[0]) for left, right in pairwise(covered)]


def _cut_where_gutters_end(bands: list[list[Line]], em: float) -> list[list[Line]]:
    """Each part is a run of bands that one gutter passes through, or else one of bands with no gutter."""
    parts: list[list[Line]] = []
    covered: list[Interval] = []
    for band in bands:
        own = _covered(band, GUTTER * em)
        together = _merged(covered + own, GUTTER * em)
        if parts and (_keeps_gutter(covered, together) or len(covered) == len(own) == len(together) == 1):
            parts[-1] += band
            covered = together
        else:
            parts.append(list(band))
            covered = own
    return parts


def _keeps_gutter(before: list[Interval], after: list[Interval]) -> bool:
    """A gutter beside a stray page number or bullet does not make up for the loss of the one between the columns."""
    if len(before) == 1 or len(after) == 1:
        return len(after) > 1
    middle = (before[0][0] + before[-1][1]) / 2
    start, end = min(_gutters(before), key=lambda gutter: abs(gutter[0] + gutter[1] - 2 * middle))
    reach = (after[-1][1] - after[0][0]) / 5
    return any((x0 < end and start < x1) or abs(x0 + x1 - 2 * middle) < 2 * reach for x0, x1 in _gutters(after))


def _pair_off(left: list[Line], right: list[Line], em: float) -> bool:
    """Whether the two sides stand baseline to baseline as labels and their values do, unlike two addresses."""
    left_rows, right_rows = {round(line.y1) for line in left}, {round(line.y1) for line in right}
    paired = sum([not left_rows.isdisjoint((row - 1, row, row + 1)) for row in right_rows])
    if paired == len(right) < 3 and _width(right) < 1.5 * COLUMN_WIDTH * em:
        return True  # An equation's number, or a word set flush right.
    if paired < 0.8 * max(len(left_rows), len(right_rows)):
        return False
    labels = sum([line.text.endswith(":") for line in left])
    amounts = sum([2 * sum(map(str.isdigit, line.text)) > len(line.text) for line in right])
    fonts_differ = {line.font for line in left}.isdisjoint([line.font for line in right])
    return paired == 1 or labels >= len(left) / 2 or amounts >= len(right) / 2 or fonts_differ


def _width(lines: list[Line]) -> float:
    return max([line.x1 for line in lines]) - min([line.x0 for line in lines])


def _is_prose(lines: list[Line], em: float) -> bool:
    """Mostly in long lines, or shorter ones that carry a sentence on."""
    wide = [len(line.text) for line in lines if line.x1 - line.x0 > COLUMN_WIDTH * em and not line.mono]
    if len(wide) >= 3 and sum(wide) > sum([len(line.text) for line in lines]) / 2:
        return True
    carried = sum([line.text[:1].islower() and " " in line.text and not line.mono for line in lines])
    return carried >= max(2, len(lines) / 2) and _width(lines) > 0.8 * COLUMN_WIDTH * em
