"""The words that belong to a figure: its labels, ticks, axis titles and legend."""

from rungs.document.boxes import area, gap, holds_middle, hull
from rungs.document.marking import CLOSE, MATH
from rungs.pdf.lines.rows import join_neighbours
from rungs.pdf.page import Line, PageFigure
from rungs.pdf.tables.bands import bands_of, lines_of

REACH_EM = 1.6
"""From a drawing to its ticks, and from those to the axis title."""
TURNED_REACH = 2
"""Times as far. Text on its side, level with a figure, is seldom anything but an axis title."""
STEPS = 3
"""Ticks, axis title, legend."""
SMALL = 0.93
"""Times the body's size. Smaller type beside a drawing is its lettering; the body's own may be a heading."""
LARGE = 1.2
"""Times the body's size. Larger words on a picture without a caption are a headline."""
LONGEST_LABEL = 30
"""Characters, for a label in the body's size beside a figure."""
DENSEST = 0.25
"""The share of a figure that words may cover and still be its lettering. More is a form, a summary or a poster."""


def take_lettering(figures: list[PageFigure], loose: list[Line], small_print: list[Line], body_size: float) -> None:
    """`loose` are the lines that are no prose. Each goes to one figure, whose box grows to hold it."""
    for figure in figures:
        notes = [line for line in small_print if holds_middle(figure.box, line.box)] if figure.caption else []
        if sum([area(line.box) for line in notes]) < DENSEST * area(figure.box):
            figure.lettering += notes
    for step in range(STEPS + 1):
        for figure in figures:
            if own := _near(figure, loose, body_size) if step else _within(figure, loose, body_size):
                figure.lettering += own
                figure.box = hull([figure.box, *[line.box for line in own]])
                taken = set(map(id, own))
                loose = [line for line in loose if id(line) not in taken]


def in_reading_order(drawn: list[Line]) -> list[Line]:
    """Row by row, but with the lines of one label together."""
    labels: list[list[Line]] = []
    for line in join_neighbours(drawn):
        if labels and line.block == labels[-1][-1].block and gap(labels[-1][-1].box, line.box) < line.size:
            labels[-1].append(line)
        else:
            labels.append([line])
    label_of = {id(label[0]): label for label in labels}
    return [line for first in lines_of(bands_of([label[0] for label in labels])) for line in label_of[id(first)]]


def _is_axis_title(line: Line, figure: PageFigure) -> bool:
    """A stamp up the page's margin is longer than the figure."""
    return not line.upright and figure.box[1] < line.y0 and line.y1 < figure.box[3]


def _is_symbol(line: Line) -> bool:
    return line.text[0] == MATH and line.text[-1] == CLOSE and line.x1 - line.x0 < REACH_EM * line.size


def _within(figure: PageFigure, loose: list[Line], body_size: float) -> list[Line]:
    if figure.caption:
        caption = hull([line.box for line in figure.caption])
        is_beside = caption[2] < figure.box[0] or caption[0] > figure.box[2]
        region = figure.box if is_beside else hull([figure.box, (figure.box[0], caption[1], figure.box[2], caption[3])])
        return [line for line in loose if holds_middle(region, line.box)]
    own = [line for line in loose if holds_middle(figure.box, line.box) and line.size < LARGE * body_size]
    return own if sum([area(line.box) for line in own]) < DENSEST * area(figure.box) else []


def _near(figure: PageFigure, loose: list[Line], body_size: float) -> list[Line]:
    if not (figure.caption or (figure.paths and figure.lettering)):
        return []
    top, bottom = figure.box[1], figure.box[3]
    limit = figure.caption[0].y0 if figure.caption else None
    return [
        line
        for line in loose
        if gap(figure.box, line.box)
        < REACH_EM * max(line.size, body_size) * (TURNED_REACH if _is_axis_title(line, figure) else 1)
        and (limit is None or (line.y0 < limit) == (top < limit))
        and not line.mono
        # Without a caption, a sentence over or under a chart is its title or its source.
        and (bool(figure.caption) or len(line.text) < LONGEST_LABEL or top < line.y1 < bottom or not line.upright)
        and (
            line.size < SMALL * body_size
            or not line.upright
            or (bool(figure.caption) and (len(line.text) == 1 or _is_symbol(line)))
            or not any(map(str.isalpha, line.text))
            or (bool(figure.caption) and top < (line.y0 + line.y1) / 2 < bottom and len(line.text) < LONGEST_LABEL)
        )
    ]
