"""Run MuPDF over a page. Its low-level calls let us keep the page as displayed, and leave form fields out."""

import pymupdf
from pymupdf import mupdf

# Without the flags that keep ligatures and raw glyph codes, "ﬁ" is "fi" and a glyph with no Unicode value is U+FFFD.
TEXT_AND_GRAPHICS = mupdf.FZ_STEXT_CLIP | mupdf.FZ_STEXT_COLLECT_VECTORS | mupdf.FZ_STEXT_PRESERVE_IMAGES


def text_page(source: pymupdf.Page, turn: int = 0, flags: int = TEXT_AND_GRAPHICS) -> pymupdf.TextPage:
    """The page as it is displayed, then turned clockwise by `turn` degrees."""
    bounds, matrix = mupdf.fz_bound_page(source.this), mupdf.FzMatrix()
    if turn:
        matrix = mupdf.fz_transform_page(bounds, 72, turn)
        bounds = mupdf.fz_transform_rect(bounds, matrix)
    text = mupdf.FzStextPage(bounds)
    device, cookie = mupdf.fz_new_stext_device(text, mupdf.FzStextOptions(flags)), mupdf.FzCookie()
    mupdf.fz_disable_icc()  # Building colour profiles can take longer than the text, and no colour need be exact.
    try:
        mupdf.fz_run_page_contents(source.this, device, matrix, cookie)
        mupdf.fz_run_page_annots(source.this, device, matrix, cookie)
    finally:
        mupdf.fz_enable_icc()
        mupdf.fz_close_device(device)
    return pymupdf.TextPage(text)
