"""Scanners store one page as several pictures: strips, tiles, or a background with layers of ink."""

from collections import Counter

from rungs.document.boxes import area, hull
from rungs.reading import Box

WHOLE_PAGE = 0.8
"""The share of a sheet that a scan covers at the least; the rest is margin."""
SEAM = 1.5
"""Points by which neighbouring strips may miss each other, as their edges are rounded to pixels."""


def scan_pieces(boxes: list[Box], stencils: list[bool], sheet: float) -> list[int]:
    """Which of a page's pictures together are one scan of it; none if there is no such set of two or more."""
    if sum(map(area, boxes)) < WHOLE_PAGE * sheet:
        return []
    pieces = [index for index, box in enumerate(boxes) if area(box) >= WHOLE_PAGE * sheet] or _tiles(boxes)
    if sum(area(boxes[index]) for index in pieces) < WHOLE_PAGE * sheet:
        return []
    if area(hull([boxes[index] for index in pieces])) < WHOLE_PAGE * sheet:
        return []
    pieces = sorted({*pieces, *(index for index, is_stencil in enumerate(stencils) if is_stencil)})
    return pieces if len(pieces) > 1 else []


def _tiles(boxes: list[Box]) -> list[int]:
    """Indices of boxes that meet another along a whole edge. Photographs laid out side by side have gutters."""
    corners = Counter(corner for box in boxes for corner in _corners(box))

    def is_shared(x: int, y: int) -> bool:
        return sum(corners[x + across, y + down] for across in (-1, 0, 1) for down in (-1, 0, 1)) > 1

    return [index for index, box in enumerate(boxes) if sum(is_shared(*corner) for corner in _corners(box)) >= 2]


def _corners(box: Box) -> list[tuple[int, int]]:
    x0, y0, x1, y1 = (round(edge / SEAM) for edge in box)
    return [(x0, y0), (x1, y0), (x0, y1), (x1, y1)]
