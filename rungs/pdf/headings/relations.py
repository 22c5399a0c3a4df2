"""What the model is told about an open heading and a new one, to say whether the new one goes beneath it."""

import math
from collections import Counter
from itertools import pairwise
from statistics import fmean, median

from msgspec import Struct

from rungs.pdf.headings.candidates import Candidate, grouped, kind
from rungs.pdf.headings.features import FAR, Row, clamp
from rungs.pdf.headings.vocabulary import CONTENTS, LISTS_OF_FLOATS, OUTERMOST, STOCK_TITLES

INDENT = 4.0
"""Points by which a contents line must be set in to be another's child."""
COLUMN = 120.0
"""A wider step between contents lines is one to another column."""
_CHILDLESS = CONTENTS | LISTS_OF_FLOATS | {"abstract"}
_DIVISION_RANKS = {"part": 2, "chapter": 1, "appendix": 1, "section": -1, "article": -2, "": 0}


class Kind(Struct, eq=False):
    """How the headings of one kind are set, and where they stand."""

    first: int
    count: int
    centred: float
    page_top: float
    space: float
    listed: float


class Relations:
    """Headings are named by their index."""

    def __init__(self, headings: list[Candidate]) -> None:
        self.headings = headings
        self.kinds: dict[int, Kind] = {}
        for members in grouped(headings, lambda each: (kind(each), each.first.tag)):
            self.kinds |= dict.fromkeys(members, _kind(members[0], [headings[index] for index in members]))
        self.last_of_run = {heading.run: index for index, heading in enumerate(headings)}
        self.leads = Counter(
            (self.kinds[upper], self.kinds[lower])
            for upper, lower in pairwise(range(len(headings)))
            if headings[upper].is_just_before(headings[lower])
        )

    def features(self, open_headings: list[int], index: int) -> list[Row]:
        """A row for each open heading, outermost first."""
        heading = self.headings[index]
        same_kind = [depth for depth, each in enumerate(open_headings) if self.kinds[each] is self.kinds[index]]
        same_style = [depth for depth, each in enumerate(open_headings) if self.headings[each].style == heading.style]
        return [
            {
                **self._looks(upper, index),
                **self._order(upper, index),
                **self._declared(upper, index),
                **self._numbers(upper, index),
                "kind_open": _open_at(same_kind, depth),
                "style_open": _open_at(same_style, depth),
                "above_is_list": self.headings[upper].wanted.title in _CHILDLESS,
                "outermost": heading.wanted.title in OUTERMOST,
                "stock_title": heading.wanted.title in STOCK_TITLES,
                "appendix": _is_appendix(heading),
            }
            for depth, upper in enumerate(open_headings)
        ]

    def _looks(self, upper: int, lower: int) -> Row:
        above, heading = self.headings[upper], self.headings[lower]
        outer, inner = self.kinds[upper], self.kinds[lower]
        return {
            "size": clamp(math.log(above.style.size / heading.style.size), -0.5, 0.5),
            "bold": above.style.bold - heading.style.bold,
            "upright": heading.style.italic - above.style.italic,
            "capitals": above.capitals - heading.capitals,
            "own_line": bool(heading.place.run_in) - bool(above.place.run_in),
            "centred": outer.centred - inner.centred,
            "page_top": outer.page_top - inner.page_top,
            "space": outer.space - inner.space,
            "looks_differ": (above.style != heading.style) + (outer is not inner),
        }

    def _order(self, upper: int, lower: int) -> Row:
        outer, inner = self.kinds[upper], self.kinds[lower]
        return {
            "leads": clamp(self.leads[outer, inner] - self.leads[inner, outer], -3, 3),
            "comes_first": _sign(inner.first - outer.first),
            "rarer": math.log(inner.count / outer.count),
            "adjacent": self.headings[upper].is_just_before(self.headings[lower]),
        }

    def _declared(self, upper: int, lower: int) -> Row:
        """What the contents page and the tags say. Being level there counts against, where silence does not."""
        above, heading = self.headings[upper], self.headings[lower]
        indent = tag = 0
        if above.listed_indent is not None and heading.listed_indent is not None:
            step = heading.listed_indent - above.listed_indent
            indent = 0 if abs(step) > COLUMN else 1 if step > INDENT else -1 if step > -INDENT else -2
        if (outer := above.first.tag[1:]).isdigit() and (inner := heading.first.tag[1:]).isdigit():
            tag = 1 if inner > outer else -1
        return {"listed": self.kinds[upper].listed - self.kinds[lower].listed, "contents_indent": indent, "tag": tag}

    def _numbers(self, upper: int, lower: int) -> Row:
        above, own_kind = self.headings[upper], self.kinds[lower]
        outer, inner = above.number, self.headings[lower].number
        starts, goes_on = self._starts_series(upper, lower), self.last_of_run[above.run] > lower
        deeper = 0.0
        if outer and inner and not starts:
            deeper = _sign(len(inner.path) - len(outer.path)) or -0.5 * (inner.form == outer.form)
        ranks = [_DIVISION_RANKS[number.division] if number else 0 for number in (outer, inner)]
        return {
            "number_depth": deeper,
            "division": _sign(ranks[0] - ranks[1]) if all(ranks) or max(ranks) > 0 else 0,
            "above_is_part": bool(outer and outer.division == "part"),
            "numbered": bool(outer) - bool(inner),
            "run_goes_on": goes_on,
            "interrupts_run": goes_on and not inner and own_kind.count <= 2 and not own_kind.listed,
            "starts_series": starts,
        }

    def _starts_series(self, upper: int, lower: int) -> bool:
        """Whether the new heading is a 1 or an (a) after a heading numbered another way, and no lettered appendix."""
        above, heading = self.headings[upper], self.headings[lower]
        outer, inner = above.number, heading.number
        if not outer or not inner or inner.path != (1,) or _is_appendix(heading):
            return False
        if (
            (outer.form, inner.form) == ("1", "A")
            and self.last_of_run[above.run] == upper
            and above.style == heading.style
        ):
            return False
        return (outer.form, outer.word, len(outer.path)) != (inner.form, inner.word, 1)


def _kind(first: int, members: list[Candidate]) -> Kind:
    return Kind(
        first,
        len(members),
        round(fmean([each.centred for each in members])),
        fmean([each.place.line == 0 for each in members]),
        median([each.space_above for each in members if each.place.line] or [FAR]),
        fmean([each.is_listed for each in members]),
    )


def _open_at(depths: list[int], depth: int) -> int:
    """1 if the like of the new heading is open only beneath `depth`, -1 if at it or above, 0 if nowhere."""
    return (1 if depths[-1] > depth else -1) if depths else 0


def _is_appendix(heading: Candidate) -> bool:
    number = heading.number
    return number is not None and number.division == "appendix" and len(number.path) == 1


def _sign(value: float) -> int:
    return (value > 0) - (value < 0)
