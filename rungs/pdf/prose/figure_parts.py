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


def figure_places(page: Page) -> list[tuple[int, PageFigure]]:
    """In reading order, each with the index of the line that it stands before. A row is read from the left."""
    places: list[tuple[int, PageFigure]] = []
    for figure in page.figures:
        on_its_left = [at for at, other in places if other.box[2] <= figure.box[0] and other.box[3] > figure.box[1]]
        places.append((max([_line_after(figure.box, page.lines), *on_its_left]), figure))
    return sorted(places, key=lambda place: place[0])


def _line_after(box: Box, lines: list[Line]) -> int:
    left, top, right, bottom = box
    column = [(index, line) for index, line in enumerate(lines) if line.x0 < right and left < line.x1 and line.upright]
    column = column or list(enumerate(lines))
    if below := [(index, line) for index, line in column if line.y1 > (top + bottom) / 2]:
        nearest = min([line.y0 for _, line in below])
        # Under a wide figure, the columns start level.
        return min([index for index, line in below if line.y0 < nearest + 2 * line.size])
    return column[-1][0] + 1 if column else 0
