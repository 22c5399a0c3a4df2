"""Stretches of a page that may be a table although nothing is drawn around them."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from operator import attrgetter

from rungs.pdf.page import Line, Page
from rungs.pdf.tables.bands import Band, bands_of, box_of, lines_of
from rungs.pdf.tables.growing import WIDEST_STEP, heads_above, rows_below, shape_of
from rungs.pdf.tables.lookalikes import is_code
from rungs.pdf.tables.signs import is_parted, is_title
from rungs.pdf.tables.wording import caption_kind, has_leader, is_figure, is_typed_rule

_MOST_BETWEEN = 5  # Bands between two parted ones: a group's label, or the lines of a long cell.
_MARGIN = 0.06  # Of the page's height. Running heads are still on the page, and are parted too.


def open_regions(page: Page) -> Iterator[list[Band]]:
    """Runs of three parted bands or more, with the labels and wrapped lines among them."""
    for zone in _zones(page):
        bands = bands_of(zone)
        floor = 0
        for run in _runs(bands):
            if len(run) > 2 and run[0] >= floor:
                start, stop = run[0], run[-1] + 1
                core = bands[start:stop]
                left, _, right, _ = box_of(lines_of(core))
                shape = shape_of(core, left, right)
                start -= heads_above(bands[floor:start], core[0], shape)
                floor = stop + rows_below(bands[stop:], core, shape)
                if _is_promising(region := bands[start:floor], page):
                    yield region


def _is_promising(region: list[Band], page: Page) -> bool:
    """A quick look for anything that could bear a table out: figures, bold heads, three columns, rules or a caption."""
    if sum(1 for band in region for line in band.lines[1:] if is_figure(line.text)) > 2:
        return True
    lines = lines_of(region)
    if is_code(lines) and not page.drawings:
        return False
    if region[0].lines[-1].bold or sum(len(band.lines) > 2 or "   " in band.lines[0].text for band in region) > 2:
        return True
    _, top, _, bottom = box_of(lines)
    is_ruled = any(top - 20 < box[1] < bottom + 20 for box in page.drawings)
    return (
        is_ruled
        or any(map(has_leader, [line.text for line in lines]))
        or any(caption_kind(line.text) for line in page.lines)
    )


def _runs(bands: list[Band]) -> list[list[int]]:
    runs: list[list[int]] = []
    for index, band in enumerate(bands):
        if not is_parted(band):
            continue
        bridged = bool(runs) and _are_bridged(bands[runs[-1][-1] : index + 1])
        if is_title(band, bands[runs[-1][-1]].size if bridged else band.size):
            continue
        if bridged:
            runs[-1].append(index)
        else:
            runs.append([index])
    return runs


def _are_bridged(bands: list[Band]) -> bool:
    """Whether only labels and wrapped cells lie between two parted bands, the first and last of these."""
    above, *between, below = bands
    size = min(above.size, below.size)
    if len(between) > _MOST_BETWEEN or any(low.middle - up.middle > WIDEST_STEP * size for up, low in pairwise(bands)):
        return False
    stub_end = min(above.lines[0].x1, below.lines[0].x1)
    second = max(_second_start(above), _second_start(below))
    for band in between:
        first, last = band.lines[0], band.lines[-1]
        runs_across = first.x0 < stub_end and last.x1 > second + size and not is_typed_rule(first.text)
        if runs_across or is_title(band, size):
            return False
    return True


def _second_start(band: Band) -> float:
    first = band.lines[0]
    return band.lines[1].x0 if len(band.lines) > 1 else (first.x0 + first.x1) / 2


def _zones(page: Page) -> list[list[Line]]:
    """Beside a column of prose, the two halves of the page are searched apart; the prose itself is left out."""
    middle, top, bottom = page.width / 2, _MARGIN * page.height, (1 - _MARGIN) * page.height
    stretches: list[tuple[float, float]] = []
    rest: list[Line] = []
    for _, group in groupby(page.lines, attrgetter("block")):
        block = list(group)
        if len(block) > 2 and _is_half_page_prose(block, page.width):
            stretches.append((block[0].y0 - 2 * block[0].size, block[-1].y1 + 2 * block[0].size))
        else:
            rest += block
    rest = [line for line in rest if line.upright and line.y1 > top and line.y0 < bottom]
    if not stretches:
        return [rest]
    zones: list[list[Line]] = [[], [], []]
    for line in rest:
        beside = (line.x1 < middle + 10 or line.x0 > middle - 10) and any(y0 < line.y0 < y1 for y0, y1 in stretches)
        zones[1 + (line.x0 + line.x1 > page.width) if beside else 0].append(line)
    return zones


def _is_half_page_prose(block: list[Line], width: float) -> bool:
    if block[1].x0 < 0.47 * width and block[1].x1 > 0.53 * width:
        return False
    if sum("   " in line.text for line in block) > 1:
        return False
    left, _, right, _ = box_of(block)
    if right - left < 0.28 * width or (left < 0.47 * width and right > 0.53 * width):
        return False
    return sum(line.x1 - line.x0 > 0.8 * (right - left) for line in block) >= 0.6 * len(block)
