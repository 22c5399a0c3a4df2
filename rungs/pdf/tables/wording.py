"""What the text of a cell or a line looks like, and how the lines of one cell read together."""

import re

from rungs.pdf.page import Line

_NUMBER = re.compile(r"[-–−+±<>≤≥~$€£¥(\[ ]*[.,]?\d[-–−+±\d.,:/%‰$€£()\[\]*†‡ \xa0]*")
_BULLET = re.compile(r"[•◦▪▫■□●○‣⁃∙·►▶➢➤❖◆♦\ue000-\uf8ff\ufffd]")
_MARKER = re.compile(_BULLET.pattern + r"|[-–—*o]|\(?(?:\d{1,3}|[a-zA-Zа-я]|[ivxIVX]{1,5})[.)]|\[[\w+ -]{1,20}\]")
_CAPTION = re.compile(
    r"(?:(?:appendix|annex|supplementary) )?"
    r"(?:table(?:au)?|tabell[ea]?|tab(?:el)?[al]|tabulka|tab\.|cuadro|quadro|exhibit|таблиц[ая]|πίνακας|表|표)"
    r"\s*(?:[A-Z]{0,3}[-–.]?\s?\d|[IVX]+\b|[A-Z][.:])",
    re.I,
)
_FIGURE = re.compile(
    r"(?:fig(?:ur[ea]?|\.)|abb(?:ildung|\.)|chart|рис(?:унок|\.)|图|図|algorithm|listing)\s*[A-Z]?[-.]?\d", re.I
)
_NOTE = re.compile(r"(?:notes?|sources?|quelle|fuente|источник|примечание)\s*[:.]|[*†‡]+\s?\w", re.I)
_UNSPACED = re.compile(r"[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")

is_number = _NUMBER.fullmatch
is_bullet = _BULLET.fullmatch
is_marker = _MARKER.fullmatch
is_caption = _CAPTION.match
is_figure_caption = _FIGURE.match
is_note = _NOTE.match


def is_heading(line: Line, text_size: float) -> bool:
    """Tagged as one, or a clear step larger than the text around it."""
    return line.size > 1.18 * text_size or (line.tag[:1] == "H" and len(line.tag) <= 2)


def cell_text(pieces: list[Line]) -> str:
    """A hyphen at a line's end is kept, as a cell gives too little to tell whether it belongs to the word."""
    text = pieces[0].text
    for piece in pieces[1:]:
        broken = text[-1] == "-" and text[-2:-1].isalnum()
        unspaced = _UNSPACED.match(text[-1]) and _UNSPACED.match(piece.text)
        text += piece.text if broken or unspaced else " " + piece.text
    return " ".join(text.split())
