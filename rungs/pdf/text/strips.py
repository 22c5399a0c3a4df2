"""Look lines up by the strip of the page that their middle lies in."""

from collections import defaultdict
from collections.abc import Callable

from rungs.pdf.page import Line

STRIP = 8
"""Points, a little under the height of small print."""
MOST_MARKS = 150
"""A page with more loose scripts or dots is a chart, and they belong to no line."""


def by_strip(lines: list[Line], middles: list[float]) -> Callable[[float, float], list[Line]]:
    """Gives the lines whose middle is near that of a given top and bottom, which is one of `middles`."""
    least, most = 2 * (min(middles) - 2 * STRIP), 2 * (max(middles) + 2 * STRIP)
    rows: dict[float, list[Line]] = defaultdict(list)
    for line in [line for line in lines if least < line.y0 + line.y1 < most]:
        rows[(line.y0 + line.y1) / 2 // STRIP].append(line)
    return lambda top, bottom: [
        line for step in (0, 1, -1) for line in rows.get((top + bottom) / 2 // STRIP + step, ())
    ]
