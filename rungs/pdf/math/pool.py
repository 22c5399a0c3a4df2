"""The atoms of a page, looked up by place while structures take them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from rungs.pdf.math.atoms import WORD, Atom, letters_of
from rungs.pdf.math.tolerances import EXACT_EM, SPACE_EM

WIDEST_SPACE = 0.7
"""Ems. The words of a justified line are closer than this."""


class Pool:
    def __init__(self, atoms: Sequence[Atom]) -> None:
        self._drawn = {atom.first: atom for atom in atoms} | {atom.last: atom for atom in atoms}
        self._atoms = sorted(atoms, key=lambda atom: atom.top + atom.bottom)
        self._levels = [(atom.top + atom.bottom) / 2 for atom in self._atoms]

    def add(self, atom: Atom, is_drawn: bool = True) -> Atom:
        index = bisect_left(self._levels, atom.level)
        self._levels.insert(index, atom.level)
        self._atoms.insert(index, atom)
        if is_drawn:
            self._drawn[atom.first] = self._drawn[atom.last] = atom
        return atom

    def within(self, x0: float, top: float, x1: float, bottom: float) -> list[Atom]:
        """Those not yet used that reach between x0 and x1, and have their middle between top and bottom."""
        band = self._atoms[bisect_left(self._levels, top) : bisect_right(self._levels, bottom)]
        return [atom for atom in band if atom.x1 > x0 and atom.x0 < x1 and not atom.is_used]

    def beside(self, atom: Atom, step: int) -> Atom | None:
        """The one drawn just after it, or with a step of -1 just before."""
        return self._drawn.get(atom.last + 1 if step > 0 else atom.first - 1)

    def split(self, word: Atom) -> list[Atom]:
        """A word as its letters, for an accent or a bar that covers only some of them."""
        if word.kind != WORD or len(word.placed) < 2 or len(word.placed) != len(word.text):
            return [word]
        word.is_used = True
        return [self.add(letter) for letter in letters_of(word)]

    def runs_past(self, atom: Atom, x0: float, x1: float) -> bool:
        """Whether it is part of a line of text that goes on well beyond x0 or x1."""
        reach = 1.2 * atom.size
        for step in (1, -1):
            last = atom
            while (other := self.beside(last, step)) and abs(other.axis - atom.axis) < EXACT_EM * atom.size:
                if (
                    other.size != atom.size
                    or not -SPACE_EM * atom.size
                    < (other.x0 - last.x1 if step > 0 else last.x0 - other.x1)
                    < WIDEST_SPACE * atom.size
                ):
                    break
                if other.x1 > x1 + reach or other.x0 < x0 - reach:
                    return True
                last = other
        return False

    def unused(self) -> list[Atom]:
        """In the order of drawing."""
        return sorted([atom for atom in self._atoms if not atom.is_used], key=lambda atom: (atom.first, atom.x0))
