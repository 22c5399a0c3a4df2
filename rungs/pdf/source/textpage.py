"""Run MuPDF over a page. Its low-level calls let us keep the page as displayed, and leave form fields out."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from weakref import WeakKeyDictionary

import pymupdf
from pymupdf import mupdf

# Without the flags that keep ligatures and raw glyph codes, "ﬁ" is "fi" and a glyph with no Unicode value is U+FFFD.
TEXT_AND_GRAPHICS = mupdf.FZ_STEXT_CLIP | mupdf.FZ_STEXT_COLLECT_VECTORS | mupdf.FZ_STEXT_PRESERVE_IMAGES
# The bindings are slow to choose among a class's constructors, so these are made once.
_UNTURNED, _options = mupdf.FzMatrix(), cache(mupdf.FzStextOptions)
FAR = 1e6
_EVERYWHERE = mupdf.FzRect(-FAR, -FAR, FAR, FAR)

Erasures = dict[tuple[float, float, str, int], str]
"""What to put in place of a character, known by its origin, itself, and how many like it were drawn there before."""
_erased: WeakKeyDictionary[pymupdf.Page, dict[int, Erasures]] = WeakKeyDictionary()


def text_page(
    source: pymupdf.Page, turn: int = 0, flags: int = TEXT_AND_GRAPHICS, off_page: bool = False
) -> pymupdf.TextPage:
    """The page as it is displayed, then turned clockwise by `turn` degrees, without the text that was erased."""
    bounds, matrix = frame(source, turn)
    text = mupdf.FzStextPage(_EVERYWHERE if off_page else bounds)
    run_page(source, mupdf.fz_new_stext_device(text, _options(flags)), matrix)
    if off_page:
        text.m_internal.mediabox = bounds.internal()
    if erasures := _erased.get(source, {}).get(turn):
        _apply(erasures, text)
    return pymupdf.TextPage(text)


def frame(source: pymupdf.Page, turn: int) -> tuple[mupdf.FzRect, mupdf.FzMatrix]:
    bounds = mupdf.fz_bound_page(source.this)
    if not turn:
        return bounds, _UNTURNED
    matrix = mupdf.fz_transform_page(bounds, 72, turn)
    return mupdf.fz_transform_rect(bounds, matrix), matrix


def run_page(source: pymupdf.Page, device: mupdf.FzDevice, matrix: mupdf.FzMatrix) -> None:
    cookie = mupdf.FzCookie()
    try:
        with rough_colours():
            mupdf.fz_run_page_contents(source.this, device, matrix, cookie)
            mupdf.fz_run_page_annots(source.this, device, matrix, cookie)
    finally:
        mupdf.fz_close_device(device)


def erase(source: pymupdf.Page, turn: int, text: pymupdf.TextPage, erasures: Erasures) -> None:
    """Take characters out of `text` and of every later pass over the page, so that no step can bring them back."""
    _erased.setdefault(source, {})[turn] = erasures
    _apply(erasures, text.this)


@contextmanager
def rough_colours() -> Iterator[None]:
    """Do without colour profiles, which can take longer to build than the page does to read."""
    mupdf.fz_disable_icc()
    try:
        yield
    finally:
        mupdf.fz_enable_icc()


def _apply(erasures: Erasures, text: mupdf.FzStextPage) -> None:
    seen: Counter[tuple[float, float, str]] = Counter()
    heights = sorted({y for _, y, _, _ in erasures})
    for line in _lines(text):
        box = line.bbox
        top, bottom = box.y0 - 1, box.y1 + 1
        if any(top <= y <= bottom for y in heights):
            _erase_in_line(line, erasures, seen)


def _erase_in_line(line: mupdf.fz_stext_line, erasures: Erasures, seen: Counter[tuple[float, float, str]]) -> None:
    kept, character, is_after_space, is_cut = [], line.first_char, True, False
    while character:
        origin = character.origin
        key = origin.x, origin.y, chr(character.c)
        replacement = erasures.get((*key, seen[key]))
        seen[key] += 1
        if replacement:
            character.c = ord(replacement)
        if replacement != "" and not (is_after_space and key[2] == " " and is_cut):
            kept.append(character)
            is_after_space = key[2] == " "
        is_cut = replacement == "" or (is_cut and key[2] == " ")
        character = character.next
    for character, following in zip(kept, [*kept[1:], None], strict=False):
        character.next = following
    line.first_char, line.last_char = (kept[0], kept[-1]) if kept else (None, None)


def _lines(text: mupdf.FzStextPage) -> Iterator[mupdf.fz_stext_line]:
    place = mupdf.ll_fz_stext_page_block_iterator_begin_dfs(text.m_internal)
    while not mupdf.ll_fz_stext_page_block_iterator_eod_dfs(place):
        if place.block.type == mupdf.FZ_STEXT_BLOCK_TEXT:
            yield from (line.m_internal for line in mupdf.FzStextBlock(place.block))
        place = mupdf.ll_fz_stext_page_block_iterator_next_dfs(place)
