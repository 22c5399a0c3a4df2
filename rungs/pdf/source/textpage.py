"""Run MuPDF over a page. Its low-level calls let us keep the page as displayed, and leave form fields out."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import pymupdf
from pymupdf import mupdf

# Without the flags that keep ligatures and raw glyph codes, "ﬁ" is "fi" and a glyph with no Unicode value is U+FFFD.
TEXT_AND_GRAPHICS = mupdf.FZ_STEXT_CLIP | mupdf.FZ_STEXT_COLLECT_VECTORS | mupdf.FZ_STEXT_PRESERVE_IMAGES
# The bindings are slow to choose among a class's constructors, so these are made once.
_UNTURNED, _options = mupdf.FzMatrix(), cache(mupdf.FzStextOptions)


def text_page(source: pymupdf.Page, turn: int = 0, flags: int = TEXT_AND_GRAPHICS) -> pymupdf.TextPage:
    """The page as it is displayed, then turned clockwise by `turn` degrees."""
    bounds, matrix = mupdf.fz_bound_page(source.this), _UNTURNED
    if turn:
        matrix = mupdf.fz_transform_page(bounds, 72, turn)
        bounds = mupdf.fz_transform_rect(bounds, matrix)
    text = mupdf.FzStextPage(bounds)
    device, cookie = mupdf.fz_new_stext_device(text, _options(flags)), mupdf.FzCookie()
    try:
        with rough_colours():
            mupdf.fz_run_page_contents(source.this, device, matrix, cookie)
            mupdf.fz_run_page_annots(source.this, device, matrix, cookie)
    finally:
        mupdf.fz_close_device(device)
    return pymupdf.TextPage(text)


@contextmanager
def rough_colours() -> Iterator[None]:
    """Do without colour profiles, which can take longer to build than the page does to read."""
    mupdf.fz_disable_icc()
    try:
        yield
    finally:
        mupdf.fz_enable_icc()
