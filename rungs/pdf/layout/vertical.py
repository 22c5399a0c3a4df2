"""Chinese and Japanese set in columns, a glyph at a time, to be read downwards and from right to left."""

from msgspec.structs import replace

from rungs.document.boxes import hull
from rungs.pdf.lines.characters import is_unspaced
from rungs.pdf.page import Line, Page

SHORTEST_COLUMN = 4
"""Glyphs. A table's narrow heading or a list of single characters may stack three."""
STEP_EM = 1.45
"""From one glyph to the next in a column, at most. The rows of a list or table stand further apart."""
SIDEWAYS_EM = 0.7
"""How far a glyph may stand to one side of the one above it, as a comma does. The next column is further."""


def read_vertical_text(page: Page) -> bool:
    """Join each column into a line. If they are most of the text, turn the page so that they run across; then True."""
    if sum([len(line.text) == 1 and is_unspaced(line.text) for line in page.lines]) < SHORTEST_COLUMN:
        return False
    runs: list[list[Line]] = []
    for line in page.lines:
        if runs and _is_under(runs[-1][-1], line):
            runs[-1].append(line)
        else:
            runs.append([line])
    long = [run for run in runs if len(run) >= SHORTEST_COLUMN and 2 * _ideographs(run) > len(run)]
    if 2 * sum(map(len, long)) <= sum([len(line.text) for line in page.lines]):
        return False
    # On such a page, the short end of a paragraph is a column too.
    columns = [_column(run) for run in runs if len(run[0].text) == 1 and _ideographs(run)]
    page.lines = columns + [line for run in runs if not (len(run[0].text) == 1 and _ideographs(run)) for line in run]
    page.turn_to((page.turn + 270) % 360)
    for column in columns:
        column.upright = True
    return True


def _ideographs(run: list[Line]) -> int:
    return sum([is_unspaced(line.text[0]) for line in run])


def _is_under(above: Line, line: Line) -> bool:
    """A number of two digits is set across within the column, and a comma to its right."""
    is_glyph = len(above.text) <= 2 and len(line.text) <= 2
    return (
        is_glyph and abs(line.x0 - above.x0) < SIDEWAYS_EM * line.size and 0 < line.y1 - above.y1 < STEP_EM * line.size
    )


def _column(run: list[Line]) -> Line:
    x0, y0, x1, y1 = hull([line.box for line in run])
    return replace(run[0], text="".join([line.text for line in run]), x0=x0, y0=y0, x1=x1, y1=y1, spans=(), mono=False)
