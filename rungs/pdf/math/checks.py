"""Know when a formula was not rebuilt: every glyph and rule within its box must have been used, once."""

from collections.abc import Sequence

from rungs.document.boxes import holds_middle
from rungs.pdf.math.atoms import Atom
from rungs.pdf.math.drawn import Drawn
from rungs.pdf.math.found import Display, Setting, box_of
from rungs.pdf.math.scripts import Term, atoms_in

_END_MARKS = "□■"
_ABOVE = 0.3
"""Ems above a formula's ink at which an accent drawn as a curve may lie."""
_UNDERLINE = 1.5
"""Points. A rule this near a formula's foot underlines its line."""
PHRASE_WORDS = 3
"""A row with so many words is prose that a display's box happens to reach, not a lost part of it."""


def is_doubtful(line: Sequence[Term], drawn: Drawn) -> bool:
    """Only true once the line has been written, which marks each atom that it found no place for."""
    atoms = atoms_in(line)
    if any(atom.is_doubtful for atom in atoms):
        return True
    x0, top, x1, bottom = box_of(atoms)
    if any(x0 - 1 < rule[0] and rule[2] < x1 + 1 and top < rule[1] < bottom - _UNDERLINE for rule in drawn.rules):
        return True
    margin = _ABOVE * atoms[0].size
    return len(atoms) > 1 and any(
        x0 - 1 < left and right < x1 + 1 and top - margin < high and low < bottom + margin
        for left, high, right, low in drawn.curves
    )


def is_in_diagram(atoms: list[Atom], drawn: Drawn) -> bool:
    """A curve runs through them. One that only surrounds them is a frame."""
    if not drawn.curves:
        return False
    x0, top, x1, bottom = box_of(atoms)
    crossing = [box for box in drawn.curves if box[0] < x1 and x0 < box[2] and box[1] < bottom and top < box[3]]
    return any(not (left < x0 and x1 < right and high < top and bottom < low) for left, high, right, low in crossing)


def without_overlaps(displays: Sequence[Display]) -> list[Display]:
    """One that lies within another is a part of it that found no place, and both are then one doubt."""
    boxes = {display: box_of(display.atoms()) for display in displays}
    kept: list[Display] = []
    for display in sorted(displays, key=lambda display: boxes[display][0] - boxes[display][2]):
        if host := next((other for other in kept if holds_middle(boxes[other], boxes[display])), None):
            host.settings += display.settings
            host.is_doubtful = True
        else:
            kept.append(display)
    return kept


def left_out(display: Display, others: Sequence[Setting]) -> list[Setting]:
    """Short rows within its box that it has not used."""
    x0, top, x1, bottom = box_of(display.atoms())
    inside = [
        other for other in others if top < other.row.axis < bottom and x0 < (other.row.x0 + other.row.x1) / 2 < x1
    ]
    return [other for other in inside if other.words < PHRASE_WORDS and other.row.atoms[0].text not in _END_MARKS]
