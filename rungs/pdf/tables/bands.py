"""Lines that stand side by side, gathered into bands from the top of the page down."""

from bisect import insort
from collections.abc import Iterable, Sequence
from operator import attrgetter

from msgspec import Struct

from rungs.pdf.page import Line
from rungs.pdf.tables.thresholds import SAME_LINE
from rungs.reading import Box

_left = attrgetter("x0")


class Band(Struct, gc=False):
    middle: float
    size: float
    lines: list[Line]
    """From left to right."""


def bands_of(lines: Iterable[Line]) -> list[Band]:
    bands: list[Band] = []
    reach = float("-inf")
    for line in sorted(lines, key=lambda line: line.y0 + line.y1):
        middle = (line.y0 + line.y1) / 2
        if middle > reach:
            bands.append(Band(middle, line.size, [line]))
            reach = middle + SAME_LINE * line.size
        else:
            insort(bands[-1].lines, line, key=_left)
    return bands


def lines_of(bands: list[Band]) -> list[Line]:
    return [line for band in bands for line in band.lines]


def middle_of(line: Line) -> float:
    return (line.y0 + line.y1) / 2


def offset(one: Line, other: Line) -> float:
    """How far two lines are from being flush left, flush right or centred."""
    left, right = one.x0 - other.x0, one.x1 - other.x1
    return min(abs(left), abs(right), abs(left + right) / 2)


def box_of(lines: Sequence[Line]) -> Box:
    return (
        min([line.x0 for line in lines]),
        min([line.y0 for line in lines]),
        max([line.x1 for line in lines]),
        max([line.y1 for line in lines]),
    )


def lines_in(box: Box, lines: list[Line]) -> list[Line]:
    """Those whose middle is in the box."""
    left, top, right, bottom = [2 * edge for edge in box]
    return [line for line in lines if top <= line.y0 + line.y1 < bottom and left < line.x0 + line.x1 < right]


def median(values: list[float]) -> float:
    return sorted(values)[len(values) // 2]


def text_size(lines: Sequence[Line]) -> float:
    return median([line.size for line in lines])


def share(tests: Iterable[object]) -> float:
    """How many are true, of one."""
    results = [*map(bool, tests)]
    return results.count(True) / len(results) if results else 0.0


def most(tests: Iterable[object]) -> bool:
    return 2 * share(tests) > 1
