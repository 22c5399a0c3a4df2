"""The steps for a page that may hold mathematics."""

from collections import defaultdict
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
from rungs.pdf.text.strips import STRIP
from rungs.reading import Box

_HIGHEST_PAGE = 14_400
"""Points, by the PDF standard."""
MOST_GLYPHS = 40_000
"""A page with more is a map or a plot drawn in letters."""


@lru_cache(maxsize=1)
def _fonts_of(_document: pymupdf.Document) -> Fonts:
    return Fonts()


def read_glyph_by_glyph(source: pymupdf.Page, page: Page, words: Callable[[], list[Word]]) -> Callable[[], list[Word]]:
    glyphs, masks = read_glyphs(source, page, _fonts_of(source.parent))
    if page.hidden:
        is_hidden = _cover(page.hidden)
        glyphs = [
            placed for placed in glyphs if not is_hidden((placed[1] + placed[2]) / 2, placed[3] - AXIS * placed[4])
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
        is_dropped = _cover([line.box for line in dropped])
        return added + [word for word in words() if not is_dropped((word[0] + word[2]) / 2, (word[1] + word[3]) / 2)]

    return new_words


def _must_stay(row: Row, page: Page) -> bool:
    """The page's own lines have right-to-left words in order, and know what shows where hidden text lies."""
    if any(top < row.axis < bottom and x0 < row.x1 and row.x0 < x1 for x0, top, x1, bottom in page.hidden):
        return True
    return any(atom.text > "\u058f" and RIGHT_TO_LEFT.match(atom.text) for atom in row.atoms)


def _cover(boxes: list[Box]) -> Callable[[float, float], bool]:
    """Gives whether a point lies in any of the boxes, to within a point."""
    strips: dict[int, list[Box]] = defaultdict(list)
    for box in boxes:
        for strip in range(max(int(box[1] - 1), 0) // STRIP, min(int(box[3] + 1), _HIGHEST_PAGE) // STRIP + 1):
            strips[strip].append(box)
    return lambda x, y: any(
        x0 - 1 < x < x1 + 1 and top - 1 < y < bottom + 1 for x0, top, x1, bottom in strips.get(int(y // STRIP), ())
    )
