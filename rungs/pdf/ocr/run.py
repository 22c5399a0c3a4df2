"""Put what OCR reads into the pages, and record each page that it could not read."""

import re

from rapidfuzz import fuzz

from rungs.facts import OcrPage
from rungs.pdf.ocr import doubts, hocr, layer, layout, need
from rungs.pdf.ocr.formulas import mark_formulas
from rungs.pdf.ocr.hocr import TextLine
from rungs.pdf.ocr.reader import read_rasters
from rungs.pdf.ocr.recognition import Recognition
from rungs.pdf.ocr.rendering import Rasters
from rungs.pdf.ocr.tesseract import Engine, OcrError, find_engine
from rungs.pdf.page import Line, Page, Word
from rungs.pdf.tables import find_tables
from rungs.refusal import RefusalError
from rungs.request import Request

AGREEMENT = 70
"""Out of 100: how alike two readings of the same words are at the least."""
PASTED_WORDS = 10
"""A pasted picture with fewer sure words is a figure after all."""
PASTED_SURE = 0.8
"""So is one with a smaller share of sure words. Its print is too coarse, and says more than a misreading would."""


def run_ocr(rasters: Rasters, pages: list[Page], request: Request) -> list[OcrPage]:
    try:
        engine = find_engine(request.options.ocr_lang)
    except OcrError as error:
        _go_without_engine(rasters, pages, error)
        return []
    read, failure = [], None
    for page, result in read_rasters(rasters, engine, request):
        request.heartbeat()
        if isinstance(result, OcrError):
            need.go_without(page, str(failure := result), "unmet")
        elif recorded := _apply(page, result, engine):
            read.append(recorded)
    if failure and not read and not _has_text(pages):
        raise RefusalError(f"none of its pages could be read: {failure}")
    layout.settle_sizes([line for page in pages for line in page.lines if line.font == need.OCR_FONT])
    return read


def _go_without_engine(rasters: Rasters, pages: list[Page], error: OcrError) -> None:
    """Refuse a scan. A document that is mostly text is kept, with its other pages recorded as unread."""
    inked = sum(bool(page.lines or page.tables or page.ocr_reason) for page in pages)
    count = 0
    for page, _ in rasters:
        count += page.ocr_reason not in need.OPTIONAL
        if 2 * count >= inked:
            raise RefusalError(f"it needs OCR ({page.ocr_reason}), but {error}")
        need.go_without(page, str(error), "unmet")


def _has_text(pages: list[Page]) -> bool:
    return any(page.lines or page.tables for page in pages)


def _apply(page: Page, recognition: Recognition, engine: Engine) -> OcrPage | None:
    """Add the recognised lines to the page. None where it had text, and OCR found no more."""
    reason = page.ocr_reason or ""
    if reason == need.GARBLED and _confirms_text_layer(page, recognition):
        page.ocr_reason = None
        find_tables(page, lambda: _words_of(page.lines))
        return None
    kept = hocr.without_noise(recognition.report.lines)
    if reason in need.OPTIONAL and not _is_gain(page, recognition, kept):
        if recognition.script:
            need.go_without(page, doubts.why_unread(recognition, engine), "unmet")
        elif reason == need.POOR_LAYER:
            need.go_without(page, "a second reading was no better", "unmet")
        need.settle_without_ocr(page)
        return None
    page.lines = need.sound_lines(page)
    if recognition.illegible:
        kept = [] if page.lines else [line for line in kept if all(word.confidence >= hocr.SURE for word in line.words)]
    lines, words = layout.lay_out(kept, recognition.scale)
    if reason in (need.REQUESTED, need.POOR_LAYER) and lines:
        page.lines, page.tables, page.declined, page.has_ocr_layer = [], [], [], False
        page.doubts = [doubt for doubt in page.doubts if doubt.kind == "hidden-text"]
    lines = [line for line in lines if not _repeats(line, page.lines)]
    recorded = OcrPage(page.number, reason, "\n".join(line.text for line in lines))
    if lines:
        _merge(page, lines, words, recognition)
        mark_formulas(page, lines)
    doubts.record(page, recognition, kept, engine)
    if not lines and page.lines:
        page.ocr_reason = None
        return None
    return recorded


def _is_gain(page: Page, recognition: Recognition, kept: list[TextLine]) -> bool:
    """Whether the reading is worth having on a page that has text of its own."""
    words = [word for line in kept for word in line.words]
    if recognition.illegible or not recognition.report.is_plainly_good:
        return False
    if recognition.wanted and page.has_ocr_layer:
        return False
    if page.ocr_reason == need.PASTED:
        sure = sum(word.confidence >= hocr.SURE for word in words)
        return recognition.turn == page.turn and sure >= max(PASTED_WORDS, PASTED_SURE * len(words))
    return layer.is_improved_by(page, [word.text for word in words])


def _confirms_text_layer(page: Page, recognition: Recognition) -> bool:
    """Text such as a key in Base64 looks like glyph codes, but is what the page shows, and more exact than OCR."""
    sound = set(map(id, need.sound_lines(page)))
    suspect = "".join(line.text for line in page.lines if id(line) not in sound)
    seen = "".join(word.text for line in recognition.report.lines for word in line.words)
    return fuzz.ratio(suspect.replace(" ", ""), seen) > AGREEMENT


def _merge(page: Page, lines: list[Line], words: list[Word], recognition: Recognition) -> None:
    page.turn_to(recognition.turn)
    words = words + _words_of(page.lines)
    page.lines = _in_place(lines, page.lines)
    if not page.drawings or (recognition.skew and page.ocr_reason != need.PASTED):
        page.drawings = [layout.in_points(rule, recognition.scale) for rule in recognition.report.rules]
        page.fills = [None] * len(page.drawings)
    page.curves = page.curves if page.ocr_reason == need.PASTED else []
    find_tables(page, lambda: words)


def _repeats(line: Line, embedded: list[Line]) -> bool:
    """Large embedded text is left uncovered, so OCR reads it a second time."""
    large = [other.text for other in embedded if other.size > need.WATERMARK_SIZE]
    return any(fuzz.ratio(line.text, text) > AGREEMENT for text in large)


def _in_place(recognised: list[Line], embedded: list[Line]) -> list[Line]:
    """Embedded lines, such as a stamp, go before the recognised ones if they stand above them, and else after."""
    top = min(line.y0 for line in recognised)
    return [line for line in embedded if line.y0 < top] + recognised + [line for line in embedded if line.y0 >= top]


def _words_of(lines: list[Line]) -> list[Word]:
    """Placed as if all of a line's characters were of one width."""
    words = []
    for line in lines:
        advance = (line.x1 - line.x0) / max(len(line.text), 1)
        for word in re.finditer(r"\S+", line.text):
            words.append((line.x0 + word.start() * advance, line.y0, line.x0 + word.end() * advance, line.y1, word[0]))
    return words
