"""Draw the PDF pages that may need OCR, and let go of those whose pixels show that they do not."""

from collections.abc import Iterator

import pymupdf
from PIL import Image

from rungs.pdf.ocr import need, raster
from rungs.pdf.ocr.raster import Raster
from rungs.pdf.page import Line, Page
from rungs.pdf.picture import Picture
from rungs.pdf.source.opening import MUPDF_ERRORS
from rungs.pdf.source.textpage import rough_colours
from rungs.reading import Unread
from rungs.request import Options, Request

Rasters = Iterator[tuple[Page, Raster]]


def pages_to_read(
    document: pymupdf.Document, pages: list[Page], pasted: dict[int, list[Picture]], request: Request
) -> Rasters:
    """Each page as it is displayed, with the text that it already has covered up."""
    for page in pages:
        if not page.ocr_reason and page.number not in pasted:
            continue
        request.heartbeat()
        try:
            if not page.ocr_reason:
                yield from _pasted_scans(document[page.number - 1], page, pasted[page.number])
            elif drawn := _drawn_if_needed(document[page.number - 1], page, request.options):
                yield page, drawn
            else:
                need.settle_without_ocr(page)
        except MUPDF_ERRORS:
            if page.ocr_reason not in (None, *need.OPTIONAL):
                page.unread.append(Unread(f"page {page.number}", "it is damaged, and cannot be drawn for OCR", "unmet"))
            need.settle_without_ocr(page)


def _pasted_scans(source: pymupdf.Page, page: Page, pictures: list[Picture]) -> Rasters:
    """The page, blank but for those of `pictures` that look like print."""
    for picture in pictures:
        box = pymupdf.Rect(page.displayed(picture.box))
        with rough_colours():
            picture.is_scan = raster.is_print(
                _drawn(source, raster.GLANCE_SIDE / max(box.width, box.height), box).image
            )
    if not (scans := [page.displayed(picture.box) for picture in pictures if picture.is_scan]):
        return
    page.ocr_reason = need.PASTED
    drawn = _drawn(source, raster.scale_for(source.rect.width, source.rect.height, 0))
    sheet = Image.new("L", drawn.image.size, 255)
    for scan in scans:
        x0, y0, x1, y1 = (round(edge * drawn.scale) for edge in scan)
        part = drawn.image.crop((x0, y0, x1, y1))
        sheet.paste(raster.whitened(part), (x0, y0))
    yield page, Raster(sheet, drawn.scale)


def _drawn_if_needed(source: pymupdf.Page, page: Page, options: Options) -> Raster | None:
    level = [line for line in need.sound_lines(page) if min(line.x1 - line.x0, line.y1 - line.y0) < 2 * line.size]
    small = _drawn_small(source) if page.ocr_reason == need.STAMPED else None
    if small and not _shows_more_text(small, page, level):
        return None
    if options.ocr == "never":
        drawn = small or _drawn_small(source)  # Only to see whether there is ink to report.
    else:
        scanned_pixels = sum(picture.pixels for picture in page.placed)
        drawn = _drawn(source, raster.scale_for(source.rect.width, source.rect.height, scanned_pixels))
    if page.ocr_reason not in (need.REQUESTED, need.POOR_LAYER):
        drawn = _covered(drawn, page, [line for line in level if line.size <= need.WATERMARK_SIZE])
    return None if raster.is_blank(drawn.image) else drawn


def _shows_more_text(small: Raster, page: Page, lines: list[Line]) -> bool:
    """Tell a stamped scan from a cover, or from a scan that already has its OCR layer."""
    rest = _covered(small, page, lines).image
    return raster.looks_printed(rest) or (need.is_scan_with_margin_text(page) and raster.is_mostly_paper(rest))


def _drawn_small(source: pymupdf.Page) -> Raster:
    with rough_colours():
        return _drawn(source, raster.GLANCE_SIDE / max(source.rect.width, source.rect.height))


def _drawn(source: pymupdf.Page, scale: float, clip: pymupdf.Rect | None = None) -> Raster:
    pixmap = source.get_pixmap(matrix=pymupdf.Matrix(scale, scale), colorspace=pymupdf.csGRAY, clip=clip)
    # MuPDF would otherwise hold on to every decoded scan, up to 256 MB.
    pymupdf.TOOLS.store_shrink(100)
    return Raster(Image.frombytes("L", (pixmap.width, pixmap.height), pixmap.samples_mv), scale)


def _covered(drawn: Raster, page: Page, lines: list[Line]) -> Raster:
    boxes = [(line.x0, line.y0, line.x1, line.y1) for line in lines] + [table.box for table in page.tables]
    if not boxes:
        return drawn
    image, paper = drawn.image.copy(), raster.background(drawn.image)
    for box in boxes:
        x0, y0, x1, y1 = (round(edge * drawn.scale) for edge in page.displayed(box))
        image.paste(paper, (x0, y0, x1, y1))
    return Raster(image, drawn.scale)
