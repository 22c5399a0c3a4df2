"""What a horizontal rule makes of the atoms about it: a fraction, a root, or a bar above or below."""

from collections.abc import Sequence
from itertools import accumulate

from msgspec.structs import replace

from rungs import latex
from rungs.pdf.math.atoms import (
    ACCENT,
    BUILT,
    CELL_GAP,
    DIGIT,
    LARGE,
    LETTER,
    OPERATOR,
    RADICAL,
    RELATION,
    SCRIPT,
    SIGN,
    WORD,
    Atom,
    combined,
    extent,
    is_level,
)
from rungs.pdf.math.pool import Pool
from rungs.pdf.math.scripts import anchor_of, size_of
from rungs.pdf.math.tolerances import HAIR_EM, NEAR_EM, OTHER_ROW_EM, SPACE_EM, THIN_EM
from rungs.pdf.math.writing import written
from rungs.pdf.measures import SHORT_WORD
from rungs.reading import Box

DEEPEST = 60.0
"""Points from a bar to the middle of the farthest thing that it may take."""
FRACTION_GAP, BAR_GAP = 0.85, 0.42
"""Ems between a bar and the nearest ink: of a numerator or denominator, and of what is overlined."""
MARGIN = 0.1
"""Ems of white that belong to a fraction on either side."""
PADDING = 0.75
"""Ems by which a fraction's bar may be longer than its longer part. A table's rule is longer still."""
OFF_CENTRE = 0.7
"""Ems by which the margins of a numerator or denominator may differ."""
RAISED_MIDDLE = 0.95
"""Ems above the baseline that the middle of a superscript stays under, and that of the line above does not."""
LONGEST_UNDERSCORE = 7
"""Points. A longer rule on the baseline is a blank or an underline."""
UNDERSCORE_RISE = 0.35
"""Points by which an underscore's foot may lie above the baseline."""
DRAWN_NEXT = 3
"""Atoms fewer places apart in the order of drawing are parts of one term."""
PART_OF_WORD = 0.8
"""Of a word's width. A shorter bar is over only some of its letters."""
SHORTEST_WORD = 5
"""Letters. Fewer italic ones together may be a product of variables, each with its own bar."""
RADICAL_SLACK = 0.25
"""Ems by which the top of a radical may miss its bar."""
SAME_BASELINE = 0.01
"""Ems. The characters of a root's index differ in height by less."""


def built_on(rule: Box, rules: Sequence[Box], pool: Pool) -> Atom | None:
    """`rules` are those not yet used, which nothing is taken across."""
    x0, y0, x1, y1 = rule
    level = (y0 + y1) / 2
    crossing = [(box[1] + box[3]) / 2 for box in rules if box[0] < x0 + 1 and x1 - 1 < box[2] and box is not rule]
    ceiling = max([y for y in crossing if y < level - 1] + [level - DEEPEST])
    floor = min([y for y in crossing if y > level + 1] + [level + DEEPEST])
    if radical := _radical_before(rule, pool):
        return _root(radical, rule, pool)
    above, below = pool.within(x0, ceiling, x1, level), pool.within(x0, level, x1, floor)
    if not _has_ink_at_both_ends(rule, above + below):
        return None
    built = _fraction(rule, _nearest(above, rule, -1, pool), _nearest(below, rule, 1, pool), pool)
    built = built or _barred(rule, above, below, pool)
    if built:
        built.x0, built.x1 = min(built.x0, x0), max(built.x1, x1)
        built.top, built.bottom = min(built.top, y0), max(built.bottom, y1)
    return built


def _has_ink_at_both_ends(rule: Box, atoms: list[Atom]) -> bool:
    """A bar is about as long as what it belongs to, which the rules of tables and plots seldom are."""
    x0, _, x1, _ = rule
    slack = PADDING * size_of(atoms) if atoms else 0
    return any(atom.x0 < x0 + slack for atom in atoms) and any(atom.x1 > x1 - slack for atom in atoms)


def underscore(rule: Box, pool: Pool) -> Atom | None:
    """TeX draws it as a short rule on the baseline, straight after a word."""
    x0, y0, x1, y1 = rule
    for atom in pool.within(x0 - 2, y1 - 10, x0, y1 + 1) if x1 - x0 < LONGEST_UNDERSCORE else ():
        if (
            -UNDERSCORE_RISE < y1 - atom.baseline < THIN_EM * atom.size
            and abs(x0 - atom.x1) < NEAR_EM * atom.size
            # With a superscript above it, it is the underline of a link.
            and not pool.within(x0 + 1, y1 - RAISED_MIDDLE * atom.size, x1 - 1, y1)
        ):
            glyph = replace(atom.glyph, text="_", kind=SIGN, is_corrected=True)
            placed = [(glyph, atom.x1, x1, atom.baseline, atom.size)]
            return Atom("_", SIGN, atom.x1, x1, y0, y1, atom.axis, atom.size, atom.last, atom.last, glyph, placed)
    return None


def _nearest(atoms: list[Atom], rule: Box, side: int, pool: Pool | None) -> list[Atom]:
    """The line of atoms next to the rule. Given the pool, those of a longer line of text are passed over."""
    x0, y0, x1, y1 = rule
    level = (y0 + y1) / 2
    spans = [
        (min(atom.top, atom.axis) - level, max(atom.bottom, atom.axis) - level, atom)
        if side > 0
        else (level - max(atom.bottom, atom.axis), level - min(atom.top, atom.axis - 0.2 * atom.size), atom)
        for atom in atoms
        if x0 - SPACE_EM * atom.size < atom.x0 and atom.x1 < x1 + SPACE_EM * atom.size and x0 < atom.middle < x1
    ]
    spans.sort(key=lambda span: span[0])
    line: list[Atom] = []
    reach = 0.0
    for near, far, atom in spans:
        if near > (reach + HAIR_EM * atom.size if line else FRACTION_GAP * atom.size) and not _is_drawn_among(
            atom, line, near - reach
        ):
            break
        if (
            near > -SPACE_EM * atom.size
            and not _is_stacked_on(atom, line)
            and not (pool and pool.runs_past(atom, x0, x1))
        ):
            line.append(atom)
            reach = max(reach, far)
    return sorted(line, key=lambda atom: atom.x0)


def _is_stacked_on(atom: Atom, line: Sequence[Atom]) -> bool:
    """Then it belongs to the next row of a tight matrix or paragraph."""
    middle = atom.middle
    under = [other for other in line if other.x0 < middle < other.x1 and ACCENT not in (atom.kind, other.kind)]
    return (
        any(abs(other.axis - atom.axis) > OTHER_ROW_EM * atom.size for other in under)
        and atom.size > SCRIPT * size_of(line)
        and not any(
            0 < abs(other.first - atom.first) < DRAWN_NEXT and other.size == atom.size and not other.floats
            for other in line
        )
    )


def _is_drawn_among(atom: Atom, line: Sequence[Atom], gap: float) -> bool:
    """A small, high script may be clear of everything beneath it."""
    return gap < SPACE_EM * atom.size and any(
        0 <= atom.first - other.last <= 1 and atom.x0 > other.middle for other in line
    )


def _fraction(rule: Box, above: list[Atom], below: list[Atom], pool: Pool) -> Atom | None:
    if not (above and below):
        return None
    x0, y0, x1, y1 = rule
    above, below = _of_one_size(above, below), _of_one_size(below, above)
    parts, level = above + below, (y0 + y1) / 2
    size = size_of(parts)
    extents = extent(above), extent(below)
    if any(abs(left - x0 - (x1 - right)) > OFF_CENTRE * size for left, right in extents):
        return None
    if x1 - x0 - max(right - left for left, right in extents) > PADDING * size:
        return None
    near = pool.within(x0 - 1.5 * size, level - size, x1 + 1.5 * size, level + size)
    neighbours = [atom for atom in near if not x0 < atom.middle < x1 and is_level(atom, level, atom.size)]
    if _is_ruling(above, below, neighbours, size):
        return None
    fraction = combined(f"\\frac{{{written(above)}}}{{{written(below)}}}", BUILT, parts, parts[0])
    fraction.axis, fraction.floats = level, True
    fraction.x0, fraction.x1 = x0 - MARGIN * size, x1 + MARGIN * size
    fraction.size = max(size, size_of(neighbours)) if neighbours else size
    return fraction


def _is_ruling(above: list[Atom], below: list[Atom], neighbours: list[Atom], size: float) -> bool:
    """A table's rule also has text above and below, but no sign of a formula on its own level."""
    if any(atom.kind in (RELATION, OPERATOR, LARGE) or (atom.floats and atom.kind != BUILT) for atom in neighbours):
        return False
    parts = above + below
    has_words = any(atom.kind == WORD and len(atom.text) > 2 and atom.text not in latex.FUNCTIONS for atom in above)
    if _has_cells(above, size) or _has_cells(below, size):
        # The premises of a rule of inference stand apart too, over one conclusion.
        return _has_cells(below, size) or not any(atom.kind == RELATION for atom in parts)
    if neighbours and (size < SCRIPT * size_of(neighbours) or not has_words):
        return False
    drawn = max(part.last for part in parts) - min(part.first for part in parts) + 1
    is_only_words = has_words and not any(atom.kind in (LETTER, BUILT, OPERATOR) for atom in parts)
    return is_only_words or drawn > sum(part.last - part.first + 1 for part in parts)


def _has_cells(line: list[Atom], size: float) -> bool:
    ends = accumulate([atom.x1 for atom in line], max)
    return any(atom.x0 - end > CELL_GAP * size for end, atom in zip(ends, line[1:], strict=False))


def _of_one_size(part: list[Atom], other: list[Atom]) -> list[Atom]:
    """Without the larger text of a neighbouring line that a small fraction has come close to."""
    size = size_of(other)
    small = [atom for atom in part if SCRIPT * atom.size < size or atom.floats]
    return [atom for atom in part if atom in small or any(atom.first == other.last + 1 for other in small)] or part


def _barred(rule: Box, above: list[Atom], below: list[Atom], pool: Pool) -> Atom | None:
    x0, y0, x1, y1 = rule
    choices = []
    for side, atoms in ((1, below), (-1, above)):
        close = [atom for atom in atoms if (atom.top - y1 if side > 0 else y0 - atom.bottom) < OTHER_ROW_EM * atom.size]
        for word in [
            atom
            for atom in close
            if atom.kind == WORD
            and atom.glyph.face.italic
            and x1 - x0 < PART_OF_WORD * (atom.x1 - atom.x0)
            and len(atom.text) < SHORTEST_WORD
        ]:
            atoms = [*[atom for atom in atoms if atom is not word], *pool.split(word)]
        if not (line := _nearest(atoms, rule, side, None)):
            continue
        size, (left, right) = size_of(line), extent(line)
        gap = min(atom.top for atom in line) - y1 if side > 0 else y0 - max(atom.bottom for atom in line)
        fits = abs(left - x0) < SPACE_EM * size and abs(right - x1) < SPACE_EM * size
        if fits and -HAIR_EM * size < gap < BAR_GAP * size:
            choices.append((gap, side, line))
    if not choices:
        return None
    # The underline of a number in a table may fit the number beneath it just as well.
    _, side, line = min(choices, key=lambda choice: choice[0] - (choice[1] < 0 and not _may_be_barred(choice[2], -1)))
    if not _may_be_barred(line, side) or _has_cells(line, size_of(line)) or any(atom.kind == RELATION for atom in line):
        return None
    return combined(latex.accented("¯" if side > 0 else "_", written(line)), BUILT, line, anchor_of(line))


def _may_be_barred(line: list[Atom], side: int) -> bool:
    """Underlined words and numbers are prose."""
    if any(atom.kind in (LETTER, BUILT) for atom in line):
        return side > 0 or not any(atom.kind == WORD and len(atom.text) > SHORT_WORD for atom in line)
    if side < 0:
        return len(line) == 1 and len(line[0].text) == 1 and line[0].kind == WORD and line[0].glyph.face.italic
    return all(atom.kind != WORD or _is_symbol(atom) for atom in line) and any(
        atom.kind in (WORD, DIGIT) for atom in line
    )


def _is_symbol(word: Atom) -> bool:
    return len(word.text) == 1 or (
        len(word.text) <= SHORT_WORD and (word.text.isupper() or word.glyph.face.italic or word.text == "lim")
    )


def _radical_before(rule: Box, pool: Pool) -> Atom | None:
    x0, y0, _, _ = rule
    for atom in pool.within(x0 - 4, y0, x0 + 1, y0 + DEEPEST):
        if (
            (atom.kind == RADICAL or (atom.glyph.is_scalable and atom.text in "⋁∨\ufffd"))
            and abs(atom.top - y0) < RADICAL_SLACK * atom.size
            and atom.middle < x0
        ):
            return atom
    return None


def _root(radical: Atom, rule: Box, pool: Pool) -> Atom | None:
    x0, y0, x1, _ = rule
    inside = [atom for atom in pool.within(x0, y0, x1, radical.bottom) if x0 < atom.middle < x1]
    if not inside:
        return None
    inside.sort(key=lambda atom: atom.x0)
    size = size_of(inside)
    crook = pool.within(radical.x0 + 0.15 * size, radical.top - 0.2 * size, x0, radical.level + 0.1 * size)
    index = [
        atom
        for atom in crook
        if atom.size < SCRIPT * size and atom.x1 < x0 and atom is not radical and atom.bottom > radical.top
    ]
    while (
        index
        and (before := pool.beside(index[0], -1))
        and not before.is_used
        and abs(before.axis - index[0].axis) < SAME_BASELINE * size
        and before.size == index[0].size
    ):
        index.insert(0, before)
    degree = f"[{written(index, True)}]" if index else ""
    root = combined(f"\\sqrt{degree}{{{written(inside)}}}", BUILT, [radical, *index, *inside], anchor_of(inside))
    root.x1 = max(root.x1, x1)
    return root
