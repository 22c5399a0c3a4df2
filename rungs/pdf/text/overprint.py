"""Text drawn twice, a hair apart, to make it bold or give it a shadow, is read once."""

from math import inf
from operator import attrgetter

from rungs.pdf.page import Line

SHIFT = 0.15
"""Of the size: the most by which a second impression is moved."""
SQUEEZED = 0.3
"""Ems. Only an i or an l is narrower."""


def without_overprints(lines: list[Line]) -> list[Line]:
    by_baseline = sorted(lines, key=attrgetter("y1"))
    start, baseline = 0, -inf
    for index, line in enumerate(by_baseline):
        if line.y1 - baseline >= SHIFT * line.size:
            if index - start > 1:
                _blank_repeats(by_baseline[start:index])
            start, baseline = index, line.y1
    _blank_repeats(by_baseline[start:])
    return [line for line in lines if line.text]


def _blank_repeats(row: list[Line]) -> None:
    under = None
    for over in sorted(row, key=attrgetter("x0")):
        if under and under.text[:1] == "•" and _echoes_bullet(under, over):
            over.text = ""
        elif under and over.x0 < under.x1 - SHIFT * over.size and abs(over.size - under.size) < 1:
            _trim_repeat(under, over)
        if over.text and (not under or not under.text or over.x1 > under.x1):
            under = over


def _trim_repeat(under: Line, over: Line) -> None:
    """Leave one copy of the characters that both print. `over` starts within `under`."""
    slack = SHIFT * over.size
    starts_together, ends_within = over.x0 < under.x0 + slack, over.x1 < under.x1 + slack
    if over.text == under.text:
        if starts_together:
            over.text, under.bold = "", True
    elif ends_within and over.text in under.text and (len(over.text) > 1 or starts_together or _ends(under, over)):
        over.text = ""
    elif starts_together and over.text.startswith(under.text):
        (over if ends_within else under).text = ""
    elif not ends_within:
        _trim_overlap(under, over)


def _ends(under: Line, over: Line) -> bool:
    return over.text in under.text[-3:] and over.x0 > under.x1 - over.size


def _echoes_bullet(under: Line, over: Line) -> bool:
    """InDesign follows an ornament with the letter under which its font keeps it, squeezed into no room."""
    is_squeezed = len(over.text) == 1 and over.x1 - over.x0 < SQUEEZED * over.size
    return is_squeezed and over.x0 < under.x0 + over.size and over.text not in "iIl"


def _trim_overlap(under: Line, over: Line) -> None:
    for length in range(min(len(under.text), len(over.text) - 1), 1, -1):
        if under.text.endswith(over.text[:length]):
            rest = over.text[length:]
            over.x0 = under.x1 + (over.size / 4 if rest.startswith(" ") else 0)
            over.text, over.spans = rest.lstrip(), ()
            return
