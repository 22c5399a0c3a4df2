"""Tell a word of prose from a variable, where both are set in the text's own fonts."""

import re

from rungs import latex
from rungs.pdf.math.atoms import BUILT, LETTER, WORD, Atom
from rungs.pdf.math.scripts import Term
from rungs.pdf.measures import SHORT_WORD

SHORT_WORDS = frozenset(re.findall(r"\w+", "if is of or in on to as at by be for and the all any not"))
"""Words that are not a product of variables, even in italic."""
NAMED_OPERATORS = latex.FUNCTIONS | {"mod"}
ONE_LETTER_WORDS = "aAIeEoOyY"
NOTE_MARKS = "↑↓√✓□■©*∗†‡§¶⋆∙⋄♯♭♮♣♠♡♢"
"""Signs that prose and tables use on their own."""


def is_variable(atom: Atom) -> bool:
    if atom.kind == WORD:
        text = atom.text
        return (
            (
                atom.glyph.face.italic
                and len(text) < SHORT_WORD
                and text.lower() not in SHORT_WORDS
                and not atom.glyph.face.mono
            )
            or text in latex.GREEK
            or (len(text) == 1 and atom.glyph.alphabet == "mathbf")
        )
    return atom.kind in (LETTER, BUILT)


def is_prose(term: Term) -> bool:
    """A word that nothing about it marks as mathematics."""
    atom = term.atom
    return atom.kind == WORD and atom.text not in NAMED_OPERATORS and not is_variable(atom)
