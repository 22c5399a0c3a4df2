"""The order in which a person reads a slide's shapes. They are stored in the order in which they were drawn."""

from collections.abc import Iterator
from itertools import pairwise

from rungs.document.blocks import Box, Figure, Footnote
from rungs.slides.slide import Shape

_OVERLAP = 0.2
"""Text boxes are drawn loosely, so this share of each one's width or height may overlap its neighbour."""
_LARGEST_OVERLAP = 12
"""Points: about a box's two margins."""
_ACROSS, _DOWN = 0, 1

_Placed = tuple[Box, list[Shape]]
"""A shape with text, and the pictures and unplaced shapes that are stored next to it."""


def reading_order(shapes: list[Shape]) -> list[Shape]:
    """Down each column, and columns from the left. Shapes that overlap keep their stored order."""
    leading: list[Shape] = []
    placed: list[_Placed] = []
    # Comments and footers, which have no place, close the slide.
    end = max((index + 1 for index, shape in enumerate(shapes) if shape.box), default=0)
    for shape in shapes[:end]:
        if shape.box and any(not isinstance(block, Figure | Footnote) for block in shape.blocks):
            placed.append((shape.box, [shape]))
        else:
            (placed[-1][1] if placed else leading).append(shape)
    return leading + [shape for _, group in _ordered(placed) for shape in group] + shapes[end:]


def _ordered(placed: list[_Placed]) -> Iterator[_Placed]:
    bands, columns = _cut(placed, _DOWN), _cut(placed, _ACROSS)
    if len(bands) > 1 and (len(columns) == 1 or _is_by_rows(placed, bands, columns)):
        parts = bands if len(columns) > 1 else _joined(bands, placed)
    else:
        parts = columns
    if len(parts) == 1:
        yield from placed
    else:
        for part in parts:
            yield from _ordered(part)


def _cut(placed: list[_Placed], axis: int) -> list[list[_Placed]]:
    """Groups with clear space between them along one axis, each in stored order."""
    group_of: dict[int, int] = {}
    groups, reach = 0, float("-inf")
    for start, end, index in sorted((*_extent(box, axis), index) for index, (box, _) in enumerate(placed)):
        groups += start > reach
        reach = max(reach, end)
        group_of[index] = groups - 1
    found: list[list[_Placed]] = [[] for _ in range(groups)]
    for index, one in enumerate(placed):
        found[group_of[index]].append(one)
    return found or [[]]


def _extent(box: Box, axis: int) -> tuple[float, float]:
    start, end = sorted((box[axis], box[axis + 2]))
    slack = min(_OVERLAP * (end - start), _LARGEST_OVERLAP)
    return start + slack, end - slack


def _is_by_rows(placed: list[_Placed], bands: list[list[_Placed]], columns: list[list[_Placed]]) -> bool:
    """A grid may be labels with their values, or headings over their points.

    It is read by rows if its author made it so, unless its first row is all shorter, as headings are.
    """

    def changes(groups: list[list[_Placed]]) -> int:
        group_of = {id(one): number for number, group in enumerate(groups) for one in group}
        return sum(group_of[id(one)] != group_of[id(other)] for one, other in pairwise(placed))

    def heads(groups: list[list[_Placed]]) -> bool:
        sizes = [[sum(len(block.text) for block in shapes[0].blocks) for _, shapes in group] for group in groups]
        return len(sizes[0]) > 1 and max(sizes[0]) < min(sizes[1])

    if all(len(band) == 1 for band in bands):
        return changes(columns) >= len(columns) or len(placed) == len(columns)
    if heads(bands) != heads(columns):
        return heads(columns)
    return changes(bands) - len(bands) < changes(columns) - len(columns)


def _joined(bands: list[list[_Placed]], placed: list[_Placed]) -> list[list[_Placed]]:
    """Between a full-width line and the next, neighbouring bands may be the rows of the same columns."""
    parts = [bands[0]]
    for band in bands[1:]:
        if len(_cut(parts[-1], _ACROSS)) > 1 and len(_cut(parts[-1] + band, _ACROSS)) > 1:
            parts[-1] = parts[-1] + band
        else:
            parts.append(band)
    stored = {id(one): index for index, one in enumerate(placed)}
    return [sorted(part, key=lambda one: stored[id(one)]) for part in parts]
