"""Mend the spaces that MuPDF gets wrong: after a ligature, between widely set letters and between tightly set words."""

import re
from collections.abc import Callable
from itertools import pairwise
from statistics import median

import pymupdf
from pymupdf import mupdf

from rungs.pdf.lines.hyphens import is_english_word
from rungs.pdf.measures import SHORT_WORD
from rungs.pdf.page import Line, Page, Word
from rungs.pdf.source.textpage import text_page
from rungs.pdf.text.lines import Raw, read_lines

_FIVE_APART = re.compile(r" [^\W\d] [^\W\d] [^\W\d] [^\W\d]\b")
_TWO_APART = re.compile(r"\b\w \w\b")
_SHORT_LABEL = re.compile(r"\n[A-Z]{1,4} [A-Z]{2,6}\n")
_SPREAD_ADDRESS = re.compile(r"\b[a-z]+:(?= / /)(?: ?[./?&#](?: (?=\S))?|\S)*")
_RUN_ON = re.compile(r"(?:^| )[A-Z]?[a-z]{20}")
"""More small letters than nearly any word has."""
_ONE_LONG_WORD = re.compile(r"[A-Z][a-z]{9,}")
_THREE_APART = re.compile(r"\b[a-z] [a-z] [a-z]\b")
TIGHT_SPACE = 0.11
"""Ems. MuPDF sees a space from 0.15 on, TeX may squeeze one a little below that, and kerning stays under 0.1."""
TIGHT_TRACKING = -0.02
"""Ems. Where most letters are drawn closer together than this, so are the words."""
DISPLAY_TYPE = 13
"""Points. Designers tighten only larger type."""
LETTER_GAP = 0.26
"""Ems. A listing spreads its letters by less than this to fill its columns, and its words by over twice as much."""
LONGEST_WORD = 25
"""Letters. A longer run means that the page does not draw its spaces after all."""
OVERDRAWN = 0.08
"""Of a word's height: a gap this small between two words is no space."""
CHARACTERS_PER_SPACE = 20
"""A page that draws its own spaces has one in fewer characters than this."""
FULL_LINE = 40
"""Characters. A shorter line does not fill a column, so was not squeezed."""
RUN_ON_WORD = 14
"""Characters. Where a line's words average more, it has lost its spaces."""
UNDER_WORD_SPACE = 0.88
"""Times LETTER_GAP. Where most gaps of a line are narrower, those are letter-spacing."""


def mend_spaces(source: pymupdf.Page, page: Page, text: str, words: Callable[[], list[Word]]) -> None:
    """`text` is that of all the page's lines, in which a fault is cheap to look for."""
    if "fi " in text or "fl " in text or _SHORT_LABEL.search(text):
        _close_up_overdrawn(page, words())
    if ": / /" in text:
        _close_up_addresses(page.lines)
    if _FIVE_APART.search(text) and not _take_drawn_spaces(source, page):
        _respace(source, page, _without_letter_gaps)
    elif _has_run_on_prose(page) or _has_run_on_heading(page):
        _respace(source, page, _with_tight_spaces)


def _close_up_overdrawn(page: Page, words: list[Word]) -> None:
    """Some typesetters pad a ligature or a kerned capital with a space, and then draw the next letter over it."""
    for (_, top, end, bottom, head), (start, _, _, _, tail) in pairwise(words):
        if (head.endswith(("fi", "fl")) or (head + tail).isupper()) and abs(start - end) < OVERDRAWN * (bottom - top):
            for line in page.lines:
                if top < (line.y0 + line.y1) / 2 < bottom:
                    line.text = line.text.replace(f"{head} {tail}", head + tail)
                    for span in line.spans:
                        span.text = span.text.replace(f"{head} {tail}", head + tail)


def _close_up_addresses(lines: list[Line]) -> None:
    """Texinfo justifies a line by stretching a web address at its signs. The address ends where its font does."""
    for line in lines:
        for run in line.spans or (line,):
            if spread := _SPREAD_ADDRESS.search(run.text):
                closed = spread[0].replace(" ", "")
                run.text, line.text = run.text.replace(spread[0], closed), line.text.replace(spread[0], closed)


def _take_drawn_spaces(source: pymupdf.Page, page: Page) -> bool:
    """MuPDF puts a space in every wide gap. Where the page draws its spaces itself, those are the true ones."""
    blocks = text_page(source, page.turn, mupdf.FZ_STEXT_CLIP | mupdf.FZ_STEXT_INHIBIT_SPACES).extractDICT()["blocks"]
    as_drawn = read_lines(blocks)
    text = "".join([line.text for line in as_drawn])
    if text.count(" ") < len(text) / CHARACTERS_PER_SPACE:
        return False
    spread = [line for line in page.lines if _TWO_APART.search(line.text)]
    _take_spaces(spread, [line for line in as_drawn if max(map(len, line.text.split())) < LONGEST_WORD])
    return True


def _take_spaces(lines: list[Line], respaced: list[Line]) -> None:
    by_letters = {(line.text.replace(" ", ""), round(line.y1)): line for line in respaced}
    for line in lines:
        if twin := by_letters.get((line.text.replace(" ", ""), round(line.y1))):
            line.text, line.spans = twin.text, twin.spans


def _has_run_on_prose(page: Page) -> bool:
    """A squeezed line fills its column and loses most of its spaces, unlike one with a long compound or an address."""
    dense = [
        line for line in page.lines if FULL_LINE < len(line.text) > RUN_ON_WORD * line.text.count(" ") and not line.mono
    ]
    return any(_RUN_ON.search(line.text) for line in dense)


def _has_run_on_heading(page: Page) -> bool:
    large = [line.text for line in page.lines if line.size > DISPLAY_TYPE]
    return any(_ONE_LONG_WORD.fullmatch(text) and not is_english_word(text.lower()) for text in large)


def _respace(source: pymupdf.Page, page: Page, respell: Callable[[list[Raw]], bool]) -> None:
    """Read the page again, letter by letter. `respell` gives a line's spans their text, or says that it is right."""
    blocks = text_page(source, page.turn, mupdf.FZ_STEXT_CLIP).extractRAWDICT()["blocks"]
    changed = [line for block in blocks for line in block.get("lines", ()) if respell(line["spans"])]
    _take_spaces(page.lines, read_lines([{"lines": changed}]))


def _without_letter_gaps(spans: list[Raw]) -> bool:
    if not _THREE_APART.search("".join([char["c"] for span in spans for char in span["chars"]])):
        return False
    gaps = [_ems(char, span) for span in spans for char in span["chars"] if char["synthetic"]]
    # Single letters with ordinary spaces, and no wider ones between words, are what they seem.
    has_wide_spaces = max(gaps, default=0) > 2 * LETTER_GAP
    widest = LETTER_GAP if has_wide_spaces else UNDER_WORD_SPACE * LETTER_GAP
    for span in spans:
        kept = [char for char in span["chars"] if not (char["synthetic"] and _ems(char, span) < widest)]
        span["text"] = "".join([char["c"] for char in kept])
    return has_wide_spaces or 2 * sum([gap < widest for gap in gaps]) > len(gaps)


def _ems(char: Raw, span: Raw) -> float:
    return float((char["bbox"][2] - char["bbox"][0]) / (span["size"] or 1))


def _with_tight_spaces(spans: list[Raw]) -> bool:
    chars = [(char, span["size"]) for span in spans for char in span["chars"]]
    gaps = [
        (char, (following["bbox"][0] - char["bbox"][2]) / (size or 1))
        for (char, size), (following, _) in pairwise(chars)
        if " " not in (char["c"], following["c"])
    ]
    tracking = min(median([gap for _, gap in gaps] or [0]), 0)
    word_ends = [char for char, gap in gaps if gap - tracking > TIGHT_SPACE]
    # In ordinary type one such gap may be a formula's, and one after every other letter is letter-spacing.
    if not (0 if tracking < TIGHT_TRACKING else 2) < len(word_ends) < len(chars) / SHORT_WORD:
        return False
    for char in word_ends:
        char["c"] += " "
    for span in spans:
        span["text"] = "".join([char["c"] for char in span["chars"]])
    return True
