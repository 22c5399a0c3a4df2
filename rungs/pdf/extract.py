"""MuPDF's one pass over a page, turned into our lines and boxes."""

from typing import Any

import pymupdf

from rungs.pdf.page import Line, Page, Span

FLAGS = pymupdf.TEXT_MEDIABOX_CLIP | pymupdf.TEXT_COLLECT_VECTORS | pymupdf.TEXT_PRESERVE_WHITESPACE


def extract(source: pymupdf.Page, text_page: pymupdf.TextPage) -> Page:
    page = Page(source.number + 1, source.rect.width, source.rect.height, source.rotation)
    for number, block in enumerate(text_page.extractDICT()["blocks"]):
        if block["type"] == 0:
            page.lines += [line for raw in block["lines"] if (line := _line(raw, number))]
        elif block["type"] == 3:
            (page.drawings if block["isrect"] else page.curves).append(block["bbox"])
    return page


def _line(raw: dict[str, Any], block: int) -> Line | None:
    spans = [
        Span(s["text"], s["bbox"][0], s["bbox"][2], s["size"], s["font"], bool(s["flags"] & 16), bool(s["flags"] & 2), s["color"])
        for s in raw["spans"]
    ]
    text = "".join(span.text for span in spans).strip()
    if not text:
        return None
    main = max(spans, key=lambda span: len(span.text.strip()))
    x0, y0, x1, y1 = raw["bbox"]
    return Line(
        text, x0, y0, x1, y1, main.size, main.font, main.bold, main.italic, False, main.color, block,
        raw["dir"][0] > 0.9, "", tuple(spans) if len(spans) > 1 else (),
    )
