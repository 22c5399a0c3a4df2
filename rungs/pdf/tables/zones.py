"""The parts of a page that are searched apart, so that a table is never read together with the column beside it."""

from itertools import pairwise

from rungs.pdf.page import Line
from rungs.pdf.tables.bands import median, middle_of, most, share
from rungs.pdf.tables.thresholds import FEW, FEWEST_ROWS, INDENT, LINE_STEP, NEARLY_ALL, PAGE_COLUMN, PROSE_WIDTH


def zones_of(lines: list[Line]) -> list[list[Line]]:
    """A column of the page is drawn from top to bottom, and then the drawing jumps back up beside it."""
    jumps = [n for n, (before, line) in enumerate(pairwise(lines), 1) if before.y0 - line.y0 > PAGE_COLUMN * line.size]
    zones: list[list[Line]] = []
    for start, stop in pairwise([0, *jumps, len(lines)]):
        if zones and not _are_page_columns(zones[-1], lines[start:stop]):
            zones[-1] += lines[start:stop]
        else:
            zones.append(lines[start:stop])
    return zones


def without_paragraphs(lines: list[Line]) -> list[Line]:
    """Leave out prose that flows around other things. A cell's prose is drawn next to a neighbour on its level."""
    starts = [
        n
        for n, (above, line) in enumerate(pairwise(lines), 1)
        if not 0 < line.y0 - above.y0 < LINE_STEP * line.size or abs(line.x0 - above.x0) > INDENT * line.size
    ]
    kept: list[Line] = []
    for start, stop in pairwise([0, *starts, len(lines)]):
        run = lines[start:stop]
        neighbours = lines[max(start - 1, 0) : start] + lines[stop : stop + 1]
        if (
            len(run) < FEWEST_ROWS
            or not _is_prose(run)
            or any(run[0].y0 < middle_of(line) < run[-1].y1 for line in neighbours)
        ):
            kept += run
    return kept


def _is_prose(run: list[Line]) -> bool:
    return most(
        [
            line.x1 - line.x0 > PROSE_WIDTH * line.size and "   " not in line.text and not line.text[-1].isdigit()
            for line in run
        ]
    )


def _are_page_columns(earlier: list[Line], later: list[Line]) -> bool:
    """Not so the columns of a table that is drawn one by one: those have their short lines level with each other."""
    if min(len(earlier), len(later)) <= 2:
        return False
    sides = _level_with(earlier, later), _level_with(later, earlier)
    levels = [{round(line.y1) for line in side} for side in sides]
    if min(map(len, levels)) <= 2:
        return False
    left, right = sorted(sides, key=lambda side: median([line.x0 for line in side]))
    gutter = median([line.x1 for line in left])
    if share(line.x0 > gutter for line in right) < 1 - FEW:
        return False
    is_prose = [most(line.x1 - line.x0 > PROSE_WIDTH * line.size for line in side) for side in sides]
    has_rows = [len(level) < NEARLY_ALL * len(side) for level, side in zip(levels, sides, strict=True)]
    is_deep = min(map(len, levels)) >= PAGE_COLUMN
    if all(prose or rows for prose, rows in zip(is_prose, has_rows, strict=True)):
        return is_deep or is_prose[0] != is_prose[1]
    fewer, more = sorted(levels, key=len)
    return is_deep and share(not more.isdisjoint((y - 1, y, y + 1)) for y in fewer) < NEARLY_ALL


def _level_with(lines: list[Line], others: list[Line]) -> list[Line]:
    top, bottom = min([line.y0 for line in others]), max([line.y1 for line in others])
    return [line for line in lines if top < line.y1 and line.y0 < bottom]
