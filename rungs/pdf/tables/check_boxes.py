"""Check boxes that are drawn and not typed, read as ☐ and ☒."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from operator import attrgetter

from msgspec.structs import replace

from rungs.pdf.lines.characters import is_right_to_left
from rungs.pdf.lines.cutting import Cutter
from rungs.pdf.page import Line, Page, Word
from rungs.pdf.tables.bands import lines_in, middle_of
from rungs.pdf.tables.graphics import touching
from rungs.pdf.tables.rules import WHITE
from rungs.pdf.tables.thresholds import INDENT, LARGEST_BOX, MOST_RULES, SAME_LINE, SMALLEST_BOX, SNAP, TOUCH
from rungs.pdf.tables.wording import is_figure
from rungs.reading import Box

EMPTY, CHECKED = "☐", "☒"
_LIGHT = 0xC0C0C0
"""The bits that no near-black colour has."""
_left = attrgetter("x0")
_TICKS = frozenset("xX×✓✔✗✘☓√")


def read_check_boxes(page: Page, words: Callable[[], list[Word]]) -> None:
    """A box is an outlined square about as tall as a letter, beside a label or in a column of others."""
    squares = [box for box in page.drawings if SMALLEST_BOX < box[2] - box[0] < LARGEST_BOX and _is_square(box)]
    if not squares or len(page.drawings) + len(page.curves) > MOST_RULES:
        return
    signs = _signs(set(squares), page)
    by_label: dict[int, list[Box]] = defaultdict(list)
    ticks = {id(line) for square in signs for line in lines_in(square, page.lines) if line.text in _TICKS}
    lines = [line for line in page.lines if id(line) not in ticks]
    for square in signs:
        if label := _label(square, signs, lines):
            by_label[id(label)].append(square)
    if not by_label:
        return
    areas, cutter = [_around(square) for own in by_label.values() for square in own], Cutter(words)
    page.lines = [
        new
        for line in page.lines
        if id(line) not in ticks or not touching(areas, line.box)
        for new in (_with_signs(line, by_label[id(line)], signs, cutter) if id(line) in by_label else [line])
    ]
    kept = [index for index, box in enumerate(page.drawings) if not any(_is_within(box, area) for area in areas)]
    page.drawings, page.fills = [page.drawings[n] for n in kept], [page.fills[n] for n in kept]
    page.curves = [box for box in page.curves if not any(_is_within(box, area) for area in areas)]


def _signs(squares: set[Box], page: Page) -> dict[Box, str]:
    """Beside an empty box, a black square of its size has been filled in. Coloured ones make a column a chart's key."""
    painted = [(box, fill) for box, fill in zip(page.drawings, page.fills, strict=True) if box in squares]
    keys = [box[0] for box, fill in painted if fill not in (None, WHITE) and fill & _LIGHT]
    outlines = [box for box, fill in painted if fill is None and all(abs(box[0] - key) > SNAP for key in keys)]
    signs = {box: sign for box in outlines if (sign := _sign(box, page))}
    for box in [box for box, fill in painted if fill is not None and not fill & _LIGHT]:
        is_like = any(abs(other[2] - other[0] - box[2] + box[0]) < SNAP for other in signs if signs[other] == EMPTY)
        if is_like and not touching(list(signs), box):
            signs[box] = CHECKED
    return signs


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
    if not all(_is_within(box, around) or _is_within(around, box) for box in touching(page.curves, square)):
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
        if not _is_within(box, around) or (fill is not None and box[2] - box[0] > x1 - x0 - SNAP):
            return None
        is_checked = is_checked or fill is not None
    return CHECKED if is_checked or any(_is_within(box, around) for box in touching(page.curves, core)) else EMPTY


def _label(square: Box, squares: Iterable[Box], lines: list[Line]) -> Line | None:
    """The nearest line on its level, which may be far off only if the box is one of a column."""
    x0, y0, _, y1 = square
    level = [line for line in lines if abs(middle_of(line) - (y0 + y1) / 2) < SAME_LINE * (line.size + y1 - y0) / 2]
    nearest = min([line for line in level if line.upright], key=lambda line: _gap(square, line), default=None)
    if nearest and is_figure(nearest.text):
        return None  # A point of a plot, beside its axis.
    is_in_column = any(other != square and abs(other[0] - x0) < TOUCH for other in squares)
    return nearest if nearest and (is_in_column or _gap(square, nearest) < INDENT * nearest.size) else None


def _gap(square: Box, line: Line) -> float:
    return max(line.x0 - square[2], square[0] - line.x1)


def _with_signs(line: Line, squares: list[Box], signs: dict[Box, str], cutter: Cutter) -> list[Line]:
    """A sign within an em of the line joins it. One further off may be another cell."""
    marks = {square: replace(line, text=signs[square], x0=square[0], x1=square[2], spans=()) for square in squares}
    close = [mark for square, mark in marks.items() if _gap(square, line) < line.size]
    if not close:
        return sorted([line, *marks.values()], key=_left)
    is_within = any(line.x0 < mark.x0 < line.x1 for mark in close)
    cut = cutter.cut(line, lambda one, after: any(one[0] < m.x0 < after[0] for m in close)) if is_within else [line]
    parts = sorted(cut + close, key=_left)
    text = " ".join([part.text for part in parts[:: -1 if is_right_to_left(line.text) else 1]])
    whole = replace(line, text=text, x0=parts[0].x0, x1=parts[-1].x1, spans=())
    return sorted([whole, *[mark for mark in marks.values() if mark not in close]], key=_left)
