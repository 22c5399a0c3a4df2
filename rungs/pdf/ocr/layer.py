"""How well the OCR layer that a scan came with was read, judged by the shapes of its words."""

import re

from rungs.document.marking import unmarked
from rungs.pdf.measures import SHORT_WORD
from rungs.pdf.ocr.formulas import has_mathematics, mark_formulas
from rungs.pdf.ocr.need import OCR_FONT, POOR_LAYER, STAMPED
from rungs.pdf.page import Page

GIBBERISH, CARELESS = 0.07, 0.006
"""Shares of misread words, in a page and in a document. A good layer has 0.3% or less, but 5% on a page of diagrams."""
LEAST_MISREAD = 6
MOST, NOISE = 0.75, 0.015
"""A new reading must have this share of the layer's sound words, and may have this share more of odd ones."""

_EDGES = "\"'‘’“”„«»()[]{}.,;:!?*•®™©†-–—"
_WELL_FORMED = re.compile(
    r"(?:[^\W\d_a-z]*[^\W\d_A-Z]*|[A-Z\d]+[a-z]{0,2}"
    r"|(?:Ma?c|[a-z])[A-Z][a-z]*|[$€£§#]?[\d.,:]+(?:%|°?[a-zA-Z]{0,3})|[&=+])"
)
_PLAIN = re.compile(r"[A-Za-z](?:[a-z]{0,2}|[a-z]?[aeiouy][a-z]{0,14})[.,]?")
_ADDRESS = re.compile(r"://|www\.|\w@\w+\.\w")
_JOINTS = re.compile(r"['’/.\-–—]+")
_LATIN_WITHOUT_VOWELS = re.compile(r"[B-DF-HJ-NP-TV-XZb-df-hj-np-tv-xz][b-df-hj-np-tv-xz]{3,}")


def judge_layers(pages: list[Page]) -> None:
    """Ask for the pages with a poor layer to be read again. One program read them all, so its record counts too."""
    layered = [(page, _words(page)) for page in pages if page.has_ocr_layer and page.ocr_reason in (None, STAMPED)]
    counts = [(sum(map(is_misread, words)), len(words)) for _, words in layered]
    is_careless = sum(odd for odd, _ in counts) >= CARELESS * sum(count for _, count in counts)
    for (page, _), (odd, count) in zip(layered, counts, strict=True):
        if odd >= LEAST_MISREAD and (is_careless or odd >= GIBBERISH * count):
            page.ocr_reason = POOR_LAYER


def doubt_layer(page: Page) -> None:
    """Of a layer that is kept."""
    lines = [line for line in page.lines if line.font != OCR_FONT]
    for line in lines:
        if not has_mathematics(text := unmarked(line.text)) and (odd := list(filter(is_misread, text.split()))):
            page.doubt("ocr", f"The scan's own OCR may have misread: {', '.join(odd)}", line.box)
    mark_formulas(page, lines)


def is_improved_by(page: Page, words: list[str]) -> bool:
    """Whether a new reading has fewer misread words than the layer, and most of its real ones."""
    old, words = ([word for word in reading if any(map(str.isalnum, word))] for reading in (_words(page), words))
    sound = [sum(len(word) > SHORT_WORD and not is_misread(word) for word in reading) for reading in (old, words)]
    odd = [sum(map(is_misread, reading)) / max(len(reading), 1) for reading in (old, words)]
    return odd[1] <= odd[0] + NOISE and sound[1] >= MOST * sound[0]


def _words(page: Page) -> list[str]:
    """Outside formulas, which a second reading would not improve."""
    texts = [unmarked(line.text) for line in page.lines if "=" not in line.text]
    return " ".join(texts + [cell for table in page.tables for row in table.rows for cell in row]).split()


def is_misread(word: str) -> bool:
    """Whether no one would write it: letters mixed with signs, or capitals among small letters."""
    if _PLAIN.fullmatch(word):
        return False
    word = word.strip(_EDGES)
    if max(word, default="") >= "\u0590" or _ADDRESS.search(word):
        return False
    if _LATIN_WITHOUT_VOWELS.fullmatch(word):
        return True
    return not all(map(_WELL_FORMED.fullmatch, _JOINTS.split(word)))
