"""MuPDF's one pass over a page, turned into our lines, boxes and tables."""

from collections import Counter
from functools import cache

import pymupdf

from rungs.pdf.annotations import add_annotations
from rungs.pdf.images import take_pictures
from rungs.pdf.lines import Raw, read_line
from rungs.pdf.ocr.need import GARBLED, REQUESTED, reason_for
from rungs.pdf.overprint import without_overprints
from rungs.pdf.page import Page, Word
from rungs.pdf.spacing import mend_spaces
from rungs.pdf.strays import adopt_bullets, adopt_scripts
from rungs.pdf.tables import find_tables
from rungs.pdf.tags import tag_headings
from rungs.pdf.textpage import text_page
from rungs.request import Request

_TEXT, _VECTOR = 0, 3
_TURNS: dict[tuple[int, int], int] = {(0, -1): 90, (-1, 0): 180, (0, 1): 270}
"""By the direction in which text runs, the clockwise turn that sets it upright."""


def extract(source: pymupdf.Page, request: Request, tagged: bool) -> Page:
    page, text, turn = _first_reading(source, request, 0)
    if turn:
        page, text, _ = _first_reading(source, request, turn)
    page.lines = without_overprints(page.lines)
    characters = "\n".join([line.text for line in page.lines])
    page.unmapped = characters.count("\ufffd")

    @cache
    def words() -> list[Word]:
        return [word[:5] for word in text.extractWORDS()]

    mend_spaces(source, page, characters, words)
    page.ocr_reason = reason_for(page, request.options)
    if tagged:
        tag_headings(source, page)
    add_annotations(source, page)
    if page.ocr_reason not in (REQUESTED, GARBLED):
        adopt_scripts(page, words)
        find_tables(page, words)
        adopt_bullets(page)
    return page


def _first_reading(source: pymupdf.Page, request: Request, turn: int) -> tuple[Page, pymupdf.TextPage, int]:
    """Also says by how much more the page must be turned for most of its text to be upright."""
    text = text_page(source, turn)
    placed = take_pictures(source, text, request)
    content = text.extractDICT()
    page = Page(source.number + 1, content["width"], content["height"], source.rotation, turn=turn)
    page.placed, page.pictures = placed, [picture.box for picture in placed]
    for number, block in enumerate(content["blocks"]):
        if block["type"] == _TEXT:
            page.lines += [line for raw in block["lines"] if (line := read_line(raw, number))]
        elif block["type"] == _VECTOR:
            if block["isrect"]:
                page.drawings.append(block["bbox"])
                page.fills.append(None if block["stroked"] else block["color"])
            else:
                page.curves.append(block["bbox"])
    is_upright = all([line.upright for line in page.lines])
    return page, text, 0 if is_upright else _commonest_turn(content["blocks"])


def _commonest_turn(blocks: list[Raw]) -> int:
    characters: Counter[int] = Counter()
    for block in blocks:
        for raw in block.get("lines", ()):
            turn = _TURNS.get((round(raw["dir"][0]), round(raw["dir"][1])), 0)
            characters[turn] += sum([len(span["text"]) for span in raw["spans"]])
    turn, count = characters.most_common(1)[0]
    return turn if count > 0.6 * characters.total() else 0
