"""The text that a figure cannot take: paragraphs, and the captions of figures."""

import re
from itertools import pairwise

from msgspec import Struct

from rungs.document.blocks import Box
from rungs.document.boxes import hull
from rungs.pdf.lines.captions import CAPTION, LEADER, caption_starts, kind_of
from rungs.pdf.lines.characters import is_unspaced
from rungs.pdf.lines.rows import WIDE_GAP, share_row
from rungs.pdf.measures import SAME_SIZE_POINTS
from rungs.pdf.page import Line, Page

LONG_LINE_EM = 12
"""A newspaper's column is 14 wide; few labels in a diagram pass this."""
FEWEST_WORDS = 4
"""In a line of prose. A row of ticks or a legend is as wide, but has fewer."""
STEP_EM = 2.1
"""From one baseline of a paragraph to the next, at most: double spacing."""
CAPTION_STEP_EM = 1.5
"""The same within a caption, which the text below it follows after more space."""
INDENT_EM = 3
"""By which a paragraph's first line, or a list item's later ones, may be indented."""
MOST_CAPTION_LINES = 25
"""Journals print whole methods in a caption, but seldom more than this."""
CAPTION_SIZE_SLACK = 1.1
"""Points. A caption's number is often set a point larger than its words."""
_ENOUGH_WORDS = re.compile(rf"(?>.*?[^\W\d]{{2,}}){{{FEWEST_WORDS}}}", re.S)


class PrintedCaption(Struct, eq=False):
    lines: list[Line]
    """As they stand among the page's."""
    box: Box
    of_figure: bool


def prose_lines(lines: list[Line], body_size: float) -> list[Line]:
    """Long lines in the body's size or under one another, and the short ones that begin or end their paragraphs."""
    long = [
        line.upright and line.x1 - line.x0 > LONG_LINE_EM * line.size and (line.formula or _is_wordy(line.text))
        for line in lines
    ]
    found = [line.formula or (is_long and line.size == body_size) for line, is_long in zip(lines, long, strict=True)]
    stacked = [index for index, (above, line) in enumerate(pairwise(lines)) if _follows(above, line, STEP_EM)]
    for index in stacked:
        if long[index] and long[index + 1]:
            found[index] = found[index + 1] = True
    for index in stacked:
        found[index + 1] |= found[index] and long[index]
    return [line for line, is_prose in zip(lines, found, strict=True) if is_prose]


def _is_wordy(text: str) -> bool:
    has_words = text.count(" ") >= FEWEST_WORDS and _ENOUGH_WORDS.match(text)
    return bool(has_words) or is_unspaced(text[len(text) // 2])


def _follows(above: Line, line: Line, step_em: float) -> bool:
    size = line.size
    return (
        0 < line.y1 - above.y1 < step_em * size
        and abs(above.size - size) < SAME_SIZE_POINTS
        and abs(above.x0 - line.x0) < INDENT_EM * size
    )


def printed_captions(page: Page) -> list[PrintedCaption]:
    found = []
    for index, match in caption_starts(page.lines):
        if not LEADER.search(match.string) and _opens_caption(page.lines, index, match):
            lines = _paragraph(page.lines, index)
            found.append(PrintedCaption(lines, hull([line.box for line in lines]), is_figure(match)))
    return found


def is_figure(match: re.Match[str]) -> bool:
    return kind_of(match["word"]) in ("figure", "chart")


def _opens_caption(lines: list[Line], index: int, match: re.Match[str]) -> bool:
    """False for a sentence about the figure: "Figure 3 shows", or one that wraps to "Figure 3. The"."""
    line, initial = lines[index], match["title"][:1]
    if initial in (",", ";", ")", "(") or (initial.islower() and not match["mark"]):
        return initial == "(" and bool(match["mark"] or line.bold)
    if is_unspaced(initial or " ") and not match["mark"] and match.string[match.end("number")] != " ":
        return False
    above = lines[index - 1]
    is_wrapped = index and _follows(above, line, CAPTION_STEP_EM) and above.font == line.font and _is_wordy(above.text)
    return not is_wrapped or ":" in (match["mark"] or "")


def _paragraph(lines: list[Line], index: int) -> list[Line]:
    """With the rest of its row and the lines that it wraps onto."""
    own = [lines[index]]
    left, right = own[0].x0, own[0].x1
    row_end = right
    for line in lines[index + 1 : index + MOST_CAPTION_LINES]:
        last = own[-1]
        if share_row(last, line):
            goes_on = -line.size < line.x0 - last.x1 < WIDE_GAP * line.size
        else:
            is_bare = len(own) == 1 and bool((match := CAPTION.match(last.text)) and not match["title"])
            is_closed = last.text[-1] in ".。" and row_end < max(right, line.x1) - INDENT_EM * line.size and not is_bare
            size = max([one.size for one in own[-3:]])
            goes_on = (
                0 < line.y1 - last.y1 < (STEP_EM if is_bare else CAPTION_STEP_EM) * size
                and (is_bare or abs(line.size - size) < CAPTION_SIZE_SLACK)
                and line.x0 < right
                and left < line.x1
                and not is_closed
            )
        if not goes_on or (CAPTION.match(line.text) and share_row(last, line)):
            break
        own.append(line)
        left, right, row_end = min(left, line.x0), max(right, line.x1), line.x1
    return own
