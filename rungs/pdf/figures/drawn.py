"""Figures that are drawn rather than placed: their lettering, and what identifies each."""

import hashlib
from collections.abc import Sequence

import msgspec

from rungs.document.boxes import area, hull
from rungs.document.marking import plain
from rungs.facts import FigureBox, VectorLabel, VectorPage
from rungs.pdf.lines.captions import LEADER, caption_start, caption_starts, kind_of
from rungs.pdf.page import Line, Page, PageFigure
from rungs.reading import Box

LETTERING_REACH = 24
"""Points from a drawing within which its ticks, axis titles and legend lie: two lines of type."""
GROUP = 32
"""Paths drawn one after another lie together, so a label is first tried against the box around so many."""


def vector_pages(pages: list[Page]) -> list[VectorPage] | None:
    """Every line of each page that has drawings and a figure's caption; None if no page has a text layer."""
    embedded = [page for page in pages if not page.ocr_reason]
    if not any(page.lines or page.tables for page in embedded):
        return None
    return [found for page in embedded if (page.drawings or page.curves) and (found := _vector_page(page))]


def figure_boxes(pages: list[Page]) -> list[FigureBox]:
    return [_figure_box(figure, page) for page in pages for figure in page.figures]


def _figure_box(figure: PageFigure, page: Page) -> FigureBox:
    pictures = [picture.digest for picture in sorted(figure.pictures, key=lambda picture: -area(picture.box))]
    found = FigureBox(page.number, page.place(figure.box), figure.caption_text, pictures, figure.is_one_picture)
    if not pictures:
        left, top, right, bottom = figure.box
        paths = [box for box in page.drawings + page.curves if top <= box[1] <= bottom and left <= box[0] <= right]
        colours = [colour for box, colour in page.colours if top <= box[1] <= bottom and left <= box[0] <= right]
        shape = _drawing_digest(figure.lettering, paths or [figure.box])
        found.digest = hashlib.sha256(msgspec.json.encode((shape, colours))).hexdigest()
    return found


def _vector_page(page: Page) -> VectorPage | None:
    lines = page.lines + [line for figure in page.figures for line in figure.caption + figure.lettering]
    candidates = [
        plain(match.string)
        for _, match in caption_starts(lines)
        if kind_of(match["word"]) == "figure" and not LEADER.search(match.string)
    ]
    if not candidates:
        return None
    paths = page.drawings + page.curves
    groups = [paths[start : start + GROUP] for start in range(0, len(paths), GROUP)]
    hulls = [(hull(group), group) for group in groups]
    labels = [_label(line, page, hulls) for line in (*lines, *page.furniture)]
    labels.sort(key=lambda label: (label.bbox[1], label.bbox[0]))
    digest = _drawing_digest(lines, paths)
    return VectorPage(page.number, page.rotation, len(paths), len(page.pictures), candidates, labels, digest)


def _drawing_digest(lines: Sequence[Line], paths: list[Box]) -> str:
    """Of the paths' places among themselves and of the lettering around them, captions apart."""
    left, top, right, bottom = hull(paths)
    tenths = [
        (round(10 * (x0 - left)), round(10 * (y0 - top)), round(10 * (x1 - left)), round(10 * (y1 - top)))
        for x0, y0, x1, y1 in paths
    ]
    lettering = [
        line.text
        for line in lines
        if max(left - line.x1, line.x0 - right, top - line.y1, line.y0 - bottom) <= LETTERING_REACH
        and not caption_start(line.text)
    ]
    return hashlib.sha256(msgspec.json.encode((tenths, lettering))).hexdigest()


def _label(line: Line, page: Page, hulls: list[tuple[Box, list[Box]]]) -> VectorLabel:
    left, top, right, bottom = line.x0, line.y0, line.x1, line.y1
    level = (group for (_, y0, _, y1), group in hulls if y0 <= bottom and y1 >= top)
    touches = any(
        True for group in level for x0, y0, x1, y1 in group if y0 <= bottom and y1 >= top and x0 <= right and x1 >= left
    )
    left, top, right, bottom = page.displayed((left, top, right, bottom))
    styles = line.spans or (line,)
    return VectorLabel(
        plain(line.text),
        (round(left, 1), round(top, 1), round(right, 1), round(bottom, 1)),
        touches,
        sorted({style.font for style in styles}),
        sorted({round(style.size, 1) for style in styles}),
    )
