"""A row of the page with the formulas found in it."""

from msgspec import Struct

from rungs.pdf.math.atoms import Atom
from rungs.pdf.math.rows import Row
from rungs.pdf.math.scripts import Term
from rungs.reading import Box


class Formula(Struct, eq=False):
    start: int
    end: int
    """With `start`, the terms of its row that it takes the place of."""
    evidence: int
    latex: str = ""
    """Empty where it only ends a formula that has been written whole on the row before."""
    is_doubtful: bool = False
    atoms: list[Atom] = []
    """All that it was written from, on whichever row."""


class Setting(Struct, eq=False):
    """A row as terms. One that is only prose has none until it must be written again."""

    row: Row
    terms: list[Term] = []
    formulas: list[Formula] = []
    words: int = 0
    """How many words of prose it has."""
    is_ruled: bool = False
    """It stands between the rules of a table."""


class Display(Struct, eq=False):
    settings: list[Setting]
    """All that it takes the place of, with any that holds only its number."""
    lines: list[list[Term]]
    column: tuple[float, float]
    size: float
    tag: str = ""
    latex: str = ""
    is_doubtful: bool = False

    def atoms(self) -> list[Atom]:
        return [atom for line in self.lines for term in line for atom in term.atoms()]


def box_of(atoms: list[Atom]) -> Box:
    return (
        min([atom.x0 for atom in atoms]),
        min([atom.top for atom in atoms]),
        max([atom.x1 for atom in atoms]),
        max([atom.bottom for atom in atoms]),
    )
