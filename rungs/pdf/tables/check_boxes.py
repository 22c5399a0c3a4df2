"""Check boxes that are drawn and not typed, read as ☐ and ☒."""

from collections.abc import Callable

from msgspec.structs import replace

from rungs.pdf.lines.cutting import Cutter
from rungs.pdf.page import Page, Word
from rungs.pdf.tables.bands import lines_in, middle_of
from rungs.pdf.tables.graphics import touching
from rungs.pdf.tables.rules import WHITE
from rungs.pdf.tables.thresholds import INDENT, LARGEST_BOX, MOST_RULES, SAME_LINE, SMALLEST_BOX, SNAP, TOUCH
from rungs.reading import Box

EMPTY, CHECKED = "☐", "☒"
_TICKS = frozenset("xX×✓✔✗✘☓√")


def read_check_boxes(page: Page, words: Callable[[], list[Word]]) -> None:
    """A box is an outlined square about as tall as a letter, beside a label or in a column of others."""
    squares = [
        box
        for box, fill in zip(page.drawings, page.fills, strict=True)
        if fill is None and SMALLEST_BOX < box[2] - box[0] < LARGEST_BOX and _is_square(box)
    ]
    if not squares or len(page.drawings) + len(page.curves) > MOST_RULES:
        return
    read = []
    for square in dict.fromkeys(squares):
        is_in_column = any(other != square and abs(other[0] - square[0]) < TOUCH for other in squares)
        if (sign := _sign(square, page)) and _place(sign, square, is_in_column, page, Cutter(words)):
            read.append(_around(square))
    kept = [index for index, box in enumerate(page.drawings) if not any(_is_within(box, area) for area in read)]
    page.drawings, page.fills = [page.drawings[n] for n in kept], [page.fills[n] for n in kept]
    page.curves = [box for box in page.curves if not any(_is_within(box, area) for area in read)]


def _is_square(box: Box) -> bool:
    return abs(box[2] - box[0] - box[3] + box[1]) < SNAP / 2


def _around(box: Box) -> Box:
    """A tick may overshoot its box."""
    return box[0] - SNAP, box[1] - SNAP, box[2] + SNAP, box[3] + SNAP


def _is_within(box: Box, area: Box) -> bool:
    return area[0] <= box[0] and area[1] <= box[1] and box[2] <= area[2] and box[3] <= area[3]


def _sign(square: Box, page: Page) -> str | None:
    """None for a square that is part of something else: a key's colour, a point on a line, a cell with text in it."""
    x0, y0, x1, y1 = square
    core, around = (x0 + SNAP, y0 + SNAP, x1 - SNAP, y1 - SNAP), _around(square)
    typed = [line for line in lines_in(square, page.lines) if line.x1 - line.x0 < x1 - x0 + SNAP]
    if any(line.text not in _TICKS for line in typed):
        return None
    is_checked = bool(typed)
    for box, fill in zip(page.drawings, page.fills, strict=True):
        if (
            box == square
            or fill == WHITE
            or not touching([box], square)
            or (_is_within(square, _around(box)) and not _is_within(box, around))
        ):
            continue  # The square itself, or a shade or frame behind it.
        if not _is_within(box, around) or (fill and box[2] - box[0] > x1 - x0 - SNAP):
            return None
        is_checked = is_checked or fill is not None
    return CHECKED if is_checked or any(_is_within(box, around) for box in touching(page.curves, core)) else EMPTY


def _place(sign: str, square: Box, is_in_column: bool, page: Page, cutter: Cutter) -> bool:
    x0, y0, x1, y1 = square
    ticks = [line for line in lines_in(square, page.lines) if line.text in _TICKS]
    level = [
        line
        for line in page.lines
        if abs(middle_of(line) - (y0 + y1) / 2) < SAME_LINE * (line.size + y1 - y0) / 2
        and line.upright
        and line not in ticks
    ]
    nearest = min(level, key=lambda line: max(line.x0 - x1, x0 - line.x1), default=None)
    if not nearest or not (is_in_column or max(nearest.x0 - x1, x0 - nearest.x1) < INDENT * nearest.size):
        return False
    mark = replace(nearest, text=sign, x0=x0, x1=x1, spans=())
    parts = [nearest]
    if nearest.x0 < x0 and x1 < nearest.x1:
        parts = cutter.cut(nearest, lambda before, after: before[0] < x0 < after[0])
    parts = sorted([*parts, mark], key=lambda part: part.x0)
    if max(nearest.x0 - x1, x0 - nearest.x1) < nearest.size:
        parts = [replace(mark, text=" ".join([part.text for part in parts]), x0=parts[0].x0, x1=parts[-1].x1)]
    page.lines = [new for line in page.lines if line not in ticks for new in (parts if line is nearest else [line])]
    return True
