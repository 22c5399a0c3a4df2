"""Whether a page is worth reading glyph by glyph, judged from its lines alone, since every page is asked."""

import re

from rungs.pdf.math.families import family_of
from rungs.pdf.page import Page
from rungs.pdf.text.tex_codes import is_nameless

# TeX's maths fonts also give bullets, note marks, leaders, menu arrows and the brackets of addresses and code.
_MATHEMATICAL = re.compile(r"[^\s•·∙◦∗*†‡§¶⋆★©⃝.,/\\<>{}|⟨⟩→⇒♦✓□■\ufdd0-\ufde2]")
_SIGN = re.compile("[=∑∏∫√∂∇∞∈∀∃⊂⊆∩∪≡≠≈∝αβγδεζηθικλνξπρστυφϕχψω⎛-⎭\ue000-\uf0a6\uf0e6-\uf0fb\uf8e6-\uf8fe\ufffd]")
_ANYWHERE = re.compile("[∑∏∫√∂∇∀∃∈\U0001d400-\U0001d7ff]")
_SHORT = 3
"""Characters. A publisher's font of signs is used for one or two at a time."""


def may_hold_mathematics(page: Page) -> bool:
    for line in page.lines:
        if not line.text.isascii() and _ANYWHERE.search(line.text):
            return True
        for run in line.spans or (line,):
            family = family_of(run.font)
            if family.is_mislabelled:
                if len(run.text.strip()) <= _SHORT and (run.font != line.font or "\ufffd" in run.text):
                    return True
            elif family.is_math:
                if _MATHEMATICAL.search(run.text):
                    return True
            elif family.has_signs:
                if _SIGN.search(run.text):
                    return True
            elif (
                run.font != line.font
                and len(run.text) <= _SHORT
                and (is_nameless(run.font) or (run is not line.spans[0] and "\ufffd" in run.text))
            ):
                return True
    return False
