"""Lines that stand side by side, gathered into bands from the top of the page down."""

from bisect import insort
from operator import attrgetter

from msgspec import Struct

from rungs.pdf.page import Line
from rungs.reading import Box

_left = attrgetter("x0")


class Band(Struct, gc=False):
    middle: float
    size: float
    lines: list[Line]
    """From left to right."""


def bands_of(lines: list[Line]) -> list[Band]:
    bands: list[Band] = []
    reach = float("-inf")
    for line in sorted(lines, key=lambda line: line.y0 + line.y1):
        middle = (line.y0 + line.y1) / 2
        if middle > reach:
            bands.append(Band(middle, line.size, [line]))
            # Less than half a line, so that a cell centred beside two lines belongs to neither.
            reach = middle + 0.4 * line.size
        else:
            insort(bands[-1].lines, line, key=_left)
    return bands


def lines_of(bands: list[Band]) -> list[Line]:
    return [line for band in bands for line in band.lines]


def box_of(lines: list[Line]) -> Box:
    return (
        min([line.x0 for line in lines]),
        min([line.y0 for line in lines]),
        max([line.x1 for line in lines]),
        max([line.y1 for line in lines]),
    )


def text_size(lines: list[Line]) -> float:
    return sorted([line.size for line in lines])[len(lines) // 2]


def side_by_side(lines: list[Line]) -> int:
    """Roughly how many lines stand beside another or hold a run of spaces. Most pages of prose have none."""
    return len(lines) - len({line.y1 // 4 for line in lines if "   " not in line.text})
