"""Put the pieces of a printed line together again: a number and its title, a bullet and its item, a justified line."""

from collections.abc import Iterable

from msgspec.structs import replace

from rungs.document.marking import CLOSE, SUP
from rungs.pdf.lines.characters import is_right_to_left, is_unspaced, lowered, raised
from rungs.pdf.measures import HEADING_SIZE, SAME_ROW_EM, SHORT_WORD, SMALLER
from rungs.pdf.page import Line, Span

MARKER_LENGTH = 12
"""Characters in the longest number or label that leads a line, such as "Appendix A.1"."""
COLUMN_WIDTH = 9.0
"""Ems. A newspaper's columns are about 14 wide; the cells of a list or form, mostly under 8."""
BULLET_GAP = 0.7
"""Ems. A tab after a bullet is wider than this, and the space after a word of one letter is not."""
DROP_CAP = 1.9
"""Times the text's size: a letter that spans two lines or more."""
WIDE_GAP = 3.0
"""Ems. The spaces of a badly justified line stay under this."""
WIDEST_SPACE_EM = 0.85
"""A gap that is narrower is a space between words, never a gutter."""
TOUCHING_EM = 0.1
"""A gap that is narrower lies within a word."""
KERNING_EM = 0.3
"""Kerned letters overlap by less. Pieces that overlap further are separate words."""
IDEOGRAPH_GAP_EM = 0.6
"""Justified Chinese and Japanese have gaps up to this between characters, and they are not spaces."""
TYPED_SPACE_EM = 0.6
"""The width of every character in a typewriter face."""
MOST_SPACES = 40
"""A wider gap in a listing is not written out in full."""
BACKSTEP_EM = 2.5
"""How far back a piece may start, as a subscript does beneath the superscript before it."""
NEXT_LINE_EM = 1.6
"""From baseline to baseline. A line this close above is of the same paragraph."""
DROP_CAP_DEPTH_EM = 1.8
"""A drop cap reaches this far below the top of the line that it starts: nearly two lines."""
RIGHT_HEADING_SIZE = 1.6
"""Times the text's size. To the right of text a heading is rarer, so it must stand out more."""
LONGEST_SCRIPT = 4
"""Characters in a superscript that is drawn apart from its line, such as "12,3" or "th"."""
RAISED_EM = 0.25
"""A superscript's foot is at least this far above its line's."""


def share_row(one: Line, other: Line) -> bool:
    if one.y0 > other.y1 or other.y0 > one.y1 or not (one.upright and other.upright) or one.formula or other.formula:
        return False
    return min(one.y1, other.y1) - max(one.y0, other.y0) > SAME_ROW_EM * min(one.size, other.size)


def join_neighbours(lines: list[Line]) -> list[Line]:
    """Join each line with those drawn straight after it, and too close beside it to be in another column."""
    joined = lines[:1]
    for line in lines[1:]:
        last = joined[-1]
        if (
            line.y0 < last.y1
            and line.x0 > last.x0
            and share_row(last, line)
            and -BACKSTEP_EM * last.size < line.x0 - last.x1 < _reach(joined, line) * line.size
        ):
            joined[-1] = join(last, line)
        else:
            joined.append(line)
    return joined


def _reach(earlier: list[Line], line: Line) -> float:
    """In ems, the widest gap before `line` that cannot be a gutter."""
    last, above = earlier[-1], earlier[-2:][0]
    leads_row = above is last or not share_row(above, last)
    follows_marker = leads_row and len(last.text) <= MARKER_LENGTH and line.size < 2 * last.size
    is_stretched_space = above.x0 < last.x1 < line.x0 < above.x1 and 0 < line.y1 - above.y1 < NEXT_LINE_EM * line.size
    are_columns = min(last.x1 - last.x0, line.x1 - line.x0) > COLUMN_WIDTH * line.size
    if follows_marker or (is_stretched_space and not are_columns and above.size == line.size == last.size):
        return WIDE_GAP
    return WIDEST_SPACE_EM


def join_rows(lines: Iterable[Line]) -> list[Line]:
    """Join each line with those that follow it on its row, however far away, but for a heading in the margin."""
    joined: list[Line] = []
    for line in lines:
        last = joined[-1] if joined else None
        if last and share_row(last, line) and not _is_side_heading(last, line):
            joined[-1] = join(last, line) if line.x0 + line.x1 > last.x0 + last.x1 else _join_leftward(last, line)
        else:
            joined.append(line)
    return joined


def join_drop_caps(lines: list[Line]) -> list[Line]:
    """Put each large initial at the start of the highest line beside it."""
    for letter in [line for line in lines if len(line.text) == 1 and line.text.isupper()]:
        if beside := [line for line in lines if _is_drop_cap(letter, line)]:
            first = min(beside, key=lambda line: line.y0)
            first.spans = (*_spans(letter, letter.text), *_spans(first, first.text))
            first.text, first.x0 = letter.text + first.text, letter.x0
            lines = [line for line in lines if line is not letter]
    return lines


def _is_drop_cap(letter: Line, line: Line) -> bool:
    return (
        letter.size > DROP_CAP * line.size
        and -line.size < line.x0 - letter.x1 < line.size
        and letter.y0 - line.size < line.y0 < letter.y1 - DROP_CAP_DEPTH_EM * line.size
    )


def _is_side_heading(left: Line, right: Line) -> bool:
    stands_out = left.size > HEADING_SIZE * right.size or right.size > RIGHT_HEADING_SIZE * left.size
    return (
        stands_out
        and max(right.x0 - left.x1, left.x0 - right.x1) > right.size
        and min(len(left.text), len(right.text)) > SHORT_WORD
    )


def _join_leftward(first: Line, second: Line) -> Line:
    """`second` was drawn later, but stands to the left."""
    return join(second, first) if second.x1 < first.x0 + first.size else join(first, second)


def join(left: Line, right: Line) -> Line:
    if left.text == "o" and right.x0 - left.x1 > BULLET_GAP * right.size:
        left = replace(left, text="◦")  # Word's second-level bullet.
    main = right if len(right.text) * right.size**4 > len(left.text) * left.size**4 else left
    first, second = (right, left) if is_right_to_left(left.text + right.text) else (left, right)
    head, tail = _lifted(first, main), _lifted(second, main)
    if (
        second.size < SMALLER * first.size
        and second.y1 > first.y1
        and abs(second.x0 - first.x1) < TOUCHING_EM * first.size
    ):
        tail = lowered(tail, head)
    follows_mark = head[-1] == CLOSE and SUP in head[-6:] and tail[0] not in ".,;:)]"
    glue = " " if follows_mark else "" if tail[0] == SUP else _glue(left, right)
    spans: tuple[Span, ...] = ()
    if left.spans or right.spans or (left.font, left.size, left.color) != (right.font, right.size, right.color):
        *lead, end = _spans(first, head)
        spans = (*lead, replace(end, text=end.text.rstrip() + glue), *_spans(second, tail))
    return replace(
        main,
        text=head + glue + tail,
        x0=min(left.x0, right.x0),
        x1=max(left.x1, right.x1),
        mono=main.mono and (left.mono or len(left.text) <= SHORT_WORD) and (right.mono or len(right.text) < SHORT_WORD),
        tag=left.tag or right.tag,
        spans=spans,
        gapped=left.gapped or right.gapped or right.x0 - left.x1 > WIDE_GAP * main.size,
    )


def _lifted(piece: Line, main: Line) -> str:
    """Its text, as a superscript if it stands like one beside `main`."""
    if (
        len(piece.text) <= LONGEST_SCRIPT
        and piece.size < SMALLER * main.size
        and piece.y1 < main.y1 - RAISED_EM * main.size
    ):
        if piece.x0 < main.x0:
            return raised(piece.text, "")
        if abs(piece.x0 - main.x1) < main.size:
            return raised(piece.text, main.text)
    return piece.text


def _glue(left: Line, right: Line) -> str:
    gap = (right.x0 - left.x1) / right.size
    if left.mono and right.mono:
        return " " * min(round(gap / TYPED_SPACE_EM), MOST_SPACES) if gap > -KERNING_EM else " "
    if gap < IDEOGRAPH_GAP_EM and is_unspaced(left.text[-1]) and is_unspaced(right.text[0]):
        return ""
    return "" if -KERNING_EM < gap < TOUCHING_EM and left.block >= 0 <= right.block else " "


def _spans(line: Line, text: str) -> tuple[Span, ...]:
    return line.spans or (Span(text, line.x0, line.x1, line.size, line.font, line.bold, line.italic, line.color),)
