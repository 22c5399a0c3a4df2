"""The units that formulas are built from: a sign, a word, or a structure that has already been rebuilt."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from rungs import latex
from rungs.pdf.math import names
from rungs.pdf.math.tolerances import NEAR_EM, SAME_AXIS_EM, WORD_GAP_EM
from rungs.pdf.text.fonts import Face

UNKNOWN = "\ufffd"
AXIS = 0.25
"""Ems above the baseline at which fraction bars and the middles of tall signs lie."""
CELL_GAP = 0.8
"""Ems. A wider gap may part two cells of a table."""
SCRIPT = 0.88
"""Anything smaller than this share of its neighbour's size may be its script."""
KERNING = 1.8
"""Times WORD_GAP_EM: how far the letters of a word may overlap, as in "AV"."""

WORD, LETTER, DIGIT, SIGN, RELATION, OPERATOR, OPENING, CLOSING, BAR, PUNCTUATION = range(10)
LARGE, ACCENT, RADICAL, PIECE, BUILT, PROSE, NOTE, SPACE = range(10, 18)
"""A WORD is letters of a text font, a LETTER a variable, PROSE a sign that formulas seldom hold, and a NOTE a digit
of a footnote's mark."""
DELIMITERS = (OPENING, CLOSING, BAR)

_KINDS = {
    sign: kind
    for kind, signs in {
        PROSE: '-‐‑–—“”‘"@#$&§¶©®™•·_£€¥«»„¿¡',
        SIGN: "/!?%'’′″‴°\\" + UNKNOWN,
        ACCENT: [mark for mark in latex.ACCENTS if mark not in "→←↔_"],
        RELATION: [*latex.RELATIONS, names.NEGATION, names.MAPS_FROM, names.LEFT_HOOK, names.RIGHT_HOOK],
        OPERATOR: [*latex.OPERATORS, "*"],
        OPENING: latex.OPENING,
        CLOSING: latex.CLOSING,
        BAR: "|‖",
        PUNCTUATION: ".,;:",
        LARGE: latex.LARGE_OPERATORS,
        RADICAL: "√",
        PIECE: "⎛⎜⎝⎞⎟⎠⎡⎢⎣⎤⎥⎦⎧⎨⎩⎪⎫⎬⎭⏐⌠⎮⌡⎷\ue003\ue004\ue005\ue006\ue007",
        DIGIT: "0123456789",
    }.items()
    for sign in signs
}


def kind_of(text: str, is_variable: bool) -> int:
    if (kind := _KINDS.get(text)) is not None:
        return kind
    if text.isspace() or not text:
        return SPACE
    if text.isalpha() and text not in "ℵℜℑ":
        return LETTER if is_variable else WORD
    return SIGN if text in latex.SYMBOLS or "\u2190" <= text <= "\u2aff" else PROSE


class Glyph(Struct, eq=False, gc=False):
    """One glyph of a font, measured in ems from its origin with y downwards."""

    text: str
    kind: int
    face: Face
    alphabet: str
    """The LaTeX alphabet that it is set in: "" for italic, "mathrm" for upright."""
    is_math: bool
    """From a font made for formulas."""
    is_corrected: bool
    """MuPDF reads it as something else, or at another size."""
    floats: bool
    """Placed by its middle, not by its baseline."""
    is_scalable: bool
    """From a font of signs that has no larger sizes of them."""
    left: float
    top: float
    right: float
    bottom: float


Placed = tuple[Glyph, float, float, float, float]
"""A glyph with its left edge, right edge, baseline and size."""


class Atom(Struct, eq=False, gc=False):
    text: str
    """Its characters, or its LaTeX once it is BUILT."""
    kind: int
    x0: float
    x1: float
    top: float
    bottom: float
    axis: float
    size: float
    first: int
    last: int
    """With `first`, its place in the order of drawing."""
    glyph: Glyph
    """The first of its glyphs."""
    placed: Sequence[Placed]
    floats: bool = False
    is_spaced: bool = False
    """A space was drawn before it."""
    ends_word: bool = False
    """A space was drawn after it."""
    is_used: bool = False
    is_doubtful: bool = False
    takes_limits: bool = False
    acts_as: int = -1
    """The kind that a BUILT atom is spaced as, where that matters."""

    @property
    def middle(self) -> float:
        return (self.x0 + self.x1) / 2

    @property
    def level(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def baseline(self) -> float:
        return self.axis + AXIS * self.size


def atoms_of(glyphs: Sequence[Placed]) -> list[Atom]:
    """In the order of drawing, with the letters of each word together. This runs for every glyph of the page."""
    atoms: list[Atom] = []
    count, start, is_spaced = len(glyphs), 0, False
    while start < count:
        glyph, x0, x1, baseline, size = glyphs[start]
        kind, end = glyph.kind, start + 1
        if kind == SPACE:
            if atoms and abs(x0 - atoms[-1].x1) < NEAR_EM * size:
                atoms[-1].ends_word = True
            start, is_spaced = end, True
            continue
        text, top, bottom = glyph.text, glyph.top, glyph.bottom
        if kind == WORD:
            face, reach = glyph.face, WORD_GAP_EM * size
            while end < count:
                other, left, right, level, height = glyphs[end]
                if other.kind or other.face is not face or level != baseline or height != size:
                    break
                if not -KERNING * reach < left - x1 < reach:
                    break
                text += other.text
                x1, end = right, end + 1
                if other.top < top:
                    top = other.top
                if other.bottom > bottom:
                    bottom = other.bottom
        elif kind == LETTER:
            x1 = max(x1, x0 + glyph.right * size)  # TeX leaves room for what an italic letter leans over.
        elif kind == ACCENT:
            x0, x1 = x0 + glyph.left * size, x0 + glyph.right * size
        top, bottom, floats = baseline + top * size, baseline + bottom * size, glyph.floats
        axis, order = (top + bottom) / 2 if floats else baseline - AXIS * size, len(atoms)
        placed = glyphs[start:end]
        atoms.append(Atom(text, kind, x0, x1, top, bottom, axis, size, order, order, glyph, placed, floats, is_spaced))
        start, is_spaced = end, False
    return atoms


def letters_of(word: Atom) -> Iterator[Atom]:
    for placed in word.placed:
        (letter,) = atoms_of([placed])
        letter.first, letter.last = word.first, word.last
        letter.is_spaced = word.is_spaced and placed is word.placed[0]
        yield letter


def combined(text: str, kind: int, parts: Sequence[Atom], like: Atom) -> Atom:
    """One atom in the place of several. It stands on the line as `like` does."""
    for part in parts:
        part.is_used = True
    return Atom(
        text,
        kind,
        min([part.x0 for part in parts]),
        max([part.x1 for part in parts]),
        min([part.top for part in parts]),
        max([part.bottom for part in parts]),
        like.axis,
        like.size,
        min([part.first for part in parts]),
        max([part.last for part in parts]),
        like.glyph,
        [placed for part in parts for placed in part.placed],
        like.floats,
        min(parts, key=lambda part: part.first).is_spaced,
        is_doubtful=any(part.is_doubtful for part in parts),
    )


def extent(atoms: Sequence[Atom]) -> tuple[float, float]:
    return min([atom.x0 for atom in atoms]), max([atom.x1 for atom in atoms])


def is_level(atom: Atom, axis: float, size: float) -> bool:
    """Whether it stands on the line with that axis."""
    slack = SAME_AXIS_EM * size
    if atom.floats and atom.kind != BUILT:
        slack = max(slack, (0.1 if atom.glyph.is_math else 0.2) * (atom.bottom - atom.top))
    return -slack < atom.axis - axis < slack
