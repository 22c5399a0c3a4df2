"""Whether any page is to be read by OCR after all. Tesseract's modules take 50 ms to load, so this comes first."""

from itertools import chain

from rungs.facts import OcrPage
from rungs.pdf.ocr import need
from rungs.pdf.ocr.rendering import Rasters
from rungs.pdf.page import Page
from rungs.refusal import RefusalError
from rungs.request import Request


def read_by_ocr(rasters: Rasters, pages: list[Page], request: Request) -> list[OcrPage]:
    """`rasters` are those of `pages` that need OCR."""
    if request.options.ocr == "never":
        _go_without(rasters, pages)
        return []
    if (first := next(rasters, None)) is None:
        return []
    from rungs.pdf.ocr.run import run_ocr

    return run_ocr(chain([first], rasters), pages, request)


def _go_without(rasters: Rasters, pages: list[Page]) -> None:
    if not any(page.tables or need.sound_lines(page) for page in pages):
        raise RefusalError("it has no text that can be read without OCR; ingest it without `--ocr never`")
    for page, _ in rasters:
        need.go_without(page, "OCR is turned off", "not-derivable")
