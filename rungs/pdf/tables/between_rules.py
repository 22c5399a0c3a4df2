"""Stretches of a page that may be a table because they lie between rules or shades of one width."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

from rungs.pdf.page import Line
from rungs.pdf.tables.bands import Band, bands_of, lines_of, side_by_side, text_size
from rungs.pdf.tables.growing import heads_above, rows_below, shape_of
from rungs.pdf.tables.rules import Rule
from rungs.pdf.tables.signs import is_parted, is_title, second_column
from rungs.pdf.tables.wording import is_figure, is_note

_SAME_END = 8.0  # A shaded row reaches a cell's padding beyond the rules of the same table.
_SHORTEST_RULE = 50.0
_WIDEST_STEP = 5  # In text sizes. Ruled rows may stand further apart than unruled ones.


def stacks_of(rules: list[Rule]) -> list[list[Rule]]:
    """Rules of one length above one another, the longest first."""
    stacks: list[list[Rule]] = []
    for rule in rules:
        if rule[2] - rule[1] > _SHORTEST_RULE:
            for stack in stacks:
                if abs(stack[0][1] - rule[1]) < _SAME_END and abs(stack[0][2] - rule[2]) < _SAME_END:
                    stack.append(rule)
                    break
            else:
                stacks.append([rule])
    return sorted([stack for stack in stacks if len(stack) > 1], key=lambda stack: stack[0][1] - stack[0][2])


def ruled_regions(stack: list[Rule], lines: list[Line], across: list[Rule]) -> Iterator[list[Band]]:
    """Runs of the strips between the rules, with any heads above the first rule and rows below the last."""
    (top, left, right), bottom = stack[0], stack[-1][0]
    level = [line for line in lines if top < line.y1 and line.y0 < bottom]
    within = [line for line in level if line.x1 > left and line.x0 < right]
    if not side_by_side(within):
        return
    if len(within) < len(level):
        unruled = beside_rule(stack[0], level, across)
        labels = labels_start(within, unruled)
        left, right = labels or left, _figures_end(within, level if labels else unruled, right)
    bands = bands_of([line for line in lines if line.x1 > left and line.x0 < right and line.upright])
    floor = 0
    for start, stop in _runs(bands, [rule[0] for rule in stack], left, right):
        start = max(start, floor)
        if any(map(is_parted, core := bands[start:stop])):
            shape = shape_of(core, left, right)
            start -= heads_above(bands[floor:start], bands[start], shape)
            floor = stop + rows_below(bands[stop:], core, shape)
            yield bands[start:floor]


def beside_rule(top: Rule, lines: list[Line], across: list[Rule]) -> list[Line]:
    """The lines to either side of a table's top rule, but not those under the top rule of a neighbouring table."""
    y, left, right = top
    beside = [line for line in lines if line.x1 < left or line.x0 > right]
    for level, x0, x1 in across:
        if abs(level - y) < 2 and x1 - x0 > 2 * _SHORTEST_RULE:
            beside = [line for line in beside if not x0 < line.x1 <= x1]
    return beside


def labels_start(figures: list[Line], lines: list[Line]) -> float | None:
    """Where only the columns of figures are ruled, the left edge of the row labels beside them."""
    left = min([line.x0 for line in figures])
    if not (beside := [line for line in lines if line.x1 < left]):
        return None
    firsts = [band.lines[0] for band in bands_of(figures) if len(band.lines) > 1]
    rows = [first.y1 for first in firsts if is_figure(first.text) or len(first.text) == 1]
    labels = [line for line in beside if not is_figure(line.text) and any(abs(line.y1 - y) < 2 for y in rows)]
    labelled = len({round(line.y1) for line in labels})
    is_prose = sum(line.text[0].islower() and len(line.text) > 30 for line in labels) > 0.3 * len(labels)
    return min([line.x0 for line in labels]) if labelled >= max(2, 0.6 * len(firsts)) and not is_prose else None


def _figures_end(within: list[Line], lines: list[Line], right: float) -> float:
    """Rules may stop short of the last columns of figures."""
    rows = {round(line.y1) for line in within}
    beside = [line for line in lines if line.x0 >= right and round(line.y1) in rows]
    figures = [line for line in beside if len(line.text) == 1 or is_figure(line.text)]
    is_column = len({round(line.y1) for line in figures}) >= max(2, 0.6 * len(rows)) and len(figures) > 0.85 * len(
        beside
    )
    return max([line.x1 for line in figures]) if is_column else right


def _runs(bands: list[Band], levels: list[float], left: float, right: float) -> Iterator[tuple[int, int]]:
    """From the first parted strip to the last, in each run of strips that may be rows."""
    middles = [band.middle for band in bands]
    cuts = sorted({bisect_right(middles, level) for level in levels})
    second = second_column(bands[cuts[0] : cuts[-1]]) or (left + right) / 2
    steps = sorted([below - above for above, below in pairwise(middles[cuts[0] : cuts[-1]])])
    run = None
    for start, stop in pairwise(cuts):
        strip = bands[start:stop]
        may_be_rows = _may_be_rows(strip, left, second, right)
        if run and (not may_be_rows or _stands_apart(bands, start, stop, steps[len(steps) // 2])):
            yield run
            run = None
        if may_be_rows and any(map(is_parted, strip)):
            run = (run[0] if run else start), stop
    if run:
        yield run


def _stands_apart(bands: list[Band], start: int, stop: int, usual_step: float) -> bool:
    """Whether the strip follows a wide gap, or is a heading between two tables: one column with space around it."""
    above, first, last = bands[start - 1], bands[start], bands[stop - 1]
    if first.middle - above.middle > _WIDEST_STEP * above.size:
        return True
    if stop == len(bands) or any(map(is_parted, bands[start:stop])):
        return False
    space = first.middle - above.middle + bands[stop].middle - last.middle
    is_set_off = first.size > 1.08 * above.size or (stop - start > 1 and space > 4 * above.size)
    return is_set_off or space > max(3.2 * usual_step, 4.5 * above.size)


def _may_be_rows(strip: list[Band], left: float, second: float, right: float) -> bool:
    size = text_size(lines_of(strip))
    far = max(second + 2 * size, left + 0.6 * (right - left))
    previous = strip[0]
    for band in strip:
        first, last = band.lines[0], band.lines[-1]
        if (
            first.x0 < left - 2 * size
            or last.x1 > right + 2 * size
            or band.middle - previous.middle > _WIDEST_STEP * size
        ):
            return False
        runs_across = first.x0 < min(second - size, left + 0.12 * (right - left)) and last.x1 > far
        if (runs_across and not first.bold and not is_parted(band)) or is_title(band, size):
            return False
        previous = band
    return not is_note(strip[0].lines[0].text) or len(strip[0].lines) > 2
