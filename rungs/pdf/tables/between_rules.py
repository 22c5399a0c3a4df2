"""Stretches of a page that may be a table because they lie between rules or shades of one width."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

from rungs.pdf.page import Line
from rungs.pdf.tables.bands import Band, bands_of, lines_of, median, share, text_size
from rungs.pdf.tables.growing import grown
from rungs.pdf.tables.rules import Rule
from rungs.pdf.tables.signs import is_parted, is_title, second_column, signs_of_rows
from rungs.pdf.tables.thresholds import (
    FEW,
    HEADER_LINES,
    HEADING_STEP,
    INDENT,
    NEARLY_ALL,
    PADDING,
    PROSE_WIDTH,
    ROW_STEP,
    RULED_ROW_STEP,
    SENTENCE,
    SHORTEST_RULE,
    SNAP,
)
from rungs.pdf.tables.wording import is_figure, is_note


def stacks_of(rules: list[Rule]) -> list[list[Rule]]:
    """Rules of one length above one another, the longest first. A shade reaches a cell's padding further."""
    stacks: list[list[Rule]] = []
    for rule in rules:
        if rule[2] - rule[1] > SHORTEST_RULE:
            for stack in stacks:
                if abs(stack[0][1] - rule[1]) < PADDING and abs(stack[0][2] - rule[2]) < PADDING:
                    stack.append(rule)
                    break
            else:
                stacks.append([rule])
    return sorted([stack for stack in stacks if len(stack) > 1], key=lambda stack: stack[0][1] - stack[0][2])


def ruled_regions(stack: list[Rule], lines: list[Line], across: list[Rule]) -> Iterator[list[Band]]:
    """Runs of the strips between the rules, with any headings above the first rule and rows below the last."""
    (top, left, right), bottom = stack[0], stack[-1][0]
    level = [line for line in lines if top < line.y1 and line.y0 < bottom]
    within = [line for line in level if line.x1 > left and line.x0 < right]
    # One shaded row is enough, if it ends in a figure.
    if len(within) < 2 or signs_of_rows(within) < (1 if is_figure(within[-1].text) or within[-1].text in "%)" else 2):
        return
    if len(within) < len(level):
        unruled = beside_rule(stack[0], level, across)
        labels = labels_start(within, unruled, lines)
        left, right = labels or left, _figures_end(within, level if labels else unruled, right)
    if _is_page_of_prose(stack, within):
        return
    highest = top - HEADER_LINES * HEADING_STEP * within[0].size
    bands = bands_of(
        [line for line in lines if line.x1 > left and line.x0 < right and line.y0 > highest and line.upright]
    )
    floor = 0
    for start, stop in _runs(bands, [rule[0] for rule in stack], left, right):
        start = max(start, floor)
        if any(map(is_parted, bands[start:stop])):
            start, floor = grown(bands, floor, start, stop, (left, right), across)
            yield bands[start:floor]


def _is_page_of_prose(stack: list[Rule], lines: list[Line]) -> bool:
    """Two rules with lines of nearly their length between them frame a page or a note."""
    width = NEARLY_ALL * (stack[0][2] - stack[0][1])
    return len(stack) == 2 and sum([line.x1 - line.x0 > width and "   " not in line.text for line in lines]) > 2


def beside_rule(top: Rule, lines: list[Line], across: list[Rule]) -> list[Line]:
    """The lines to either side of a table's top rule, but not those under the top rule of a neighbouring table."""
    y, left, right = top
    beside = [line for line in lines if line.x1 < left or line.x0 > right]
    for level, x0, x1 in across:
        if abs(level - y) < SNAP and x1 - x0 > 2 * SHORTEST_RULE:
            beside = [line for line in beside if not x0 < line.x1 <= x1]
    return beside


def labels_start(figures: list[Line], lines: list[Line], drawn: list[Line]) -> float | None:
    """Where only the columns of figures are ruled, the left edge of the row labels beside them.

    They were `drawn` among the figures, or else are level with most of their rows.
    """
    left = min([line.x0 for line in figures])
    if not (beside := [line for line in lines if line.x1 < left]):
        return None
    own = set(map(id, figures))
    places = [index for index, line in enumerate(drawn) if id(line) in own]
    among = set(map(id, drawn[max(places[0] - 1, 0) : places[-1]]))
    if 2 * sum(id(line) in among for line in beside) >= len(beside) and not any(
        line.text[0].islower() and len(line.text) > SENTENCE / 2 for line in beside
    ):
        return min([line.x0 for line in beside])
    firsts = [band.lines[0] for band in bands_of(figures) if len(band.lines) > 1]
    rows = [first.y1 for first in firsts if is_figure(first.text) or len(first.text) == 1]
    labels = [line for line in beside if not is_figure(line.text) and any(abs(line.y1 - y) < SNAP for y in rows)]
    labelled = len({round(line.y1) for line in labels})
    is_prose = share(line.text[0].islower() and line.x1 - line.x0 > PROSE_WIDTH * line.size for line in labels) > FEW
    return min([line.x0 for line in labels]) if labelled > max(1, len(firsts) / 2) and not is_prose else None


def _figures_end(within: list[Line], lines: list[Line], right: float) -> float:
    """Rules may stop short of the last columns of figures."""
    rows = {round(line.y1) for line in within}
    beside = [line for line in lines if line.x0 >= right and round(line.y1) in rows]
    figures = [line for line in beside if len(line.text) == 1 or is_figure(line.text)]
    is_column = len({round(line.y1) for line in figures}) > max(1, len(rows) / 2)
    return max([line.x1 for line in figures]) if is_column and len(figures) > NEARLY_ALL * len(beside) else right


def _runs(bands: list[Band], levels: list[float], left: float, right: float) -> Iterator[tuple[int, int]]:
    """Each run of strips that may be rows, from a first line that the rules hold tightly to the last row."""
    middles = [band.middle for band in bands]
    strips = [(bisect_right(middles, top), bisect_right(middles, end), top, end) for top, end in pairwise(levels)]
    ruled = bands[strips[0][0] : strips[-1][1]]
    second = second_column(ruled) or (left + right) / 2
    usual_step = median([below.middle - above.middle for above, below in pairwise(ruled)] or [0.0])
    run, size = None, median([band.size for band in ruled] or [0.0])
    for start, stop, top, bottom in strips if any(map(is_parted, ruled)) else ():
        if start == stop:
            continue
        strip = bands[start:stop]
        is_parted_strip = any(map(is_parted, strip))
        is_tight = bottom - top < (len(strip) - 1) * usual_step + HEADING_STEP * strip[0].size and len(strip) <= 2
        may_be_rows = _may_be_rows(strip, (left, second, right), is_tight and len(strip) == 1, usual_step)
        if not is_parted_strip and is_title(strip[0], size):
            may_be_rows = False  # A heading in a shaded bar, which has the table's width.
        is_heading = not is_parted_strip and not is_tight and _is_set_off(bands, start, stop, usual_step)
        if run and (
            not may_be_rows or is_heading or middles[start] - middles[start - 1] > RULED_ROW_STEP * strip[0].size
        ):
            yield run
            run = None
        if may_be_rows and (is_parted_strip or (is_tight and (not run or strip[0].lines[0].x1 < second))):
            run = (run[0] if run else start), stop
    if run:
        yield run


def _is_set_off(bands: list[Band], start: int, stop: int, usual_step: float) -> bool:
    """Whether a strip of one column has the space around it of a heading between two tables."""
    if not start or stop == len(bands):
        return False
    above, first, last = bands[start - 1], bands[start], bands[stop - 1]
    space = first.middle - above.middle + bands[stop].middle - last.middle
    return space > (ROW_STEP * max(usual_step, above.size) if stop - start == 1 else RULED_ROW_STEP * above.size)


def _may_be_rows(strip: list[Band], edges: tuple[float, float, float], is_tight: bool, usual_step: float) -> bool:
    """A line that runs across the columns is prose, unless it is bold, or is one line set as closely as the rows."""
    left, second, right = edges
    size = text_size(lines_of(strip))
    far = max(second + INDENT * size, (left + right) / 2)
    for index, band in enumerate(strip):
        first, last = band.lines[0], band.lines[-1]
        if first.x0 < left - INDENT * size or last.x1 > right + INDENT * size or is_title(band, size):
            return False
        if index and band.middle - strip[index - 1].middle > RULED_ROW_STEP * size:
            return False
        runs_across = first.x0 < min(second - size, left + 2 * INDENT * size) and last.x1 > far
        if runs_across and not (first.bold or is_tight or is_parted(band) or _is_group_label(strip, index, usual_step)):
            return False
    return not is_note(strip[0].lines[0].text) or len(strip[0].lines) > 2


def _is_group_label(strip: list[Band], index: int, usual_step: float) -> bool:
    band, around = strip[index], strip[max(index - 1, 0) : index] + strip[index + 1 : index + 2]
    is_close = all(is_parted(other) and abs(other.middle - band.middle) < usual_step + band.size for other in around)
    return is_close and index < len(strip) - 1 and not band.lines[-1].text.endswith((".", ":"))
