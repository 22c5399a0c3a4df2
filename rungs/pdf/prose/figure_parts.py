"""A page's figures as blocks, each next to its caption."""

from rungs.document.blocks import Box, Figure, Origin
from rungs.document.characters import one_line
from rungs.pdf.page import Line, Page, PageFigure
from rungs.pdf.prose.group import Group, Inset, Part


def figure_parts(figure: PageFigure, page: Page) -> list[Part]:
    x0, y0, x1, y1 = box = page.place(figure.box)
    words = [picture.alt for picture in figure.pictures if picture.alt]
    words += [line.text for line in figure.lettering]
    block = Figure(
        one_line(" ".join(_without_marks_of_a_plot(words))),
        figure.pictures[0].digest if figure.is_one_picture else None,
        f"#page={page.number}&viewrect={x0},{y0},{x1 - x0},{y1 - y0}",
        figure.caption_text,
        origins=[Origin(0, page.number, None, box)],
    )
    parts: list[Part] = [Inset(block, figure.box, page.number)]
    if figure.caption:
        origins = [Origin(0, page.number, None, page.place(line.box)) for line in figure.caption]
        parts.append(Group("caption", figure.caption, origins))
    return parts


def _without_marks_of_a_plot(words: list[str]) -> list[str]:
    """A scatter plot may print each of its points as a character."""
    return [word for word in words if any(map(str.isalnum, word))]


def line_after(box: Box, lines: list[Line]) -> int:
    """The index of the line, in reading order, that a figure stands before."""
    left, top, right, bottom = box
    column = [(index, line) for index, line in enumerate(lines) if line.x0 < right and left < line.x1 and line.upright]
    column = column or list(enumerate(lines))
    if below := [(index, line) for index, line in column if line.y1 > (top + bottom) / 2]:
        nearest = min([line.y0 for _, line in below])
        # Under a wide figure, the columns start level.
        return min([index for index, line in below if line.y0 < nearest + 2 * line.size])
    return column[-1][0] + 1 if column else 0
