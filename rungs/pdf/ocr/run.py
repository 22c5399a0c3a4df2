"""Put what OCR reads into the pages, and record each page that it could not read."""

import re

from rapidfuzz import fuzz

from rungs.facts import OcrPage
from rungs.pdf.ocr import hocr, layout, need
from rungs.pdf.ocr.hocr import TextLine
from rungs.pdf.ocr.reader import Recognition, read_rasters
from rungs.pdf.ocr.rendering import Rasters
from rungs.pdf.ocr.tesseract import OcrError, find_engine
from rungs.pdf.page import Line, Page, Word
from rungs.pdf.tables import find_tables
from rungs.reading import Box, Unread
from rungs.refusal import RefusalError
from rungs.request import Request

AGREEMENT = 70
"""Out of 100: how alike two readings of the same words are at the least."""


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
            _leave_unread(page, failure := result)
        elif recorded := _apply(page, result, engine.language):
            read.append(recorded)
    if failure and not read and not _has_text(pages):
        raise RefusalError(f"none of its pages could be read: {failure}")
    layout.settle_sizes([line for page in pages for line in page.lines if line.font == layout.FONT])
    return read


def _go_without_engine(rasters: Rasters, pages: list[Page], error: OcrError) -> None:
    """Refuse a scan. A document that is mostly text is kept, with its other pages recorded as unread."""
    inked = sum(bool(page.lines or page.tables or page.ocr_reason) for page in pages)
    for count, (page, _) in enumerate(rasters, 1):
        if 2 * count >= inked:
            raise RefusalError(f"it needs OCR ({page.ocr_reason}), but {error}")
        _leave_unread(page, error)


def _has_text(pages: list[Page]) -> bool:
    return any(page.lines or page.tables for page in pages)


def _leave_unread(page: Page, error: OcrError) -> None:
    page.unread.append(Unread(f"page {page.number}", f"{page.ocr_reason}, and {error}", "unmet"))
    need.settle_without_ocr(page)


def _apply(page: Page, recognition: Recognition, language: str) -> OcrPage | None:
    """Add the recognised lines to the page. None where it had text, and OCR found no more."""
    reason = page.ocr_reason or ""
    if reason == need.GARBLED and _confirms_text_layer(page, recognition):
        page.ocr_reason = None
        find_tables(page, lambda: _words_of(page.lines))
        return None
    page.lines = need.sound_lines(page)
    kept = hocr.without_noise(recognition.report.lines)
    if recognition.illegible:
        kept = [] if page.lines else [line for line in kept if all(word.confidence >= hocr.SURE for word in line.words)]
    page.unread += _losses(page, recognition, kept, language)
    lines, words = layout.lay_out(kept, recognition.scale)
    if reason == need.REQUESTED and lines:
        page.lines = []
    lines = [line for line in lines if not _repeats(line, page.lines)]
    if lines:
        _merge(page, lines, words, recognition)
    elif page.lines:
        page.ocr_reason = None
        return None
    return OcrPage(page.number, reason, "\n".join(line.text for line in lines))


def _confirms_text_layer(page: Page, recognition: Recognition) -> bool:
    """Text such as a key in Base64 looks like glyph codes, but is what the page shows, and more exact than OCR."""
    sound = set(map(id, need.sound_lines(page)))
    suspect = "".join(line.text for line in page.lines if id(line) not in sound)
    seen = "".join(word.text for line in recognition.report.lines for word in line.words)
    return fuzz.ratio(suspect.replace(" ", ""), seen) > AGREEMENT


def _merge(page: Page, lines: list[Line], words: list[Word], recognition: Recognition) -> None:
    _turn(page, recognition.turn)
    words = words + _words_of(page.lines)
    page.lines = _in_place(lines, page.lines)
    if not page.drawings or recognition.skew:
        page.drawings = [layout.in_points(rule, recognition.scale) for rule in recognition.report.rules]
        page.fills = [None] * len(page.drawings)
    page.curves = []
    find_tables(page, lambda: words)


def _losses(page: Page, recognition: Recognition, kept: list[TextLine], language: str) -> list[Unread]:
    if recognition.illegible:
        advice = f"OCR could make out little of it in the language {language}; name its language with --ocr-lang"
        return [Unread(f"page {page.number}", f"{page.ocr_reason}, and {advice}", "unmet")]
    if not kept and page.ocr_reason == need.GARBLED:
        return [Unread(f"part of page {page.number}", f"{page.ocr_reason}, in which OCR found no words")]
    if kept and (doubtful := hocr.rows_of_words(recognition.report.lines) - hocr.rows_of_words(kept)):
        return [Unread(f"part of page {page.number}", f"OCR could not make out {doubtful} of its lines")]
    return []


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


def _turn(page: Page, turn: int) -> None:
    """Turn what the page already holds to the way up that OCR found."""
    for _ in range((turn - page.turn) % 360 // 90):
        for line in page.lines:
            line.x0, line.y0, line.x1, line.y1 = _quarter_turn((line.x0, line.y0, line.x1, line.y1), page.height)
            line.upright, line.spans = False, ()
        page.pictures = [_quarter_turn(box, page.height) for box in page.pictures]
        page.drawings = [_quarter_turn(box, page.height) for box in page.drawings]
        page.width, page.height = page.height, page.width
    page.turn = turn


def _quarter_turn(box: Box, height: float) -> Box:
    return height - box[3], box[0], height - box[1], box[2]
