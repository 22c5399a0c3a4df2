"""Reading order: cut the page at its gaps and gutters, and believe the drawing order wherever it is plausible."""

from functools import cached_property
from itertools import chain, count, pairwise
from math import inf
from operator import attrgetter
from statistics import median_low

from rungs.pdf.layout.choices import join_trailing_boxes
from rungs.pdf.layout.doubts import doubt_rows
from rungs.pdf.layout.gutters import (
    FEWEST_COLUMN_LINES,
    GUTTER,
    OVERLAP_EM,
    Interval,
    bands_of,
    covered_by,
    cut_around_columns,
    cut_where_gutters_end,
    foot,
    gutters_in,
)
from rungs.pdf.lines.characters import is_right_to_left
from rungs.pdf.lines.rows import COLUMN_WIDTH, join_drop_caps, join_neighbours, join_rows
from rungs.pdf.measures import HEADING_SIZE
from rungs.pdf.page import Line, Page

NARROWEST_COLUMN_EM = 3
"""Anything narrower is a list's bullets or numbers."""
OTHER_SIZE = 0.12
"""The share by which type must differ from the body's to be seen as another size."""
CANDIDATE_GUTTERS = 4
"""Only the widest are tried: no page has more than five columns of text."""
FEWEST_CROSSINGS = 6
"""Jumps from one column to the next, in drawing order, that show the page to be drawn a row at a time."""
ROW_HEIGHT_EM = 1.8
"""A band that is no taller holds one row, with its superscripts."""
TALLEST_CELL_EM = 12
"""Drawing that climbs further has gone to the top of another column, not of another cell."""
MAX_CUTS = 24
"""How deep the cuts may nest. Text needs a handful; only scattered lettering asks for more."""
LEAST_GAP_EM = 0.5
"""Space across the whole width, beyond the leading, at which the page is cut."""
SURE_GAP_EM = 3.0
"""The same where columns are drawn a row at a time, and may share a smaller gap by chance."""
WIDEST_TAG = 1.5
"""Times COLUMN_WIDTH. What is set flush right on a line, such as an equation's number or a date, is narrower."""
PAIRED_SHARE = 0.8
"""Of the rows. Labels and their values share nearly every baseline; a few wrap."""
NARROWEST_PROSE = 0.8
"""Times COLUMN_WIDTH. Sentences that flow beside a picture may be a little narrower than a column."""

_left = attrgetter("x0")


def put_in_order(page: Page) -> None:
    """Order the page's lines, join the pieces of each row, and note where each table stands among them."""
    upright = join_neighbours(join_drop_caps(join_trailing_boxes([line for line in page.lines if line.upright])))
    # A table takes part as one wide line with no text.
    places = [Line("", *table.box, 10.0, "", block=index, upright=False) for index, table in enumerate(page.tables)]
    for place in places:
        upright.insert(_drawn_at(place, upright), place)
    order = _Order(upright, bool(page.ocr_reason or page.has_ocr_layer))
    ordered = order.arrange(upright)
    if places:
        ordered = _take_out_tables(ordered, page)
    page.lines = ordered + [line for line in page.lines if not line.upright]
    doubt_rows(page, order.uncertain)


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
    def __init__(self, drawn: list[Line], is_scan: bool) -> None:
        self._drawn, self._is_scan = drawn, is_scan
        self.uncertain: list[list[Line]] = []

    @cached_property
    def _ranks(self) -> dict[int, int]:
        return dict(zip(map(id, self._drawn), count()))

    @cached_property
    def _least_gap(self) -> float:
        wide = [line for line in self._drawn if line.x1 - line.x0 > COLUMN_WIDTH * line.size]
        crossings = sum([one.x1 < other.x0 and abs(one.y1 - other.y1) < one.size for one, other in pairwise(wide)])
        return SURE_GAP_EM if crossings >= FEWEST_CROSSINGS else LEAST_GAP_EM

    @cached_property
    def _jumps_about(self) -> bool:
        """Whether the page was put together box by box, so that its drawing order says little."""
        return sum([other.y0 < one.y0 - TALLEST_CELL_EM * one.size for one, other in pairwise(self._drawn)]) > 2

    @cached_property
    def _loose_titles(self) -> set[int]:
        """The ranks of large lines that were not drawn with the text under them, as a template's banners are not."""
        drawn = self._drawn
        large = HEADING_SIZE * median_low([line.size for line in drawn])
        loose = {rank for rank, line in enumerate(drawn) if line.size > large and line.text}
        for rank in sorted(loose, reverse=True):
            if rank + 1 < len(drawn) and rank + 1 not in loose and _leads_to(drawn[rank], drawn[rank + 1]):
                loose.remove(rank)
        return loose

    def _rank(self, line: Line) -> int:
        return self._ranks[id(line)]

    def arrange(self, lines: list[Line], depth: int = 0) -> list[Line]:
        bands = bands_of(lines)
        if len(bands) == len(lines):
            return [band[0] for band in bands]
        if depth < MAX_CUTS and len(parts := self._cut(lines, bands)) > 1:
            return [line for part in parts for line in self.arrange(part, depth + 1)]
        is_by_cell = self._is_drawn_in_cells(bands)
        if not is_by_cell and depth < MAX_CUTS and (parts := _cut_at_widest_gap(bands)):
            return [line for part in parts for line in self.arrange(part, depth + 1)]
        if sum([_has_two_sentences(band) for band in bands]) >= FEWEST_COLUMN_LINES - is_by_cell:
            self.uncertain.append(lines)
        if is_by_cell:
            return join_rows(sorted(lines, key=self._rank))
        return [line for band in bands for line in self._across(band)]

    def _cut(self, lines: list[Line], bands: list[list[Line]]) -> list[list[Line]]:
        em = median_low([line.size for line in lines])
        if len(parts := self._cut_at_gaps(bands, em)) > 1:
            return parts
        if gutters := gutters_in(covered_by(lines, GUTTER * em)):
            return self._cut_into_columns(lines, gutters, em) or _cut_at_rule(lines, em)
        if parts := _cut_at_rule(lines, em):
            return parts
        parts = cut_around_columns(bands, em)
        return parts if len(parts) > 1 else cut_where_gutters_end(bands, em)

    def _cut_at_gaps(self, bands: list[list[Line]], em: float) -> list[list[Line]]:
        """Cut where space crosses the whole width, and all above it was drawn before all below."""
        gaps = [lower[0].y0 - foot(upper) for upper, lower in pairwise(bands)]
        leading = min(gaps, default=0.0)
        if not self._is_scan:  # There lines overlap by their skew; elsewhere, because a sidebar's stand between them.
            leading = max(leading, 0.0)
        lines = list(chain.from_iterable(bands))
        ranks = list(map(self._ranks.__getitem__, map(id, lines)))
        parts, start, end = [], 0, 0
        for gap, (upper, lower) in zip(gaps, pairwise(bands), strict=True):
            end += len(upper)
            if gap > leading + self._least_gap * lower[0].size and self._precede(ranks[start:end], ranks[end:], upper):
                if self._jumps_about and _share_columns(lines[start:end], lines[end:], em):
                    continue
                parts.append(lines[start:end])
                start = end
        return [*parts, lines[start:]]

    def _precede(self, above: list[int], below: list[int], last: list[Line]) -> bool:
        """Loose titles may be drawn at any time. Several in the `last` band above each belong to a column below."""
        if max(above) < min(below):
            return True
        titles = self._loose_titles
        if not titles or (len(last) > 1 and not titles.isdisjoint(map(self._rank, last))):
            return False
        return max(set(above) - titles, default=-1) < min(set(below) - titles, default=inf)

    def _cut_into_columns(self, lines: list[Line], gutters: list[Interval], em: float) -> list[list[Line]]:
        for _, edge in sorted(gutters, key=lambda gutter: gutter[0] - gutter[1])[:CANDIDATE_GUTTERS]:
            left, right = [line for line in lines if line.x0 < edge], [line for line in lines if line.x0 >= edge]
            if self._are_columns(left, right, em):
                return [right, left] if is_right_to_left("".join([line.text for line in lines[:8]])) else [left, right]
        return []

    def _are_columns(self, left: list[Line], right: list[Line], em: float) -> bool:
        """False if they are the halves of rows: labels and values, titles and page numbers, bullets and items."""
        if _is_prose(left, em) and _is_prose(right, em):
            return True
        narrower = min(_width(left), _width(right))
        if _is_in_margin(left, right, em) or _is_in_margin(right, left, em):
            return not _are_labels_and_values(left, right, em)
        if not all(line.text for line in left + right):
            return narrower > COLUMN_WIDTH * em
        left_ranks, right_ranks = [self._rank(line) for line in left], [self._rank(line) for line in right]
        drawn_apart = max(left_ranks) < min(right_ranks) or max(right_ranks) < min(left_ranks)
        for side, own, others in ((left, left_ranks, right_ranks), (right, right_ranks, left_ranks)):
            drawn_apart = drawn_apart or (_is_unbroken(own, others) and _is_prose(side, em))
        return drawn_apart and narrower >= NARROWEST_COLUMN_EM * em and not _are_labels_and_values(left, right, em)

    def _is_drawn_in_cells(self, bands: list[list[Line]]) -> bool:
        """Whether the drawing order runs down the page, going back up only to start a cell further right."""
        drawn = sorted([line for band in bands for line in band], key=self._rank)
        climbs = [(one, other) for one, other in pairwise(drawn) if other.y1 < one.y0 + OVERLAP_EM * one.size]
        is_label_and_value = len(drawn) == 2 * len(bands) and len(climbs) == 1 and not _ends_phrase(climbs[0][0], drawn)
        return (
            bool(climbs)
            and not is_label_and_value
            and not any(_abuts(before, other) for _, other in climbs for before in drawn)
            and all(
                other.x0 > one.x0 + one.size and one.y0 - other.y0 < TALLEST_CELL_EM * one.size for one, other in climbs
            )
        )

    def _across(self, band: list[Line]) -> list[Line]:
        if len(band) == 1:
            return band
        height = foot(band) - band[0].y0
        is_row = height < ROW_HEIGHT_EM * median_low([line.size for line in band])
        return join_rows(sorted(band, key=_left if is_row else self._rank))


def _cut_at_rule(lines: list[Line], em: float) -> list[list[Line]]:
    """Columns with a rule between them may leave less than a gutter. Ragged ends tell that from a river of spaces."""
    for _, edge in gutters_in(covered_by(lines, 0.0)):
        left, right = [line for line in lines if line.x0 < edge], [line for line in lines if line.x0 >= edge]
        is_ragged = 2 * sum([line.x1 > edge - em for line in left]) < len(left)
        if is_ragged and _is_prose(left, em) and _is_prose(right, em):
            return [left, right]
    return []


def _cut_at_widest_gap(bands: list[list[Line]]) -> list[list[Line]]:
    """What would else be read across loses nothing by a cut, and each part may show columns of its own."""
    gaps = [(lower[0].y0 - foot(upper)) / lower[0].size for upper, lower in pairwise(bands)]
    if not gaps or max(gaps) < min(gaps) + ROW_HEIGHT_EM:
        return []
    at = gaps.index(max(gaps)) + 1
    return [list(chain.from_iterable(part)) for part in (bands[:at], bands[at:])]


def _leads_to(line: Line, after: Line) -> bool:
    return line.y0 < after.y1 and (after.y0 < line.y1 or (line.x0 < after.x1 and after.x0 < line.x1 + line.size))


def _is_unbroken(ranks: list[int], others: list[int]) -> bool:
    """Whether they were drawn in one go, as a text box is among the labels of a diagram."""
    first, last = min(ranks), max(ranks)
    return not any(first < rank < last for rank in others)


def _share_columns(above: list[Line], below: list[Line], em: float) -> bool:
    """Whether columns of text run on through the gap between them."""
    upper, lower = (
        {round(line.x0 / em) for line in part if line.x1 - line.x0 > COLUMN_WIDTH * em} for part in (above, below)
    )
    return any(left + COLUMN_WIDTH < right for left in upper & lower for right in upper & lower)


def _has_two_sentences(band: list[Line]) -> bool:
    wide = [line for line in band if line.x1 - line.x0 > COLUMN_WIDTH * line.size and line.text and not line.mono]
    return len(wide) > 1 and min([line.x1 for line in wide]) < max([line.x0 - GUTTER * line.size for line in wide])


def _abuts(before: Line, line: Line) -> bool:
    """Whether they are two pieces of one printed line, which were drawn at different times."""
    return abs(before.y1 - line.y1) < OVERLAP_EM * line.size > abs(line.x0 - before.x1) and " " in before.text


def _ends_phrase(line: Line, drawn: list[Line]) -> bool:
    """Whether the line drawn before it wraps to it, so that they are not a label each."""
    above = drawn[max(drawn.index(line) - 1, 0)].text
    return line.text[:1].islower() and " " in above and not above[0].islower()


def _are_labels_and_values(left: list[Line], right: list[Line], em: float) -> bool:
    """Whether the two sides stand baseline to baseline as labels and their values do, unlike two addresses."""
    left_rows, right_rows = {round(line.y1) for line in left}, {round(line.y1) for line in right}
    paired = sum([not left_rows.isdisjoint((row - 1, row, row + 1)) for row in right_rows])
    if paired == len(right) < FEWEST_COLUMN_LINES and _width(right) < WIDEST_TAG * COLUMN_WIDTH * em:
        return True  # An equation's number, or a word set flush right.
    if paired < PAIRED_SHARE * max(len(left_rows), len(right_rows)):
        return False
    labels = sum([line.text.endswith(":") for line in left])
    amounts = sum([2 * sum(map(str.isdigit, line.text)) > len(line.text) for line in right])
    fonts_differ = {line.font for line in left}.isdisjoint([line.font for line in right])
    return paired == 1 or labels >= len(left) / 2 or amounts >= len(right) / 2 or fonts_differ


def _is_in_margin(notes: list[Line], text: list[Line], em: float) -> bool:
    """A few words in a size of their own, beside prose: a folio or a running head, not the numbers of its items."""
    if not all(abs(line.size - em) > OTHER_SIZE * em and any(map(str.isalnum, line.text)) for line in notes):
        return False
    numbers_rows = all(any(line.y1 == other.y1 for other in text) for line in notes)
    return not numbers_rows and len(notes) < len(text) and _is_prose(text, em)


def _width(lines: list[Line]) -> float:
    return max([line.x1 for line in lines]) - min([line.x0 for line in lines])


def _is_prose(lines: list[Line], em: float) -> bool:
    """Mostly in long lines, or shorter ones that carry a sentence on."""
    wide = [len(line.text) for line in lines if line.x1 - line.x0 > COLUMN_WIDTH * em and not line.mono]
    if len(wide) >= FEWEST_COLUMN_LINES and sum(wide) > sum([len(line.text) for line in lines]) / 2:
        return True
    carried = sum([line.text[:1].islower() and " " in line.text and not line.mono for line in lines])
    return carried >= max(2, len(lines) / 2) and _width(lines) > NARROWEST_PROSE * COLUMN_WIDTH * em
