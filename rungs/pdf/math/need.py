"""Whether a page is worth reading glyph by glyph, judged from its lines alone, since every page is asked."""

import re

from rungs.document.marking import SUP
from rungs.pdf.math.families import family_of
from rungs.pdf.page import Page
from rungs.pdf.text.tex_codes import is_nameless
from rungs.pdf.text.unknown import UNKNOWN_GLYPH

# TeX's maths fonts also give bullets, note marks, leaders, menu arrows and the brackets of addresses and code.
_MATHEMATICAL = re.compile(r"[^\s•·∙◦∗*†‡§¶⋆★©⃝.,/\\<>{}|⟨⟩→⇒♦✓□■\ufdd0-\ufde2]")
_SIGN = re.compile("[=∑∏∫√∂∇∞∈∀∃⊂⊆∩∪≡≠≈∝αβγδεζηθικλνξπρστυφϕχψω⎛-⎭\ue000-\uf0a6\uf0e6-\uf0fb\uf8e6-\uf8fe\ufffd]")
_ANYWHERE = re.compile("[∑∏∫√∂∇∀∃∈\U0001d400-\U0001d7ff]")
_WORD = re.compile("[A-Za-z]{4}")
_SHORT = 4
"""Characters. A publisher's font of signs is used for a few at a time."""
_FEW_UNKNOWN = 0.2
"""Of a page's characters. A page with more is for OCR."""


def needs_glyphs(page: Page) -> bool:
    """Reading them also mends the spaces of bitmap fonts, and may know an unknown glyph by its code or shape."""
    return page.has_misstated_fonts or (page.unmapped > 0 and _has_few_unknown(page)) or _may_hold_mathematics(page)


def _has_few_unknown(page: Page) -> bool:
    text = "\n".join([line.text for line in page.lines])
    return page.unmapped < _FEW_UNKNOWN * len(text) and any(UNKNOWN_GLYPH.search(line.text) for line in page.lines)


def _may_hold_mathematics(page: Page) -> bool:
    suspects: set[str] = set()
    for line in page.lines:
        if not line.text.isascii() and _ANYWHERE.search(line.text):
            return True
        for run in line.spans or (line,):
            family = family_of(run.font)
            if family.is_mislabelled or not (family.is_math or family.has_signs):
                is_sign = run.font != line.font and len(run.text) - run.text.count(" ") <= _SHORT
                if is_sign and (family.is_mislabelled or is_nameless(run.font)) and not run.text.startswith(SUP):
                    suspects.add(run.font)
            elif (_MATHEMATICAL if family.is_math else _SIGN).search(run.text):
                return True
    return bool(suspects and suspects - _fonts_of_words(page))


def _fonts_of_words(page: Page) -> set[str]:
    return {run.font for line in page.lines for run in line.spans or (line,) if _WORD.search(run.text)}
