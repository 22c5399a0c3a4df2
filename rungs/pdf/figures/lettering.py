"""The words that belong to a figure: its labels, ticks, axis titles and legend."""

from rungs.document.boxes import area, gap, holds_middle, hull
from rungs.pdf.lines.rows import join_neighbours
from rungs.pdf.page import Line, PageFigure

REACH_EM = 1.6
"""From a drawing to its ticks, and from those to the axis title."""
STEPS = 3
"""Ticks, axis title, legend."""
SMALL = 0.93
"""Times the body's size. Smaller type beside a drawing is its lettering; the body's own may be a heading."""
LARGE = 1.2
"""Times the body's size. Larger words on a picture without a caption are a headline."""
ROW = 12.0
"""Points. Labels whose baselines are closer are in one row."""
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
    labels.sort(key=lambda label: (round(label[0].y1 / ROW), label[0].x0))
    return [line for label in labels for line in label]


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
        if gap(figure.box, line.box) < REACH_EM * max(line.size, body_size)
        and (limit is None or (line.y0 < limit) == (top < limit))
        and not line.mono
        and (
            line.size < SMALL * body_size
            or not line.upright
            or (bool(figure.caption) and len(line.text) == 1)
            or not any(map(str.isalpha, line.text))
            or (bool(figure.caption) and top < (line.y0 + line.y1) / 2 < bottom and len(line.text) < LONGEST_LABEL)
        )
    ]
