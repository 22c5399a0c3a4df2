"""OCR, decided page by page. Nothing heavy is imported unless a page needs it."""

import pymupdf

from rungs.facts import OcrPage
from rungs.pdf.ocr.layer import doubt_layer, judge_layers
from rungs.pdf.ocr.pasted import candidates
from rungs.pdf.page import Page
from rungs.request import Request


def recognise(document: pymupdf.Document, pages: list[Page], request: Request) -> list[OcrPage]:
    """Read, in place, the pages that need it, and find their tables."""
    judge_layers(pages)
    pasted, recognised = candidates(pages), []
    if pasted or any(page.ocr_reason for page in pages):
        from rungs.pdf.ocr.deciding import read_by_ocr
        from rungs.pdf.ocr.rendering import pages_to_read

        recognised = read_by_ocr(pages_to_read(document, pages, pasted, request), pages, request)
    for page in pages:
        if page.has_ocr_layer:
            doubt_layer(page)
    return recognised
