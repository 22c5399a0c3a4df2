"""Every upright glyph of a page with its font and position, which MuPDF's text extraction does not keep."""

import ctypes
import struct
from itertools import groupby
from operator import itemgetter
from typing import Any

import pymupdf
from pymupdf import mupdf

from rungs.pdf.math.atoms import WORD, Placed
from rungs.pdf.math.fonts import Font, Fonts
from rungs.pdf.math.prose import Prose
from rungs.pdf.page import Page
from rungs.pdf.source.textpage import rough_colours
from rungs.reading import Box

MOST_TILT = 0.02
"""Rise over run. Text that is tilted by more than about a degree is lettering, not a formula."""
LEAST_SLANT = 0.1
"""Word processors fake italics by a shear of 0.2 or more."""

Item = tuple[float, float, float, int, int, int]
"""MuPDF's fz_text_item: x, y, advance, glyph number, Unicode value and character code."""
_ITEM = struct.Struct("fffiii")
_SPAN = struct.Struct("P4f8xIiiP")
"""Its fz_text_span: font, matrix, flags, number of items, room for them, and their address."""
_SpanBytes = ctypes.c_char * _SPAN.size
Run = tuple[Font, float, float, tuple[float, float, float, float, float, float], list[Item]]
"""A font, its width and height on the page, the matrix from items to the page, and the items."""


def read_glyphs(source: pymupdf.Page, page: Page, fonts: Fonts) -> tuple[list[Placed], list[Box]]:
    """The glyphs in the order of drawing, and the boxes of image masks, with which dvips draws its rules.

    A line of plain prose is given as one glyph.
    """
    matrix = mupdf.fz_transform_page(mupdf.fz_bound_page(source.this), 72, page.turn) if page.turn else mupdf.FzMatrix()
    device = _Device(fonts)
    try:
        with rough_colours():
            mupdf.fz_run_page_contents(source.this, device, matrix, mupdf.FzCookie())
    finally:
        mupdf.fz_close_device(device)
    used = dict.fromkeys([run[0] for run in device.runs])
    prose = Prose(page, device.masks, {font.face.name: font.face for font in used if font.is_plain})
    return _placed(device.runs, prose), device.masks


def _placed(runs: list[Run], prose: Prose) -> list[Placed]:
    placed: list[Placed] = []
    taken: set[int] = set()
    longest = max(runs, key=lambda run: len(run[4]), default=None)
    for font, width, height, (a, b, c, d, e, f), items in runs:
        known, size = font.glyphs, height * font.em
        if font.is_em_guessed and longest:
            size = min(size, longest[2] * longest[0].em)  # Too large a bullet would take two lines for its scripts.
        for y, group in groupby(items, itemgetter(1)):
            row = list(group)
            first, last, shift = row[0][0], row[-1][0], c * y + e
            baseline = b * first + d * y + f
            if font.is_plain and (line := prose.holding(a * first + shift, a * last + shift, baseline)):
                if id(line) not in taken:
                    taken.add(id(line))
                    placed.append((font.phrase(line.text), line.x0, line.x1, baseline, size))
                continue
            for x, _, advance, number, unicode, _ in row:
                if number < 0:
                    # The further letters of a ligature. Word also gives each mathematical letter twice in this way.
                    if placed and placed[-1][0].kind == WORD and not placed[-1][0].is_corrected and unicode > 0:
                        _, _, end, level, _ = placed[-1]
                        placed.append((font.letter(unicode), end, end, level, size))
                    continue
                glyph = known.get(number) or font.glyph(number, unicode, advance)
                left = a * x + shift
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
            address, (ta, tb, tc, td), is_vertical, items = _copied(span)
            width, rise, slant, height = ta * a + tb * c, ta * b + tb * d, tc * a + td * c, tc * b + td * d
            if abs(rise) < MOST_TILT * width and height and not is_vertical:
                font = self._fonts.of(span, address, slant > LEAST_SLANT * abs(height), height > 0)
                self.runs.append((font, width, abs(height), matrix, items))
            span = span.next

    def fill_image_mask(self, _context: Any, _image: Any, ctm: Any, *_paint: Any) -> None:
        xs, ys = (ctm.e, ctm.e + ctm.a + ctm.c), (ctm.f, ctm.f + ctm.b + ctm.d)
        self.masks.append((min(xs), min(ys), max(xs), max(ys)))


def _copied(span: Any) -> tuple[int, tuple[float, float, float, float], bool, list[Item]]:
    """Its font's address, its matrix, whether it is vertical, and its items.

    Copied in one piece, which is five times as fast as asking the bindings for each field.
    """
    font, a, b, c, d, flags, count, _, start = _SPAN.unpack(_SpanBytes.from_address(int(span.this)))
    return font, (a, b, c, d), bool(flags & 1), list(_ITEM.iter_unpack(ctypes.string_at(start, _ITEM.size * count)))
