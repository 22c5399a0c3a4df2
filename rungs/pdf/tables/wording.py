"""What the text of a cell or a line looks like, and how the lines of one cell read together."""

import re
from itertools import pairwise

from rungs.document.marking import CLOSE, MATH, SUB, SUP
from rungs.lexicon import BULLETS
from rungs.pdf.lines.addresses import has_address
from rungs.pdf.lines.captions import caption_start, kind_of
from rungs.pdf.lines.characters import is_unspaced
from rungs.pdf.lines.hyphens import HYPHENS
from rungs.pdf.page import Line
from rungs.pdf.tables.thresholds import HEADING_SIZE

BREAK = "\n"
"""A line's end that may be within a word, kept until the whole document's spelling can say."""

LINKING_WORDS = (" and", " or", " of", " the", " for", " to", " in", " with", " by")
"""A line that ends in one goes on in the next."""

_NUMBER = (
    r"[-–−+±<>≤≥~∼≈△▲$€£¥(\[ ]*[.,]?\d(?:[-–−+±×\d.,:/%‰°◦$€£()\[\]*∗†‡ \xa0]|[eE][-−+]?\d)* ?(?:["
    + SUP
    + SUB
    + r"]\S+ ?)*"
)
_NUMBER_IN_LATEX = rf"{MATH}[-+<>(]*(?:\\[a-z]+\W?)?\{{?\.?\d[^={CLOSE}]*{CLOSE}[%)*]*"
_NIL = r"[-–—−†‡#*.…]{1,3}|[nN][./]?[aA]\.?|\([A-Z]{1,2}\)"
_BULLET = rf"[{BULLETS}\ue000-\uf8ff\ufffd]"

is_number = re.compile(f"{_NUMBER}|{_NUMBER_IN_LATEX}").fullmatch
is_figure = re.compile(rf"{_NUMBER}(?:[a-zA-Zµ°]{{1,5}})?|{_NIL}|{_NUMBER_IN_LATEX}").fullmatch
"""A number, perhaps with a unit, or a sign that stands for a missing one."""
is_year = re.compile(r"(?:19|20)\d\d(?:\D.*)?").fullmatch
is_bullet = re.compile(_BULLET).fullmatch
starts_with_bullet = re.compile(_BULLET + " ").match
is_marker = re.compile(
    _BULLET + r"|[-–—*o]|\(?(?:(?:FN)?\d{1,3}|[a-zA-Zа-я]|[ivxIVX]{1,5})[.)]|\[[\w+ -]{1,20}\]"
).fullmatch
is_note = re.compile(r"(?:notes?|sources?|quelle|fuente|источник|примечание)\s*[:.]|[*†‡]+\s?\w", re.I).match
is_typed_rule = re.compile(r"[-_=─━═—+| ]{8,}").fullmatch


def is_amount(text: str) -> bool:
    """A figure that is no year, as years head columns."""
    return bool(is_figure(text)) and not is_year(text)


def caption_kind(text: str) -> str | None:
    """What the line is the caption of: a "table", a "figure" and so on. "Table 3 shows" opens a sentence."""
    match = caption_start(text)
    if not match or (not match["mark"] and match["title"][:1].islower() and match["title"][1:2].islower()):
        return None
    return "table" if match["word"].lower() == "exhibit" else kind_of(match["word"])


def has_leader(text: str) -> bool:
    return "...." in text or ". . . ." in text or "……" in text


def is_heading(line: Line, text_size: float) -> bool:
    """Tagged as one, or a clear step larger than the text around it."""
    return line.size > HEADING_SIZE * text_size or bool(line.tag)


def cell_text(pieces: list[Line]) -> str:
    text = pieces[0].text
    for above, piece in pairwise(pieces):
        is_hyphenated = text[-1] in HYPHENS + "\xad" and text[-2:-1].isalnum()
        if is_hyphenated or (piece.y0 > above.y0 + above.size / 2 and (_may_be_cut(above, piece) or has_address(text))):
            text += BREAK
        elif not (is_unspaced(text[-1]) and is_unspaced(piece.text[0])):
            text += " "
        text += piece.text
    return re.sub("  +", " ", text) if "  " in text else text


def caption_text(lines: list[Line]) -> str:
    return re.sub(f"(?<=[{HYPHENS}\xad]){BREAK}", "", cell_text(lines)).replace(BREAK, " ")


def _may_be_cut(above: Line, below: Line) -> bool:
    return above.text.isalpha() and below.text[0].islower() and below.x1 < above.x1 + above.size
