"""OCR, decided page by page. Nothing heavy is imported unless a page needs it."""

import pymupdf

from rungs.facts import OcrPage
from rungs.pdf.page import Page
from rungs.request import Request


def recognise(document: pymupdf.Document, pages: list[Page], request: Request) -> list[OcrPage]:
    """Read, in place, the pages that have an `ocr_reason`, and find their tables."""
    if not any(page.ocr_reason for page in pages):
        return []
    from rungs.pdf.ocr.deciding import read_by_ocr
    from rungs.pdf.ocr.rendering import pages_to_read

    return read_by_ocr(pages_to_read(document, pages, request), pages, request)
