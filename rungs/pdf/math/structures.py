"""Rebuild everything that is two-dimensional, the narrowest first, so that each finds its parts already whole."""

from collections.abc import Sequence

from rungs.pdf.math import bars, grids, stacking
from rungs.pdf.math.atoms import DELIMITERS, OPERATOR, RELATION, WORD, Atom
from rungs.pdf.math.pool import Pool
from rungs.reading import Box

TALL = 1.15
"""Ems. A delimiter must be higher than this to hold two rows."""


def build_structures(atoms: list[Atom], rules: Sequence[Box], uprights: Sequence[Box]) -> tuple[list[Atom], list[Box]]:
    """The atoms that are left, in the order of drawing, and the rules that are part of none."""
    pool = Pool(atoms)
    braces = [atom for atom in atoms if atom.text in ("⏞", "⏟")]
    free = [rule for rule in rules if not any(_holds(brace, rule) for brace in braces)]
    jobs: list[tuple[float, str, Box | Atom | grids.Fence]] = [(rule[2] - rule[0], "bar", rule) for rule in free]
    free += uprights
    tall = []
    for atom in atoms:
        if stacking.may_be_accent(atom):
            # Of two accents on a letter, the lower comes first.
            is_wide = atom.x1 - atom.x0 > stacking.WIDE * atom.size
            jobs.append((atom.x1 - atom.x0 + 0.1 if is_wide else -atom.bottom, "accent", atom))
        if atom.kind in DELIMITERS:
            if atom.floats or atom.text in "{}":
                tall.append(atom)
        elif (
            atom.floats or atom.kind in (RELATION, OPERATOR) or (atom.kind == WORD and 1 < len(atom.text) < 7)
        ) and stacking.may_take_limits(atom, pool):
            jobs.append((atom.x1 - atom.x0 + 0.3 * atom.size, "limits", atom))
    for left, right in grids.fences_among(tall):
        jobs.append((right.x1 - left.x0 if left and right else 1000 - (left.x0 if left else 0), "grid", (left, right)))
    for _, job, part in sorted(jobs, key=lambda job: job[0]):
        if isinstance(part, Atom):
            built = (
                None if part.is_used else (stacking.accented if job == "accent" else stacking.with_limits)(part, pool)
            )
        elif len(part) == 2:
            built = grids.grid_in(part, pool, free)
        elif built := bars.built_on(part, free, pool) or bars.underscore(part, pool):
            free.remove(part)
        if built:
            pool.add(built)
    return pool.unused(), free


def _holds(brace: Atom, rule: Box) -> bool:
    return brace.x0 < rule[0] and rule[2] < brace.x1 and brace.top - 1 < rule[1] < brace.bottom + 1
