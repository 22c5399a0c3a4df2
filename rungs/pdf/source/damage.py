"""MuPDF reads past a broken page with no more than a warning, and the page then looks blank or short."""

import pymupdf
from pymupdf import mupdf

from rungs.reading import Unread

_SKIPPED = "page may not be correct"
_BROKEN_STREAM = ("treating as end of file", "zlib error", "not a stream")


def damage_to(source: pymupdf.Page) -> list[Unread]:
    """What the warnings since the last call say of the page just read."""
    if not (warnings := pymupdf.TOOLS.mupdf_warnings()):
        return []
    where = f"page {source.number + 1}"
    if any(sign in warnings for sign in _BROKEN_STREAM) and _has_broken_contents(source):
        return [Unread(where, "its contents are damaged, so some or all of its text is missing")]
    return [Unread(where, "it has errors, so some of what it shows may be missing")] if _SKIPPED in warnings else []


def _has_broken_contents(source: pymupdf.Page) -> bool:
    """Read them again, alone: the warnings may have been a font's, which only the first page that uses it gets."""
    page = mupdf.pdf_page_from_fz_page(source.this)
    contents = mupdf.pdf_open_contents_stream(page.doc(), mupdf.pdf_page_contents(page))
    while mupdf.fz_skip(contents, 2**20):
        pass
    warnings = pymupdf.TOOLS.mupdf_warnings()
    return any(sign in warnings for sign in _BROKEN_STREAM)
