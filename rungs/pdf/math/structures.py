"""Rebuild everything that is two-dimensional, the narrowest first, so that each finds its parts already whole."""

from collections.abc import Callable, Iterator
from functools import partial
from math import inf
from operator import itemgetter

from rungs.pdf.math import bars, grids, stacking
from rungs.pdf.math.atoms import DELIMITERS, OPERATOR, RELATION, WORD, Atom
from rungs.pdf.math.drawn import Drawn
from rungs.pdf.math.pool import Pool
from rungs.pdf.math.radicals import add_drawn_radicals
from rungs.reading import Box

LONGEST_NAME = 6
"""Letters in the name of an operator that takes limits, such as argmax."""

Job = tuple[float, Callable[[], Atom | None]]
"""A width, and what may build a structure of about that width."""


def build_structures(atoms: list[Atom], drawn: Drawn) -> list[Atom]:
    """The atoms that are left, in the order of drawing. The rules that were used are taken out of `drawn`."""
    pool = Pool(atoms)
    add_drawn_radicals(drawn, pool)
    if braces := [atom for atom in atoms if atom.text in ("⏞", "⏟")]:
        drawn.rules = [rule for rule in drawn.rules if not any(_holds(brace, rule) for brace in braces)]
    corners = {(round((x0 + x1) / 2), round(y)) for x0, y0, x1, y1 in drawn.uprights for y in (y0, y1)}
    free = [rule for rule in drawn.rules if not (corners and _is_side_of_frame(rule, corners))]
    jobs: list[Job] = [(rule[2] - rule[0], partial(_on_rule, rule, drawn, pool)) for rule in free]
    jobs += _stacks(atoms, pool)
    tall = [atom for atom in atoms if atom.kind in DELIMITERS and (atom.floats or atom.text in "{}")]
    # A brace that stands alone takes all that is beside it, so it comes last, and the inner of two first.
    for left, right in reversed(grids.fences_among(tall)):
        jobs.append((right.x1 - left.x0 if left and right else inf, partial(grids.grid_in, (left, right), pool, drawn)))
    for _, job in sorted(jobs, key=itemgetter(0)):
        if built := job():
            pool.add(built)
    return pool.unused()


def _stacks(atoms: list[Atom], pool: Pool) -> Iterator[Job]:
    for atom, following in zip(atoms, [*atoms[1:], *atoms[-1:]], strict=True):
        kind = atom.kind
        if kind == WORD:
            # Nearly every atom is a word that the next one simply follows.
            if following.x0 > atom.x1 and following.axis == atom.axis and atom.text not in stacking.NAMES_WITH_LIMITS:
                continue
            is_operator = 1 < len(atom.text) <= LONGEST_NAME
        else:
            is_operator = kind in (RELATION, OPERATOR) or (atom.floats and kind not in DELIMITERS)
        width = atom.x1 - atom.x0
        if stacking.may_be_accent(atom):
            # Of two accents on a letter, the lower comes first.
            is_wide = width > stacking.WIDE * atom.size
            yield width + 0.1 if is_wide else -atom.bottom, partial(stacking.accented, atom, pool)
        if is_operator and stacking.may_take_limits(atom, pool):
            yield width + 0.3 * atom.size, partial(stacking.with_limits, atom, pool)


def _on_rule(rule: Box, drawn: Drawn, pool: Pool) -> Atom | None:
    if rule not in drawn.rules:
        return None
    if built := bars.underscore(rule, pool) or bars.built_on(rule, drawn.rules, pool):
        drawn.rules.remove(rule)
    return built


def _is_side_of_frame(rule: Box, corners: set[tuple[int, int]]) -> bool:
    """Each end is within a point of where an upright ends."""
    level = round((rule[1] + rule[3]) / 2)
    return all(
        any((round(end) + across, level + down) in corners for across in (0, -1, 1) for down in (0, -1, 1))
        for end in (rule[0], rule[2])
    )


def _holds(brace: Atom, rule: Box) -> bool:
    return brace.x0 < rule[0] and rule[2] < brace.x1 and brace.top - 1 < rule[1] < brace.bottom + 1
