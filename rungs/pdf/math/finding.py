"""From a page's glyphs and rules to its formulas."""

from collections.abc import Sequence
from itertools import pairwise

from rungs import latex
from rungs.pdf.math import inline
from rungs.pdf.math.atoms import CELL_GAP, DIGIT, OPERATOR, PROSE, PUNCTUATION, RELATION, WORD, Atom, Placed, atoms_of
from rungs.pdf.math.compounds import with_compounds
from rungs.pdf.math.displays import find_displays
from rungs.pdf.math.found import Display, Formula, Setting, box_of
from rungs.pdf.math.notes import find_note_marks
from rungs.pdf.math.rows import Row, rows_in
from rungs.pdf.math.scripts import Term, terms_of
from rungs.pdf.math.structures import build_structures
from rungs.pdf.math.writing import written_terms
from rungs.reading import Box

TABLE_RULE = 30
"""Points. A table's rule is longer."""


def find_formulas(
    glyphs: Sequence[Placed], rules: Sequence[Box], uprights: Sequence[Box], curves: Sequence[Box]
) -> tuple[list[Setting], list[Display], list[Box]]:
    """Every row of the page, the displays among them, and the rules that are part of no formula."""
    atoms, free = build_structures(with_compounds(atoms_of(glyphs)), rules, uprights)
    rows = rows_in(atoms)
    find_note_marks(rows)
    ruled = _ruled_regions(free, rows)
    settings = [_setting(row, ruled) for row in rows]
    if not any(formula.evidence == inline.SURE for setting in settings for formula in setting.formulas) and not any(
        setting.formulas and any(atom.glyph.is_math for atom in setting.row.atoms) for setting in settings
    ):
        return [Setting(row) for row in rows], [], free
    # Labels in a diagram are not lines of a formula, but a numbered diagram is a formula that cannot be written.
    displays = [display for display in find_displays(settings) if display.tag or not _is_drawn_on(display, curves)]
    for display in displays:
        strays = _strays_in(display, settings, displays)
        lines = [[atom for term in line for atom in term.atoms()] for line in display.lines]
        display.is_doubtful = (
            bool(strays) or any(_is_doubtful(line, free) for line in lines) or _is_drawn_on(display, curves)
        )
        display.settings += strays
    displayed = {setting for display in displays for setting in display.settings}
    _write_inline([setting for setting in settings if setting not in displayed], free)
    return settings, displays, free


def _is_drawn_on(display: Display, curves: Sequence[Box]) -> bool:
    x0, top, x1, bottom = box_of(display.atoms())
    return any(
        left < x1
        and x0 < right
        and high < bottom
        and top < low
        and not (left < x0 and x1 < right and high < top and bottom < low)
        for left, high, right, low in curves
    )


def _strays_in(display: Display, settings: Sequence[Setting], displays: Sequence[Display]) -> list[Setting]:
    """Short rows within its box that it has not used."""
    x0, top, x1, bottom = box_of(display.atoms())
    inside = [
        other for other in settings if top < other.row.axis < bottom and x0 < (other.row.x0 + other.row.x1) / 2 < x1
    ]
    return [
        other
        for other in inside
        if other.words < 3
        and other.row.atoms[0].text not in "□■"
        and not any(other in each.settings for each in displays)
    ]


def _ruled_regions(rules: Sequence[Box], rows: Sequence[Row]) -> list[Box]:
    """Between two rules of one length, where most rows are cut into cells."""
    long = sorted(
        [rule for rule in rules if rule[2] - rule[0] > TABLE_RULE],
        key=lambda rule: (round(rule[0] / 3), round(rule[2] / 3), rule[1]),
    )
    regions = []
    for upper, lower in pairwise(long):
        if abs(upper[0] - lower[0]) + abs(upper[2] - lower[2]) < 6:
            held = [row for row in rows if upper[1] < row.axis < lower[1] and row.x0 < upper[2] and upper[0] < row.x1]
            heights = {round(row.axis) for row in held}
            cuts = len(held) - len(heights) + sum(map(_has_cells, held))
            has_prose = any(
                sum([atom.kind == WORD and len(atom.text) > 2 for atom in row.atoms]) > 3 and not _has_cells(row)
                for row in held
            )
            if held and (len(heights) < 3 or cuts > 0.6 * len(heights) or not has_prose):
                regions.append((upper[0], upper[1], upper[2], lower[1]))
    return regions


def _has_cells(row: Row) -> bool:
    return any(right.x0 - left.x1 > CELL_GAP * row.size for left, right in pairwise(row.atoms))


def _setting(row: Row, ruled: Sequence[Box]) -> Setting:
    words, is_plain = 0, True
    for atom in row.atoms:
        if atom.kind == WORD and (len(atom.text) > 2 or not inline.is_variable(atom)):
            words += len(atom.text) > 1
        elif atom.glyph.is_math or atom.kind not in (PUNCTUATION, PROSE, DIGIT):
            is_plain = False
    is_ruled = any(top < row.axis < bottom and row.x0 < x1 and x0 < row.x1 for x0, top, x1, bottom in ruled)
    if is_plain:
        return Setting(row, words=words, is_ruled=is_ruled)
    terms = terms_of(row.atoms)
    formulas = []
    for start, end in inline.stretches(terms, row.size, CELL_GAP if is_ruled else inline.WIDEST):
        if evidence := inline.evidence(terms[start:end]):
            if evidence == inline.WEAK and end - start == 1 and _is_styled_prose(terms, start):
                continue
            formulas.append(Formula(start, end, evidence))
            words -= sum(
                [
                    term.atom.kind == WORD and len(term.atom.text) > 1 and not inline.is_variable(term.atom)
                    for term in terms[start:end]
                ]
            )
    return Setting(row, terms, formulas, words, is_ruled)


def _is_styled_prose(terms: Sequence[Term], index: int) -> bool:
    """A lone italic letter among italic words may be a word or an initial, and a lone bold one a label."""
    atom = terms[index].atom
    if atom.kind != WORD or terms[index].scripts:
        return False
    if index == 0 and terms[1:] and terms[1].atom.text in ".)":
        return True  # The label of an item.
    near = [term.atom for term in terms[max(index - 2, 0) : index + 3] if inline.is_prose(term)]
    if not atom.text.isascii():
        return atom.text not in latex.GREEK or not near or not all(other.text.isascii() for other in near)
    if any(other.glyph.face.italic for other in near):
        following = terms[index + 1].atom.text if terms[index + 1 :] else ""
        return (
            atom.text in inline.ONE_LETTER_WORDS
            or (following == "." and atom.text.isupper())
            or (index > 0 and terms[index - 1].atom.text in "’'.")
        )
    return not near or not atom.glyph.face.italic


def _write_inline(settings: Sequence[Setting], rules: Sequence[Box]) -> None:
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
        whole.latex = " ".join([written_terms(line) for line in lines])
        whole.atoms = [atom for line in lines for term in line for atom in term.atoms()]
        whole.is_doubtful = any(_is_doubtful([atom for term in line for atom in term.atoms()], rules) for line in lines)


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
    if not (0 < row.axis - setting.row.axis < 3 * row.size and row.x0 < sign.x1) and not (
        row.x0 > sign.x1 and setting.words > 1
    ):
        return False
    if following.formulas and all(term.atom.text in "([" for term in following.terms[: following.formulas[0].start]):
        following.formulas[0].start = 0
        return True
    following.terms = following.terms or terms_of(row.atoms)
    start, end = next(iter(inline.stretches(following.terms, row.size)), (1, 1))
    if start == 0:
        following.formulas = [Formula(0, end, inline.WEAK), *following.formulas]
    return start == 0


def _is_doubtful(atoms: list[Atom], rules: Sequence[Box]) -> bool:
    """Every glyph and rule within its box must have been used."""
    if any(atom.is_doubtful for atom in atoms):
        return True
    x0, top, x1, bottom = box_of(atoms)
    return any(
        x0 - 1 < rule[0] and rule[2] < x1 + 1 and rule[3] - rule[1] < rule[2] - rule[0] and top < rule[1] < bottom - 1.5
        for rule in rules
    )
