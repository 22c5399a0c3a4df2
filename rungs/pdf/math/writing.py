"""A line of atoms as the LaTeX that a person would write."""

import re
from collections.abc import Sequence
from itertools import pairwise

from rungs import latex
from rungs.pdf.math.atoms import (
    ACCENT,
    BAR,
    BUILT,
    CLOSING,
    DELIMITERS,
    DIGIT,
    LARGE,
    LETTER,
    OPENING,
    OPERATOR,
    PIECE,
    PROSE,
    PUNCTUATION,
    RELATION,
    UNKNOWN,
    WORD,
    Atom,
)
from rungs.pdf.math.scripts import Term, size_of, sub_and_sup, terms_of
from rungs.pdf.math.tolerances import HAIR_EM, SPACE_EM, TOUCH_EM
from rungs.pdf.math.words import SHORT_WORDS
from rungs.pdf.measures import SHORT_WORD

WORD_SPACE = 0.2
"""Ems. A thin space is 0.17, and the narrowest space between words a little over 0.2."""
QUAD = 0.85
ARGUMENT_GAP = 0.25
"""Ems. A name that something follows more closely than a word space is a function."""
TEXT_GAP = 0.23
"""Ems. Over the medium space beside an operator, so a word set off by more is text."""
THICK_SPACE = 0.28
"""Ems. TeX puts no more between two symbols unless the author asked for it."""
DIGIT_GAP = 0.14
"""Ems. A thin space that groups the digits of a number."""
MOST_OVERLAP = 0.4
"""Ems. Terms that overlap further stand one above the other."""
_PRIMES = {"′": "'", "″": "''", "‴": "'''", "'": "'", "’": "'"}
_LEFT_OVER = re.compile("[\u0338\ue000-\uf8ff\ufffd]")
_SAME_ALPHABET = re.compile(r"(\\math(?:rm|bf|bb|cal|frak|tt|sf))\{(\w+)\}\1\{")
_NEEDS_BRACES = re.compile(r"\\(?:binom|frac)|(?:\\operatorname\*\{\w+\}|\\[a-z]+)[_^]|\\(?:und|ov)erbrace")
"""Before a script, which would seem to belong to its last part or be a second one."""
_MODULUS = re.compile(r"(?: \\quad)? ?\( ?\\bmod ([^(){}]+)\)")
_MARKS = {
    "-": r"\text{-}",
    "‐": r"\text{-}",
    "–": "-",
    "·": r"\cdot",
    "•": r"\bullet",
    "’": "'",
    "~": r"\sim",
    "˜": r"\sim",
}


def written(atoms: Sequence[Atom], is_script: bool = False) -> str:
    """Marks an atom as doubtful where it has no proper place."""
    return written_terms(terms_of(atoms), is_script) if atoms else ""


def written_terms(terms: Sequence[Term], is_script: bool = False) -> str:
    size = size_of([term.atom for term in terms])
    gaps = [0.0, *[(right.atom.x0 - left.x1) / size for left, right in pairwise(terms)], 0.0]
    fences = _fences(terms)
    parts: list[str] = []
    index = 0
    while index < len(terms):
        term, before = terms[index], terms[index - 1] if index else None
        if gaps[index] < -MOST_OVERLAP and before and not before.scripts:
            term.atom.is_doubtful = True  # Something is stacked here that was not understood.
        end = index + 1
        if binomial := _small_binomial(terms, index):
            body, end = binomial, index + 2
        elif _is_text(terms, index, gaps):
            end = _end_of_text(terms, index, gaps)
            body = _text(terms, index, end, gaps)
        else:
            body = "" if term.is_prescript else fences.get(index, "") + _body(terms, index, gaps)
        if (
            body[:1] in ("'", "^")
            and before
            and (
                before.scripts
                or before.is_prescript
                or parts[-1][-1:] == "'"
                or before.atom.kind == BUILT
                or before.atom.text == "°"
            )
        ):
            body = "{}" + body  # LaTeX refuses a second superscript.
        parts += [_space(terms, index, gaps[index], is_script), _with_scripts(body, terms[end - 1])]
        index = end
    whole = re.sub("  +", " ", latex.joined(parts)).strip().replace(": =", " :=")
    whole = _MODULUS.sub(r" \\pmod{\1}", whole)
    while (shorter := _SAME_ALPHABET.sub(r"\1{\2", whole)) != whole:
        whole = shorter
    return whole


def _small_binomial(terms: Sequence[Term], index: int) -> str:
    """In a line of text its two rows fit between ordinary brackets, and look like the scripts of the first."""
    term = terms[index]
    if term.atom.text != "(" or not term.scripts or index + 1 == len(terms) or terms[index + 1].atom.text != ")":
        return ""
    sub, sup = sub_and_sup(term.scripts, term.axis)
    return f"\\binom{{{written(sup, True)}}}{{{written(sub, True)}}}" if sub and sup else ""


def _fences(terms: Sequence[Term]) -> dict[int, str]:
    """\\left and \\right for the tall delimiters that pair up."""
    fences: dict[int, str] = {}
    opened: list[int] = []
    for index, term in enumerate(terms):
        atom = term.atom
        if atom.kind not in DELIMITERS or not atom.floats or term.is_prescript:
            continue
        if opened and atom.kind != OPENING and (atom.kind == CLOSING) != (terms[opened[-1]].atom.kind == BAR):
            fences[opened.pop()], fences[index] = r"\left", r"\right"
        elif atom.kind != CLOSING:
            opened.append(index)
        else:
            opened.clear()
    return fences


def _body(terms: Sequence[Term], index: int, gaps: Sequence[float]) -> str:
    atom = terms[index].atom
    text, kind = atom.text, atom.kind
    if kind == BUILT:
        return text
    if text == UNKNOWN:
        return latex.text(UNKNOWN)
    if (kind in (ACCENT, PIECE) and text not in "~˜^") or _LEFT_OVER.search(text):
        atom.is_doubtful = True
        return latex.text(UNKNOWN)
    if kind == WORD:
        following = terms[index + 1].atom if terms[index + 1 :] else None
        is_applied = following is not None and (
            following.text == "("
            or (TOUCH_EM < gaps[index + 1] < ARGUMENT_GAP and following.kind in (LETTER, WORD, BUILT))
        )
        return _word(atom, is_applied)
    if kind in (LETTER, DIGIT):
        return latex.styled(latex.symbol(text), "" if atom.glyph.alphabet == "mathrm" else atom.glyph.alphabet)
    is_spaced = min(gaps[index : index + 2]) > WORD_SPACE and not terms[index].scripts and not atom.floats
    if is_spaced and text in "|‖⊥\\":
        return {"|": r" \mid ", "‖": r" \parallel ", "⊥": r" \perp ", "\\": r" \setminus "}[text]
    return _MARKS.get(text) or latex.symbols(text)


def _word(atom: Atom, is_applied: bool) -> str:
    text, alphabet = atom.text, atom.glyph.alphabet
    if text in latex.FUNCTIONS and (alphabet == "mathrm" or len(text) > 2):
        return latex.function(text)
    if " " in text:
        return latex.text(text)  # A line of prose, as over a long bar or under a brace.
    if text == "mod":
        return r" \bmod "
    if not text.isascii():
        if all(letter.isascii() or letter in latex.SYMBOLS for letter in text):
            return latex.symbols(text)
        return latex.text(text)
    if alphabet == "mathrm" and len(text) > 1 and is_applied:
        return latex.function(text)
    if alphabet == "mathrm" and len(text) > SHORT_WORD and text.islower():
        return latex.text(text)
    return latex.styled(
        text,
        alphabet or ("mathit" if len(text) > SHORT_WORD and text[1:].islower() and re.search("[aeiou]", text) else ""),
    )


def _is_plain_word(term: Term) -> bool:
    atom = term.atom
    if (
        atom.kind != WORD
        or term.is_prescript
        or atom.text in latex.FUNCTIONS
        or atom.text in latex.SYMBOLS
        or atom.text == "mod"
    ):
        return False
    return atom.glyph.alphabet == "mathrm" or atom.text in SHORT_WORDS or len(atom.text) > SHORT_WORD


def _is_text(terms: Sequence[Term], index: int, gaps: Sequence[float]) -> bool:
    """A word is text where a word space, not a sign's own spacing, sets it apart."""
    if not _is_plain_word(terms[index]) or terms[index].scripts:
        return False
    sides = ((index - 1, gaps[index]), (index + 1, gaps[index + 1]))
    return any(
        gap > TEXT_GAP
        and terms[other].atom.kind not in (RELATION, OPERATOR)
        and (len(terms[index].atom.text) > 1 or _is_plain_word(terms[other]))
        for other, gap in sides
    )


def _end_of_text(terms: Sequence[Term], start: int, gaps: Sequence[float]) -> int:
    end = start + 1
    while end < len(terms) and not terms[end - 1].scripts and gaps[end] < QUAD:
        if not (_is_plain_word(terms[end]) or terms[end].atom.kind == PROSE):
            break
        end += 1
    return end


def _text(terms: Sequence[Term], start: int, end: int, gaps: Sequence[float]) -> str:
    def space(index: int) -> str:
        is_inner = start < index < end
        beside = terms[index - 1 if index == start else min(index, len(terms) - 1)].atom.kind
        return " " if WORD_SPACE < gaps[index] < QUAD and (is_inner or beside not in (RELATION, OPERATOR)) else ""

    return latex.text("".join([space(index) + terms[index].atom.text for index in range(start, end)]) + space(end))


def _space(terms: Sequence[Term], index: int, gap: float, is_script: bool) -> str:
    if not index:
        return ""
    left, right = terms[index - 1].atom, terms[index].atom
    kinds = [atom.acts_as if atom.kind == BUILT else atom.kind for atom in (left, right)]
    if gap > QUAD + (SPACE_EM if RELATION in kinds else 0):
        return r" \qquad " if gap > 2 * QUAD else r" \quad "
    if is_script or kinds[0] == OPENING or kinds[1] in (CLOSING, PUNCTUATION) or kinds[0] == kinds[1] == RELATION:
        return ""
    if kinds[0] == OPERATOR:
        earlier = terms[index - 2].atom.kind if index > 1 else OPENING
        return "" if earlier in (OPENING, RELATION, OPERATOR, PUNCTUATION) else " "
    if kinds[0] == PUNCTUATION:
        return " " if left.text != "." and not (kinds[1] == DIGIT and gap < TOUCH_EM) else ""
    if RELATION in kinds or kinds[1] == OPERATOR or LARGE in kinds:
        return " "
    if (
        gap > THICK_SPACE
        and kinds[0] in (LETTER, DIGIT, CLOSING)
        and kinds[1] in (LETTER, DIGIT, OPENING)
        and not right.floats
        and not terms[index - 1].scripts
    ):
        return "\\ "
    if gap > DIGIT_GAP and kinds[0] == kinds[1] == DIGIT and not terms[index - 1].scripts:
        return r"\,"
    is_named = (left.text in latex.FUNCTIONS and kinds[1] != OPENING) or right.text in latex.FUNCTIONS
    return " " if is_named or (terms[index - 1].scripts and kinds[1] in (LETTER, WORD, DIGIT)) else ""


def _with_scripts(body: str, term: Term) -> str:
    if not (scripts := term.atoms() if term.is_prescript else term.scripts):
        return body
    sub, sup = sub_and_sup(scripts, term.axis)
    primes = ""
    while sup and sup[0].text in _PRIMES:
        primes += _PRIMES[sup.pop(0).text]
    if term.is_prescript:
        body = "{}"
    elif body.endswith(("'", r"^\circ")) or (term.atom.kind == BUILT and _NEEDS_BRACES.match(body)):
        body = f"{{{body}}}"
    low, high = written(sub, True), written(sup, True)
    if low and high and not term.atom.floats and sub[0].x0 > sup[-1].x1 - HAIR_EM * sub[0].size:
        return latex.scripted(latex.scripted(body + primes, "", high) + "{}", low)  # A tensor's staggered indices.
    if term.atom.kind == DIGIT and high.startswith("+") and low.startswith("-"):
        return latex.scripted(latex.scripted(body, "", high), low)  # A measurement's errors.
    if primes and high:
        return latex.scripted(body, low, latex.joined([r"\prime" * len(primes), high]))
    return latex.scripted(body + primes, low, high)
