"""Which lines of a header make one heading, and which columns each heading stands over."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from math import inf

from msgspec import Struct
from msgspec.structs import replace

from rungs.pdf.page import Line
from rungs.pdf.tables.bands import Band, box_of, lines_of, middle_of, offset
from rungs.pdf.tables.cells import Cell, Row, add_to
from rungs.pdf.tables.columns import Columns
from rungs.pdf.tables.rules import Rules
from rungs.pdf.tables.thresholds import ALIGNED, CENTRED, LINE_STEP, NEXT_LINE, SAME_LINE, SNAP, TOUCH
from rungs.pdf.tables.wording import LINKING_WORDS

_CLASH = 1e6
"""Worse than any fit."""
_STATISTIC = re.compile(r"(?:min|max|mean|median|avg|typ|sd|se|std|low|high|no|n|%|yes|count|number|percent)\.?", re.I)
_DIGITS = re.compile(r"\d+")

Order = Callable[[Line], int]
Choices = dict[range, float]
"""The columns that a heading may stand over, each with how badly it fits them, in ems."""


class _Heading(Struct, eq=False):
    pieces: list[Line]
    outline: Line
    """As wide as all its lines, and level with the last."""
    columns: range = range(0)
    level: int = 0


class Headings:
    """Read from the bottom up, so that a heading over several columns can be measured against theirs."""

    def __init__(self, bands: list[Band], columns: Columns, rules: Rules, order: Order) -> None:
        self._columns, self._rules, self._order = columns, rules, order
        self._units = bands[-1].lines if len(bands) > 1 and _gives_units(bands, columns, rules) else []
        bands = bands[:-1] if self._units else bands
        drawn = _rows_as_drawn(lines_of(bands), rules, order)
        self._is_by_cell, self._is_two_lines = bool(drawn), len(bands) == 2
        tiers = drawn or [[_Heading([piece], piece) for piece in band.lines] for band in bands]
        self._all = [heading.outline for tier in tiers for heading in tier]
        self._headings: list[_Heading] = []
        self._topmost: dict[int, _Heading] = {}
        self._extents = Columns(list(columns.lefts), list(columns.rights))
        """Of each column's text, with that of its own heading."""
        self._is_crowded = False
        self.guesses: list[str] = []
        for tier in reversed(tiers):
            self._place(tier, self._spans(tier))
        if self._is_two_lines and (heading := self._lone_first_line()):
            self.guesses.append(f"“{heading.pieces[0].text}” may stand over more than the one column under it")

    def rows(self) -> list[Row]:
        """A row for each level. A heading with none under it reaches down to the body."""
        headings = sorted(self._headings, key=lambda heading: heading.pieces[0].y0)
        for index, heading in enumerate(headings):
            over = [other.level + 1 for other in headings[:index] if _overlap(other.columns, heading.columns)]
            heading.level = max(over, default=0)
        rows: list[Row] = [{} for _ in range(max([heading.level + 1 for heading in headings], default=0))]
        for heading in headings:
            under = [o.level for o in headings if o.level > heading.level and _overlap(o.columns, heading.columns)]
            top = heading.level if under or len(rows) == 1 else self._printed_level(heading, headings)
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

    def _lone_first_line(self) -> _Heading | None:
        """A first line over few of the columns, with a capital under it and no wall beside, may be a group's."""
        values = [heading for heading in self._headings if heading.columns.start]
        tall = [heading for heading in values if heading.pieces[0].y1 < heading.pieces[-1].y1 - SNAP]
        if 2 * len(tall) > len(values):
            return None
        for heading in tall:
            first, last = heading.pieces[0], heading.pieces[-1]
            sides = [self._topmost.get(n) for n in (heading.columns.start - 1, heading.columns.stop) if n]
            is_open = any(
                side and side not in tall and len(side.columns) == 1 and abs(side.pieces[0].y1 - last.y1) < SNAP
                for side in sides
            )
            is_whole = self._order(last) == self._order(first) + 1 and any(_goes_up(last, other) for other in self._all)
            is_walled = len(self._rules.walls_at(middle_of(first))) >= len(values)
            if (
                is_open
                and not (is_whole or is_walled)
                and (last.text[0].isupper() or last.text[0].isdigit())
                and first.text[-1].isalpha()
                and not first.text.endswith(LINKING_WORDS)
            ):
                return heading
        return None

    def _spans(self, tier: list[_Heading]) -> list[range]:
        """What is drawn says most, then headings that repeat, then where the text stands."""
        repeats = self._repeated_groups(tier) if self._topmost else {}
        choices: list[Choices] = []
        over = [heading for heading in tier if self._topmost and self._is_over_headings(heading.outline)]
        # Where one heading of the upper of two lines is plainly a group's, with nothing drawn, so may the others be.
        are_groups = self._is_two_lines and any(
            len(self._under(h.outline)) != 1 and not self._rules.under(h.outline) for h in over
        )
        self._is_crowded = self._has_neighbours(over)
        are_groups = (are_groups or self._is_by_cell) and not self._is_crowded
        are_flush = all(self._is_flush_left(heading.outline) for heading in over)
        for heading in tier:
            span = self._drawn_span(heading, tier)
            if (group := repeats.get(heading)) and (not span or set(span) < set(group)):
                span = group
            choices.append({span: 0.0} if span else self._choices(heading, tier, are_groups, are_flush))
        # A lower heading that was drawn in a later row is nearly sure to have one above it.
        spans = _best_spans(choices, set(self._topmost), CENTRED if self._is_by_cell else SAME_LINE / 2)
        for heading, own, span in zip(tier, choices, spans, strict=True):
            left_out = {span.start - 1, span.stop}.intersection(self._topmost).difference(*spans)
            is_loose = own[span] >= CENTRED or (own[span] > ALIGNED and not self._is_by_cell)
            if len(own) > 1 and (is_loose or (left_out and self._is_by_cell)) and _overlap_any(span, self._topmost):
                text = heading.pieces[0].text
                self.guesses.append(f"it is not clear which columns the heading “{text}” stands over")
        return spans if self._topmost else self._with_bare_neighbours(spans)

    def _with_bare_neighbours(self, spans: list[range]) -> list[range]:
        """Years that each have an unheaded column on their right are over both: an amount and its percentage."""
        columns = self._columns
        owned = {n for own in [columns.covered(line.x0, line.x1) for line in self._all] if len(own) == 1 for n in own}
        owned.update(*spans, [0, len(columns)])
        bare = [index for index, span in enumerate(spans) if len(span) == 1 and span.start and span.stop not in owned]
        for index in bare:
            if len(bare) > 1 or any(len(span) == 2 for span in spans):
                spans[index] = range(spans[index].start, spans[index].stop + 1)
        return spans

    def _place(self, tier: list[_Heading], spans: list[range]) -> None:
        """Over the same columns as the heading below, it is that one's first line, unless that is one of a series."""
        has_wide = any(len(span) > 1 for span in spans)
        names = Counter([heading.pieces[0].text for heading in set(self._topmost.values())] if has_wide else ())
        for heading, span in zip(tier, spans, strict=True):
            last, under = heading.pieces[-1], self._topmost.get(span.start)
            is_level = under and len(span) == 1 and names[under.pieces[0].text] > 1 and not self._leads(heading, under)
            if under and under.columns == span and not is_level and not self._rules.between(last, under.pieces[0]):
                beside = sum(line.y0 < middle_of(last) for line in under.pieces)
                under.pieces[beside:beside] = heading.pieces
            else:
                heading.columns = span
                self._headings.append(heading)
                self._topmost.update(dict.fromkeys(span, heading))
            if len(span) == 1:
                self._extents.lefts[span.start] = min(self._extents.lefts[span.start], heading.outline.x0)
                self._extents.rights[span.start] = max(self._extents.rights[span.start], heading.outline.x1)

    def _leads(self, heading: _Heading, under: _Heading) -> bool:
        """Whether it was drawn just before the other."""
        return self._order(under.pieces[0]) == self._order(heading.pieces[-1]) + 1

    def _drawn_span(self, heading: _Heading, tier: list[_Heading]) -> range | None:
        """The columns over the rule that it alone stands on, or else between the walls that it alone stands in."""
        columns, line = self._columns, heading.outline
        if rule := self._rules.under(line):
            span = columns.within(*rule)
            is_own = _overlap_any(span, self._topmost) or rule[0] > columns.rights[0]
            is_long = rule[1] - rule[0] > line.x1 - line.x0 - SNAP
            if is_own and is_long and len(span) < len(columns) and self._is_alone(line, tier, *rule):
                return span
        if not self._rules.down:
            return None
        walls = [-inf, *self._rules.walls_at(middle_of(line)), inf]
        index = bisect_right(walls, (line.x0 + line.x1) / 2)
        span = columns.within(walls[index - 1], walls[index])
        is_beside_labels = not span.start and line.x0 > columns.rights[0] and self._miss(line, span) > ALIGNED
        is_walled = len(span) < len(columns) and not is_beside_labels
        return span if is_walled and self._is_alone(line, tier, walls[index - 1], walls[index]) else None

    def _is_alone(self, line: Line, tier: list[_Heading], x0: float, x1: float) -> bool:
        beside = [heading.outline for heading in tier] + self._level_with(line)
        return all(other is line or not 2 * x0 < other.x0 + other.x1 < 2 * x1 for other in beside)

    def _level_with(self, line: Line) -> list[Line]:
        if self._is_by_cell:
            return []
        return [other for other in self._all if abs(other.y1 - line.y1) < NEXT_LINE * line.size]

    def _repeated_groups(self, tier: list[_Heading]) -> dict[_Heading, range]:
        """Where the same run of headings comes again and again, and each run has one heading of its own over it."""
        lower = sorted(set(self._topmost.values()), key=lambda heading: heading.columns.start)
        names = [" ".join([piece.text for piece in heading.pieces]) for heading in lower]
        first = next((name for name in names if names.count(name) > 1), None)
        starts = [index for index, name in enumerate(names) if name == first]
        if not starts or (period := min(b - a for a, b in pairwise(starts))) < 2:
            return {}
        if any(names[start : start + period] != names[starts[0] : starts[0] + period] for start in starts):
            return {}
        found = {}
        for start in starts:
            group = range(lower[start].columns.start, lower[start + period - 1].columns.stop)
            over = [h for h in tier if _overlap(self._extents.within(h.outline.x0, h.outline.x1), group)]
            if len(over) != 1 or over[0] in found:
                return {}
            found[over[0]] = group
        # Where they are alike too, they are only the first lines of headings that repeat.
        return found if len({heading.outline.text for heading in found}) == len(found) else {}

    def _choices(self, heading: _Heading, tier: list[_Heading], is_group: bool, is_flush: bool) -> Choices:
        line = heading.outline
        under = self._under(line)
        own = self._columns.within(line.x0, line.x1)
        if len(under) == 1 and any(other is not heading and self._under(other.outline) == under for other in tier):
            (shared,) = under  # A note that goes with several headings.
            shared.columns = range(min(own.start, shared.columns.start), max(own.stop, shared.columns.stop))
            return {own: 0.0}
        if under:
            own = range(min(h.columns.start for h in under), max(h.columns.stop for h in under))
        is_lowest = not under and not self._is_over_headings(line)
        free = self._free(line, own, self._all if is_lowest else self._level_with(line) + self._leaves(tier))
        if len(free) == 1 or (len(under) == 1 and self._is_first_line(heading, under.copy().pop(), free, is_group)):
            return {own: 0.0}
        # In a gutter, it may belong to the columns on either side.
        slack = int(not under and not self._extents.overlapped(line.x0, line.x1))
        runs = [
            range(first, stop)
            for first in range(free.start, min(own.start + slack + 1, free.stop))
            for stop in range(max(own.stop - slack, first + 1), free.stop + 1)
            if self._is_whole(first, stop)
        ]
        if not is_lowest and len(tier) == 1 and self._is_title(line, free):
            return {free: 0.0}
        if is_lowest:
            return self._lowest_choices(line, own, runs)
        if is_flush:
            return {own: 0.0} | {run: 0.0 for run in runs if run.start == own.start}
        choices = {run: self._miss(line, run) for run in runs}
        is_centred = any(len(run) > 1 and miss < SAME_LINE for run, miss in choices.items())
        for run in [] if is_centred else [run for run in runs if len(run) > 1 and self._starts(line, run.start)]:
            choices[run] = min(choices[run], NEXT_LINE)
        return {own: CENTRED} | {run: miss for run, miss in choices.items() if miss < 2 * CENTRED}

    def _is_title(self, line: Line, free: range) -> bool:
        """Whether it is centred over the whole table, row labels and all, and so is over every column of values."""
        lefts, rights = self._extents.lefts, self._extents.rights
        is_centred = abs(lefts[0] + rights[-1] - line.x0 - line.x1) < 2 * ALIGNED * line.size
        return is_centred and free == range(1, len(lefts)) and line.x0 < lefts[1]

    def _under(self, line: Line) -> set[_Heading]:
        return {
            h
            for h in self._topmost.values()
            if any(low.x0 < line.x1 - SNAP and low.x1 > line.x0 + SNAP for low in h.pieces)
        }

    def _has_neighbours(self, headings: list[_Heading]) -> bool:
        """Whether some stand over columns next to each other, and so are not over groups."""
        columns = [self._columns.within(heading.outline.x0, heading.outline.x1) for heading in headings]
        return any(len(one) == len(after) == 1 and one.stop == after.start for one, after in pairwise(columns))

    def _is_flush_left(self, line: Line) -> bool:
        """Exactly, as text that is centred hardly ever is, unless it is typed."""
        return not line.mono and any(abs(left - line.x0) < TOUCH for left in self._extents.lefts)

    def _lowest_choices(self, line: Line, own: range, runs: list[range]) -> Choices:
        """A heading straight over the body is for one column, or the most that it is plainly centred over."""
        misses = {run: miss for run in runs if (miss := self._miss(line, run, by_text=True)) < CENTRED}
        near = [run for run, miss in misses.items() if miss < min(misses.values()) + ALIGNED]
        lefts, rights = self._columns.lefts, self._columns.rights
        is_flush = min(abs(line.x0 - lefts[own.start]), abs(line.x1 - rights[own.stop - 1])) < TOUCH
        return {own: CENTRED} | {own if own in near and is_flush else max(near, key=len, default=own): 0.0}

    def _is_over_headings(self, line: Line) -> bool:
        """Whether it stands in a gutter between lower headings, or at the start of the first one's cell."""
        return _overlap_any(self._extents.covered(line.x0 - line.size, line.x1 + line.size), self._topmost) or (
            not self._extents.overlapped(line.x0, line.x1) and bool(self._topmost)
        )

    def _leaves(self, tier: list[_Heading]) -> list[Line]:
        """Those of a row that stand over a column with no lower heading."""
        lines = [heading.outline for heading in tier]
        return [line for line in lines if not self._is_over_headings(line)]

    def _free(self, line: Line, own: range, others: list[Line]) -> range:
        """The columns over its rule and between the headings on either side. It leaves the row labels their own."""
        ruled = self._columns.within(*rule) if (rule := self._rules.under(line)) else range(len(self._columns))
        start, stop = max(ruled.start, 1), ruled.stop
        for other in others:
            if other.x1 <= line.x0:
                start = max(start, self._columns.covered(other.x0, other.x1).start + 1)
            elif other.x0 >= line.x1:
                stop = min(stop, self._columns.covered(other.x0, other.x1).stop - 1)
        return range(min(start, own.start), max(stop, own.stop))

    def _is_first_line(self, heading: _Heading, under: _Heading, free: range, is_group: bool) -> bool:
        """It is set flush or centred with the line below, which has not its like beside it as 2019 may have."""
        last, line = heading.pieces[-1], under.pieces[0]
        if self._rules.between(last, line):
            return False
        sides = [self._topmost.get(n) if n in free else None for n in (under.columns.start - 1, under.columns.stop)]
        if any(side and _are_alike(line, side.pieces[0]) for side in sides) and not self._is_crowded:
            return False
        return self._leads(heading, under) or (offset(last, line) < ALIGNED * last.size and not is_group)

    def _miss(self, line: Line, run: range, by_text: bool = False) -> float:
        """How far it is from the middle of the columns' text or, where text is set flush, of their cells."""
        lefts, rights = self._extents.lefts, self._extents.rights
        start, end = lefts[run.start], rights[run.stop - 1]
        middles = [start + end]
        if not by_text and run.start:
            before = lefts[run.start] - rights[run.start - 1]
            after = lefts[run.stop] - end if run.stop < len(lefts) else before
            middles += [start + end - before + line.size, start + end + after - line.size]
        misses = [abs(middle - line.x0 - line.x1) / 2 / line.size for middle in middles]
        return min([misses[0], *[miss + SAME_LINE for miss in misses[1:]]])

    def _starts(self, line: Line, column: int) -> bool:
        """Whether it is set flush left in this column's cell."""
        before = self._extents.rights[column - 1] if column else -inf
        return before < line.x0 < self._extents.lefts[column] + ALIGNED * line.size

    def _is_whole(self, first: int, stop: int) -> bool:
        """Whether these columns cut no lower heading in two."""
        ends = [self._topmost.get(first), self._topmost.get(stop - 1)]
        return all(not end or (first <= end.columns.start and end.columns.stop <= stop) for end in ends)


def _best_spans(choices: list[Choices], lower: set[int], reward: float) -> list[range]:
    """One choice for each heading, in order and apart, that fit best and leave fewest `lower` headings uncovered."""
    best: dict[int, tuple[float, list[range]]] = {0: (0.0, [])}
    for own in choices:
        following: dict[int, tuple[float, list[range]]] = {}
        for span, miss in own.items():
            miss -= reward * len(lower.intersection(span))
            # Two pieces of one heading may have no choice but the same columns.
            cost, spans = min(
                [(cost + miss + (end > span.start) * _CLASH, spans) for end, (cost, spans) in best.items()],
                key=lambda option: option[0],
            )
            if cost < following.get(span.stop, (inf,))[0]:
                following[span.stop] = cost, [*spans, span]
        best = following
    return min(best.values(), key=lambda option: option[0])[1]


def _rows_as_drawn(pieces: list[Line], rules: Rules, order: Order) -> list[list[_Heading]]:
    """The header's own rows and cells, if the drawing shows them by going back up, or once back along a line."""
    pieces = sorted(pieces, key=lambda piece: (order(piece), piece.x0))
    backs = sum(after.x1 < one.x0 and abs(after.y1 - one.y1) < SNAP for one, after in pairwise(pieces))
    if backs != 1 and not any(_goes_up(one, after) for one, after in pairwise(pieces)):
        return []
    rows: list[list[list[Line]]] = [[[pieces[0]]]]
    for last, piece in pairwise(pieces):
        is_next_line = SAME_LINE < (piece.y1 - last.y1) / piece.size < LINE_STEP and not rules.between(last, piece)
        beneath = [low for low in pieces if abs(low.y1 - piece.y1) < SNAP and low.x0 < last.x1 and last.x0 < low.x1]
        level = [low for low in pieces if abs(low.y1 - piece.y1) < SNAP and order(low) == order(piece) + 1]
        is_next_line = is_next_line and not any(_are_alike(piece, low) for low in level)
        if is_next_line and beneath == [piece] and offset(last, piece) < ALIGNED * piece.size:
            rows[-1][-1].append(piece)
        elif piece.x0 > last.x1 - SNAP:
            rows[-1].append([piece])
        else:
            rows.append([[piece]])
    tiers = [
        [_Heading(cell, replace(cell[-1], x0=box_of(cell)[0], x1=box_of(cell)[2])) for cell in row] for row in rows
    ]
    is_downwards = all(
        low.pieces[0].y0 > middle_of(high.outline)
        for above, below in pairwise(tiers)
        for high in above
        for low in below
        if low.outline.x0 < high.outline.x1 and high.outline.x0 < low.outline.x1
    )
    return tiers if is_downwards else []


def _are_alike(one: Line, other: Line) -> bool:
    """As the headings of one group are: they differ only in a number, or are both names of statistics."""
    is_numbered = _DIGITS.sub("0", one.text) == _DIGITS.sub("0", other.text)
    return one.text != other.text and (
        is_numbered or bool(_STATISTIC.fullmatch(one.text) and _STATISTIC.fullmatch(other.text))
    )


def _goes_up(one: Line, after: Line) -> bool:
    return after.x0 > one.x1 and after.y1 < one.y1 - SAME_LINE * one.size


def _gives_units(bands: list[Band], columns: Columns, rules: Rules) -> bool:
    """Accounts print "(in thousands)" once under the headings, ruled off from them or wider than any one."""
    line, *others = bands[-1].lines
    if others or line.text[0] != "(" or " " not in line.text or line.x0 < columns.rights[0]:
        return False
    over = [other for other in lines_of(bands[:-1]) if other.x0 < line.x1 and other.x1 > line.x0]
    return not over or len(columns.overlapped(line.x0, line.x1)) > 1 or rules.between(over[-1], line)


def _overlap(one: range, other: range) -> bool:
    return one.start < other.stop and other.start < one.stop


def _overlap_any(span: range, columns: dict[int, _Heading]) -> bool:
    return not columns.keys().isdisjoint(span)
