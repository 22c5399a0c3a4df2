"""Draw the PDF pages that may need OCR, and let go of those whose pixels show that they do not."""

from collections.abc import Iterator

import pymupdf
from PIL import Image

from rungs.pdf.ocr import need, raster
from rungs.pdf.ocr.raster import Raster
from rungs.pdf.page import Line, Page
from rungs.reading import Unread
from rungs.request import Request

WATERMARK_SIZE = 20
"""Larger text may lie across scanned words, which covering it would hide too."""


def pages_to_read(document: pymupdf.Document, pages: list[Page], request: Request) -> Iterator[tuple[Page, Raster]]:
    """Each page as it is displayed, with the text that it already has covered up."""
    for page in pages:
        if not page.ocr_reason:
            continue
        request.heartbeat()
        if page.ocr_reason == need.GARBLED:
            page.lines = need.legible_lines(page)
        try:
            if drawn := _drawn_if_needed(document[page.number - 1], page):
                yield page, drawn
            else:
                page.ocr_reason = None
        except (RuntimeError, pymupdf.mupdf.FzErrorBase):
            page.unread.append(Unread(f"page {page.number}", "it is damaged, and cannot be drawn for OCR", "unmet"))
            page.ocr_reason = None


def _drawn_if_needed(source: pymupdf.Page, page: Page) -> Raster | None:
    scale = raster.scale_for(source.rect.width, source.rect.height, sum(picture.pixels for picture in page.placed))
    pixmap = source.get_pixmap(matrix=pymupdf.Matrix(scale, scale), colorspace=pymupdf.csGRAY)
    drawn = Raster(Image.frombytes("L", (pixmap.width, pixmap.height), pixmap.samples_mv), scale)
    # MuPDF would otherwise hold on to every decoded scan, up to 256 MB.
    pymupdf.TOOLS.store_shrink(100)
    if page.ocr_reason == need.REQUESTED:
        return drawn
    level = [line for line in page.lines if min(line.x1 - line.x0, line.y1 - line.y0) < 2 * line.size]
    rest = raster.glance(_covered(drawn, page, level).image)
    if raster.is_blank(rest) or (page.ocr_reason == need.STAMPED and not raster.looks_printed(rest)):
        return None
    return _covered(drawn, page, [line for line in level if line.size <= WATERMARK_SIZE])


def _covered(drawn: Raster, page: Page, lines: list[Line]) -> Raster:
    if not lines:
        return drawn
    image, paper = drawn.image.copy(), raster.background(drawn.image)
    for line in lines:
        x0, y0, x1, y1 = (round(edge * drawn.scale) for edge in page.displayed((line.x0, line.y0, line.x1, line.y1)))
        image.paste(paper, (x0, y0, x1, y1))
    return Raster(image, drawn.scale)
