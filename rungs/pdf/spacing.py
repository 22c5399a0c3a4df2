"""Take out the spaces that are not between words: after a ligature, and between widely set letters."""

import re
from collections.abc import Callable
from itertools import pairwise

import pymupdf
from pymupdf import mupdf

from rungs.pdf.lines import read_lines
from rungs.pdf.page import Page, Word
from rungs.pdf.textpage import text_page

_FIVE_APART = re.compile(r" [^\W\d] [^\W\d] [^\W\d] [^\W\d]\b")
_TWO_APART = re.compile(r"\b\w \w\b")


def mend_spaces(source: pymupdf.Page, page: Page, text: str, words: Callable[[], list[Word]]) -> None:
    """`text` is that of all the page's lines, in which a fault is cheap to look for."""
    if "fi " in text or "fl " in text:
        _close_up_ligatures(page, words())
    if _FIVE_APART.search(text):
        _close_up_letters(source, page)


def _close_up_ligatures(page: Page, words: list[Word]) -> None:
    """Some typesetters pad a ligature with a space, and then draw the next letter over it."""
    for (_, top, end, bottom, head), (start, _, _, _, tail) in pairwise(words):
        if head.endswith(("fi", "fl")) and abs(start - end) < 0.08 * (bottom - top):
            for line in page.lines:
                if top < (line.y0 + line.y1) / 2 < bottom:
                    line.text = line.text.replace(f"{head} {tail}", head + tail)
                    for span in line.spans:
                        span.text = span.text.replace(f"{head} {tail}", head + tail)


def _close_up_letters(source: pymupdf.Page, page: Page) -> None:
    """MuPDF puts a space in every wide gap. Where the page draws its spaces itself, those are the true ones."""
    blocks = text_page(source, page.turn, mupdf.FZ_STEXT_CLIP | mupdf.FZ_STEXT_INHIBIT_SPACES).extractDICT()["blocks"]
    as_drawn = read_lines(blocks)
    text = "".join([line.text for line in as_drawn])
    if text.count(" ") < len(text) / 20:
        return
    by_letters = {(line.text.replace(" ", ""), round(line.y1)): line for line in as_drawn}
    for line in page.lines:
        twin = by_letters.get((line.text.replace(" ", ""), round(line.y1)))
        if twin and _TWO_APART.search(line.text) and max(map(len, twin.text.split())) < 25:
            line.text, line.spans = twin.text, twin.spans
