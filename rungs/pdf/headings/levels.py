"""Nest the headings: by their numbers, else the contents page's indents, else tags, else how strongly they are set."""

from collections import defaultdict
from collections.abc import Hashable
from statistics import median

from rungs.pdf.headings.candidates import Candidate
from rungs.pdf.headings.features import kind
from rungs.pdf.headings.vocabulary import OUTERMOST

INDENT = 5.0
"""Points by which a contents line must be set in to be another's child."""
_DIVISION_RANKS = {"part": 4, "chapter": 3, "appendix": 3, "section": 2, "article": 1}


def assign_levels(headings: list[Candidate]) -> list[int]:
    nesting = _Nesting(headings)
    open_headings: list[Candidate] = []
    levels = []
    for heading in headings:
        del open_headings[nesting.ancestors(heading, open_headings) :]
        open_headings.append(heading)
        levels.append(len(open_headings))
    return levels


class _Nesting:
    def __init__(self, headings: list[Candidate]) -> None:
        self.kinds = {id(heading): kind(heading) for heading in headings}
        members: dict[Hashable, list[Candidate]] = defaultdict(list)
        for heading in headings:
            members[self.kinds[id(heading)]].append(heading)
        self.indents = {
            key: median(indents)
            for key, group in members.items()
            if 2 * len(indents := [each.listed_indent for each in group if each.listed_indent is not None]) > len(group)
        }
        self.last_of_run = {heading.run: heading for heading in headings}

    def ancestors(self, heading: Candidate, open_headings: list[Candidate]) -> int:
        """How many of the open headings stay open above this one."""
        for depth in reversed(range(len(open_headings))):
            if _is_parent_by_number(open_headings[depth], heading):
                return depth + 1
            if heading.number and open_headings[depth].run == heading.run:
                return depth
        depth = len(open_headings)
        while depth:
            above = open_headings[depth - 1]
            order = self._compare(above, heading)
            if order > 0:
                break
            depth -= 1
            if order == 0 and not (
                depth and self._compare(open_headings[depth - 1], heading) <= 0 and _is_outermost(heading)
            ):
                break
        return depth

    def _compare(self, above: Candidate, heading: Candidate) -> int:
        """Positive if `heading` belongs under `above`, zero if beside it, negative if it closes it."""
        for rule in (self._by_numbers, self._by_contents, _by_tags, self._by_kind, _by_look, self._by_series):
            if (order := rule(above, heading)) is not None:
                return order
        return 0

    def _by_numbers(self, above: Candidate, heading: Candidate) -> int | None:
        upper, lower = above.number, heading.number
        if not upper or not lower:
            return None
        if upper.division and lower.division:
            return _sign(_DIVISION_RANKS[upper.division] - _DIVISION_RANKS[lower.division]) or _sign(
                len(lower.path) - len(upper.path)
            )
        if len(upper.path) > 1 and len(lower.path) > 1:
            return _sign(len(lower.path) - len(upper.path))
        if upper.division == "part" and above.style.size >= 0.75 * heading.style.size:
            return 1
        return None

    def _by_contents(self, above: Candidate, heading: Candidate) -> int | None:
        upper, lower = above.listed_indent, heading.listed_indent
        if upper is None or lower is None:
            return None
        if self.kinds[id(above)] == self.kinds[id(heading)] and above.number:
            return None
        if abs(lower - upper) > 120:
            return None
        if abs(lower - upper) > INDENT:
            order = _sign(lower - upper)
            return None if _by_size(above, heading) == -order else order
        return (
            0
            if above.style == heading.style
            and above.capitals == heading.capitals
            and not (above.number and heading.number)
            else None
        )

    def _by_kind(self, above: Candidate, heading: Candidate) -> int | None:
        if self.kinds[id(above)] == self.kinds[id(heading)]:
            return 0
        if _by_size(above, heading) is None:
            upper, lower = self.kinds[id(above)] in self.indents, self.kinds[id(heading)] in self.indents
            if (
                upper != lower
                and not _is_outermost(heading)
                and not _is_outermost(above)
                and above.style != heading.style
            ):
                return 1 if upper else -1
        return None

    def _by_series(self, above: Candidate, heading: Candidate) -> int | None:
        """Between headings that look alike."""
        upper, lower = above.number, heading.number
        if upper and lower:
            if len(upper.path) != len(lower.path):
                return _sign(len(lower.path) - len(upper.path))
            if upper.form != lower.form or upper.division != lower.division:
                is_appendix = lower.division == "appendix" or (
                    lower.form == "A"
                    and self.last_of_run[above.run] is above
                    and upper.form == "1"
                    and upper.path[0] > 2
                )
                if is_appendix:
                    return 0
                return 1 if lower.path[-1] == 1 else -1
            return 0
        if (
            upper
            and not _is_outermost(heading)
            and self.last_of_run[above.run] is not above
            and heading.listed_indent is None
        ):
            return 1
        if upper and len(upper.path) > 1 and _is_outermost(heading):
            return 0
        if lower and len(lower.path) > 1 and _is_outermost(above):
            return 1
        return None


def _is_parent_by_number(above: Candidate, heading: Candidate) -> bool:
    upper, lower = above.number, heading.number
    if not upper or not lower or len(lower.path) <= len(upper.path) or lower.path[: len(upper.path)] != upper.path:
        return False
    return (
        upper.division != "part"
        and (upper.form[0] == lower.form[0] or upper.division != "")
        and above.style.size >= 0.85 * heading.style.size
    )


def _is_outermost(heading: Candidate) -> bool:
    return heading.wanted.title in OUTERMOST or bool(heading.number and heading.number.division == "appendix")


def _by_tags(above: Candidate, heading: Candidate) -> int | None:
    upper, lower = above.first.tag[1:], heading.first.tag[1:]
    return _sign(int(lower) - int(upper)) if upper.isdigit() and lower.isdigit() else None


def _by_size(above: Candidate, heading: Candidate) -> int | None:
    return _sign(above.style.size - heading.style.size) or None


def _by_look(above: Candidate, heading: Candidate) -> int | None:
    def strength(each: Candidate) -> tuple[object, ...]:
        style = each.style
        return not each.place.run_in, style.size * (1.15 if each.capitals else 1), style.bold, not style.italic

    upper, lower = strength(above), strength(heading)
    if (
        above.style.size != heading.style.size
        and above.style[1:] == heading.style[1:]
        and not above.place.run_in
        and not heading.place.run_in
    ):
        return _by_size(above, heading)
    if (
        above.style == heading.style
        and len(above.text) + len(heading.text)
        and min(len(above.wanted.title), len(heading.wanted.title)) < 0
    ):
        return None
    return (upper > lower) - (upper < lower) or None


def _sign(value: float) -> int:
    return (value > 0) - (value < 0)
