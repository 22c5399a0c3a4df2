"""Where formulas start and end within a line of prose."""

import re
from collections.abc import Sequence
from itertools import pairwise

from rungs import latex
from rungs.pdf.math.atoms import (
    BAR,
    BUILT,
    CLOSING,
    DIGIT,
    LARGE,
    LETTER,
    NOTE,
    OPENING,
    OPERATOR,
    PROSE,
    PUNCTUATION,
    RELATION,
    SIGN,
    WORD,
    Atom,
)
from rungs.pdf.math.evidence import evidence_of
from rungs.pdf.math.scripts import Term
from rungs.pdf.math.tolerances import SPACE_EM, TOUCH_EM
from rungs.pdf.math.words import NOTE_MARKS, ONE_LETTER_WORDS, SHORT_WORDS, is_prose, is_variable
from rungs.pdf.measures import SHORT_WORD

TIGHT = 0.195
"""Ems. Up to a thin space, two things are one expression."""
WIDEST = 1.35
"""Ems. A formula in a line holds a \\quad at the most."""
UNDER_SPACE = 0.82
"""Of the line's own word space, where that can be measured. It then takes the place of TIGHT."""
LOOSEST_TIGHT = 0.26
"""Ems. The most that this may come to in a loosely set line."""
NARROWEST_SPACE = 0.12
"""Ems. No word space is squeezed to less."""
NAME_GAP = 0.09
"""Ems. A word that is closer to a formula is a name in it."""
ABUTTING = 0.03
"""Ems. The same for a common word, such as "in" or "of"."""
NAME_LETTERS = 5
"""A word with fewer letters may be an operator's name, such as "rank"."""
ARGUMENT_GAP = 0.45
"""Ems between a function's name and its argument, at the most."""
BRACKETED_GAP = 0.7
"""Ems. Within brackets, a formula goes on across a gap of up to two spaces."""
QUAD = 0.9
"""Ems. Just under a quad, which no word space reaches."""
COMMA_GAP = 0.22
"""Ems. In a formula, TeX puts only a thin space after a comma."""
AFTER_COMMA = 1.12
"""Times the tight gap: the same for a comma from a text font."""
COLON_GAP = 0.08
"""Ems. A colon with more space before it is a relation, not punctuation."""
MOST_BRACKETED_WORDS = 8
"""Fewer terms than this may stand between a formula's own brackets."""
_INFIX = (RELATION, OPERATOR)
_ENDINGS = re.compile(r"th|st|nd|rd|s")
_LONG_NAMES = re.findall(
    r"\w+", "trace softmax argmax argmin coker arsinh arcosh artanh arcsec arccot arccsc cosec sigmoid"
)

Stretch = tuple[int, int]


def stretches(terms: Sequence[Term], size: float, widest: float = WIDEST) -> list[Stretch]:
    """The runs of terms that hang together as one expression."""
    gaps = [0.0, *[(right.atom.x0 - left.x1) / size for left, right in pairwise(terms)], widest]
    prose = [is_prose(term) for term in terms]
    spaces = sorted(
        [
            gaps[index]
            for index in range(1, len(terms))
            if prose[index - 1] and prose[index] and gaps[index] > NARROWEST_SPACE
        ]
    )
    tight = min(UNDER_SPACE * spaces[(len(spaces) - 1) // 2], LOOSEST_TIGHT) if spaces else TIGHT
    found: list[Stretch] = []
    start, depth = 0, 0
    for index in range(1, len(terms) + 1):
        kind, gap = terms[index - 1].atom.kind, gaps[index]
        depth = max(depth + (kind == OPENING) - (kind == CLOSING), 0)
        may_link = gap < widest and not (prose[index - 1] and prose[index] and gap > tight)
        if may_link and (_is_linked(terms, index, gap, tight, depth > 0) or _is_connective(terms, index, gaps)):
            continue
        if index - start > 1 or not prose[start] or terms[start].scripts:
            found.append((start, index))
        start, depth = index, 0
    return [stretch for start, end in _bracketed(terms, found) if (stretch := _trimmed(terms, start, end))]


def _is_linked(terms: Sequence[Term], index: int, gap: float, tight: float, is_bracketed: bool) -> bool:
    """`tight` is the widest gap that is less than the line's word space."""
    before, after = terms[index - 1], terms[index]
    left, right = before.atom, after.atom
    if NOTE in (left.kind, right.kind):
        return False
    if PROSE in (left.kind, right.kind):
        return _is_minus(terms, index - 1) or _is_minus(terms, index)
    if (
        right.kind == WORD
        and _ENDINGS.fullmatch(right.text)
        and not after.scripts
        and gap < NARROWEST_SPACE
        and (
            (left.glyph.is_math and left.kind == LETTER and len(right.text) > 1)
            or left.text == "’"
            or (is_prose(after) and left.kind in (WORD, CLOSING, LETTER, BUILT))
        )
    ):
        return False
    if right.text == "’" and terms[index + 1 :] and terms[index + 1].atom.text == "s":
        return False
    if left.kind == PUNCTUATION:
        return _continues_after_stop(terms, index, gap, tight, is_bracketed)
    has_word = is_prose(before) or is_prose(after)
    if (
        gap < tight
        and not (has_word and (right.is_spaced or left.ends_word))
        and not (_is_infix(left) or _is_infix(right))
    ):
        if (
            is_prose(after)
            and gap > NAME_GAP
            and len(right.text) > 2
            and left.kind != DIGIT
            and not (after.scripts or _is_applied(terms, index))
        ):
            return False
        return all(
            _may_be_name(term, gap, left.glyph.is_math or right.glyph.is_math)
            for term in (before, after)
            if is_prose(term)
        )
    if (gap < TOUCH_EM and not has_word) or (gap < TOUCH_EM and (_is_infix(left) or _is_infix(right))):
        return True
    if _is_infix(left) or _is_infix(right):
        return _takes_operand(terms, index - 1, index) if _is_infix(left) else _takes_operand(terms, index, index - 1)
    if has_word:
        is_name = (
            _is_named(terms, index - 1) if is_prose(before) else len(right.text) == 1 and _is_applied(terms, index)
        )
        return is_name and gap < SPACE_EM
    if right.text in (":", "mod") or (
        right.kind == OPENING and terms[index + 1 :] and terms[index + 1].atom.text == "mod"
    ):
        return True
    if left.text in latex.FUNCTIONS or left.text == "mod":
        return gap < ARGUMENT_GAP
    if (
        gap < TIGHT
        or (is_bracketed and gap < BRACKETED_GAP)
        or (right.text in latex.FUNCTIONS and gap < SPACE_EM and not is_prose(before) and _has_argument(terms, index))
    ):
        return True
    return (
        _is_firm(before) and _is_firm(after) and not (left.kind == CLOSING and index > 1 and is_prose(terms[index - 2]))
    )


def _has_argument(terms: Sequence[Term], index: int) -> bool:
    return (
        index + 1 < len(terms)
        and terms[index + 1].atom.kind not in (PROSE, PUNCTUATION)
        and not is_prose(terms[index + 1])
    )


def _may_be_name(term: Term, gap: float, is_tex: bool) -> bool:
    """A long or common word a little way off is prose in a tightly set line, not the name of an operator."""
    text = term.atom.text
    if text.lower() in SHORT_WORDS:
        return gap < ABUTTING or bool(term.scripts)
    return (
        gap < NAME_GAP
        or len(text) < (NAME_LETTERS if is_tex else 2)
        or text.lower() in _LONG_NAMES
        or not text[1:].islower()
        or bool(term.scripts)
    )


def _is_connective(terms: Sequence[Term], index: int, gaps: Sequence[float]) -> bool:
    """A word that a quad sets off within a formula, as "for" before a condition."""
    return any(
        0 < word < len(terms) - 1
        and terms[word].atom.text in SHORT_WORDS
        and gaps[word] > QUAD
        and not (is_prose(terms[word - 1]) or is_prose(terms[word + 1]))
        for word in (index - 1, index)
    )


def _is_firm(term: Term) -> bool:
    atom = term.atom
    return (
        atom.glyph.is_math
        or atom.floats
        or atom.kind in (BAR, SIGN, CLOSING)
        or (is_variable(atom) and (atom.text not in ONE_LETTER_WORDS or bool(term.scripts)))
    )


def _is_named(terms: Sequence[Term], index: int) -> bool:
    """A word with a subscript, or straight after a relation, is a name in the formula."""
    term = terms[index]
    return any(atom.axis > term.axis for atom in term.scripts) or term.atom.glyph.is_math


def _is_infix(atom: Atom) -> bool:
    return atom.kind in _INFIX or atom.acts_as in _INFIX or atom.kind == LARGE or atom.acts_as == LARGE


def _is_minus(terms: Sequence[Term], index: int) -> bool:
    """Word processors' users type a dash for a minus."""
    if terms[index].atom.text not in "–·" or not 0 < index < len(terms) - 1:
        return False
    left, right = terms[index - 1].atom, terms[index + 1].atom
    return not (
        is_prose(terms[index - 1])
        or is_prose(terms[index + 1])
        or left.kind == right.kind == DIGIT
        or left.glyph.is_math
        or right.glyph.is_math
    )


def _continues_after_stop(terms: Sequence[Term], index: int, gap: float, tight: float, is_bracketed: bool) -> bool:
    stop, after = terms[index - 1].atom, terms[index]
    if stop.glyph.is_math and gap < COMMA_GAP:
        return True
    if is_prose(after):
        return gap < tight and stop.text != "." and (is_bracketed or gap > TOUCH_EM)
    if (
        index < 2
        or terms[index - 2].atom.text == "."
        or (is_prose(terms[index - 2]) and not (terms[index - 2].scripts or is_bracketed))
    ):
        return False
    is_beside_dots = after.atom.text in "…⋯" or terms[index - 2].atom.text in "…⋯"
    if stop.text == ".":
        return (gap < TOUCH_EM and not after.atom.kind == terms[index - 2].atom.kind == WORD) or is_beside_dots
    is_spaced_colon = stop.text == ":" and (stop.x0 - terms[index - 2].x1 > COLON_GAP * stop.size)
    return gap < AFTER_COMMA * tight or is_bracketed or is_beside_dots or stop.glyph.is_math or is_spaced_colon


def _takes_operand(terms: Sequence[Term], sign: int, operand: int) -> bool:
    """A word is an operand if the sign has a true one on its other side: "x = const", but not "the + sign"."""
    if not is_prose(terms[operand]):
        return True
    if operand < sign and LARGE in (terms[sign].atom.kind, terms[sign].atom.acts_as):
        return False
    text = terms[operand].atom.text
    other = 2 * sign - operand
    following = terms[operand + 1] if sign < operand < len(terms) - 1 else None
    if (
        following
        and len(text) >= NAME_LETTERS
        and text[1:].islower()
        and is_prose(following)
        and not terms[operand].scripts
    ):
        return False  # It starts a phrase.
    if (
        0 < operand < sign
        and len(text) > SHORT_WORD
        and text.islower()
        and is_prose(terms[operand - 1])
        and not terms[operand].scripts
        and terms[sign].atom.glyph.is_math
    ):
        return False  # It ends one.
    if text in SHORT_WORDS or terms[sign].atom.text in NOTE_MARKS:
        return False
    if not 0 <= other < len(terms):
        return operand < sign or bool(terms[operand].scripts) or _is_applied(terms, operand)
    left, right = sorted((sign, other))
    gap = (terms[right].atom.x0 - terms[left].x1) / terms[sign].atom.size
    if (terms[sign].atom.kind != RELATION and gap < TOUCH_EM) or terms[other].atom.text == "/":
        return False  # A sign before a number, or after a letter.
    if (
        terms[operand].scripts
        or _is_applied(terms, operand)
        or (len(text) == 1 and text not in "aAI")
        or (not text.islower() and not text.istitle())
    ):
        return True
    if is_prose(terms[other]):
        return (
            bool(terms[other].scripts)
            or _is_applied(terms, other)
            or not (text.islower() or terms[other].atom.text.islower())
        )
    return terms[other].atom.kind != PUNCTUATION and (
        operand > sign or terms[other].atom.kind != DIGIT or not text.islower()
    )


def _is_applied(terms: Sequence[Term], index: int) -> bool:
    following = terms[index + 1].atom if index + 1 < len(terms) else None
    return bool(
        following
        and following.kind in (OPENING, LETTER, BUILT)
        and following.x0 - terms[index].x1 < TIGHT * following.size
    )


def balance_of(terms: Sequence[Term]) -> int:
    return sum([(term.atom.text in "([{") - (term.atom.text in ")]}") for term in terms])


def _bracketed(terms: Sequence[Term], found: list[Stretch]) -> list[Stretch]:
    """Words between a formula's own brackets belong to it, as in {x : x is even}."""
    whole: list[Stretch] = []
    for start, end in found:
        if balance_of(terms[start:end]) < 0:
            for back in range(len(whole) - 1, max(len(whole) - 4, -1), -1):
                earlier, stop = whole[back]
                own = terms[earlier + (terms[earlier].atom.text in "([") : stop]
                if balance_of(own) > 0 and start - stop < MOST_BRACKETED_WORDS and evidence_of(terms[earlier:stop]):
                    start = earlier
                    del whole[back:]
                    break
        whole.append((start, end))
    return whole


def _trimmed(terms: Sequence[Term], start: int, end: int) -> Stretch | None:
    """Without the sentence's own punctuation and brackets."""
    while start < end:
        first, last = terms[start], terms[end - 1]
        balance = balance_of(terms[start:end])
        if (
            last.atom.kind == PUNCTUATION
            or last.atom.text == "?"
            or (last.atom.text == "’" and not last.atom.glyph.face.italic)
        ):
            end -= 1
        elif first.atom.kind == PUNCTUATION or (first.atom.text in "([" and balance > 0 and not first.atom.floats):
            start += 1
        elif (
            last.atom.text in ")]" and balance < 0 and not last.atom.floats and not last.scripts
        ) or last.atom.text in "([":
            end -= 1
        else:
            return start, end
    return None
