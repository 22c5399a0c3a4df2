"""Formulas as LaTeX, rebuilt from the glyphs and rules of a page. Only a page that may hold one loads the rest.

In order: prose.py sets plain lines aside; fonts.py and shapes.py identify each other glyph; structures.py builds
fractions, roots and matrices; rows.py gathers lines, in which inline.py and displays.py find formulas; checks.py looks
for what was left over; and replacing.py rewrites the page's lines, before tables and columns are looked for.
"""

from collections.abc import Callable

import pymupdf

from rungs.pdf.math.need import needs_glyphs
from rungs.pdf.page import Page, Word


def read_formulas(source: pymupdf.Page, page: Page, words: Callable[[], list[Word]]) -> Callable[[], list[Word]]:
    """Rewrite the lines that hold formulas or misread glyphs. Returns what gives the page's words from now on."""
    if page.has_ocr_layer or not needs_glyphs(page):
        return words
    from rungs.pdf.math.reading import read_glyph_by_glyph

    return read_glyph_by_glyph(source, page, words)
