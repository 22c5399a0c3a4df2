"""The straight edges that a reader sees on a page, whether drawn as lines, as outlines or as the sides of a shade."""

from collections import defaultdict

from rungs.pdf.page import Page
from rungs.reading import Box

Rule = tuple[float, float, float]
"""Its position across the page, then where it starts and ends along its length."""

THICKEST = 4.0  # Word's heaviest usual border is 3 pt; anything thicker is a shade.
SNAP = 3.0  # The strokes of a double border lie this close, and no row of text is as low.
_WHITE = 0xFFFFFF
_RECENT_SHADES = 4  # Word paints a cell, then each of its lines again in the same colour.


def page_rules(page: Page) -> tuple[list[Rule], list[Rule]]:
    """Horizontal and vertical rules, each sorted by position, with dashes and cell-by-cell borders joined up."""
    across: list[Rule] = []
    down: list[Rule] = []
    shades: dict[int, list[Box]] = defaultdict(list)
    for box, fill in zip(page.drawings, page.fills, strict=True):
        x0, y0, x1, y1 = box
        width, height = x1 - x0, y1 - y0
        if height <= THICKEST:
            if width > 2 * height:
                across.append(((y0 + y1) / 2, x0, x1))
            elif height > 2 * width:
                down.append(((x0 + x1) / 2, y0, y1))
        elif width <= THICKEST:
            down.append(((x0 + x1) / 2, y0, y1))
        elif fill is None:
            across += (y0, x0, x1), (y1, x0, x1)
            down += (x0, y0, y1), (x1, y0, y1)
        elif fill != _WHITE and not _repaints(box, shades[fill]):
            shades[fill].append(box)
    for boxes in shades.values():
        across += _outline([(y, x0, x1) for x0, y0, x1, y1 in boxes for y in (y0, y1)])
        down += _outline([(x, y0, y1) for x0, y0, x1, y1 in boxes for x in (x0, x1)])
    return _joined(across), _joined(down)


def _repaints(box: Box, shades: list[Box]) -> bool:
    x0, y0, x1, y1 = box
    for left, top, right, bottom in shades[-_RECENT_SHADES:]:
        if left - 1 <= x0 and x1 <= right + 1 and top - 1 <= y0 and y1 <= bottom + 1:
            return True
    return False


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
        group.sort(key=lambda segment: segment[1])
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
