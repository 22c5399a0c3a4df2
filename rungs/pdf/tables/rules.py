"""The straight edges that a reader sees on a page, whether drawn as lines, as outlines or as the sides of a shade."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import pairwise
from operator import itemgetter

from rungs.pdf.page import Line, Page
from rungs.reading import Box

Rule = tuple[float, float, float]
"""Its position across the page, then where it starts and ends along its length."""

MOST_RULES = 1500  # After joining; a page of small print with every cell boxed apart has under a thousand.
THICKEST = 4.0  # Word's heaviest usual border is 3 pt; anything thicker is a shade.
SNAP = 3.0  # The strokes of a double border lie this close, and no row of text is as low.
_MOST_PADDING = 20.1  # A 2 pt rule at ten times its size.
_MOST_INSET = 9.0
_WHITE = 0xFFFFFF
_RECENT_SHADES = 4  # Word paints a cell, then each of its lines again in the same colour.
_start = itemgetter(1)


def page_rules(page: Page) -> tuple[list[Rule], list[Rule]]:
    """Horizontal and vertical rules, each sorted by position, with dashes and cell-by-cell borders joined up."""
    strokes = [box for box in page.curves if box[3] - box[1] <= 2 or box[2] - box[0] <= 2]
    outlines: list[Box] = []
    shades: dict[int, list[Box]] = defaultdict(list)
    for box, fill in zip(page.drawings, page.fills, strict=True):
        if box[3] - box[1] <= THICKEST or box[2] - box[0] <= THICKEST:
            strokes.append(box)
        elif fill is None:
            outlines.append(box)
        elif fill != _WHITE and not _repaints(box, shades[fill]):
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
    return _joined(across), _joined(down)


def _deflated(outlines: list[Box], lines: list[Line]) -> list[Box]:
    """MuPDF pads a stroke by its width before scaling, so on a page drawn oversize a rule looks like a box.

    Such boxes are all equally thick, and no text runs along their middle.
    """
    by_thickness: dict[float, list[Box]] = defaultdict(list)
    for box in outlines:
        by_thickness[round(min(box[2] - box[0], box[3] - box[1]), 1)].append(box)
    deflated: list[Box] = []
    for thickness, boxes in by_thickness.items():
        if thickness <= _MOST_PADDING and not _are_cells(boxes, lines):
            pad = thickness / 2
            boxes = [(x0 + pad, y0 + pad, x1 - pad, y1 - pad) for x0, y0, x1, y1 in boxes]
        deflated += boxes
    return deflated


def _are_cells(boxes: list[Box], lines: list[Line]) -> bool:
    """Cells meet end to end, where padded rules overlap; and some of them hold text."""
    if any(
        abs(after[0] - box[2]) < 2 and box[1] == after[1] and box[2] - box[0] > _MOST_PADDING
        for box, after in pairwise(boxes)
    ):
        return True
    sample = boxes[:: len(boxes) // 8 + 1]
    return sum(_holds_text(box, lines) for box in sample) > len(sample) / 5


def _holds_text(box: Box, lines: list[Line]) -> bool:
    x0, y0, x1, y1 = box
    reach = 0.4 * min(x1 - x0, y1 - y0)
    if x1 - x0 < y1 - y0:
        return any(abs(line.x0 + line.x1 - x0 - x1) < reach and y0 < line.y0 < y1 for line in lines)
    return any(abs(line.y0 + line.y1 - y0 - y1) < reach and x0 < line.x1 and line.x0 < x1 for line in lines)


def _repaints(box: Box, shades: list[Box]) -> bool:
    x0, y0, x1, y1 = box
    for left, top, right, bottom in shades[-_RECENT_SHADES:]:
        if left - 1 <= x0 and x1 <= right + 1 and top - 1 <= y0 and y1 <= bottom + 1:
            return True
    return False


def _is_inset(box: Box, walls: list[int]) -> bool:
    """Whether a shade stops a cell's padding short of the rules on both sides, as a paragraph's does."""
    before, after = bisect_right(walls, box[0] + 1) - 1, bisect_left(walls, box[2] - 1)
    if before < 0 or after == len(walls):
        return False
    return SNAP < box[0] - walls[before] < _MOST_INSET and SNAP < walls[after] - box[2] < _MOST_INSET


def _is_padded(box: Box, shades: list[Box]) -> bool:
    """Word may paint a cell's padding as strips of their own. With the middle left out, their sides would be walls."""
    return any(abs(x1 - box[0]) < 0.3 and y0 < box[3] and box[1] < y1 for _, y0, x1, y1 in shades)


def _outline(sides: list[Rule]) -> list[Rule]:
    """Where two shades of one colour touch there is no edge, so a stretch counts if an odd number of sides cover it."""
    edges: list[Rule] = []
    for group in _collinear(sides, 0.2):
        ends = sorted([end for side in group for end in side[1:]])
        edges += [
            (group[0][0], start, end) for start, end in zip(ends[::2], ends[1::2], strict=True) if end - start > 1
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
    return sorted([rule for rule in rules if rule[2] - rule[1] > THICKEST])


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
