"""Taking in the column heads above a table's first rule or row, and the rows and wrapped lines below its last."""

from msgspec import Struct

from rungs.pdf.tables.bands import Band, lines_of
from rungs.pdf.tables.signs import is_parted, is_title, second_column
from rungs.pdf.tables.wording import caption_kind, is_note, is_typed_rule

WIDEST_STEP = 3.2  # Between the middles of two rows, in text sizes: one blank line and a little more.
_MOST_HEADER_BANDS = 9


class Shape(Struct):
    """What is known of a table from the bands found so far."""

    left: float
    right: float
    size: float
    breadth: int
    """The most pieces in a band."""
    stub_end: float
    second: float
    """Where the second column starts."""

    def holds(self, band: Band) -> bool:
        slack = 2 * self.size
        return band.lines[0].x0 > self.left - slack and band.lines[-1].x1 < self.right + slack


def shape_of(core: list[Band], left: float, right: float) -> Shape:
    broadest = max(core, key=lambda band: len(band.lines))
    second = second_column(core) or left + 0.2 * (right - left)
    return Shape(left, right, broadest.size, len(broadest.lines), min(broadest.lines[0].x1, second - 1), second)


def heads_above(above: list[Band], first: Band, shape: Shape) -> int:
    """How many of the last bands of `above` belong to the table that starts with `first`."""
    count = 0
    below = first
    for distance, band in enumerate(reversed(above[-_MOST_HEADER_BANDS:]), 1):
        start, end = band.lines[0].x0, band.lines[-1].x1
        if below.middle - band.middle > 2.5 * shape.size or not shape.holds(band):
            break
        if is_title(band, shape.size):
            is_caption_tail = caption_kind(band.lines[0].text) and not any(map(is_parted, above[len(above) - count :]))
            return 0 if is_caption_tail else count
        if _is_head(band, shape):
            count = distance
        elif not is_typed_rule(band.lines[0].text) and (start < shape.second < end or distance - count > 2):
            break
        below = band
    return count


def _is_head(band: Band, shape: Shape) -> bool:
    start, end = band.lines[0].x0, band.lines[-1].x1
    if not is_parted(band):
        return start > shape.stub_end and abs(start + end - shape.left - shape.right) > 2 * shape.size
    is_pair = len(band.lines) == 2 and "   " not in band.lines[-1].text
    return not is_pair or start > shape.stub_end or (shape.breadth <= 3 and band.lines[-1].bold)


def rows_below(below: list[Band], core: list[Band], shape: Shape) -> int:
    """How many of the first bands of `below` carry on the table, as where only every other row is shaded."""
    count = 0
    previous = core[-1]
    for distance, band in enumerate(below, 1):
        step = (band.middle - previous.middle) / shape.size
        if step > WIDEST_STEP or not shape.holds(band) or band.size < shape.size - 0.6:
            break
        if is_title(band, shape.size) or is_note(band.lines[0].text):
            break
        if _is_row(band, core + below[:count], shape) or (
            count == distance - 1 and step < 1.6 and _is_wrap(band, core + below[:count])
        ):
            count = distance
        elif band.lines[-1].x1 > shape.second or distance - count > 2:
            break
        previous = band
    return count


def _is_row(band: Band, core: list[Band], shape: Shape) -> bool:
    if len(band.lines) < max(2, 0.5 * shape.breadth) or not is_parted(band):
        return False
    if len(band.lines) >= shape.breadth > 2:
        return True
    known = lines_of(core[-12:])
    return all(
        any(
            abs(line.x0 - other.x0) < 4
            or abs(line.x1 - other.x1) < 4
            or abs(line.x0 + line.x1 - other.x0 - other.x1) < 8
            for other in known
        )
        for line in (band.lines[1], band.lines[-1])
    )


def _is_wrap(band: Band, rows: list[Band]) -> bool:
    """Whether the band finishes a cell of the row above. Under its label, only a lower-case start shows that."""
    line = band.lines[0]
    row = next((band for band in reversed(rows) if len(band.lines) > 1), None)
    if row is None:
        return False
    label, *cells = row.lines
    if line.x1 < cells[0].x0:
        return line.text[0].islower() and label.text[0].isupper() and line.x0 > label.x0 - 1 and line.size == label.size
    return any(abs(line.x0 - cell.x0) < 2 and " " in cell.text for cell in cells)
