"""Join each paragraph or listing that a column's end, a page's end or a figure has cut in two."""

import re

from rungs.pdf.prose.block import Block
from rungs.pdf.prose.joints import ends_sentence, is_contents_line

MAX_INTERRUPTION = 40
"""Blocks of captions, tables, footnotes and figure lettering across which a sentence is still followed."""
_CAPTION = re.compile(r"(?:fig|tab|abb|рис|табл|listing|source|图|表)\w*\.?\s*[A-Z]?[\d:]", re.I)


def rejoin(blocks: list[Block]) -> list[Block]:
    joined: list[Block] = []
    for block in blocks:
        if joined and (start := _start_of(block, joined)):
            start.breaks |= {len(start.lines) + index for index in block.breaks}
            start.lines += block.lines
            start.origins += block.origins
            start.open_ended = block.open_ended
        else:
            joined.append(block)
    return joined


def _start_of(rest: Block, earlier: list[Block]) -> Block | None:
    first = rest.lines[0]
    if rest.kind == "code":
        before = earlier[-1]
        return before if before.kind == "code" and _pages_between(before, rest) else None
    if rest.kind != "prose" or _CAPTION.match(first.text):
        return None
    for passed, block in enumerate(reversed(earlier[-MAX_INTERRUPTION:])):
        last = block.lines[-1]
        is_text = block.kind in ("prose", "item") and abs(last.size - first.size) < 0.06 * first.size
        if is_text and not _CAPTION.match(block.lines[0].text):
            if block.open_ended and _runs_on(block, rest, passed):
                return block
            is_lettering = block.kind == "prose" and len(block.lines) == 1 and not ends_sentence(last)
            if not (is_lettering and first.text[0].islower()):
                return None
    return None


def _pages_between(block: Block, rest: Block) -> int:
    return (rest.origins[0].page or 0) - (block.origins[-1].page or 0)


def _runs_on(block: Block, rest: Block, passed: int) -> bool:
    """`passed` is how many other blocks lie between the two."""
    last, first, pages = block.lines[-1], rest.lines[0], _pages_between(block, rest)
    if pages > 2 or ends_sentence(last) or is_contents_line(last):
        return False
    if len(block.lines) == 1 and last.x1 - last.x0 < 0.7 * (first.x1 - first.x0):
        return False
    if not pages and first.y1 > last.y1:
        # Further down the same column, only a sidebar, a tall formula or a wide leading can have parted them.
        step = (first.y1 - last.y1) / first.size
        beside_sidebar = passed > 0 and step < 1.5 and abs(first.x0 - last.x0) < first.size
        return beside_sidebar or (step < 2.6 and first.text.lstrip("(“")[:1].islower())
    if first.text[0].islower():
        return True
    indented = len(rest.lines) > 1 and first.x0 > rest.lines[1].x0 + first.size / 2
    is_prose = len(block.lines) > 1 and not block.breaks and last.text[-1] != ";"
    return is_prose and last.font == first.font and not indented and (len(rest.lines) > 1 or first.text[-1] in ".。")
