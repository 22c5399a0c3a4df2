"""Which pages may need OCR, judged from their text layer and geometry alone, since every page is asked."""

import re
from collections import defaultdict
from itertools import pairwise
from typing import Literal

from rungs.pdf.page import Line, Page
from rungs.pdf.source.strips import WHOLE_PAGE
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
LARGE_PICTURE = 0.3
"""Of the page. Pictures that cover so much may be a scan, if there is no text beside them."""
MARGIN = 0.1
WATERMARK_SIZE = 20
"""Larger text may lie across scanned words, which covering it would hide too."""
SAMPLE_LINES = 6
GARBLED_SHARE = 0.3
"""Of a page's characters. With so many lost it is read by OCR, however short their lines."""
E_AND_A_SHARE = 0.08
"""Nearly all text in the Latin alphabet has more of these two letters, and is cleared by that alone."""
UNMAPPED_SHARE = 0.4
"""Of a line's characters. With fewer unmapped, they are bullets or maths signs among real words."""
SIGN_SHARE = 0.25
"""Of the characters. No real text has so many of GLYPH_CODES."""
FEWEST_SIGNS = 3
"""Different ones, since a row of asterisks is real."""
SPACE_SHARE = 0.2
"""With more spaces, the signs are the cells of a table or a key."""
FEWEST_WORDS = 8
"""The letters of fewer words may be odd by chance."""
LATIN_SHARE = 0.5
"""Of the characters. With fewer Latin letters, the text is in another script or is figures."""
ACCENTED_SHARE = 0.7
"""No language has so many accented letters; Cyrillic or Greek in the wrong code page does."""
VOWEL_SHARE = 0.22
"""Of the letters. Languages have a third or more; shifted codes have about a fifth."""
FEWEST_LETTERS = 15
"""Different ones, since a gene or a string of hexadecimal is also short of vowels."""
FEWEST_OUTLINES = 10
"""Paths. A page with fewer is not examined for text drawn as outlines."""
LOWEST_LINE = 4
"""Points. The height of a path that draws a whole line of text, at least."""
TALLEST_LINE = 30
"""And at most."""
LINE_SHAPE = 3
"""Its width over its height, at least."""
FEWEST_LINE_PATHS = 8
"""So many of them make a page of text, unlike a logo."""
FEWEST_LETTER_PATHS = 60
"""The same where each path draws one letter: about a line's worth."""
FEWEST_WIDTHS = 8
"""Letters come in many widths. A chart's markers also stand in rows, but are all of one."""
TALLEST_LETTER = 40
"""Points. A taller shape is part of a drawing or a logo."""
LETTER_GAP = 0.6
"""Of a letter's height: the most space before it, which takes in a space between words."""
DESCENDER = 0.35
"""Of a letter's height: how far its foot may be from its neighbour's."""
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
    return OUTLINES if len(page.curves) >= FEWEST_OUTLINES and _has_outlined_text(page) else None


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
    return in_sentences >= PARAGRAPH or sum(lost) >= GARBLED_SHARE * sum(len(line.text) for line in page.lines)


def _is_unmapped(text: str) -> bool:
    return len(UNMAPPED.findall(text)) > UNMAPPED_SHARE * len(text)


def _is_garbage(text: str) -> bool:
    """Whether text is glyph codes: unmapped, a jumble of signs, letters without vowels, or the wrong code page."""
    if text.count("e") + text.count("a") > E_AND_A_SHARE * len(text):
        return False
    if _is_unmapped(text):
        return True
    signs = GLYPH_CODES.findall(text)
    if (
        len(signs) >= SIGN_SHARE * len(text)
        and len(set(signs)) >= FEWEST_SIGNS
        and text.count(" ") < SPACE_SHARE * len(text)
    ):
        return True
    words = re.findall(r"[A-Za-zÀ-ÿ]{4,}", text)
    letters = "".join(words).lower()
    if len(words) < FEWEST_WORDS or len(letters) < LATIN_SHARE * len(text):
        return False
    accented = len(NOT_LATIN_1_LETTERS.sub("", letters))
    vowels = sum(map(letters.count, "aeiouy")) + accented
    return accented > ACCENTED_SHARE * len(letters) or (
        vowels < VOWEL_SHARE * len(letters) and len(set(letters)) >= FEWEST_LETTERS
    )


def _coverage(page: Page) -> float:
    return sum((x1 - x0) * (y1 - y0) for x0, y0, x1, y1 in page.pictures) / (page.width * page.height)


def _body_characters(page: Page) -> int:
    """Leaving out the margins and sideways lines, where stamps and running heads go."""
    top, bottom = MARGIN * page.height, (1 - MARGIN) * page.height
    return sum(len(line.text) for line in page.lines if line.upright and line.y1 > top and line.y0 < bottom)


def _has_outlined_text(page: Page) -> bool:
    """More letter shapes in rows than the page has characters, or a body of nothing but line-shaped paths."""
    body = _body_characters(page)
    if body == 0 and sum(map(_is_line_shaped, page.curves)) >= FEWEST_LINE_PATHS:
        return True
    enough = max(FEWEST_LETTER_PATHS, body)
    if len(page.curves) < enough:
        return False
    letters = [second for first, second in pairwise(page.curves) if _is_next_letter(first, second)]
    return len(letters) >= enough and len({round(x1 - x0, 1) for x0, _, x1, _ in letters}) >= FEWEST_WIDTHS


def _is_line_shaped(box: Box) -> bool:
    width, height = box[2] - box[0], box[3] - box[1]
    return LOWEST_LINE < height < TALLEST_LINE and width > LINE_SHAPE * height


def _is_next_letter(first: Box, second: Box) -> bool:
    height = second[3] - second[1]
    return (
        2 < height < TALLEST_LETTER
        and second[2] - second[0] < 2 * height
        and 0 < second[0] - first[2] < LETTER_GAP * height
        and abs(second[3] - first[3]) < DESCENDER * height
    )
