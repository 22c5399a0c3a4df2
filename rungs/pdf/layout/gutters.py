"""Bands of lines that stand side by side, and the gutters that run down through them."""

from collections import Counter
from itertools import groupby, pairwise
from operator import attrgetter

from rungs.pdf.lines.rows import COLUMN_WIDTH
from rungs.pdf.page import Line

Interval = tuple[float, float]
Band = list[Line]

GUTTER = 0.6
"""Ems. Wider than the space between words, narrower than any gap between columns."""
OVERLAP_EM = 0.3
"""Tightly set lines overlap by up to a quarter of their size."""
FEWEST_COLUMN_LINES = 3
"""Long lines on each side of a gutter that show it to lie between columns of text."""
EDGE_SLACK = 2.5
"""Points by which the lines of one column may start apart: a hanging quotation mark, or a scan's skew."""
CANDIDATE_EDGES = 4
"""Only the commonest left edges are tried: no page has more than five columns of text."""
HEADING_GAP_EM = 1.5
"""A heading stands no further than this above its text."""


def cut_around_columns(bands: list[Band], em: float) -> list[list[Line]]:
    """What lies above, in and below the longest run of bands with columns of text; nothing if there is no such run."""
    wide = [line for band in bands for line in band if line.x1 - line.x0 > COLUMN_WIDTH * em]
    first_end = min([line.x1 for line in wide], default=0.0)
    edges = Counter([round(line.x0) for line in wide if line.x0 > first_end])
    best, run = FEWEST_COLUMN_LINES - 1, range(0)
    for edge, _ in edges.most_common(CANDIDATE_EDGES):
        clear = [
            not any(line.x0 < edge - EDGE_SLACK and line.x1 > edge - GUTTER * em for line in band) for band in bands
        ]
        for indices in [list(own) for is_clear, own in groupby(range(len(bands)), clear.__getitem__) if is_clear]:
            lines = [line for index in indices for line in bands[index] if line.x1 - line.x0 > COLUMN_WIDTH * em]
            on_right = sum([line.x1 > edge for line in lines])
            if (support := min(on_right, len(lines) - on_right)) > best:
                best, run = support, _trim_run(bands, indices, edge, em)
    parts = [bands[: run.start], bands[run.start : run.stop], bands[run.stop :]] if run else []
    return [[line for band in part for line in band] for part in parts if part]


def _trim_run(bands: list[Band], run: list[int], edge: float, em: float) -> range:
    """Leave out a date set flush right above the columns, and the heading of the wide text below them."""
    start, stop = run[0], run[-1] + 1
    while stop - start > 1 and all(line.x1 > edge for line in bands[start]) and _is_apart(bands, start + 1, em):
        start += 1
    if stop < len(bands) and all(line.x1 < edge for line in bands[stop - 1]) and _is_apart(bands, stop - 1, em):
        stop -= not _is_apart(bands, stop, HEADING_GAP_EM * em)
    return range(start, stop)


def _is_apart(bands: list[Band], index: int, space: float) -> bool:
    return bands[index][0].y0 - foot(bands[index - 1]) > space


def bands_of(lines: list[Line]) -> list[Band]:
    """From the top down, the groups of lines that stand beside each other."""
    bands: list[list[Line]] = []
    floor = float("-inf")
    for line in sorted(lines, key=attrgetter("y0")):
        if line.y0 + OVERLAP_EM * line.size > floor:
            bands.append([line])
        else:
            bands[-1].append(line)
        if line.y1 > floor:
            floor = line.y1
    return bands


def foot(band: list[Line]) -> float:
    return band[0].y1 if len(band) == 1 else max([line.y1 for line in band])


def _merged(intervals: list[Interval], gap: float) -> list[Interval]:
    intervals.sort()
    start, end = intervals[0]
    merged = []
    for x0, x1 in intervals:
        if x0 > end + gap:
            merged.append((start, end))
            start, end = x0, x1
        elif x1 > end:
            end = x1
    return [*merged, (start, end)]


def covered_by(lines: list[Line], gap: float) -> list[Interval]:
    return _merged([(line.x0, line.x1) for line in lines], gap)


def gutters_in(covered: list[Interval]) -> list[Interval]:
    return [(left[1], right[0]) for left, right in pairwise(covered)]


def cut_where_gutters_end(bands: list[list[Line]], em: float) -> list[list[Line]]:
    """Each part is a run of bands that one gutter passes through, or else one of bands with no gutter."""
    parts: list[list[Line]] = []
    covered: list[Interval] = []
    for band in bands:
        own = covered_by(band, GUTTER * em)
        together = _merged(covered + own, GUTTER * em)
        if parts and (_keeps_gutter(covered, together) or len(covered) == len(own) == len(together) == 1):
            parts[-1] += band
            covered = together
        else:
            parts.append(list(band))
            covered = own
    return parts


def _keeps_gutter(before: list[Interval], after: list[Interval]) -> bool:
    """A gutter beside a stray page number or bullet does not make up for the loss of the one between the columns."""
    if len(before) == 1 or len(after) == 1:
        return len(after) > 1
    middle = (before[0][0] + before[-1][1]) / 2
    start, end = min(gutters_in(before), key=lambda gutter: abs(gutter[0] + gutter[1] - 2 * middle))
    reach = (after[-1][1] - after[0][0]) / 5
    return any((x0 < end and start < x1) or abs(x0 + x1 - 2 * middle) < 2 * reach for x0, x1 in gutters_in(after))
