"""From a page's glyphs and rules to its formulas."""

from collections.abc import Sequence
from itertools import pairwise

from rungs import latex
from rungs.pdf.math import checks, inline
from rungs.pdf.math.atoms import CELL_GAP, DIGIT, PROSE, PUNCTUATION, WORD, Atom, Placed, atoms_of
from rungs.pdf.math.broken import write_inline
from rungs.pdf.math.compounds import with_compounds
from rungs.pdf.math.displays import find_displays
from rungs.pdf.math.drawn import Drawn
from rungs.pdf.math.evidence import OF_TEXT, SURE, WEAK, evidence_of
from rungs.pdf.math.found import Display, Formula, Setting
from rungs.pdf.math.notes import find_note_marks
from rungs.pdf.math.rows import Row, rows_in
from rungs.pdf.math.scripts import Term, atoms_in, terms_of
from rungs.pdf.math.structures import build_structures
from rungs.pdf.math.words import NAMED_OPERATORS, ONE_LETTER_WORDS, is_prose, is_variable
from rungs.reading import Box

MOST_ROWS = 800
"""A page with more is a chart or a large table, and has no displays."""
TABLE_RULE = 30
"""Points. A table's rule is longer."""
SAME_LENGTH = 6
"""Points by which the ends of two rules of one table may differ in all."""
CELL_WORDS = 3
"""An unbroken row with more words is prose."""
FEW_ROWS = 3
"""Fewer rows between two rules are a table's header."""
CUT_SHARE = 0.6
"""Gaps between cells for each row, above which ruled text is a table, not an algorithm or an abstract."""


def find_formulas(glyphs: Sequence[Placed], drawn: Drawn) -> tuple[list[Setting], list[Display]]:
    """Every row of the page, and the displays among them. What they use is taken out of `drawn`."""
    rows = rows_in(build_structures(with_compounds(atoms_of(glyphs)), drawn))
    find_note_marks(rows)
    ruled = _ruled_regions(drawn.rules, rows)
    settings = [_setting(row, ruled) for row in rows]
    if not any(map(_shows_mathematics, settings)):
        return [Setting(row) for row in rows], []
    # Labels in a diagram are not lines of a formula, but a numbered diagram is a formula that cannot be written.
    found = find_displays(settings) if len(rows) < MOST_ROWS else []
    displays = [each for each in found if each.tag or not checks.is_in_diagram(each.atoms(), drawn)]
    displayed = {setting for display in displays for setting in display.settings}
    others = [setting for setting in settings if setting not in displayed]
    for display in (displays := checks.without_overlaps(displays)):
        if unused := checks.left_out(display, others):
            display.settings += unused
            others = [setting for setting in others if setting not in unused]
        is_marred = any(checks.is_doubtful(line, drawn) for line in display.lines)
        display.is_doubtful |= is_marred or bool(unused) or checks.is_in_diagram(display.atoms(), drawn)
    write_inline(others, drawn)
    return settings, displays


def _shows_mathematics(setting: Setting) -> bool:
    return any(
        formula.evidence == SURE
        or any(atom.glyph.is_math for atom in atoms_in(setting.terms[formula.start : formula.end]))
        for formula in setting.formulas
    )


def _ruled_regions(rules: Sequence[Box], rows: Sequence[Row]) -> list[Box]:
    """Between two rules of one length, where most rows are cut into cells."""
    long = sorted(
        [rule for rule in rules if rule[2] - rule[0] > TABLE_RULE],
        key=lambda rule: (round(rule[0] / 3), round(rule[2] / 3), rule[1]),
    )
    regions = []
    for upper, lower in pairwise(long):
        if abs(upper[0] - lower[0]) + abs(upper[2] - lower[2]) < SAME_LENGTH:
            held = [row for row in rows if upper[1] < row.axis < lower[1] and row.x0 < upper[2] and upper[0] < row.x1]
            heights = {round(row.axis) for row in held}
            cuts = len(held) - len(heights) + sum(map(_has_cells, held))
            has_prose = any(
                sum([len(word) > 2 for atom in row.atoms if atom.kind == WORD for word in atom.text.split()])
                > CELL_WORDS
                and not _has_cells(row)
                for row in held
            )
            if held and (len(heights) < FEW_ROWS or cuts > CUT_SHARE * len(heights) or not has_prose):
                regions.append((upper[0], upper[1], upper[2], lower[1]))
    return regions


def _has_cells(row: Row) -> bool:
    return any(right.x0 - left.x1 > CELL_GAP * row.size for left, right in pairwise(row.atoms))


def _setting(row: Row, ruled: Sequence[Box]) -> Setting:
    words, is_plain, has_brackets = 0, True, False
    for atom in row.atoms:
        if atom.kind == WORD and (len(atom.text) > 2 or not is_variable(atom)):
            words += (len(atom.text) > 1) + atom.text.count(" ")
        elif atom.glyph.is_math or atom.kind not in OF_TEXT:
            is_plain = False
        elif atom.kind not in (PUNCTUATION, PROSE, DIGIT):
            has_brackets = True
    is_ruled = any(top < row.axis < bottom and row.x0 < x1 and x0 < row.x1 for x0, top, x1, bottom in ruled)
    if is_plain and not (has_brackets and any(atom.text in NAMED_OPERATORS for atom in row.atoms)):
        return Setting(row, words=words, is_ruled=is_ruled)
    terms = terms_of(row.atoms)
    formulas: list[Formula] = []
    for start, end in inline.stretches(terms, row.size, CELL_GAP if is_ruled else inline.WIDEST):
        if evidence := evidence_of(terms[start:end]):
            if evidence == WEAK and end - start == 1 and _is_styled_prose(terms, start):
                continue
            if formulas and not is_ruled and _runs_on(terms, formulas[-1], start, evidence):
                formulas[-1].end = end
            else:
                formulas.append(Formula(start, end, evidence))
            words -= sum(
                [
                    term.atom.kind == WORD and len(term.atom.text) > 1 and not is_variable(term.atom)
                    for term in terms[start:end]
                ]
            )
    return Setting(row, terms, formulas, words, is_ruled)


def _runs_on(terms: Sequence[Term], last: Formula, start: int, evidence: int) -> bool:
    """Only a space parts the two, as before a condition in brackets."""
    is_close = terms[start].atom.x0 - terms[last.end - 1].x1 < CELL_GAP * terms[start].atom.size
    return start == last.end and is_close and last.end - last.start > 1 and evidence == last.evidence == SURE


def _is_styled_prose(terms: Sequence[Term], index: int) -> bool:
    """A lone italic letter among italic words may be a word or an initial, and a lone bold one a label."""
    atom = terms[index].atom
    if atom.kind != WORD:
        return False
    near = [term.atom for term in terms[max(index - 2, 0) : index + 3] if is_prose(term)]
    if terms[index].scripts:
        return _is_styled_unit(terms[index], near)
    if index == 0 and terms[1:] and terms[1].atom.text in ".)":
        return True  # The label of an item.
    if not atom.text.isascii():
        return atom.text not in latex.GREEK or not near or not all(other.text.isascii() for other in near)
    if any(other.glyph.face.italic for other in near):
        following = terms[index + 1].atom.text if terms[index + 1 :] else ""
        return (
            atom.text in ONE_LETTER_WORDS
            or (following == "." and atom.text.isupper())
            or (index > 0 and terms[index - 1].atom.text in "’'.")
        )
    return not near or not atom.glyph.face.italic


def _is_styled_unit(term: Term, near: Sequence[Atom]) -> bool:
    """The m² of a bold heading or an italic caption, which has the style of the words beside it."""
    atom, face = term.atom, term.atom.glyph.face
    if atom.glyph.is_math or not all(script.kind == DIGIT and script.axis < atom.axis for script in term.scripts):
        return False
    if face.italic:
        return atom.text == "m" and any(other.glyph.face is face for other in near)
    return face.bold and (any(other.glyph.face.bold for other in near) or (atom.text == "m" and not near))
