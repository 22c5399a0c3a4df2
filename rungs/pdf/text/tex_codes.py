"""TeX's bitmap fonts name no characters, so their ligatures, dashes and quotes come as control codes or not at all."""

import re

import pymupdf
from pymupdf import mupdf

from rungs.pdf.page import Page

is_nameless = re.compile(r"[FRT]\d+|(?:Type3|T3Font|Unnamed-T3).*").fullmatch
"""A Type 3 font goes by whatever its page calls it."""

_LIGATURES = ("ff", "fi", "fl", "ffi", "ffl")
_T1 = dict(zip("\x1b\x1c\x1d\x1e\x1f\x10\x11\x13\x14\x15\x16ÿ÷", (*_LIGATURES, *"“”«»–—ßœ"), strict=True))
# TeX's older encoding, OT1, has accents under some of these codes. They stand before a letter, within a word.
_T1_IN_PROSE = re.compile(
    r"[\x1b-\x1f\x11\x15\x16]|(?<![^\s(\[])\x10|[\x13\x14](?![A-Za-z\x10])|(?<=[a-z])ÿ|÷(?=[a-z])"
)
_PROSE = re.compile(r"[a-z]{3}|[a-z]{2}[\x1b-\x1f][a-z]|\d\x15\d")
"""A font of Greek letters or signs has other things under the same codes."""
DINGBAT = re.compile("[\u2460-\u2469\u25a0-\u27be]")
_NAMED_BY_CODE = re.compile(r"\b(\d+) ?/a\1\b")
_BULLET = "\x88"
_CODE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def decoded(text: str) -> str:
    """A run of such a font, in the T1 encoding. A code that could be several things is shown as unknown."""
    if text.isascii() and text.isprintable():
        return text
    if _PROSE.search(text):
        text = _T1_IN_PROSE.sub(lambda code: _T1[code[0]], text)
    return _CODE.sub("\ufffd", text.replace(_BULLET, "•") if text.strip() == _BULLET else text)


def drop_false_maps(source: pymupdf.Page, page: Page) -> bool:
    """Ghostscript takes the glyph named a97 for Zapf's dingbat of that name. Says whether to read the page again."""
    runs = [run for line in page.lines for run in line.spans or (line,)]
    if not any(is_nameless(run.font) and DINGBAT.search(run.text) for run in runs):
        return False
    document = source.parent
    false = [
        xref
        for xref, _, kind, *_ in source.get_fonts()
        if kind == "Type3" and document.xref_get_key(xref, "ToUnicode")[0] == "xref"
        if _NAMED_BY_CODE.search(document.xref_get_key(xref, "Encoding/Differences")[1])
    ]
    for xref in false:
        document.xref_set_key(xref, "ToUnicode", "null")
    if false:
        mupdf.fz_empty_store()  # It holds the fonts with their maps.
    return bool(false)
