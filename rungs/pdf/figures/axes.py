"""The scale up the side of a chart, which shows a drawing of however few strokes to be one."""

import re
from collections import defaultdict
from itertools import groupby, pairwise

from rungs.document.blocks import Box
from rungs.pdf.page import Line

FEWEST_TICKS = 4
"""Three numbers may fall by equal steps by chance."""
TICK_REACH_EM = 1.5
"""From a tick's number to the axis."""

_TICK = re.compile(r"[$€£]?([-−]?\d[\d,.]{0,11})[%kKM]?").fullmatch


def axes(lines: list[Line]) -> list[Box]:
    """Each run of numbers that fall evenly down the page, with the space up to the plot on their right."""
    columns: dict[int, list[tuple[Line, int]]] = defaultdict(list)
    for line in [line for line in lines if len(line.text) < 2 * FEWEST_TICKS and line.upright]:
        if found := _TICK(line.text):
            value = int(found[1].replace(",", "").replace(".", "").replace("−", "-"))
            columns[round(line.x1 / line.size)].append((line, value))
    boxes = []
    for column in [column for column in columns.values() if len(column) >= FEWEST_TICKS]:
        pairs = pairwise(sorted(column, key=lambda tick: tick[0].y1))
        for fall, run in groupby(pairs, lambda pair: pair[0][1] - pair[1][1]):
            ticks = [(upper, lower) for (upper, _), (lower, _) in run]
            steps, (top, _), (_, bottom) = [lower.y1 - upper.y1 for upper, lower in ticks], ticks[0], ticks[-1]
            if fall > 0 and len(steps) + 1 >= FEWEST_TICKS and max(steps) - min(steps) < top.size / 2 < min(steps):
                boxes.append((top.x0, top.y0, top.x1 + TICK_REACH_EM * top.size, bottom.y1))
    return boxes
