"""What stands above or below another atom without a rule between: accents, braces and limits."""

from collections.abc import Sequence

from rungs import latex
from rungs.pdf.math.atoms import (
    ACCENT,
    BUILT,
    LARGE,
    LETTER,
    OPERATOR,
    PROSE,
    PUNCTUATION,
    RELATION,
    SCRIPT,
    WORD,
    Atom,
    combined,
    extent,
)
from rungs.pdf.math.grids import rows_of
from rungs.pdf.math.pool import Pool
from rungs.pdf.math.scripts import anchor_of
from rungs.pdf.math.tolerances import (
    DRAWN_TOGETHER,
    NEAR_EM,
    OTHER_ROW_EM,
    SAME_PLACE,
    SCRIPT_GAP_EM,
    SCRIPT_LEVEL_EM,
    SPACE_EM,
    THIN_EM,
    TOUCH_EM,
)
from rungs.pdf.math.writing import written
from rungs.pdf.measures import SHORT_WORD

ACCENT_GAP, LIMIT_GAP = 0.36, 0.65
"""Ems of white between an accent and its letter, and between an operator and its limit."""
WIDE = 0.75
"""Ems. A wider accent may cover several symbols."""
ARROW_GAP = 0.25
"""Ems. The same as ACCENT_GAP for an arrow or a dash, which further up is a sign of the line above."""
TEXT_ACCENT_RISE = 0.75
"""Ems. A text font's accent that is lifted further belongs to the line above."""
LIMIT_REACH = 1.5
"""Ems between the axes of an operator and its limit, at the most."""
LIMIT_HEIGHT = 1.3
"""Ems. One row of a limit is lower than this, even with a fraction in it."""
STANDING = 0.2
"""Ems. An operator that rises further above its origin is not from TeX, which draws limits next to their operator."""
SCRIPT_OVERLAP = 0.5
"""Ems by which a subscript may start beneath its base."""
SCRIPT_REACH = 0.75
"""Ems between the axes of a base and its script, at the most. A limit is further from its operator's."""
MOST_IN_SCRIPTS = 30
"""Atoms in the scripts of one base."""
TEXT_GAP = 0.13
"""Ems. Pieces of a limit in a text font that are closer are joined, in whatever order they were drawn."""
WIDEST_GAP = 0.6
"""Ems. The same for pieces that were drawn one after another."""
NAMES_WITH_LIMITS = frozenset(["lim", "max", "min", "sup", "inf", "det", "gcd", "Pr", "argmax", "argmin"])
_ARROWS = {"→": "→", "⟶": "→", "←": "←", "⟵": "←", "↔": "↔", "⟷": "↔", "−": "¯", "∼": "~"}
"""Signs that serve as accents."""
_EXTENSIBLE = {"⟶": r"\xrightarrow", "⟵": r"\xleftarrow"}


def may_be_accent(atom: Atom) -> bool:
    return atom.kind == ACCENT or atom.text in _ARROWS


def accented(accent: Atom, pool: Pool) -> Atom | None:
    if accent.is_used:
        return None
    if accent.text in "⏞⏟":
        return _braced(accent, pool)
    size = accent.size
    near = pool.within(accent.x0 - 0.1 * size, accent.bottom, accent.x1, accent.bottom + 1.2 * size)
    under = [
        atom
        for atom in near
        if -THIN_EM * size < atom.top - accent.bottom < ACCENT_GAP * size
        and atom.kind not in (ACCENT, PROSE, PUNCTUATION)
        and atom is not accent
    ]
    if accent.kind != ACCENT:
        under = [
            atom
            for atom in under
            if accent.x0 < atom.middle < accent.x1
            and atom.size > SCRIPT * size
            and atom.kind not in (RELATION, OPERATOR)
            and atom.top - accent.bottom < ARROW_GAP * size
        ]
        if not under or pool.runs_past(accent, accent.x0, accent.x1):
            return None
    elif not accent.glyph.is_math and accent.x1 - accent.x0 < WIDE * size:
        under = [atom for atom in under if atom.baseline - accent.baseline < TEXT_ACCENT_RISE * size]
    letters = [letter for atom in under for letter in pool.split(atom)]
    if not letters:
        return None
    # Over an italic letter an accent is moved to the right.
    base = [
        min(
            letters,
            key=lambda atom: abs(atom.middle + 0.08 * size - accent.middle) + (atom.size < SCRIPT * size) * size,
        )
    ]
    if (
        not base[0].x0 - TOUCH_EM * size < accent.middle < base[0].x1 + NEAR_EM * size
        and accent.x1 - accent.x0 < WIDE * size
    ):
        return None
    if accent.x1 - accent.x0 > WIDE * size:
        covered = pool.within(accent.x0, accent.bottom, accent.x1, base[0].bottom + 0.2 * size)
        base = (
            sorted(
                [atom for atom in covered if accent.x0 < atom.middle < accent.x1 and atom is not accent],
                key=lambda atom: atom.x0,
            )
            or base
        )
    body = written(base).replace(r"\imath", "i").replace(r"\jmath", "j")
    whole = combined(
        latex.accented(_ARROWS.get(accent.text, accent.text), body), BUILT, [accent, *base], anchor_of(base)
    )
    whole.x0, whole.x1 = extent(base)
    return whole


def _braced(brace: Atom, pool: Pool) -> Atom | None:
    """The brace takes the line beside it, and may then be given a label as an operator is given limits."""
    size, is_under = brace.size, brace.text == "⏟"
    top, bottom = (brace.top - 4 * size, brace.top) if is_under else (brace.bottom, brace.bottom + 4 * size)
    near = [atom for atom in pool.within(brace.x0, top, brace.x1, bottom) if brace.x0 < atom.middle < brace.x1]
    line: list[Atom] = []
    edge = brace
    while (other := pool.beside(edge, -1 if is_under else 1)) in near and other not in line:
        line.append(edge := other)
    if not (line := line or [atom for atom in near if max(brace.top - atom.bottom, atom.top - brace.bottom) < size]):
        return None
    line.sort(key=lambda atom: atom.x0)
    whole = combined(latex.accented(brace.text, written(line)), BUILT, [brace, *line], anchor_of(line))
    whole.takes_limits = True
    return with_limits(whole, pool) or whole


def may_take_limits(atom: Atom, pool: Pool) -> bool:
    if atom.kind == LARGE or atom.text in NAMES_WITH_LIMITS:
        return True
    for step in (1, -1):
        other = pool.beside(atom, step)
        if (
            other
            and other.size < SCRIPT * atom.size
            and (other.x0 < atom.middle if step > 0 else other.x1 > atom.middle)
            and abs(other.axis - atom.axis) < LIMIT_REACH * atom.size
        ):
            return True
    return False


def with_limits(operator: Atom, pool: Pool) -> Atom | None:
    if operator.is_used:
        return None
    parts = _name_parts(operator, pool)
    x0, x1 = extent(parts)
    below, above = _limit(operator, x0, x1, 1, pool), _limit(operator, x0, x1, -1, pool)
    if not (below or above):
        return None
    if operator.kind == WORD and operator.text not in NAMES_WITH_LIMITS and not _is_limit(below + above):
        return None
    low, high = _written_limit(below), _written_limit(above)
    name = "".join([part.text for part in parts])
    if operator.kind == LARGE or operator.takes_limits:
        text = latex.scripted(written([operator]), low, high)
    elif operator.kind == WORD and len(name) > 1:
        command = latex.function(name)
        text = latex.scripted(command.replace("operatorname", "operatorname*"), low, high)
    elif name in _EXTENSIBLE:
        text = _EXTENSIBLE[name] + (f"[{low}]" if low else "") + f"{{{high}}}"
    else:
        text = written([operator])
        text = f"\\underset{{{low}}}{{{text}}}" if low else text
        text = f"\\overset{{{high}}}{{{text}}}" if high else text
    whole = combined(text, BUILT, [*parts, *below, *above], operator)
    whole.acts_as = LARGE if operator.kind == WORD else operator.kind
    return whole


def _is_limit(atoms: Sequence[Atom]) -> bool:
    """Not the smaller text under a heading."""
    return all(atom.kind != WORD or len(atom.text) < SHORT_WORD for atom in atoms) and any(
        atom.kind == LETTER or atom.glyph.face.italic for atom in atoms
    )


def _name_parts(operator: Atom, pool: Pool) -> list[Atom]:
    """The limit of "lim sup" or "arg max" is centred under both words."""
    for step, names in ((-1, ("arg", "lim")), (1, ("sup", "inf"))):
        other = pool.beside(operator, step) if operator.kind == WORD else None
        if other and other.text in names and not other.is_used and abs(other.axis - operator.axis) < SAME_PLACE:
            return [other, operator][::-step]
    return [operator]


def _limit(operator: Atom, x0: float, x1: float, side: int, pool: Pool) -> list[Atom]:
    size, middle = operator.size, (x0 + x1) / 2
    edge = operator.bottom if side > 0 else operator.top
    limit: list[Atom] = []
    while True:
        top, bottom = sorted((edge, edge + side * LIMIT_HEIGHT * size))
        small = [
            atom
            for atom in pool.within(middle - 12 * size, top, middle + 12 * size, bottom)
            if (
                atom.size < SCRIPT * size
                or (atom.floats and atom.kind != LARGE and atom.bottom - atom.top < LIMIT_HEIGHT * size)
            )
            and atom not in limit
        ]
        gap = (0.4 if limit else LIMIT_GAP) * size
        seeds = [
            atom
            for atom in small
            if atom.x0 < x1
            and atom.x1 > x0
            and -TOUCH_EM * size < (atom.top - edge if side > 0 else edge - atom.bottom) < gap
        ]
        if not seeds:
            return limit
        seed = min(seeds, key=lambda atom: abs(atom.middle - middle) + abs(atom.level - edge))
        line = _centred(
            [atom for atom in small if abs(atom.axis - seed.axis) < SCRIPT_LEVEL_EM * size], seed, middle, size, x0, x1
        )
        is_next = any(
            abs(atom.first - other.last) <= 1 or abs(other.first - atom.last) <= 1
            for atom in line
            for other in (limit or [operator])
        )
        is_sure = (
            _may_draw_limit_apart(operator, side)
            and not limit
            and not _has_scripts(operator, pool)
            and not _is_taken(seed, operator, pool)
            and not pool.runs_past(seed, x0 - 3 * size, x1 + 3 * size)
        )
        if not line or not (is_next or is_sure):
            return limit
        limit += line
        edge = max(atom.bottom for atom in line) if side > 0 else min(atom.top for atom in line)


def _may_draw_limit_apart(operator: Atom, side: int) -> bool:
    if operator.kind == LARGE:
        return operator.glyph.top < -STANDING
    return side > 0 and operator.text in NAMES_WITH_LIMITS


def _is_taken(seed: Atom, operator: Atom, pool: Pool) -> bool:
    """Whether it is in the scripts of something on the next line, which are drawn straight after their base."""
    left, base = seed.x0, pool.beside(seed, -1)
    for _ in range(MOST_IN_SCRIPTS):
        if base is None or base is operator:
            return False
        if base.size >= SCRIPT * operator.size:
            is_beside = -SCRIPT_OVERLAP * base.size < left - base.x1 < SCRIPT_GAP_EM * base.size
            return (is_beside or (base.kind == BUILT and base.x0 < left < base.x1)) and (
                abs(base.axis - seed.axis) < SCRIPT_REACH * base.size
            )
        left, base = min(left, base.x0), pool.beside(base, -1)
    return False


def _has_scripts(operator: Atom, pool: Pool) -> bool:
    """Then its limits are beside it, as in a line of prose."""
    after = pool.beside(operator, 1)
    return bool(
        after
        and after.size < SCRIPT * operator.size
        and -TOUCH_EM * operator.size < after.x0 - operator.x1 < NEAR_EM * operator.size
        and abs(after.axis - operator.axis) < OTHER_ROW_EM * operator.size
    )


def _centred(atoms: list[Atom], seed: Atom, middle: float, size: float, x0: float, x1: float) -> list[Atom]:
    """The unbroken run about the seed that is centred on the operator. The next one's limit may touch it."""
    atoms.sort(key=lambda atom: atom.x0)
    start = end = atoms.index(seed)

    def is_joined(left: Atom, right: Atom) -> bool:
        gap = right.x0 - left.x1
        return (gap < TEXT_GAP * size and not (left.glyph.is_math or right.glyph.is_math)) or (
            gap < WIDEST_GAP * size and 0 < right.first - left.last < DRAWN_TOGETHER
        )

    while start and is_joined(atoms[start - 1], atoms[start]):
        start -= 1
    while end + 1 < len(atoms) and is_joined(atoms[end], atoms[end + 1]):
        end += 1
    line = atoms[start : end + 1]
    while seed in line:
        left, right = extent(line)
        if abs(offset := (left + right) / 2 - middle) < SPACE_EM * size:
            return line
        line.pop(-1 if offset > 0 else 0)
    return []


def _written_limit(atoms: Sequence[Atom]) -> str:
    rows = [written(row, True) for row in rows_of(atoms)] if atoms else [""]
    return rows[0] if len(rows) == 1 else "\\substack{" + r" \\ ".join(rows) + "}"
