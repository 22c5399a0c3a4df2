"""Signs that are drawn as several glyphs: tall brackets, long arrows, negated relations, dots, accented words."""

import unicodedata
from collections.abc import Sequence
from itertools import pairwise

from rungs import latex
from rungs.pdf.math import names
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
    PIECE,
    PROSE,
    RADICAL,
    RELATION,
    SIGN,
    UNKNOWN,
    WORD,
    Atom,
    combined,
    kind_of,
)
from rungs.pdf.math.tolerances import OTHER_ROW_EM, SAME_PLACE, SPACE_EM, TOUCH_EM, WORD_GAP_EM

_WHOLES = {
    "⎨": "{",
    "⎬": "}",
    "⎡⎣": "[",
    "⎤⎦": "]",
    "⎛": "(",
    "⎝": "(",
    "⎞": ")",
    "⎠": ")",
    "⎡": "⌈",
    "⎣": "⌊",
    "⎤": "⌉",
    "⎦": "⌋",
    "⎧⎩": "{",
    "⎫⎭": "}",
    **{sign: sign for sign in "()[]{}"},
    "⎷": "√",
    "⌠": "∫",
    "‖": "‖",
    names.DOUBLE_BAR_PIECE: "‖",
} | dict.fromkeys("|⏐⎢⎥⎜⎟⎪", "|")
"""By the pieces that a stack holds, the most telling first."""
_BRACE_PIECES = (names.BRACE_TIP_UP, names.BRACE_TIP_DOWN, names.BRACE_MIDDLE)
_OVERLAID = {
    "−→": "⟶",
    "−⟶": "⟶",
    "−−": "−",
    "←−": "⟵",
    "⟵−": "⟵",
    "←→": "⟷",
    "⟵→": "⟷",
    "=⇒": "⟹",
    "⇐=": "⟸",
    "⇐⇒": "⟺",
    "|=": "⊨",
    "∼=": "≅",
    ".=": "≐",
    "∈/": "∉",
    "/∈": "∉",
    "=/": "≠",
    "/=": "≠",
    "¯h": "ℏ",
    "ℏh": "ℏ",
    "0/": "∅",
    "/0": "∅",
    "c◯": "©",
    "R◯": "®",
    "◯c": "©",
    "▷◁": "⋈",
    "⇀↽": "⇌",
    "↽⇀": "⇌",
    names.MAPS_FROM + "→": "↦",
    names.MAPS_FROM + "−": "↦",
    "↦→": "⟼",
    names.LEFT_HOOK + "→": "↪",
    names.RIGHT_HOOK + "→": "↪",
    "←" + names.RIGHT_HOOK: "↩",
}
_FIRST_PARTS = {pair[0] for pair in _OVERLAID} | {names.NEGATION, ".", "⋅", "·"}
_SPANISH_NAMES = {"lím": "lim", "máx": "max", "mín": "min", "ínf": "inf"}
"""Spanish LaTeX prints \\lim and its kin with accents."""
_LEADER = ". . ."
"""Three of the many dots that lead to a page number."""
_OPEN_STACKS = 60
"""More tall delimiters than this never stand side by side."""
_OVERLAP = 0.1
"""Ems. TeX joins the parts of an arrow by 0.17, and kerning stays under this."""
ENLARGED = 1.12
"""Times the size of the text beside it. A larger sign was enlarged to be tall."""
BRACE_TIPS = 4
"""Two at its ends, and two that make its middle."""
OVERLAID_GAP = 0.4
"""Ems. The slash that negates a relation has no width, and stands up to this far from it."""
DOT_STEP = 0.75
"""Ems from one dot of an ellipsis to the next, at the most."""
DOT_DROP = 0.6
"""The same downwards, for vertical and diagonal dots."""
ACCENT_RISE = 0.35
"""Ems. TeX lifts a text accent by less than this, over a capital."""
_COMBINING = {
    mark: next(c for c in latex.ACCENTS if latex.ACCENTS[c] == command) for mark, command in latex.ACCENTS.items()
} | {"¸": "\u0327"}


def with_compounds(atoms: list[Atom]) -> list[Atom]:
    """Still in the order of drawing."""
    atoms = _with_stacks(_with_braces(atoms))
    _resize_enlarged(atoms)
    whole: list[Atom] = []
    for atom in atoms:
        if whole and (whole[-1].text in _FIRST_PARTS or atom.text == names.NEGATION):
            atom = _overlaid(whole, atom) or _dots(whole, atom) or atom
        elif whole and atom.kind == WORD and whole[-1].text in _COMBINING:
            atom = _accented_word(whole, atom) or atom
        whole.append(atom)
    return whole


def _resize_enlarged(atoms: list[Atom]) -> None:
    """Word processors make a tall sign by enlarging its font. Give it the size of the text beside it."""
    for index, atom in enumerate(atoms):
        if (atom.kind in DELIMITERS or atom.kind in (LARGE, RADICAL) or atom.text == UNKNOWN) and (
            atom.glyph.is_scalable or (atom.glyph.floats and not atom.glyph.is_math)
        ):
            near = atoms[max(index - 25, 0) : index + 25]
            size = max(
                [
                    other.size
                    for other in near
                    if other.kind in (WORD, LETTER, DIGIT) and abs(other.level - atom.level) < 2 * atom.size
                ],
                default=atom.size,
            )
            if atom.size > ENLARGED * size:
                atom.size, atom.floats, atom.axis = size, True, atom.level


def _with_stacks(atoms: list[Atom]) -> list[Atom]:
    # OpenType fonts may call each piece of a bracket by the name of the whole.
    named_alike = [
        atom
        for pair in pairwise(atoms)
        if pair[0].kind in (OPENING, CLOSING) or pair[1].kind in (OPENING, CLOSING)
        if abs(pair[0].x0 - pair[1].x0) < SAME_PLACE < abs(pair[0].top - pair[1].top)
        for atom in pair
        if atom.kind in (OPENING, CLOSING)
    ]
    pieces = sorted(
        [*[atom for atom in atoms if atom.kind in (PIECE, BAR)], *dict.fromkeys(named_alike)], key=lambda atom: atom.top
    )
    stacks: list[list[Atom]] = []
    for piece in pieces:
        for stack in stacks[:-_OPEN_STACKS:-1]:
            above = stack[-1]
            slack = (0.01 if piece.kind == BAR else 0.15) * piece.size
            if abs(above.x0 - piece.x0) < TOUCH_EM * piece.size and above.top < piece.top < above.bottom + slack:
                stack.append(piece)
                break
        else:
            stacks.append([piece])
    wholes = [_stacked(stack) for stack in stacks if len(stack) > 1 or stack[0].kind == PIECE]
    return _replaced(atoms, wholes)


def _stacked(stack: list[Atom]) -> Atom:
    held = {piece.text for piece in stack}
    text = next((whole for pieces, whole in _WHOLES.items() if held.issuperset(pieces)), UNKNOWN)
    whole = combined(text, kind_of(text, False), stack, stack[0])
    whole.axis, whole.floats, whole.takes_limits = whole.level, True, whole.kind == LARGE
    return whole


def _with_braces(atoms: list[Atom]) -> list[Atom]:
    """A brace above or below has four tips in TeX's fonts, and its first tip says which way it opens."""
    braces: list[list[Atom]] = []
    for piece in [atom for atom in atoms if atom.text in _BRACE_PIECES]:
        last = braces[-1] if braces else []
        tips = sum(part.text != names.BRACE_MIDDLE for part in last)
        if (
            last
            and tips < BRACE_TIPS
            and piece.first == last[-1].first + 1
            and abs(piece.baseline - last[0].baseline) < piece.size
        ):
            last.append(piece)
        else:
            braces.append([piece])
    wholes = [
        combined("⏟" if brace[0].text == names.BRACE_TIP_UP else "⏞", ACCENT, brace, brace[0]) for brace in braces
    ]
    return _replaced(atoms, wholes)


def _replaced(atoms: list[Atom], wholes: list[Atom]) -> list[Atom]:
    if not wholes:
        return atoms
    return sorted([atom for atom in atoms if not atom.is_used] + wholes, key=lambda atom: atom.first)


def _overlaid(before: list[Atom], atom: Atom) -> Atom | None:
    last = before[-1]
    if (
        abs(last.axis - atom.axis) > OTHER_ROW_EM * atom.size
        or not last.x0 - atom.size < atom.x0 < last.x1 + OVERLAID_GAP * atom.size
    ):
        return None
    if names.NEGATION in (last.text, atom.text):
        sign = atom if last.text == names.NEGATION else last
        if sign is last and (last.kind != RELATION or atom.x0 > last.x1 + TOUCH_EM * atom.size):
            return None
        return _negated(sign, [before.pop(), atom])
    text = _OVERLAID.get(last.text + atom.text)
    touches = atom.x0 < last.x1 - (SPACE_EM if text == "∅" else _OVERLAP) * atom.size or last.text == names.MAPS_FROM
    if not text or not touches or (last.text not in "∼.⇀↽cR◯" and abs(last.axis - atom.axis) > TOUCH_EM * atom.size):
        return None
    return combined(text, kind_of(text, True), [before.pop(), atom], atom)


def _negated(sign: Atom, parts: Sequence[Atom]) -> Atom:
    text = unicodedata.normalize("NFC", {"|": "∣", "‖": "∥"}.get(sign.text, sign.text) + names.NEGATION)
    if text in latex.SYMBOLS:
        return combined(text, RELATION, parts, sign)
    negated = combined(latex.joined([r"\not", latex.symbols(sign.text)]), BUILT, parts, sign)
    negated.acts_as = RELATION
    return negated


def _dots(before: list[Atom], third: Atom) -> Atom | None:
    if len(before) < 2 or third.text not in (".", "⋅", "·") or not before[-2].text == before[-1].text == third.text:
        return None
    first, second, size = before[-2], before[-1], third.size
    across, down = second.x0 - first.x0, second.axis - first.axis
    is_even = (
        abs(third.x0 - second.x0 - across) < TOUCH_EM * size and abs(third.axis - second.axis - down) < TOUCH_EM * size
    )
    if not is_even or not -TOUCH_EM * size < across < DOT_STEP * size or not -TOUCH_EM * size < down < DOT_DROP * size:
        return None
    text = ("…" if third.text == "." else "⋯") if down < TOUCH_EM * size else "⋮" if across < TOUCH_EM * size else "⋱"
    del before[-2:]
    dots = combined(text, SIGN, [first, second, third], third)
    if before and before[-1].text in (text, _LEADER) and first.x0 - before[-1].x1 < size:
        before[-1].text = dots.text = _LEADER
        before[-1].kind = dots.kind = PROSE
    elif text == "⋱":
        dots.axis = third.axis + 0.1 * size
    return dots


def _accented_word(before: list[Atom], word: Atom) -> Atom | None:
    """TeX draws é as an accent and then a letter of the same font. In a formula their fonts differ."""
    accent = before[-1]
    letter = unicodedata.normalize("NFC", word.text[0].replace("ı", "i") + _COMBINING[accent.text])
    if accent.glyph.face is not word.glyph.face or len(letter) > 1 or not word.x0 < accent.middle < word.placed[0][2]:
        return None
    is_joined = len(before) > 1 and before[-2].kind == WORD and abs(word.x0 - before[-2].x1) < WORD_GAP_EM * word.size
    if abs(accent.axis - word.axis) > ACCENT_RISE * word.size or (
        word.glyph.face.bold and len(word.text) == 1 and not is_joined
    ):
        return None
    parts, text = [before.pop(), word], letter + word.text[1:]
    if is_joined:
        text = before[-1].text + text
        parts.insert(0, before.pop())
    return combined(_SPANISH_NAMES.get(text, text), WORD, parts, word)
