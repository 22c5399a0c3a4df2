"""The steps for a page that may hold mathematics."""

from collections.abc import Callable
from functools import cache, lru_cache

import pymupdf

from rungs.pdf.math.atoms import AXIS
from rungs.pdf.math.drawn import drawn_on, take_out
from rungs.pdf.math.finding import find_formulas
from rungs.pdf.math.fonts import Fonts
from rungs.pdf.math.glyphs import read_glyphs
from rungs.pdf.math.replacing import replace_lines
from rungs.pdf.math.rows import Row
from rungs.pdf.page import Page, Word
from rungs.pdf.text.bidi import RIGHT_TO_LEFT
from rungs.reading import Box

MOST_GLYPHS = 40_000
"""A page with more is a map or a plot drawn in letters."""


@lru_cache(maxsize=1)
def _fonts_of(_document: pymupdf.Document) -> Fonts:
    return Fonts()


def read_glyph_by_glyph(source: pymupdf.Page, page: Page, words: Callable[[], list[Word]]) -> Callable[[], list[Word]]:
    glyphs, masks = read_glyphs(source, page.turn, _fonts_of(source.parent))
    if page.hidden:
        glyphs = [
            placed
            for placed in glyphs
            if not _is_in((placed[1] + placed[2]) / 2, placed[3] - AXIS * placed[4], page.hidden)
        ]
    if not 0 < len(glyphs) < MOST_GLYPHS:
        return words
    drawn = drawn_on(page, masks)
    before = drawn.boxes()
    settings, displays = find_formulas(glyphs, drawn)
    if page.hidden or RIGHT_TO_LEFT.search("".join([line.text for line in page.lines])):
        settings = [setting for setting in settings if not _must_stay(setting.row, page)]
        kept = set(settings)
        displays = [display for display in displays if kept.issuperset(display.settings)]
    if not settings:
        return words
    dropped, added = replace_lines(page, settings, displays)
    take_out(page, before - drawn.boxes())
    page.unmapped = sum([line.text.count("\ufffd") for line in page.lines])

    @cache
    def new_words() -> list[Word]:
        boxes = [line.box for line in dropped]
        return added + [word for word in words() if not _is_in((word[0] + word[2]) / 2, (word[1] + word[3]) / 2, boxes)]

    return new_words


def _must_stay(row: Row, page: Page) -> bool:
    """The page's own lines have right-to-left words in order, and know what shows where hidden text lies."""
    if any(top < row.axis < bottom and x0 < row.x1 and row.x0 < x1 for x0, top, x1, bottom in page.hidden):
        return True
    return any(atom.text > "\u058f" and RIGHT_TO_LEFT.match(atom.text) for atom in row.atoms)


def _is_in(x: float, y: float, boxes: list[Box]) -> bool:
    return any(top - 1 < y < bottom + 1 and x0 - 1 < x < x1 + 1 for x0, top, x1, bottom in boxes)
