"""Every upright glyph of a page with its font and position, which MuPDF's text extraction does not keep."""

import ctypes
import struct
from typing import Any

import pymupdf
from pymupdf import mupdf

from rungs.pdf.math.atoms import WORD, Placed
from rungs.pdf.math.fonts import Font, Fonts
from rungs.pdf.source.textpage import rough_colours
from rungs.reading import Box

MOST_TILT = 0.02
"""Rise over run. Text that is tilted by more than about a degree is lettering, not a formula."""
LEAST_SLANT = 0.1
"""Word processors fake italics by a shear of 0.2 or more."""

Item = tuple[float, float, float, int, int, int]
"""MuPDF's fz_text_item: x, y, advance, glyph number, Unicode value and character code."""
_ITEM = struct.Struct("fffiii")
Run = tuple[Font, float, float, tuple[float, float, float, float, float, float], list[Item]]
"""A font, its width and height on the page, the matrix from items to the page, and the items."""


def read_glyphs(source: pymupdf.Page, turn: int, fonts: Fonts) -> tuple[list[Placed], list[Box]]:
    """The glyphs in the order of drawing, and the boxes of image masks, with which dvips draws its rules."""
    matrix = mupdf.fz_transform_page(mupdf.fz_bound_page(source.this), 72, turn) if turn else mupdf.FzMatrix()
    device = _Device(fonts)
    try:
        with rough_colours():
            mupdf.fz_run_page_contents(source.this, device, matrix, mupdf.FzCookie())
    finally:
        mupdf.fz_close_device(device)
    return _placed(device.runs), device.masks


def _placed(runs: list[Run]) -> list[Placed]:
    placed: list[Placed] = []
    longest = max(runs, key=lambda run: len(run[4]), default=None)
    for font, width, height, (a, b, c, d, e, f), items in runs:
        known, size = font.glyphs, height * font.em
        if font.is_em_guessed and longest:
            size = min(size, longest[2] * longest[0].em)  # Too large a bullet would take two lines for its scripts.
        for x, y, advance, number, unicode, _ in items:
            if number < 0:
                # The further letters of a ligature. Word also gives each mathematical letter twice in this way.
                if placed and placed[-1][0].kind == WORD and not placed[-1][0].is_corrected and unicode > 0:
                    _, _, end, baseline, _ = placed[-1]
                    placed.append((font.letter(unicode), end, end, baseline, size))
                continue
            glyph = known.get(number) or font.glyph(number, unicode, advance)
            left = a * x + c * y + e
            placed.append((glyph, left, left + advance * width, b * x + d * y + f, size))
    return placed


class _Device(mupdf.FzDevice2):  # type: ignore[misc]
    def __init__(self, fonts: Fonts) -> None:
        super().__init__()
        self.use_virtual_fill_text()
        self.use_virtual_fill_image_mask()
        self._fonts = fonts
        self.runs: list[Run] = []
        self.masks: list[Box] = []

    def fill_text(self, _context: Any, text: Any, ctm: Any, *_paint: Any) -> None:
        matrix = a, b, c, d, _, _ = ctm.a, ctm.b, ctm.c, ctm.d, ctm.e, ctm.f
        span = text.head
        while span:
            trm = span.trm
            across, up = (trm.a, trm.b), (trm.c, trm.d)
            width, rise = across[0] * a + across[1] * c, across[0] * b + across[1] * d
            height = abs(up[0] * b + up[1] * d)
            if abs(rise) < MOST_TILT * width and height and not span.wmode:
                is_slanted = up[0] * a + up[1] * c > LEAST_SLANT * height
                font = self._fonts.of(span.font, is_slanted, up[0] * b + up[1] * d > 0)
                self.runs.append((font, width, height, matrix, _items(span)))
            span = span.next

    def fill_image_mask(self, _context: Any, _image: Any, ctm: Any, *_paint: Any) -> None:
        xs, ys = (ctm.e, ctm.e + ctm.a + ctm.c), (ctm.f, ctm.f + ctm.b + ctm.d)
        self.masks.append((min(xs), min(ys), max(xs), max(ys)))


def _items(span: Any) -> list[Item]:
    """Copied in one piece, which is five times as fast as asking the bindings for each field."""
    return list(_ITEM.iter_unpack(ctypes.string_at(int(span.items.this), _ITEM.size * span.len)))
