"""Boxes as plain tuples."""

from collections.abc import Iterable

from rungs.document.blocks import Box


def hull(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def gap(one: Box, other: Box) -> float:
    """The wider of the spaces between them, across and down; negative where they overlap."""
    return max(one[0] - other[2], other[0] - one[2], one[1] - other[3], other[1] - one[3])


def holds_middle(outer: Box, box: Box) -> bool:
    return outer[0] <= (box[0] + box[2]) / 2 <= outer[2] and outer[1] <= (box[1] + box[3]) / 2 <= outer[3]
