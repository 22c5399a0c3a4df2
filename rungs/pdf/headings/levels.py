"""Nest the headings. Numbers decide where they can; elsewhere the model says which open headings each one closes."""

import math
from collections import Counter
from collections.abc import Callable, Hashable
from itertools import accumulate, pairwise
from statistics import fmean, median

from msgspec import Struct

from rungs.pdf.headings.candidates import Candidate
from rungs.pdf.headings.features import Row, grouped, kind
from rungs.pdf.headings.vocabulary import CONTENTS, LISTS_OF_FLOATS, OUTERMOST, STOCK_TITLES

DEEPEST = 8
_CHILDLESS = CONTENTS | LISTS_OF_FLOATS | {"abstract"}
_DIVISION_RANKS = {"part": 2, "chapter": 1, "appendix": 1, "section": -1, "article": -2, "": 0}

# Of an open heading against a new one: the starting weights for the new one going beneath it, as in `features`.
PAIR_FEATURES = {
    "size": 9, "bold": 1, "upright": 0.7, "capitals": 0.7, "own_line": 2, "centred": 0.7, "page_top": 0.7, "space": 0.1,
    "looks_differ": 0.7, "kind_open": 1.5, "style_open": 0.3, "leads": 0.3, "comes_first": 0.2, "rarer": 0.1,
    "adjacent": 0.7, "listed": 2, "contents_indent": 1.2, "tag": 1.5, "number_depth": 1.5, "division": 0.7,
    "above_is_part": 2, "numbered": 0.3, "above_depth": 0, "run_goes_on": 2, "interrupts_run": 4, "starts_run": 1.2, "above_is_list": -3,
    "outermost": -1.5, "stock_title": -0.3, "appendix": -2,
}  # fmt: skip


class _Habits(Struct):
    """How the headings of one kind are set, and where they stand."""

    first: int
    count: int
    centred: float
    page_top: float
    space: float
    listed: float


class Nesting:
    def __init__(self, headings: list[Candidate]) -> None:
        self.headings = headings
        self.kinds = [0] * len(headings)
        self.habits: list[_Habits] = []
        for members in grouped(headings, kind).values():
            for index in members:
                self.kinds[index] = len(self.habits)
            self.habits.append(_habits(members[0], [headings[index] for index in members]))
        self.last_of_run = {heading.run: index for index, heading in enumerate(headings)}
        self.leads: Counter[Hashable] = Counter(
            (self.kinds[upper], self.kinds[lower])
            for upper, lower in pairwise(range(len(headings)))
            if _adjacent(headings[upper], headings[lower])
        )

    def levels(self, log_odds: Callable[[tuple[float, ...]], float]) -> list[int]:
        """`log_odds` says, from a row of `pair_features`, whether the open heading is above the new one."""
        open_headings: list[int] = []
        levels = []
        for index in range(len(self.headings)):
            depth = self._depth_by_number(open_headings, index)
            if depth is None:
                totals = list(
                    accumulate((log_odds(tuple(row)) for row in self.pair_features(open_headings, index)), initial=0.0)
                )
                depth = min(totals.index(max(totals)), DEEPEST - 1)
            open_headings[depth:] = [index]
            levels.append(depth + 1)
        return self._even_out(levels)

    def _even_out(self, depths: list[int]) -> list[int]:
        """A minor heading is minor even where it stands straight under a chapter, with no section between."""
        of_kind: dict[int, list[int]] = {}
        for each, depth in zip(self.kinds, depths, strict=True):
            of_kind.setdefault(each, []).append(depth)
        usual = {each: sorted(found)[3 * len(found) // 4] for each, found in of_kind.items()}
        path = [0]
        levels = []
        for heading, each, depth in zip(self.headings, self.kinds, depths, strict=True):
            is_minor = (
                (not heading.number or bool(heading.place.run_in and len(heading.number.path) == 1))
                and not self.habits[each].listed
                and heading.wanted.title not in OUTERMOST
            )
            path[depth:] = [max(path[depth - 1] + 1, usual[each] if is_minor else 0)]
            levels.append(path[depth])
        return levels

    def _depth_by_number(self, open_headings: list[int], index: int) -> int | None:
        heading = self.headings[index]
        if not heading.number:
            return None
        for depth in reversed(range(len(open_headings))):
            above = self.headings[open_headings[depth]]
            if above.run == heading.run:
                return depth
            if _is_parent_by_number(above, heading):
                return depth + 1
        return None

    def pair_features(self, open_headings: list[int], index: int) -> list[Row]:
        """A row for each open heading, outermost first."""
        heading = self.headings[index]
        same_kind = [depth for depth, each in enumerate(open_headings) if self.kinds[each] == self.kinds[index]]
        same_style = [depth for depth, each in enumerate(open_headings) if self.headings[each].style == heading.style]
        return [
            [
                *self._looks(upper, index),
                _open_at(same_kind, depth),
                _open_at(same_style, depth),
                *self._order(upper, index),
                *self._declared(upper, index),
                *self._numbers(upper, index),
                self.headings[upper].wanted.title in _CHILDLESS,
                heading.wanted.title in OUTERMOST,
                heading.wanted.title in STOCK_TITLES,
                _is_appendix(heading),
            ]
            for depth, upper in enumerate(open_headings)
        ]

    def _looks(self, upper: int, lower: int) -> Row:
        above, heading = self.headings[upper], self.headings[lower]
        theirs, ours = self.habits[self.kinds[upper]], self.habits[self.kinds[lower]]
        return [
            max(-0.5, min(0.5, math.log(above.style.size / heading.style.size))),
            above.style.bold - heading.style.bold,
            heading.style.italic - above.style.italic,
            above.capitals - heading.capitals,
            bool(heading.place.run_in) - bool(above.place.run_in),
            theirs.centred - ours.centred,
            theirs.page_top - ours.page_top,
            theirs.space - ours.space,
            (above.style != heading.style) + (self.kinds[upper] != self.kinds[lower]),
        ]

    def _order(self, upper: int, lower: int) -> Row:
        outer, inner = self.kinds[upper], self.kinds[lower]
        return [
            max(-3, min(3, self.leads[outer, inner] - self.leads[inner, outer])),
            _sign(self.habits[inner].first - self.habits[outer].first),
            math.log(self.habits[inner].count / self.habits[outer].count),
            _adjacent(self.headings[upper], self.headings[lower]),
        ]

    def _declared(self, upper: int, lower: int) -> Row:
        """What the contents page and the tags say. Being level there is evidence too, and less than saying nothing."""
        above, heading = self.headings[upper], self.headings[lower]
        indent = tag = 0.0
        if above.listed_indent is not None and heading.listed_indent is not None:
            step = heading.listed_indent - above.listed_indent
            # A step wider than any indent is one to another column.
            indent = 0 if abs(step) > 120 else 1 if step > 4 else -1 if step > -4 else -2
        if (outer := above.first.tag[1:]).isdigit() and (inner := heading.first.tag[1:]).isdigit():
            tag = 1 if inner > outer else -1
        return [self.habits[self.kinds[upper]].listed - self.habits[self.kinds[lower]].listed, indent, tag]

    def _numbers(self, upper: int, lower: int) -> Row:
        above, heading = self.headings[upper], self.headings[lower]
        outer, inner = above.number, heading.number
        starts, goes_on = self._starts_series(upper, lower), self.last_of_run[above.run] > lower
        habits = self.habits[self.kinds[lower]]
        ranks = [_DIVISION_RANKS[number.division] if number else 0 for number in (outer, inner)]
        return [
            (_sign(len(inner.path) - len(outer.path)) or -0.5 * (inner.form == outer.form))
            if outer and inner and not starts
            else 0,
            _sign(ranks[0] - ranks[1]) if all(ranks) or max(ranks) > 0 else 0,
            bool(outer and outer.division == "part"),
            bool(outer) - bool(inner),
            len(outer.path) if outer else 0,
            goes_on,
            goes_on and not inner and habits.count <= 2 and not habits.listed,
            starts,
        ]

    def _starts_series(self, upper: int, lower: int) -> bool:
        """Whether the new heading is a 1 or an (a) after a heading numbered another way, and no lettered appendix."""
        above, heading = self.headings[upper], self.headings[lower]
        outer, inner = above.number, heading.number
        if not outer or not inner or inner.path != (1,) or _is_appendix(heading):
            return False
        ends_chapters = outer.form == "1" and self.last_of_run[above.run] == upper and above.style == heading.style
        return (outer.form, outer.word, len(outer.path)) != (inner.form, inner.word, 1) and not (
            inner.form == "A" and ends_chapters
        )


def _habits(first: int, members: list[Candidate]) -> _Habits:
    spaces = [each.space_above for each in members if each.place.line]
    return _Habits(
        first,
        len(members),
        round(fmean([each.centred for each in members])),
        round(fmean([each.place.line == 0 for each in members]), 1),
        round(median(spaces), 1) if spaces else 4.0,
        round(fmean([each.listed_indent is not None for each in members]), 1),
    )


def _open_at(depths: list[int], depth: int) -> int:
    """1 if the like of the new heading is open only beneath `depth`, -1 if at it or above, 0 if nowhere."""
    return (1 if depths[-1] > depth else -1) if depths else 0


def _adjacent(upper: Candidate, lower: Candidate) -> bool:
    return lower.offset == upper.offset + upper.place.length


def _is_appendix(heading: Candidate) -> bool:
    number = heading.number
    return number is not None and number.division == "appendix" and len(number.path) == 1


def _is_parent_by_number(above: Candidate, heading: Candidate) -> bool:
    outer, inner = above.number, heading.number
    if not outer or not inner or inner.path[:-1] != outer.path or outer.division == "part":
        return False
    return (outer.form[0] == inner.form[0] or bool(outer.division)) and above.style.size >= 0.85 * heading.style.size


def _sign(value: float) -> int:
    return (value > 0) - (value < 0)
