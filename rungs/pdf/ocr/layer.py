"""How well the OCR layer that a scan came with was read, judged by the shapes of its words."""

import re

from rungs.pdf.page import Line

_EDGES = "\"'‘’“”„«»()[]{}.,;:!?*•®™©†-–—"
_WELL_FORMED = re.compile(
    r"(?:[^\W\d_a-z]*[^\W\d_A-Z]*|[A-Z\d]+[a-z]{0,2}|(?:Ma?c|[a-z])[A-Z][a-z]*|[$€£§#]?[\d.,:]+(?:%|°?[a-zA-Z]{0,3})|[&=+])"
)
_JOINTS = re.compile(r"['’/.\-–—]+")
_LATIN_WITHOUT_VOWELS = re.compile(r"[B-DF-HJ-NP-TV-XZb-df-hj-np-tv-xz][b-df-hj-np-tv-xz]{3,}")
_RUN_TOGETHER = re.compile(r"[a-z]{19}")


def misread_share(lines: list[Line]) -> float:
    """The share of words that no one would write: letters mixed with signs, or capitals among small letters."""
    words = " ".join([line.text for line in lines]).split()
    odd = [word for word in words if not (word.isalpha() and word.islower() and len(word) < 4) and is_misread(word)]
    return len(odd) / max(len(words), 1)


def is_misread(word: str) -> bool:
    word = word.strip(_EDGES)
    if max(word, default="") >= "\u0590":
        return False
    if _LATIN_WITHOUT_VOWELS.fullmatch(word) or _RUN_TOGETHER.match(word):
        return True
    return not all(map(_WELL_FORMED.fullmatch, _JOINTS.split(word)))
