"""Whether an expression is a formula, and not a price, a unit, a label or an italic word."""

import re
from collections.abc import Sequence
from itertools import pairwise

from rungs import latex
from rungs.pdf.math.atoms import (
    ACCENT,
    BAR,
    BUILT,
    CLOSING,
    DIGIT,
    LARGE,
    LETTER,
    OPENING,
    OPERATOR,
    PROSE,
    PUNCTUATION,
    RELATION,
    SIGN,
    UNKNOWN,
    WORD,
    Atom,
)
from rungs.pdf.math.scripts import Term
from rungs.pdf.math.words import NOTE_MARKS, is_prose, is_variable

LABEL_TERMS = 3
"""The label of an item, such as (a): a letter and its brackets."""

_LOGO = re.compile("TEX|^AMS$")
"""Set with raised and lowered letters."""
_PLAIN_SIGNS = "…⋯±×−.,/\\<>∼≈≤≥→←⇒↪↩+=()[]|{}⟨⟩∘"
"""Prose, tables and listings take these from the mathematical fonts too."""
OF_TEXT = frozenset([DIGIT, PROSE, PUNCTUATION, OPENING, CLOSING, SIGN])
"""From a text font, these make no formula by themselves."""
NONE, WEAK, SURE = range(3)
"""How much shows that something is a formula. What is WEAK counts only on a page that has a SURE one."""


def evidence_of(terms: Sequence[Term]) -> int:
    if all(map(_is_text, terms)):
        return NONE
    atoms = [atom for term in terms for atom in term.atoms()]
    if _LOGO.search("".join([atom.text for atom in atoms])):
        return NONE
    bases = [term.atom for term in terms if not term.is_prescript]
    if any(
        atom.kind == BUILT or (atom.kind == LARGE and len(atoms) > 1) or (atom.kind == LETTER and atom.glyph.is_math)
        for atom in bases
    ):
        return SURE if not _is_unit(terms) else NONE
    if not bases or any(atom.glyph.face.mono and not atom.glyph.is_math for atom in bases):
        return NONE
    has_relation = any(atom.kind == RELATION and atom.text != "∼" for atom in bases)
    signs = [
        atom
        for atom in atoms
        if atom.glyph.is_math
        and atom.kind not in (WORD, DIGIT, PROSE, ACCENT)
        and atom.text not in NOTE_MARKS + UNKNOWN
    ]
    variables = [term for index, term in enumerate(terms) if is_variable(term.atom) and not _is_of_unit(terms, index)]
    if variables := [term for term in variables if not term.is_prescript]:
        return _evidence_of_variables(
            terms, variables, any(atom.text not in "./," for atom in signs) or (has_relation and len(bases) > 2)
        )
    if any(atom.kind in (LETTER, BUILT) and (atom.glyph.is_math or atom.kind == BUILT) for atom in atoms):
        return SURE
    if any(term.atom.kind != WORD and any(map(is_variable, term.scripts)) for term in terms) or (
        terms[0].atom.text in latex.FUNCTIONS and len(atoms) > 1 and bases[-1].kind != WORD
    ):
        return WEAK
    return _evidence_of_numbers(terms, signs, has_relation)


def _is_text(term: Term) -> bool:
    return not (term.scripts or term.atom.glyph.is_math) and (term.atom.kind in OF_TEXT or is_prose(term))


def _evidence_of_variables(terms: Sequence[Term], variables: Sequence[Term], has_sign: bool) -> int:
    if _is_unit(terms):
        return NONE
    if has_sign:
        return SURE
    if all(term.atom.glyph.face.bold and not term.scripts and term.atom.kind == WORD for term in variables) and (
        len(terms) > 1 and terms[1].atom.kind != OPENING
    ):
        return NONE  # A name in a heading, such as F1.
    if any(map(is_prose, terms)) and not any(term.atom.kind == OPENING for term in terms):
        return WEAK if any(term.scripts for term in variables) else NONE
    if any(term.scripts for term in variables) or any(term.atom.kind in (OPERATOR, RELATION, BAR) for term in terms):
        return WEAK
    if terms[0].atom.text == "(" and len(terms) == LABEL_TERMS:
        return NONE
    is_letters = all(len(term.atom.text) == 1 for term in variables) or (
        terms[-1].atom.kind == CLOSING and terms[0].atom.kind != OPENING
    )
    return WEAK if is_letters and not any(term.atom.text == "." for term in terms) else NONE


def _evidence_of_numbers(terms: Sequence[Term], signs: Sequence[Atom], has_relation: bool) -> int:
    """Without a variable: "3 · 4 = 12" is a formula, but "0.95 ± 0.01", "−5" and "3×" read as well as text."""
    telling = [atom for atom in signs if atom.text not in _PLAIN_SIGNS]
    operands = sum(
        [
            left.atom.kind != DIGIT and left.atom.text != "." and right.atom.kind in (DIGIT, WORD)
            for left, right in pairwise(terms)
        ]
    ) + (terms[0].atom.kind in (DIGIT, WORD))
    if telling:
        return SURE if len(terms) > 1 or terms[0].scripts else WEAK
    is_scripted = any(
        any(atom.text not in NOTE_MARKS for atom in term.scripts)
        and (term.atom.kind != WORD or any(atom.axis > term.axis for atom in term.scripts))
        for term in terms
    )
    if signs and is_scripted:
        return WEAK
    if operands < 2 or (
        any(is_prose(term) and len(term.atom.text) > 1 for term in terms)
        and not (signs and has_relation and any(term.atom.kind == OPENING for term in terms[1:]))
    ):
        return NONE
    if not signs and any(
        term.atom.kind == WORD and term.atom.text not in latex.FUNCTIONS and not term.scripts for term in terms
    ):
        return NONE
    has_comma = any(atom.text == "," for atom in signs) and terms[0].atom.kind == OPENING
    return (
        WEAK
        if has_relation or has_comma or (operands > 2 and any(term.atom.kind == OPERATOR for term in terms))
        else NONE
    )


def _is_of_unit(terms: Sequence[Term], index: int) -> bool:
    """The μ of μA or the Ω of kΩ, in a font that is not for formulas alone."""
    atom = terms[index].atom
    if atom.text not in "μΩ" or atom.glyph.is_math or terms[index].scripts:
        return False
    beside = terms[index + 1 : index + 2] if atom.text == "μ" else terms[max(index - 1, 0) : index]
    return any(is_prose(term) or term.atom.kind == DIGIT for term in beside)


def _is_unit(terms: Sequence[Term]) -> bool:
    """As in 5 µs or 10 kΩ."""
    text = "".join([term.atom.text for term in terms])
    return (
        bool(re.fullmatch(r"[\d.,±<>≤≥∼(]*(?:μ[A-Za-z]{1,3}(?:/\w+)?|(?<=\d)[kMm]?Ω)\)?", text))
        and all(term.atom.kind != WORD or not is_variable(term.atom) or not term.atom.text.isascii() for term in terms)
        and sum(term.atom.kind == LETTER for term in terms) < 2
    )
