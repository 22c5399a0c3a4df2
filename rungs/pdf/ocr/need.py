"""Which pages may need OCR, judged from their text layer and geometry alone, since every page is asked."""

import re
from collections import defaultdict
from itertools import pairwise
from typing import Literal

from rungs.pdf.page import Line, Page
from rungs.reading import Box, Unread
from rungs.request import Options

REQUESTED = "OCR was asked for"
NO_TEXT = "no text layer"
STAMPED = "only a stamp over a scan"
OUTLINES = "text drawn as outlines"
GARBLED = "a font with no usable Unicode map"
POOR_LAYER = "a poor OCR layer"
PASTED = "a scan pasted into the page"
OPTIONAL = (POOR_LAYER, PASTED)
"""Such a page has text of its own, which stands if OCR cannot be run."""
OCR_FONT = "OCR"

STAMP_CHARACTERS = 300
LARGE_PICTURE, WHOLE_PAGE = 0.3, 0.8
MARGIN = 0.1
WATERMARK_SIZE = 20
"""Larger text may lie across scanned words, which covering it would hide too."""
SAMPLE_LINES = 6
SENTENCE, PARAGRAPH = 20, 100
"""Unmapped characters that are worth OCR however much else the page holds; fewer are bullets and maths signs."""

UNMAPPED = re.compile(r"[\x00-\x08\x0e-\x1f\x80-\x9f\ue000-\uf8ff\ufffd]")
# Subset fonts number their glyphs from 33, so their codes read as this run of ASCII signs.
GLYPH_CODES = re.compile(r"[!\"#$%&'*+]")
NOT_LATIN_1_LETTERS = re.compile(r"[^À-ÿ]+")


def reason_for(page: Page, options: Options) -> str | None:
    """Why the page may need OCR. Its pixels are looked at before any is run."""
    if options.ocr == "always":
        return REQUESTED
    if not page.lines:
        return NO_TEXT if page.pictures or page.curves else None
    if _is_garbled(page):
        return GARBLED
    if page.pictures and (coverage := _coverage(page)) >= LARGE_PICTURE:
        body = _body_characters(page)
        if body == 0 or (coverage >= WHOLE_PAGE and body < STAMP_CHARACTERS):
            return STAMPED
    return OUTLINES if len(page.curves) >= 10 and _has_outlined_text(page) else None


def is_scan_with_margin_text(page: Page) -> bool:
    return _coverage(page) >= WHOLE_PAGE and _body_characters(page) == 0


def sound_lines(page: Page) -> list[Line]:
    """The embedded text that is kept whatever OCR finds."""
    return _legible_lines(page) if page.ocr_reason == GARBLED else page.lines


def go_without(page: Page, why: str, coverage: Literal["unmet", "not-derivable"]) -> None:
    """Record what is lost as the page cannot be read by OCR."""
    if page.ocr_reason == POOR_LAYER:
        page.doubt("ocr", f"The text is the scan's own OCR layer, which is poor, and {why}.")
    elif page.ocr_reason == PASTED:
        page.unread.append(Unread(f"part of page {page.number}", f"{PASTED}, and {why}"))
    else:
        page.unread.append(Unread(f"page {page.number}", f"{page.ocr_reason}, and {why}", coverage))
    settle_without_ocr(page)


def settle_without_ocr(page: Page) -> None:
    for picture in page.placed:
        picture.is_scan = False
    page.lines, page.ocr_reason = sound_lines(page), None


def _legible_lines(page: Page) -> list[Line]:
    """The page's lines, without those whose characters are glyph codes."""
    by_font: dict[str, list[str]] = defaultdict(list)
    for line in page.lines:
        by_font[line.font].append(line.text)
    garbled = {font for font, texts in by_font.items() if _is_garbage(" ".join(texts))}
    return [line for line in page.lines if line.font not in garbled and not _is_unmapped(line.text)]


def _is_garbled(page: Page) -> bool:
    sample = page.lines[:: len(page.lines) // SAMPLE_LINES + 1]
    if page.unmapped < PARAGRAPH and not _is_garbage(" ".join([line.text for line in sample])):
        return False
    legible = {id(line) for line in _legible_lines(page)}
    lost = [len(line.text) for line in page.lines if id(line) not in legible]
    in_sentences = sum(length for length in lost if length >= SENTENCE)
    return in_sentences >= PARAGRAPH or sum(lost) >= 0.3 * sum(len(line.text) for line in page.lines)


def _is_unmapped(text: str) -> bool:
    return len(UNMAPPED.findall(text)) > 0.4 * len(text)


def _is_garbage(text: str) -> bool:
    """Whether text is glyph codes: unmapped, a jumble of signs, letters without vowels, or the wrong code page."""
    # Most text in the Latin alphabet is cleared by this alone.
    if text.count("e") + text.count("a") > 0.08 * len(text):
        return False
    if _is_unmapped(text):
        return True
    signs = GLYPH_CODES.findall(text)
    if len(signs) >= 0.25 * len(text) and len(set(signs)) >= 3 and text.count(" ") < 0.2 * len(text):
        return True
    words = re.findall(r"[A-Za-zÀ-ÿ]{4,}", text)
    letters = "".join(words).lower()
    if len(words) < 8 or len(letters) < 0.5 * len(text):
        return False
    accented = len(NOT_LATIN_1_LETTERS.sub("", letters))
    vowels = sum(map(letters.count, "aeiouy")) + accented
    return accented > 0.7 * len(letters) or (vowels < 0.22 * len(letters) and len(set(letters)) >= 15)


def _coverage(page: Page) -> float:
    return sum((x1 - x0) * (y1 - y0) for x0, y0, x1, y1 in page.pictures) / (page.width * page.height)


def _body_characters(page: Page) -> int:
    """Leaving out the margins and sideways lines, where stamps and running heads go."""
    top, bottom = MARGIN * page.height, (1 - MARGIN) * page.height
    return sum(len(line.text) for line in page.lines if line.upright and line.y1 > top and line.y0 < bottom)


def _has_outlined_text(page: Page) -> bool:
    """More letter shapes in rows than the page has characters, or a body of nothing but line-shaped paths."""
    body = _body_characters(page)
    if body == 0 and sum(4 < y1 - y0 < 30 and x1 - x0 > 3 * (y1 - y0) for x0, y0, x1, y1 in page.curves) >= 8:
        return True
    enough = max(60, body)
    if len(page.curves) < enough:
        return False
    letters = [second for first, second in pairwise(page.curves) if _is_next_letter(first, second)]
    # A chart's markers also stand in rows, but they are all of one size.
    return len(letters) >= enough and len({round(x1 - x0, 1) for x0, _, x1, _ in letters}) >= 8


def _is_next_letter(first: Box, second: Box) -> bool:
    height = second[3] - second[1]
    return (
        2 < height < 40
        and second[2] - second[0] < 2 * height
        and 0 < second[0] - first[2] < 0.6 * height
        and abs(second[3] - first[3]) < 0.35 * height
    )
