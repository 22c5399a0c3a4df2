"""Group lines, already in reading order, into paragraphs, list items and listings."""

import re
from collections.abc import Iterator

from rungs.pdf.block import Block
from rungs.pdf.characters import is_right_to_left, is_unspaced
from rungs.pdf.page import Line
from rungs.pdf.typography import USUAL_PITCH, Typography
from rungs.reading import Origin

BULLETS = "•◦▪▫■□●○◆◇♦❖►▶▸➢➤➔‣⁃∙·"
TICKS = "✓✔✗☐☑☒"
_MARKER = re.compile(
    rf"[{BULLETS}{TICKS}] *(?=\S)|(?:[-–—*o\ue000-\uf8ff\ufffd]|\(?(?:\d{{1,3}}|[a-zа-я]|[ivx]{{2,4}})[.)]|\([A-Z]\)|\[\d{{1,3}}\]) +"
    r"|（[\d一二三四五六七八九十]+）"
)
_SENTENCE_END = re.compile(r"[.!?:。！？：؟][\"'”’»)\]]*(?:\^[\d,–]+|\[\^\d+\])?$")
_LEADER = re.compile(r"(?:\. ?){4}\s*\S{1,6}$")
_CAPTION = re.compile(r"(?:fig|tab|abb|рис|табл|listing|source|图|表)\w*\.?\s*[A-Z]?[\d:]", re.I)
WRAPPED_WIDTH = 13.0
"""Ems. Narrower lines are more often an address or a label than a paragraph."""
MAX_INTERRUPTION = 40
"""Blocks of captions, tables, footnotes and figure lettering across which a sentence is still followed."""


def blocks_of(lines: list[Line], origins: list[Origin], style: Typography) -> Iterator[Block]:
    for start, end in _stacks(lines, style):
        stack, places = lines[start:end], origins[start:end]
        if not style.typewritten and stack[0].mono:
            yield Block("code", stack, places)
        else:
            yield from _paragraphs(stack, places)


def _stacks(lines: list[Line], style: Typography) -> Iterator[tuple[int, int]]:
    """Runs of lines of one size that follow each other down a column with no space between."""
    start, pitches, marks_code = 0, style.pitches, not style.typewritten
    for index in range(1, len(lines)):
        above, line = lines[index - 1], lines[index]
        size, step = line.size, line.y1 - above.y1
        if marks_code and lines[start].mono:
            goes_on = line.mono and 0 < step < 4 * size
        else:
            goes_on = (
                0 < step < pitches.get(round(size), USUAL_PITCH * size) + 0.22 * size
                and 0.9 < size / above.size < 1.1
                and line.x0 < above.x1 + size
                and above.x0 < line.x1 + 4 * size
                and not (line.mono and marks_code and _starts_listing(lines[start:index], line))
            )
        if not goes_on:
            yield start, index
            start = index
    if lines:
        yield start, len(lines)


def _starts_listing(before: list[Line], line: Line) -> bool:
    """Or else it is a long name or address that the sentence above wrapped to."""
    return before[-1].text[-1] in ":：." or line.x0 > before[-1].x0 + 2 * line.size


def _paragraphs(lines: list[Line], origins: list[Origin]) -> Iterator[Block]:
    ends = sorted([line.x1 for line in lines])
    # One line may overhang, with a long address or a label beside it.
    left, right = min([line.x0 for line in lines]), ends[-2 if len(ends) > 4 and ends[-2] - ends[-4] < 30 else -1]
    leftward = is_right_to_left(lines[0].text)
    block = _begin(lines[0], origins[0])
    for index in range(1, len(lines)):
        above, line = lines[index - 1], lines[index]
        room = above.x0 - left if leftward else right - above.x1
        indent = above.x1 - line.x1 if leftward else line.x0 - above.x0
        if (
            room < line.size
            and -2 < indent < 2
            and (above.text[-1] + line.text[:3]).isalpha()
            and above.bold == line.bold
        ):
            joint = "wrap" if line.text[0].islower() or above.x1 - above.x0 > WRAPPED_WIDTH * line.size else "break"
        else:
            joint = _joint(block, line, room, indent)
        if joint == "new":
            yield block
            block = _begin(line, origins[index])
            continue
        if joint == "break":
            block.breaks += (len(block.lines),)
        block.lines.append(line)
        block.origins.append(origins[index])
    last = lines[-1]
    room = last.x0 - left if leftward else right - last.x1
    block.open_ended = room < 0.25 * (right - left) and last.x1 - last.x0 > 0.7 * WRAPPED_WIDTH * last.size
    yield block


def _begin(line: Line, origin: Origin) -> Block:
    if marker := _marker(line):
        return Block("item", [line], [origin], marker)
    return Block("prose", [line], [origin])


def _marker(line: Line) -> str:
    found = _MARKER.match(line.text)
    if not found or (found[0][0] == "o" and not (line.spans and line.spans[0].text.strip() == "o")):
        return ""
    return found[0]


def _joint(block: Block, line: Line, room: float, indent: float) -> str:
    """Whether `line` wraps from the block's last line, follows a line break in it, or begins a new block."""
    above, em = block.lines[-1], line.size
    ended = bool(_SENTENCE_END.search(above.text[-12:]))
    short = room > _first_word_width(line) + em or _is_gappy(above)
    if marker := _marker(line):
        if (
            marker[0] in BULLETS + TICKS
            or short
            or ended
            or above.text[-1] == ";"
            or (block.marker and indent < em / 2 and _is_outdented(block, line))
        ):
            return "new"
    if line.text[0] == "^" and (short or ended):
        return "new"
    if _LEADER.search(above.text[-20:]) or _count_on(above, line):
        return "break"
    if not ended and line.text[0].islower() and (not short or room < (above.x1 - above.x0) / 3):
        return "wrap"
    if above.bold != line.bold and not (above.spans or line.spans):
        return "new"
    if short:
        centred = abs(above.x0 + above.x1 - line.x0 - line.x1) < em and abs(indent) > em / 2
        return (
            "new"
            if (ended and not centred) or (block.marker and indent < em / 2 and _is_outdented(block, line))
            else "break"
        )
    if (
        len(block.lines) > 1
        and abs(indent) > 0.7 * em
        and (ended or indent < 0 < block.lines[-1].x0 - block.lines[0].x0 - em / 2)
    ):
        return "new"
    is_wide = above.x1 - above.x0 > WRAPPED_WIDTH * em
    return "wrap" if is_wide or above.text[-1] in "-\xad" or line.text[0].islower() else "break"


def _count_on(above: Line, line: Line) -> bool:
    """Whether they are numbered lines, as in a listing."""
    first, second = above.text.partition(" ")[0], line.text.partition(" ")[0]
    return first.isdecimal() and len(first) < 5 and second == str(int(first) + 1)


def _is_gappy(line: Line) -> bool:
    """Whether it reaches across the column only by a wide gap, as from a title to its page number."""
    return line.x1 - line.x0 > (0.75 * len(line.text) + 3) * line.size and not any(map(is_unspaced, line.text))


def _is_outdented(item: Block, line: Line) -> bool:
    """Whether `line` stands no further in than the item's own marker."""
    return line.x0 < item.lines[0].x0 + line.size / 2


def _first_word_width(line: Line) -> float:
    if is_unspaced(line.text[0]):
        return 2 * line.size
    word = line.text.partition(" ")[0]
    return (line.x1 - line.x0) * (1.2 * len(word) + 2) / len(line.text)


def rejoin(blocks: list[Block]) -> list[Block]:
    """Join each paragraph that a column's end, a page's end or a figure has cut in two."""
    joined: list[Block] = []
    for block in blocks:
        if joined and (start := _start_of(block, joined)):
            start.breaks += tuple([len(start.lines) + index for index in block.breaks])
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
        return before if before.kind == "code" and before.origins[-1].page != rest.origins[0].page else None
    if rest.kind != "prose" or _CAPTION.match(first.text):
        return None
    for passed, block in enumerate(earlier[: -MAX_INTERRUPTION - 1 : -1]):
        last = block.lines[-1]
        is_text = block.kind in ("prose", "item") and abs(last.size - first.size) < 0.06 * first.size
        if is_text and not _CAPTION.match(block.lines[0].text):
            if block.open_ended and _runs_on(block, rest, passed):
                return block
            if len(block.lines) > 1 or _SENTENCE_END.search(last.text[-12:]) or not first.text[0].islower():
                return None
    return None


def _runs_on(block: Block, rest: Block, passed: int) -> bool:
    last, first = block.lines[-1], rest.lines[0]
    pages = (rest.origins[0].page or 0) - (block.origins[-1].page or 0)
    if pages > 2 or _SENTENCE_END.search(last.text[-12:]) or _LEADER.search(last.text[-20:]):
        return False
    if not pages and first.y1 > last.y1:
        # Further down the same column, only a tall formula or a wide leading can have parted them.
        return not passed and first.text[0].islower() and first.y1 - last.y1 < 2.6 * first.size
    if first.text[0].islower():
        return True
    indented = len(rest.lines) > 1 and first.x0 > rest.lines[1].x0 + first.size / 2
    is_prose = len(block.lines) > 1 and not block.breaks and last.text[-1] != ";"
    return is_prose and last.font == first.font and not indented and (len(rest.lines) > 1 or first.text[-1] in ".。")
