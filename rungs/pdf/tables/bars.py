"""Bar charts, known by bars that are as long as the numbers printed on them say."""

import re
from collections import defaultdict
from math import inf
from operator import itemgetter

from rungs.document.boxes import hull
from rungs.pdf.page import Line, Page
from rungs.pdf.tables.bands import median, middle_of
from rungs.pdf.tables.rules import WHITE
from rungs.pdf.tables.thresholds import (
    BAR_ERROR,
    BAR_GAP,
    FEW,
    FEWEST_ROWS,
    INDENT,
    PADDING,
    SENTENCE,
    SNAP,
    THICKEST_RULE,
)
from rungs.reading import Box

_VALUE = re.compile(r"[-−+($€£]*(\d[\d,]{0,11}(?:\.\d+)?) ?[%)]*").fullmatch
Value = tuple[Box, float]


def bar_charts(page: Page) -> list[Box]:
    """The box of each, with its numbers and the labels of its rows."""
    shades = [
        box
        for box, fill in zip(page.drawings, page.fills, strict=True)
        if fill is not None and fill != WHITE and box[3] - box[1] > THICKEST_RULE < box[2] - box[0]
    ]
    if len(shades) < FEWEST_ROWS:
        return []
    lying, upright = _series(shades), _series(list(map(_transposed, shades)))
    if not (lying or upright):
        return []
    values = [(line.box, float(found[1].replace(",", ""))) for line in page.lines if (found := _VALUE(line.text))]
    charts = [_with_labels(own, page.lines) for bars in lying if (own := _measured(bars, values))]
    values = [(_transposed(box), value) for box, value in values]
    return charts + [_transposed(hull(own)) for bars in upright if (own := _measured(bars, values))]


def _transposed(box: Box) -> Box:
    return box[1], box[0], box[3], box[2]


def _series(shades: list[Box]) -> list[list[Box]]:
    """Of one thickness and many lengths. The shaded cells of a table repeat the few widths of its columns."""
    by_thickness: dict[int, list[Box]] = defaultdict(list)
    for box in shades:
        by_thickness[round(box[3] - box[1])].append(box)
    # Rounding parts the bars of one chart whose thickness is near a half.
    for thickness in sorted(by_thickness):
        if thickness - 1 in by_thickness:
            by_thickness[thickness] += by_thickness.pop(thickness - 1)
    return [
        chart
        for thickness, bars in by_thickness.items()
        if len({round(box[2] - box[0]) for box in bars}) >= max(FEWEST_ROWS, FEW * len(bars))
        for column in _parted(bars, 0, PADDING)
        for chart in _parted(column, 1, BAR_GAP * thickness)
    ]


def _parted(bars: list[Box], axis: int, gap: float) -> list[list[Box]]:
    """A page may have several charts of one design."""
    groups: list[list[Box]] = []
    reach = -inf
    for bar in sorted(bars, key=itemgetter(axis)):
        if bar[axis] > reach + gap:
            groups.append([])
        groups[-1].append(bar)
        reach = max(reach, bar[axis + 2])
    return groups


def _measured(bars: list[Box], values: list[Value]) -> list[Box]:
    """The bars and numbers, if most bars have a number on or beside them, to one scale."""
    pairs = []
    for bar in bars:
        x0, y0, x1, y1 = bar
        level = [(box, value) for box, value in values if value and 2 * y0 < box[1] + box[3] < 2 * y1]
        if level:
            box, value = min(level, key=lambda own: max(2 * x0 - own[0][0] - own[0][2], own[0][0] + own[0][2] - 2 * x1))
            if max(x0 - box[2], box[0] - x1) < INDENT * min(box[3] - box[1], box[2] - box[0]) + SNAP:
                pairs.append((bar, box, value))
    scale = median([(bar[2] - bar[0]) / value for bar, _, value in pairs] or [0.0])
    true = [pair for pair in pairs if abs(pair[0][2] - pair[0][0] - scale * pair[2]) < BAR_ERROR * scale * pair[2]]
    lengths = {round((bar[2] - bar[0]) / SNAP) for bar, _, _ in true}
    if len(lengths) < FEWEST_ROWS or 2 * len(true) <= len(bars):
        return []
    return [box for bar, number, _ in pairs for box in (bar, number)]


def _with_labels(parts: list[Box], lines: list[Line]) -> Box:
    """A row's label is the nearest text on its left, within the chart's own width."""
    left, _, right, _ = hull(parts)
    beside = [line for line in lines if 2 * left - right < line.x1 < left + SNAP and len(line.text) < SENTENCE]
    rows = [[line for line in beside if y0 < middle_of(line) < y1] for _, y0, _, y1 in parts[::2]]
    labels = [max(row, key=lambda line: line.x1) for row in rows if row]
    size = median([line.size for line in labels] or [0.0])
    return hull(parts + [line.box for line in labels if line.size == size and 2 * len(labels) > len(rows)])
