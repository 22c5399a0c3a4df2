"""Stretches of a page that may be a table although nothing is drawn around them."""

from collections.abc import Iterator
from itertools import pairwise

from rungs.pdf.page import Line
from rungs.pdf.tables.bands import Band, bands_of, box_of, lines_of
from rungs.pdf.tables.growing import grown
from rungs.pdf.tables.rules import Rule
from rungs.pdf.tables.signs import is_parted, is_title
from rungs.pdf.tables.thresholds import LINES_BETWEEN_ROWS, ROW_STEP
from rungs.pdf.tables.wording import is_typed_rule


def open_regions(zone: list[Line], across: list[Rule]) -> Iterator[list[Band]]:
    """Runs of three parted bands or more, with the labels and wrapped lines among them."""
    bands = bands_of(zone)
    floor = 0
    for run in _runs(bands):
        if len(run) > 2 and run[0] >= floor:
            left, _, right, _ = box_of(lines_of(bands[run[0] : run[-1] + 1]))
            start, floor = grown(bands, floor, run[0], run[-1] + 1, (left, right), across)
            yield bands[start:floor]


def _runs(bands: list[Band]) -> list[list[int]]:
    runs: list[list[int]] = []
    parted = [(index, band) for index, band in enumerate(bands) if is_parted(band)]
    for index, band in parted if len(parted) > 2 else ():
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
        if runs_across or first.formula or is_title(band, size):
            return False
    return True


def _second_start(band: Band) -> float:
    first = band.lines[0]
    return band.lines[1].x0 if len(band.lines) > 1 else (first.x0 + first.x1) / 2
