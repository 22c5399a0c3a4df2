"""Write the formulas within prose, joining each that a line break has parted."""

from collections.abc import Sequence

from rungs.pdf.math import inline
from rungs.pdf.math.atoms import OPERATOR, RELATION
from rungs.pdf.math.checks import is_doubtful
from rungs.pdf.math.drawn import Drawn
from rungs.pdf.math.evidence import WEAK
from rungs.pdf.math.found import Formula, Setting
from rungs.pdf.math.scripts import atoms_in, terms_of
from rungs.pdf.math.writing import written_terms

NEXT_LINE_EM = 3
"""The next line of a paragraph is closer than this, even if double spaced."""


def write_inline(settings: Sequence[Setting], drawn: Drawn) -> None:
    """A formula that runs over several rows is written whole on the first."""
    parts: list[list[tuple[Setting, Formula]]] = []
    goes_on = False
    for setting, following in zip(settings, [*settings[1:], None], strict=True):
        for index, formula in enumerate(setting.formulas):
            if index or not goes_on:
                parts.append([])
            parts[-1].append((setting, formula))
        goes_on = bool(setting.formulas and following and _is_broken(setting, following))
    for own in parts:
        if len(own) > 1:
            _restore_brackets(own)
        lines = [setting.terms[formula.start : formula.end] for setting, formula in own]
        whole = own[0][1]
        whole.latex = " ".join([written_terms(line) for line in lines]).replace(" '", " {}'")
        whole.atoms = [atom for line in lines for atom in atoms_in(line)]
        whole.is_doubtful = any(is_doubtful(line, drawn) for line in lines)


def _restore_brackets(parts: Sequence[tuple[Setting, Formula]]) -> None:
    """A bracket that closes on another row was taken for the sentence's own."""
    (first, head), (last, tail) = parts[0], parts[-1]
    balance = sum([inline.balance_of(setting.terms[formula.start : formula.end]) for setting, formula in parts])
    while balance > 0 and tail.end < len(last.terms) and last.terms[tail.end].atom.text in ")]":
        tail.end, balance = tail.end + 1, balance - 1
    while balance < 0 and head.start and first.terms[head.start - 1].atom.text in "([":
        head.start, balance = head.start - 1, balance + 1
    is_enclosed = head.start and tail.end < len(last.terms)
    if is_enclosed and first.terms[head.start - 1].atom.text + last.terms[tail.end].atom.text in ("()", "[]"):
        head.start, tail.end = head.start - 1, tail.end + 1


def _is_broken(setting: Setting, following: Setting) -> bool:
    """A formula that runs on to the next line ends this one with a relation or an operator."""
    last, row = setting.formulas[-1], following.row
    if last.end < len(setting.terms) or setting.is_ruled or setting.row.axis == row.axis:
        return False
    sign = setting.terms[-1]
    if not {sign.atom.kind, sign.atom.acts_as} & {RELATION, OPERATOR} or abs(row.size - setting.row.size) > 1:
        return False
    if not (0 < row.axis - setting.row.axis < NEXT_LINE_EM * row.size and row.x0 < sign.x1) and not (
        row.x0 > sign.x1 and setting.words > 1
    ):
        return False
    if following.formulas and all(term.atom.text in "([" for term in following.terms[: following.formulas[0].start]):
        following.formulas[0].start = 0
        return True
    following.terms = following.terms or terms_of(row.atoms)
    start, end = next(iter(inline.stretches(following.terms, row.size)), (1, 1))
    if start == 0:
        following.formulas = [Formula(0, end, WEAK), *following.formulas]
    return start == 0
