"""Stretches of a page that may be a table although nothing is drawn around them."""

from collections.abc import Iterator
from itertools import pairwise

from rungs.pdf.page import Line, Page
from rungs.pdf.tables.bands import Band, bands_of, box_of, lines_of
from rungs.pdf.tables.growing import grown
from rungs.pdf.tables.lookalikes import is_code
from rungs.pdf.tables.rules import Rule
from rungs.pdf.tables.signs import is_parted, is_title
from rungs.pdf.tables.thresholds import HEADING_STEP, LINES_BETWEEN_ROWS, MARGIN, ROW_STEP
from rungs.pdf.tables.wording import caption_kind, has_leader, is_figure, is_typed_rule


def open_regions(zone: list[Line], page: Page, across: list[Rule]) -> Iterator[list[Band]]:
    """Runs of three parted bands or more, with the labels and wrapped lines among them."""
    top, bottom = MARGIN / 2 * page.height, (1 - MARGIN / 2) * page.height  # Running heads are parted too.
    bands = bands_of([line for line in zone if line.upright and line.y1 > top and line.y0 < bottom])
    floor = 0
    for run in _runs(bands):
        if len(run) > 2 and run[0] >= floor:
            left, _, right, _ = box_of(lines_of(bands[run[0] : run[-1] + 1]))
            start, floor = grown(bands, floor, run[0], run[-1] + 1, (left, right), across)
            if _is_promising(region := bands[start:floor], page, across):
                yield region


def _is_promising(region: list[Band], page: Page, across: list[Rule]) -> bool:
    """A quick look for anything that could bear a table out: figures, bold heads, three columns, rules or a caption."""
    if sum(1 for band in region for line in band.lines[1:] if is_figure(line.text)) > 2:
        return True
    reach = HEADING_STEP * region[0].size
    if any(region[0].middle - reach < rule[0] < region[-1].middle + reach for rule in across):
        return True
    lines = lines_of(region)
    if is_code(lines):
        return False
    if region[0].lines[-1].bold or sum(len(band.lines) > 2 or "   " in band.lines[0].text for band in region) > 2:
        return True
    return any(has_leader(line.text) for line in lines) or any(caption_kind(line.text) for line in page.lines)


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
    if len(between) > LINES_BETWEEN_ROWS or any(
        low.middle - up.middle > ROW_STEP * size for up, low in pairwise(bands)
    ):
        return False
    if not between:
        return True
    labels_end = min(above.lines[0].x1, below.lines[0].x1)
    second = max(_second_start(above), _second_start(below))
    for band in between:
        first, last = band.lines[0], band.lines[-1]
        runs_across = first.x0 < labels_end and last.x1 > second + size and not is_typed_rule(first.text)
        if runs_across or is_title(band, size):
            return False
    return True


def _second_start(band: Band) -> float:
    first = band.lines[0]
    return band.lines[1].x0 if len(band.lines) > 1 else (first.x0 + first.x1) / 2
