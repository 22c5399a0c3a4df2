"""Gather atoms into the lines that they were set on, each with its scripts."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from rungs.pdf.math.atoms import DELIMITERS, SCRIPT, WORD, Atom, is_level
from rungs.pdf.math.tolerances import (
    FLOATING_SLACK,
    NEAR_EM,
    SAME_AXIS_EM,
    SCRIPT_GAP_EM,
    SCRIPT_LEVEL_EM,
    SPACE_EM,
    TOUCH_EM,
)

DRAWN_GAP = 3.2
"""Ems that a line may skip between two atoms drawn one after the other. A \\qquad beside a relation is 2.3."""
LOOSE_GAP = 0.75
"""The same for atoms drawn apart, which must stay under the narrowest gutter between columns."""
SCRIPT_SHIFT = 0.8
"""Ems between the axis of a line and that of a script, at the most, unless its base is tall."""
_STRIP = 8
SCRIPT_REACH = 1.2
"""Ems. After a wider gap, nothing is a script of the row."""
SCRIPT_LIFT = 0.25
"""Ems by which a superscript's foot may clear the top of its base."""
LONGEST_PRESCRIPT = 8
"""Fewer small atoms than this, before a larger one, may be its script. More are a line of small print."""
SMALLEST_IN_LINE = 0.6
"""Of a line's size. Anything smaller is a script's script, which only happens to be level with it."""
DROP_CAP = 2.1
"""Times the size of the text beside it. No base is so much larger than its script."""


class Row(Struct, eq=False, gc=False):
    atoms: list[Atom]
    x0: float
    x1: float
    axis: float
    size: float
    base: Atom
    """The last atom that stands on the line."""


def rows_in(atoms: Sequence[Atom]) -> list[Row]:
    """In the order of drawing. TeX draws a line from left to right; equation editors draw it font by font."""
    rows: list[Row] = []
    row = None
    for atom in atoms:
        if row is None or not _extend(row, atom):
            rows.append(row := Row([atom], atom.x0, atom.x1, atom.axis, atom.size, atom))
    return _merged(rows)


def _extend(row: Row, atom: Atom) -> bool:
    size, base, gap = row.size, row.base, atom.x0 - row.x1
    if atom.x0 < base.x0 - TOUCH_EM * size or gap > DRAWN_GAP * size or _is_drop_cap(row, atom.size):
        return False
    if (
        atom.axis == row.axis
        or is_level(atom, row.axis, size)
        or (base.floats and len(row.atoms) == 1 and is_level(base, atom.axis, atom.size))
    ):
        if not atom.floats and (atom.size > size or (base.floats and len(row.atoms) == 1)):
            row.size, row.axis = atom.size, atom.axis
        if atom.size > SCRIPT * row.size or atom.floats or gap > NEAR_EM * size:
            row.base = atom
    elif (
        size < SCRIPT * atom.size
        and abs(gap) < SCRIPT_GAP_EM * atom.size
        and abs(atom.axis - row.axis) < SCRIPT_SHIFT * atom.size
        and len(row.atoms) < LONGEST_PRESCRIPT
        and not base.floats
    ):
        row.size, row.axis, row.base = atom.size, atom.axis, atom  # What came first was a script before it.
    elif gap > SCRIPT_REACH * size or not _is_script(atom, row, base, row.atoms[-1]):
        return False
    row.atoms.append(atom)
    if atom.x1 > row.x1:
        row.x1 = atom.x1
    return True


def _is_drop_cap(row: Row, size_beside: float) -> bool:
    return row.size > DROP_CAP * size_beside and len(row.atoms) == 1 and row.base.kind == WORD


def _is_script(atom: Atom, row: Row, base: Atom, last: Atom) -> bool:
    size = row.size
    if atom.size > SCRIPT * size and not atom.floats and not (atom.kind in DELIMITERS and base.floats):
        return abs(atom.axis - row.axis) < SCRIPT_LEVEL_EM * size and atom.x0 > base.x1 - NEAR_EM * size
    if abs(atom.axis - row.axis) < SCRIPT_SHIFT * size:
        return True
    return any(
        atom.top < other.bottom + TOUCH_EM * size
        and other.top - TOUCH_EM * size < atom.bottom
        and atom.x0 > (other.x0 if other.floats else other.middle)
        for other in (base, last)
    )


def _merged(rows: list[Row]) -> list[Row]:
    strips: dict[int, list[Row]] = defaultdict(list)
    absorbed: set[int] = set()
    # The larger text first, so that each script finds its line whole.
    for row in sorted(rows, key=lambda row: (_is_afloat(row), -round(row.size), row.x0)):
        strip = int(row.axis // _STRIP)
        near = [
            other
            for step in (0, -1, 1, -2, 2)
            for other in strips.get(strip + step, ())
            if row.x0 < other.x1 + LOOSE_GAP * other.size
            and other.x0 - LOOSE_GAP * other.size < row.x1
            and id(other) not in absorbed
        ]
        hosts = [other for other in near if _is_in_line(row, other)] or _script_host(row, near)
        if not hosts:
            strips[strip].append(row)
            continue
        host = hosts[0]
        for guest in (row, *hosts[1:]):
            host.atoms += guest.atoms
            host.x0, host.x1 = min(host.x0, guest.x0), max(host.x1, guest.x1)
            absorbed.add(id(guest))
    return sorted(
        [row for row in rows if id(row) not in absorbed], key=lambda row: min(atom.first for atom in row.atoms)
    )


def _is_afloat(row: Row) -> bool:
    return row.base.floats and all(atom.floats for atom in row.atoms)


def _is_in_line(row: Row, other: Row) -> bool:
    if _is_afloat(row):
        return is_level(row.base, other.axis, FLOATING_SLACK * other.size)
    return abs(row.axis - other.axis) < SAME_AXIS_EM * other.size and row.size > SMALLEST_IN_LINE * other.size


def _script_host(row: Row, near: Sequence[Row]) -> list[Row]:
    lead = min(row.atoms, key=lambda atom: atom.x0)
    choices = [
        (abs(row.axis - other.axis), index)
        for index, other in enumerate(near)
        if row.size < SCRIPT * other.size
        and not _is_drop_cap(other, row.size)
        and any(
            -SPACE_EM * other.size < lead.x0 - atom.x1 < SPACE_EM * other.size
            and atom.top - SCRIPT_LIFT * other.size < lead.bottom
            and lead.top < atom.bottom + TOUCH_EM * other.size
            for atom in other.atoms
        )
    ]
    return [near[min(choices)[1]]] if choices else []
