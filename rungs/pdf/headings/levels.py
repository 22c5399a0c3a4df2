"""Nest the headings. Numbers decide where they can; elsewhere the model says which open headings each one closes."""

from collections import defaultdict
from itertools import accumulate

from rungs.pdf.headings.candidates import Candidate
from rungs.pdf.headings.model import Forest
from rungs.pdf.headings.relations import Kind, Relations
from rungs.pdf.headings.vocabulary import OUTERMOST
from rungs.pdf.measures import SMALL_PRINT

DEEPEST = 8


def assign_levels(headings: list[Candidate], nesting: Forest) -> list[int]:
    relations = Relations(headings)
    open_headings: list[int] = []
    depths = []
    for index, heading in enumerate(headings):
        kept = _kept_by_number([headings[each] for each in open_headings], heading)
        if kept is None:
            totals = list(accumulate(map(nesting.log_odds, relations.features(open_headings, index)), initial=0.0))
            kept = totals.index(max(totals))
        open_headings[min(kept, DEEPEST - 1) :] = [index]
        depths.append(len(open_headings))
    return _even_out(depths, relations)


def _kept_by_number(open_headings: list[Candidate], heading: Candidate) -> int | None:
    """How many headings stay open, if one of them is numbered as this one's parent or elder sibling."""
    for depth, above in reversed(list(enumerate(open_headings))):
        if above.run == heading.run:
            return depth
        if _is_parent_by_number(above, heading):
            return depth + 1
    return None


def _is_parent_by_number(above: Candidate, heading: Candidate) -> bool:
    outer, inner = above.number, heading.number
    if not outer or not inner or inner.path[:-1] != outer.path or outer.division == "part":
        return False
    return (
        outer.form[0] == inner.form[0] or bool(outer.division)
    ) and above.style.size >= SMALL_PRINT * heading.style.size


def _even_out(depths: list[int], relations: Relations) -> list[int]:
    """A minor heading keeps its kind's level even straight under a chapter, with no section between."""
    of_kind: dict[Kind, list[int]] = defaultdict(list)
    for index, depth in enumerate(depths):
        of_kind[relations.kinds[index]].append(depth)
    usual = {kind: sorted(found)[3 * len(found) // 4] for kind, found in of_kind.items() if not kind.listed}
    path = [0]
    levels = []
    for index, (heading, depth) in enumerate(zip(relations.headings, depths, strict=True)):
        least = usual.get(relations.kinds[index], 0) if _may_be_minor(heading) else 0
        path[depth:] = [max(path[depth - 1] + 1, least)]
        levels.append(path[depth])
    return levels


def _may_be_minor(heading: Candidate) -> bool:
    if heading.number:
        return bool(heading.place.run_in) and len(heading.number.path) == 1
    return heading.wanted.title not in OUTERMOST
