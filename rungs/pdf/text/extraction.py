"""MuPDF's one pass over a page, turned into our lines and boxes."""

from collections import Counter
from collections.abc import Callable
from functools import cache

import pymupdf

from rungs.document.marking import without_delimiters
from rungs.pdf.lines.rows import join_neighbours
from rungs.pdf.page import Page, Word
from rungs.pdf.source.hidden import shown_content
from rungs.pdf.source.hidden.suspects import VECTOR
from rungs.pdf.source.images import take_pictures
from rungs.pdf.source.stroke_boxes import unpad_lines
from rungs.pdf.source.textpage import text_page
from rungs.pdf.text.actual_text import read_pictures_of_text
from rungs.pdf.text.bidi import RIGHT_TO_LEFT, in_logical_order
from rungs.pdf.text.bitmap_fonts import measure_bitmap_fonts
from rungs.pdf.text.false_maps import unmap_false_dingbats
from rungs.pdf.text.fonts import OF_STROKES
from rungs.pdf.text.lines import Raw, read_lines
from rungs.pdf.text.overprint import without_overprints
from rungs.pdf.text.spacing import mend_spaces
from rungs.request import Request

TURNED_SHARE = 0.6
"""Of a page's characters. Where no more run one way, the page is left as it is displayed."""
_TURNS: dict[tuple[int, int], int] = {(0, -1): 90, (-1, 0): 180, (0, 1): 270}
"""By the direction in which text runs, the clockwise turn that sets it upright."""


def extract_text(
    source: pymupdf.Page, text: pymupdf.TextPage, request: Request
) -> tuple[Page, Callable[[], list[Word]]]:
    """The page, and what gives the box of each of its words, which few pages need."""
    page, text = _upright(source, text, request)
    if unmap_false_dingbats(source, page):
        page, text = _upright(source, text_page(source, off_page=True), request)

    @cache
    def words() -> list[Word]:
        return [(x0, y0, x1, y1, without_delimiters(word)) for x0, y0, x1, y1, word, _, _, _ in text.extractWORDS()]

    characters = "\n".join([line.text for line in page.lines])
    if not characters.isascii() and RIGHT_TO_LEFT.search(characters):
        page.lines = read_lines(in_logical_order(text.extractRAWDICT()["blocks"]))
    if "\ufffd" in characters:
        _take_stroke_glyphs(page)
        page.unmapped = sum([line.text.count("\ufffd") for line in page.lines])
    page.lines = without_overprints(page.lines)
    mend_spaces(source, page, characters, words)
    return page, words


def _upright(
    source: pymupdf.Page, text: pymupdf.TextPage, request: Request, turn: int = 0
) -> tuple[Page, pymupdf.TextPage]:
    """A page whose text lies on its side is read a second time, turned."""
    placed = take_pictures(source, text, request)
    shown = shown_content(source, text, turn, bool(placed))
    blocks = shown.blocks
    # At the size that it takes a bitmap font to be, MuPDF ends a line at every space.
    is_misstated = measure_bitmap_fonts(blocks)
    lines = join_neighbours(read_lines(blocks)) if is_misstated else read_lines(blocks)
    if not turn and not all(line.upright for line in lines) and (needed := _commonest_turn(blocks)):
        return _upright(source, text_page(source, needed, off_page=True), request, needed)
    page = Page(source.number + 1, shown.width, shown.height, source.rotation, lines, turn=turn)
    page.has_misstated_fonts = is_misstated
    page.placed, page.pictures = placed, [picture.box for picture in placed]
    if placed:
        read_pictures_of_text(page, blocks, text)
    shown.record(page)
    paths = [block for block in blocks if block["type"] == VECTOR]
    unpad_lines(source, paths)
    _add_paths(page, paths)
    return page, text


def _add_paths(page: Page, paths: list[Raw]) -> None:
    page.colours = [(path["bbox"], path["color"]) for path in paths]
    for path in paths:
        if path["isrect"]:
            page.drawings.append(path["bbox"])
            page.fills.append(None if path["stroked"] else path["color"])
        else:
            page.curves.append(path["bbox"])


def _take_stroke_glyphs(page: Page) -> None:
    """What a font of strokes draws is no text."""
    strokes = {
        id(line): line.box for line in page.lines if OF_STROKES.match(line.font) and not line.text.strip("\ufffd ")
    }
    page.curves += strokes.values()
    page.lines = [line for line in page.lines if id(line) not in strokes]


def _commonest_turn(blocks: list[Raw]) -> int:
    characters: Counter[int] = Counter()
    for block in blocks:
        for raw in block.get("lines", ()):
            turn = _TURNS.get((round(raw["dir"][0]), round(raw["dir"][1])), 0)
            characters[turn] += sum([len(span["text"]) for span in raw["spans"]])
    turn, count = characters.most_common(1)[0]
    return turn if count > TURNED_SHARE * characters.total() else 0
