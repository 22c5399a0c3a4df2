"""The straight edges that a reader sees on a page, whether drawn as lines, as outlines or as the sides of a shade."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import pairwise
from math import isqrt
from operator import itemgetter

from msgspec import Struct

from rungs.pdf.page import Line, Page
from rungs.pdf.tables.bands import share
from rungs.pdf.tables.thresholds import (
    CELLS_TO_A_LINE,
    CENTRED,
    NEARLY_ALL,
    PADDING,
    SAME_LINE,
    SENTENCE,
    SNAP,
    THICKEST_RULE,
    TOUCH,
    WIDEST_STROKE,
)
from rungs.reading import Box

Rule = tuple[float, float, float]
"""Its position across the page, then where it starts and ends along its length."""

WHITE = 0xFFFFFF
_SIDES = 4  # Of a cell, each of which may have a strip of padding.
_position, _start = itemgetter(0), itemgetter(1)


class Rules(Struct):
    """Each list is sorted by position."""

    across: list[Rule]
    down: list[Rule]

    def within(self, box: Box, typed: list[Rule]) -> "Rules":
        """Those that pass through the box, with rules that were `typed` as dashes."""
        left, top, right, bottom = box
        across = [rule for rule in self.across if top < rule[0] < bottom and rule[1] < right and rule[2] > left]
        down = [
            rule for rule in self.down if left < rule[0] < right and min(rule[2], bottom) - max(rule[1], top) > PADDING
        ]
        return Rules(sorted(across + typed), down)

    def walls_at(self, y: float) -> list[float]:
        return [x for x, top, bottom in self.down if top < y < bottom]

    def crosses(self, x: float, top: float, bottom: float) -> bool:
        """Whether a rule lies across the way down from `top` to `bottom`."""
        return any(x0 < x < x1 for _, x0, x1 in self._level(top, bottom))

    def under(self, line: Line) -> tuple[float, float] | None:
        """The ends of the rule that the line stands on."""
        middle, x = (line.y0 + line.y1) / 2, (line.x0 + line.x1) / 2
        level = self._level(middle, middle + CENTRED * line.size)
        return next(((x0, x1) for _, x0, x1 in level if x0 < x < x1), None)

    def _level(self, top: float, bottom: float) -> list[Rule]:
        return self.across[
            bisect_right(self.across, top, key=_position) : bisect_left(self.across, bottom, key=_position)
        ]

    def between(self, above: Line, below: Line) -> bool:
        """Whether a rule parts two lines. One that is no longer than the upper line only underlines it."""
        top, bottom = (above.y0 + above.y1) / 2, (below.y0 + below.y1) / 2
        level = self._level(top, bottom)
        middle = (below.x0 + below.x1) / 2
        return any(x0 < middle < x1 and x1 - x0 > above.x1 - above.x0 + SNAP for _, x0, x1 in level)


def has_walls(page: Page) -> bool:
    """Whether upright rules or boxes stand side by side, as in any grid."""
    walls = [box for box in page.drawings + page.curves if box[3] - box[1] > PADDING]
    return len(walls) > 2 and len({round(box[0]) for box in walls}) > 1


def page_rules(page: Page) -> Rules:
    """With dashes and cell-by-cell borders joined up."""
    if not (page.drawings or page.curves):
        return Rules([], [])
    strokes = [
        (x0, y0, x1, y1)
        for x0, y0, x1, y1 in page.curves
        if (y1 - y0 < SNAP and x1 - x0 > PADDING) or (x1 - x0 < SNAP and y1 - y0 > PADDING)
    ]
    outlines: list[Box] = []
    shades: dict[int, list[Box]] = defaultdict(list)
    has_tiles = len(page.drawings) > CELLS_TO_A_LINE * len(page.lines)  # As a heat map has.
    for box, fill in zip(page.drawings, page.fills, strict=True):
        if has_tiles and fill and box[2] - box[0] < PADDING > box[3] - box[1]:
            continue
        if box[3] - box[1] <= THICKEST_RULE or box[2] - box[0] <= THICKEST_RULE:
            strokes.append(box)
        elif fill is None:
            outlines.append(box)
        elif fill != WHITE and not _repaints(box, shades[fill]):
            shades[fill].append(box)
    across = [((y0 + y1) / 2, x0, x1) for x0, y0, x1, y1 in strokes if x1 - x0 > 2 * (y1 - y0)]
    down = [((x0 + x1) / 2, y0, y1) for x0, y0, x1, y1 in strokes if y1 - y0 > 2 * (x1 - x0)]
    for x0, y0, x1, y1 in _deflated(outlines, page.lines):
        across += (y0, x0, x1), (y1, x0, x1)
        down += (x0, y0, y1), (x1, y0, y1)
    walls = sorted({round(rule[0]) for rule in down}) if shades else []
    for painted in shades.values():
        boxes = [box for box in painted if not _is_inset(box, walls) or _is_padded(box, painted)]
        across += _outline([(y, x0, x1) for x0, y0, x1, y1 in boxes for y in (y0, y1)])
        down += _outline([(x, y0, y1) for x0, y0, x1, y1 in boxes for x in (x0, x1)])
    return Rules(_without_underlines(_joined(across), page.lines), _joined(down))


def _without_underlines(across: list[Rule], lines: list[Line]) -> list[Rule]:
    """A link or a title that is underlined from end to end would part its own lines, as if each were a row."""
    underlines = {
        rule
        for line in (lines if across else ())
        if len(line.text) > SENTENCE and "   " not in line.text
        for rule in across[
            bisect_left(across, (line.y1 - SAME_LINE * line.size,)) : bisect_left(across, (line.y1 + TOUCH,))
        ]
        if abs(rule[1] - line.x0) < SNAP / 2 and abs(rule[2] - line.x1) < SNAP
    }
    return [rule for rule in across if rule not in underlines] if underlines else across


def _deflated(outlines: list[Box], lines: list[Line]) -> list[Box]:
    """MuPDF pads a stroke by its width before scaling, so on a page drawn oversize a rule looks like a box.

    Such boxes are all equally thick, and no text runs along their middle.
    """
    by_thickness: dict[float, list[Box]] = defaultdict(list)
    for box in outlines:
        by_thickness[round(min(box[2] - box[0], box[3] - box[1]), 1)].append(box)
    deflated: list[Box] = []
    for thickness, boxes in by_thickness.items():
        if thickness <= WIDEST_STROKE and not _are_cells(boxes, lines):
            pad = thickness / 2
            boxes = [(x0 + pad, y0 + pad, x1 - pad, y1 - pad) for x0, y0, x1, y1 in boxes]
        deflated += boxes
    return deflated


def _are_cells(boxes: list[Box], lines: list[Line]) -> bool:
    """Cells meet end to end, where padded rules overlap; and some of them hold text."""
    if any(
        abs(after[0] - box[2]) < SNAP and box[1] == after[1] and box[2] - box[0] > WIDEST_STROKE
        for box, after in pairwise(boxes)
    ):
        return True
    sample = boxes[:: isqrt(len(boxes))]
    return share(not _holds_text(box, lines) for box in sample) < NEARLY_ALL


def _holds_text(box: Box, lines: list[Line]) -> bool:
    x0, y0, x1, y1 = box
    reach = SAME_LINE * min(x1 - x0, y1 - y0)
    if x1 - x0 < y1 - y0:
        return any(abs(line.x0 + line.x1 - x0 - x1) < reach and y0 < line.y0 < y1 for line in lines)
    return any(abs(line.y0 + line.y1 - y0 - y1) < reach and x0 < line.x1 and line.x0 < x1 for line in lines)


def _repaints(box: Box, shades: list[Box]) -> bool:
    """Word paints a cell, perhaps its padding, and then each of its lines again in the same colour."""
    x0, y0, x1, y1 = box
    for left, top, right, bottom in shades[-_SIDES:]:
        if left < x0 + TOUCH and right > x1 - TOUCH and top < y0 + TOUCH and bottom > y1 - TOUCH:
            return True
    return False


def _is_inset(box: Box, walls: list[int]) -> bool:
    """Whether a shade stops a cell's padding short of the rules on both sides, as a paragraph's does."""
    before, after = bisect_right(walls, box[0] + TOUCH) - 1, bisect_left(walls, box[2] - TOUCH)
    if before < 0 or after == len(walls):
        return False
    return SNAP < box[0] - walls[before] < PADDING and SNAP < walls[after] - box[2] < PADDING


def _is_padded(box: Box, shades: list[Box]) -> bool:
    """Word may paint a cell's padding as strips of their own. With the middle left out, their sides would be walls."""
    return any(abs(x1 - box[0]) < TOUCH and y0 < box[3] and box[1] < y1 for _, y0, x1, y1 in shades)


def _outline(sides: list[Rule]) -> list[Rule]:
    """Where two shades of one colour touch there is no edge, so a stretch counts if an odd number of sides cover it."""
    edges: list[Rule] = []
    for group in _collinear(sides, TOUCH):
        ends = sorted([end for side in group for end in side[1:]])
        edges += [
            (group[0][0], start, end)
            for start, end in zip(ends[::2], ends[1::2], strict=True)
            if end - start > 2 * TOUCH
        ]
    return edges


def _joined(segments: list[Rule]) -> list[Rule]:
    rules: list[Rule] = []
    for group in _collinear(segments, SNAP):
        group.sort(key=_start)
        position, start, end = group[0]
        for next_position, next_start, next_end in group:
            if next_start > end + SNAP:
                rules.append((position, start, end))
                position, start, end = next_position, next_start, next_end
            elif next_end > end:
                end = next_end
        rules.append((position, start, end))
    return sorted([rule for rule in rules if rule[2] - rule[1] > THICKEST_RULE])


def _collinear(segments: list[Rule], tolerance: float) -> list[list[Rule]]:
    groups: list[list[Rule]] = []
    reach = float("-inf")
    for segment in sorted(segments):
        if segment[0] > reach:
            groups.append([segment])
            reach = segment[0] + tolerance
        else:
            groups[-1].append(segment)
    return groups
