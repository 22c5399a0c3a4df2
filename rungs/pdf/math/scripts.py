"""Sort the atoms of one line into those that stand on it and their subscripts and superscripts."""

from collections.abc import Sequence
from operator import attrgetter

from msgspec import Struct

from rungs.pdf.math.atoms import NOTE, OPENING, OPERATOR, RELATION, SCRIPT, Atom, is_level
from rungs.pdf.math.tolerances import FLOATING_SLACK, HAIR_EM, NEAR_EM, SCRIPT_GAP_EM, THIN_EM, TOUCH_EM

SLIP = 0.35
"""Ems by which a formula may miss the baseline of the words around it."""
_BY_LEFT = attrgetter("x0", "first")


class Term(Struct, eq=False, gc=False):
    atom: Atom
    x1: float
    """Where its scripts end."""
    scripts: tuple[Atom, ...] = ()
    is_prescript: bool = False
    """`atom` is itself a script, with nothing before it to belong to."""
    axis: float = 0.0

    def atoms(self) -> tuple[Atom, ...]:
        return (self.atom, *self.scripts)


def atoms_in(terms: Sequence[Term]) -> list[Atom]:
    return [atom for term in terms for atom in term.atoms()]


def size_of(atoms: Sequence[Atom]) -> float:
    return max([atom.size for atom in atoms])


def anchor_of(atoms: Sequence[Atom]) -> Atom:
    """An atom that stands on the line, given atoms from left to right."""
    standing = [atom for atom in atoms if not atom.floats]
    largest = max([atom.size for atom in standing], default=0.0)
    lead = next((atom for atom in standing if atom.size > SCRIPT * largest), None)
    first = atoms[0]
    if lead is None or (first.floats and lead.size < SCRIPT * size_of(atoms)):
        return next(atom for atom in atoms if atom.floats)
    return (
        first
        if first.floats
        and not is_level(first, lead.axis, FLOATING_SLACK * lead.size)
        and first.size > lead.size / SCRIPT
        else lead
    )


def terms_of(atoms: Sequence[Atom]) -> list[Term]:
    if len(atoms) == 1:
        return [Term(atoms[0], atoms[0].x1, axis=atoms[0].axis)]
    atoms = sorted(atoms, key=_BY_LEFT)
    anchor = anchor_of(atoms)
    axis, size = anchor.axis, size_of(atoms) if anchor.floats else anchor.size
    terms: list[Term] = []
    for atom in atoms:
        last = terms[-1] if terms else None
        is_large = atom.size > SCRIPT * size
        if last and is_large and not is_level(atom, axis, size) and _has_slipped(atom, last, size):
            axis = atom.axis
        if last and atom is not anchor and atom.text == last.atom.text and _is_overprint(last.atom, atom):
            continue
        stands = is_level(atom, axis, size) and not (
            last and (_is_raised(atom, last, atoms) if is_large else _is_nested(atom, last, size))
        )
        if stands or atom is anchor:
            terms.append(Term(atom, atom.x1, axis=axis))
        elif last and atom.kind != NOTE and atom.x0 < last.x1 + _reach(last) * size:
            last.scripts += (atom,)
            last.x1 = max(last.x1, atom.x1)
        else:
            terms.append(Term(atom, atom.x1, is_prescript=True, axis=axis))
    return terms


def _reach(term: Term) -> float:
    """Ems after a term within which its next script starts. Across a word space it is the next term's."""
    return 0.45 if term.scripts or term.atom.floats or term.atom.glyph.is_math else 0.24


def _has_slipped(atom: Atom, last: Term, size: float) -> bool:
    """An equation editor's object may sit a little off the line of its sentence."""
    return (
        atom.x0 > last.x1 + THIN_EM * size and abs(atom.axis - last.axis) < SLIP * size and not last.atom.glyph.is_math
    )


def _is_raised(atom: Atom, last: Term, atoms: Sequence[Atom]) -> bool:
    return atom.text in "′″'’*" and (_is_raised_by_design(atom, last) or _is_typed_prime(atom, last, atoms))


def _is_raised_by_design(atom: Atom, last: Term) -> bool:
    """A text font's prime or asterisk is a superscript without being moved."""
    is_high = (
        atom.text in ("′", "″")
        or (atom.text in "'’" and atom.glyph.is_scalable)
        or (atom.text == "*" and atom.bottom < atom.axis + HAIR_EM * atom.size)
    )
    return is_high and atom.x0 < last.x1 + TOUCH_EM * atom.size and last.atom.kind not in (OPENING, OPERATOR, RELATION)


def _is_typed_prime(atom: Atom, last: Term, atoms: Sequence[Atom]) -> bool:
    """An apostrophe after a lone italic letter, unless a word goes on from it."""
    if (
        atom.text != "'"
        or len(last.atom.text) > 1
        or not last.atom.glyph.face.italic
        or atom.x0 > last.x1 + NEAR_EM * atom.size
    ):
        return False
    return not any(
        other.text.isalpha() and other.size == atom.size and abs(other.x0 - atom.x1) < TOUCH_EM * atom.size
        for other in atoms
    )


def _is_overprint(under: Atom, over: Atom) -> bool:
    return abs(over.x0 - under.x0) + abs(over.axis - under.axis) < TOUCH_EM * over.size


def _is_nested(atom: Atom, last: Term, size: float) -> bool:
    """The superscript of a subscript can come back to the height of the line."""
    return bool(last.scripts) and atom.size < SCRIPT * size and not atom.floats and atom.x0 < last.x1 + THIN_EM * size


def sub_and_sup(scripts: Sequence[Atom], axis: float) -> tuple[list[Atom], list[Atom]]:
    """A script's own scripts go with it, whichever side of the line they have come to."""
    largest = max([atom.size for atom in scripts if not atom.floats], default=0.0)
    sub: list[Atom] = []
    sup: list[Atom] = []
    for atom in scripts:
        side = sub if atom.axis > axis and not (atom.text in "′″'’*" and atom.level < axis) else sup
        if atom.size < SCRIPT * largest and not atom.floats:
            owners = [
                (abs(other.axis - atom.axis), index)
                for index, held in enumerate((sub, sup))
                for other in held[-3:]
                if -TOUCH_EM * atom.size < atom.x0 - other.x1 < SCRIPT_GAP_EM * atom.size
            ]
            side = (sub, sup)[min(owners)[1]] if owners else side
        side.append(atom)
    return sub, sup
