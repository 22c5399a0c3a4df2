"""Part of a page drawn twice, with and without some of its text. Where the two agree, that text does not show."""

import math
from functools import cached_property

import pymupdf
from PIL import Image, ImageChops
from pymupdf import mupdf

from rungs.pdf.source.textpage import frame, run_page
from rungs.reading import Box

SCALE = 2
"""Pixels to a point, at which the thinnest strokes of a footnote still darken a pixel."""
MOST_PIXELS = 6_000_000


class Pixels:
    def __init__(self, source: pymupdf.Page, turn: int, part: Box, without: list[Box]) -> None:
        self._source, self._turn, self._part = source, turn, part
        self._scale = min(SCALE, math.sqrt(MOST_PIXELS / max((part[2] - part[0]) * (part[3] - part[1]), 1)))
        self._without = without
        self.shown = self._drawn([])

    @cached_property
    def bare(self) -> Image.Image:
        return self._drawn(self._without)

    def difference(self) -> Image.Image:
        """What the text adds to the page."""
        return ImageChops.difference(self.shown, self.bare)

    def blank_out(self, image: Image.Image, boxes: list[Box]) -> Image.Image:
        image = image.copy()
        for box in boxes:
            image.paste(0, self._in_pixels(box))
        return image

    def extremes(self, image: Image.Image, box: Box) -> list[tuple[int, int]]:
        """The least and the greatest value of each channel."""
        x0, y0, x1, y1 = self._in_pixels(box)
        crop = image.crop((x0, y0, max(x1, x0 + 1), max(y1, y0 + 1)))
        return list(crop.getextrema())  # type: ignore[arg-type]

    def contrast(self, image: Image.Image, box: Box) -> int:
        return max(high - low for low, high in self.extremes(image, box))

    def _in_pixels(self, box: Box) -> tuple[int, int, int, int]:
        left, top = round(self._part[0] * self._scale), round(self._part[1] * self._scale)
        x0, y0, x1, y1 = (round(edge * self._scale) for edge in box)
        return x0 - left, y0 - top, x1 - left, y1 - top

    def _drawn(self, without: list[Box]) -> Image.Image:
        x0, y0, x1, y1 = (round(edge * self._scale) for edge in self._part)
        area, colours = mupdf.FzIrect(x0, y0, x1 + 1, y1 + 1), mupdf.fz_device_rgb()
        pixmap = mupdf.fz_new_pixmap_with_bbox(colours, area, mupdf.FzSeparations(), 0)
        mupdf.fz_clear_pixmap_with_value(pixmap, 255)
        device = drawing = mupdf.fz_new_draw_device(mupdf.fz_scale(self._scale, self._scale), pixmap)
        if without:
            rects = [mupdf.FzRect(*box) for box in without]
            device = mupdf.fz_new_culling_device_with_rects2(
                drawing, mupdf.vector_fz_rect([rect.internal() for rect in rects])
            )
        run_page(self._source, device, frame(self._source, self._turn)[1])
        mupdf.fz_close_device(drawing)
        return Image.frombytes("RGB", (pixmap.w(), pixmap.h()), mupdf.fz_pixmap_samples_memoryview(pixmap))
