"""How a caption opens: a word, a number, and perhaps a mark and a title."""

import re

from rungs.lexicon import CAPTION_KINDS, CaptionKind
from rungs.pdf.page import Line

_SPELLINGS = sorted(
    {form for word in CAPTION_KINDS for form in (word.capitalize(), word.upper())}, key=lambda form: (-len(form), form)
)
_INITIALS = {spelling[0] for spelling in _SPELLINGS}
_OPENINGS = {spelling[:3] for spelling in _SPELLINGS} | {spelling[0] for spelling in _SPELLINGS if len(spelling) < 3}
NUMBER = r"(?:[A-Z]{1,3}[-–.]?)?\d{1,3}(?:[-–‑.]\d{1,3}){0,3}[a-zA-Z]?|[IVXL]{1,6}|[A-Z]"
CAPTION = re.compile(
    rf"(?P<word>{'|'.join(_SPELLINGS)})(?:\.\s*|\s+|(?=\d))(?P<number>{NUMBER})(?![0-9A-Za-z]|[-–.]\d)"
    r"\s*(?P<mark>[:：.|–—-]+)?\s*(?P<title>.*)"
)
LEADER = re.compile(r"\. ?\. ?\. ?\.|……|···")


def kind_of(word: str) -> CaptionKind:
    return CAPTION_KINDS.get(word.lower(), "figure")


def caption_start(text: str) -> re.Match[str] | None:
    """The pattern has many words to try, so the first letters are looked up before it."""
    return CAPTION.match(text) if text[:3] in _OPENINGS or text[:1] in _OPENINGS else None


def caption_starts(lines: list[Line]) -> list[tuple[int, re.Match[str]]]:
    """The lines that open as a caption does, by their index."""
    return [
        (index, match)
        for index, line in enumerate(lines)
        if line.text[0] in _INITIALS and (match := caption_start(line.text))
    ]
