"""Unicode maps that two common writers get wrong. They are mended in the open document; its file is never saved."""

import re

import pymupdf
from pymupdf import mupdf

from rungs.pdf.page import Page
from rungs.pdf.text.tex_codes import is_nameless

_OLD_WORD = re.compile(r"Microsoft.* 20(?:07|10)")
_FALSE_SPACE = re.compile(rb"(?<=[ \[])(?<!<0003> )<0020>(?=\s*\n|[^\[\n]*\]| end)")
"""A glyph's value, which ends its line or is in a list. Glyph 3 is the true space."""
_DINGBAT = re.compile("[\u2460-\u2469\u25a0-\u27be]")
_NAMED_BY_CODE = re.compile(r"\b(\d+) ?/a\1\b")


def unmap_false_spaces(source: pymupdf.Page) -> None:
    """Word 2007 and 2010 call nearly every glyph of an equation a space. As unknown, they are looked at."""
    document = source.parent
    if not _OLD_WORD.match((document.metadata or {}).get("producer") or ""):
        return
    for xref, _, kind, name, *_ in source.get_fonts():
        if kind == "Type0" and "Math" in name and (stated := document.xref_get_key(xref, "ToUnicode"))[0] == "xref":
            stream = int(stated[1].split()[0])
            if (changed := _FALSE_SPACE.subn(b"<FFFD>", document.xref_stream(stream) or b""))[1]:
                document.update_stream(stream, changed[0], compress=False)


def unmap_false_dingbats(source: pymupdf.Page, page: Page) -> bool:
    """Ghostscript takes TeX's bitmap glyph a97 for Zapf's dingbat of that name. Says whether to read the page again."""
    if not any(
        is_nameless(run.font) and _DINGBAT.search(run.text)
        for line in page.lines
        if not line.text.isascii() and _DINGBAT.search(line.text)
        for run in line.spans or (line,)
    ):
        return False
    document = source.parent
    bitmaps = [
        xref
        for xref, _, kind, *_ in source.get_fonts()
        if kind == "Type3" and _NAMED_BY_CODE.search(document.xref_get_key(xref, "Encoding/Differences")[1])
    ]
    for xref in bitmaps:
        if document.xref_get_key(xref, "ToUnicode")[0] != "null":
            document.xref_set_key(xref, "ToUnicode", "null")
            mupdf.fz_empty_store()  # It holds the fonts with their maps.
    return bool(bitmaps)
