"""Formulas on scans. OCR knows none of their signs and loses their layout, so they are marked, never trusted."""

import re

from rungs.document.boxes import hull
from rungs.document.doubts import flagged
from rungs.document.marking import unmarked
from rungs.pdf.page import Line, Page

FLAG = "formula not read"
_OPERATOR = re.compile(r"[=≤≥≠≈≡∑∫√±∞∈]|(?<=[\w)] )[<>+×](?= [\w(])")
_VARIABLE = re.compile(r"(?<![^\W\d_])(?<!['’])[^\W\d_]{1,2}(?![^\W\d_])|[(){}\[\]^]")
_WORD = re.compile(r"\b(?!sin|cos|tan|log|exp|lim|max|min|mod|det)(?:[^\W\d_][^\W\d_A-Z]{2,}|[A-Z]{4,})\b")
_INLINE = re.compile(
    r"(?<![\w'’])[^\W\d_](?:\(\w{1,3}\))?\s?[=≤≥≠<>]\s?[-–—(]?(?:[^\W\d_]\b|\d+[^\W\d_]\b|\d+\s?[-+/^*])"
)
_EQUATION = re.compile(r"[^\W\d_]\w?(?:\(.{1,8}\))?\s?=")
# OCR reads the 0 and the 5 of "0V" and "5V" as letters.
_QUANTITY = re.compile(
    r"(?<![\w.])(?:\d[\d.,]*\s?(?:%|°\s?[CF]?|[pnuµμmckMG]?(?:Hz|Pa|Ω|[VAW])|[pnuµμmck][FHsgmlL]|dB|K)|[OS]V)(?![\w(])"
)
_UNKNOWN_OPERAND = re.compile(r"[∑∫√^]|[=≤≥≠≈<>+×*/]\s?[-–—(]?\s?\d*[^\W\d_]")
_SETTING = re.compile(r"=\s?[“\"][^\W\d_]{2}")
STACKED_EM = 1 / 3
"""A numerator or a limit stands closer than this above or below its formula."""
LIMIT = 5
"""Characters. An equation as short as i=1, close under another, is the limit of a sum."""
WORDY = 0.3
"""The share of a line's characters in words above which it is a sentence, with at most a formula in it."""
OVERHANG_EM = 3
"""How far a numerator may reach past the end of the row that was read."""


def is_formula(text: str) -> bool:
    return bool(_OPERATOR.search(text) and _VARIABLE.search(text)) and not _is_wordy(text)


def has_mathematics(text: str) -> bool:
    return is_formula(text) or bool(_INLINE.search(text))


def mark_formulas(page: Page, read: list[Line]) -> None:
    """Among those of the page's lines that were `read` by OCR. A displayed formula's pieces become one line."""
    left = {id(line) for line in read}
    for line in [line for line in page.lines if id(line) in left and has_mathematics(unmarked(line.text))]:
        if id(line) not in left:
            continue
        if _states_values(unmarked(line.text)):
            page.doubt("ocr", "This line is on a scan, so a sign such as ± or ≤ may be misread.", line.box)
            continue
        if not is_formula(unmarked(line.text)) or _is_in_sentence(line, page.lines):
            page.doubt("formula", "A formula in this line is on a scan, so its signs may be misread.", line.box)
            continue
        pieces = _pieces(line, [other for other in page.lines if id(other) in left])
        left -= set(map(id, pieces))
        page.lines = [other for other in page.lines if other is line or not any(other is one for one in pieces)]
        line.x0, line.y0, line.x1, line.y1 = hull([piece.box for piece in pieces])
        line.text, line.spans = flagged(FLAG, " ".join(unmarked(piece.text) for piece in pieces)), ()
        page.doubt("formula", "This formula is on a scan, so it was not read.", line.box)


def _states_values(text: str) -> bool:
    """As in "Vcc = 5V ± 10%": the signs lead only to quantities or quoted words, so it reads as well as prose."""
    rest, quantities = _QUANTITY.subn("0", text)
    return bool(quantities or _SETTING.search(text)) and not _UNKNOWN_OPERAND.search(rest)


def _pieces(formula: Line, lines: list[Line]) -> list[Line]:
    """Itself, and the lines that touch it or each other, in the order given."""
    found = [formula]
    for known in found:
        found += [line for line in lines if not any(line is one for one in found) and _is_piece(line, known)]
    return [line for line in lines if any(line is one for one in found)]


def _is_wordy(text: str) -> bool:
    words = _WORD.findall(text)
    # OCR runs an equation's letters together, into what looks like a word or two.
    if _EQUATION.match(text) and len(words) <= 2 and not any(f" {word} " in text for word in words):
        return False
    return sum(map(len, words)) > WORDY * len(text.replace(" ", ""))


def _is_level(one: Line, other: Line) -> bool:
    return abs(one.y1 - other.y1) < one.size / 2 and max(one.x0 - other.x1, other.x0 - one.x1) < one.size


def _is_in_sentence(line: Line, lines: list[Line]) -> bool:
    return any(other is not line and _is_level(line, other) and _is_wordy(other.text) for other in lines)


def _is_piece(piece: Line, formula: Line) -> bool:
    """A numerator, a limit or the rest of the row."""
    if _is_wordy(piece.text):
        return False
    is_close = max(piece.y0 - formula.y1, formula.y0 - piece.y1) < STACKED_EM * formula.size
    is_within = piece.x0 > formula.x0 - formula.size and piece.x1 < formula.x1 + OVERHANG_EM * formula.size
    return _is_level(formula, piece) or (
        is_close and is_within and is_formula(formula.text) and ("=" not in piece.text or len(piece.text) <= LIMIT)
    )
