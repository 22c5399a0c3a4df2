"""Taking in the headings above a table's first rule or row, and the rows and wrapped lines below its last."""

from msgspec import Struct

from rungs.pdf.tables.bands import Band, lines_of, most, offset
from rungs.pdf.tables.header import has_amounts
from rungs.pdf.tables.rules import Rule
from rungs.pdf.tables.signs import is_parted, is_title, second_column
from rungs.pdf.tables.thresholds import (
    CENTRED,
    HEADER_LINES,
    HEADING_STEP,
    INDENT,
    LINE_STEP,
    NEXT_LINE,
    NOTE_SIZE,
    ROW_STEP,
    RULED_ROW_STEP,
    SNAP,
)
from rungs.pdf.tables.wording import caption_kind, is_figure, is_note, is_typed_rule


class _Shape(Struct):
    """What is known of a table from the bands found so far."""

    left: float
    right: float
    size: float
    breadth: int
    """The most pieces in a band."""
    labels_end: float
    second: float
    """Where the second column starts."""

    def holds(self, band: Band) -> bool:
        slack = INDENT * self.size
        return band.lines[0].x0 > self.left - slack and band.lines[-1].x1 < self.right + slack


def grown(
    bands: list[Band], floor: int, start: int, stop: int, ends: tuple[float, float], across: list[Rule]
) -> tuple[int, int]:
    """Where the table that has `bands[start:stop]` starts and stops. Those before `floor` are taken."""
    core = bands[start:stop]
    broadest = max(core, key=lambda band: len(band.lines))
    second = second_column(core) or (ends[0] + ends[1]) / 2
    shape = _Shape(*ends, broadest.size, len(broadest.lines), min(broadest.lines[0].x1, second - SNAP), second)
    return start - _headings_above(bands[floor:start], core[0], shape, across), stop + _rows_below(
        bands[stop:], core, shape
    )


def _headings_above(above: list[Band], first: Band, shape: _Shape, across: list[Rule]) -> int:
    count = 0
    below = first
    for distance, band in enumerate(reversed(above[-HEADER_LINES:]), 1):
        start, end = band.lines[0].x0, band.lines[-1].x1
        is_underlined = _is_underlined(band, below, shape, across)
        if (
            below.middle - band.middle > (RULED_ROW_STEP if is_underlined else HEADING_STEP) * shape.size
            or not shape.holds(band)
            or band.lines[0].formula
        ):
            break
        if is_underlined and has_amounts(band) and below.middle - band.middle > HEADING_STEP * shape.size:
            break  # The total of another table.
        if is_title(band, shape.size):
            is_caption_tail = caption_kind(band.lines[0].text) and not any(map(is_parted, above[len(above) - count :]))
            return 0 if is_caption_tail else count
        is_overlapping = count == distance - 1 and below.middle - band.middle < NEXT_LINE * shape.size
        if is_overlapping or _is_heading(band, shape) or is_underlined:
            count = distance
        elif not is_typed_rule(band.lines[0].text) and (
            (start < shape.labels_end and end > shape.second) or distance - count > 2
        ):
            break
        below = band
    return count


def _is_heading(band: Band, shape: _Shape) -> bool:
    start, end = band.lines[0].x0, band.lines[-1].x1
    if not is_parted(band):
        return start > shape.labels_end and abs(start + end - shape.left - shape.right) > INDENT * shape.size
    is_pair = len(band.lines) == 2 and "   " not in band.lines[-1].text
    return not is_pair or start > shape.labels_end or band.lines[-1].bold


def _is_underlined(band: Band, below: Band, shape: _Shape, across: list[Rule]) -> bool:
    """Whether its last piece stands on a rule that covers only columns of values."""
    last = band.lines[-1]
    return any(
        band.middle < y < min(below.middle, band.middle + CENTRED * band.size)
        and shape.labels_end < x0 < last.x0 - SNAP
        and last.x1 < x1
        for y, x0, x1 in across
    )


def _rows_below(below: list[Band], core: list[Band], shape: _Shape) -> int:
    """How many of the first bands of `below` carry on the table, as where only every other row is shaded."""
    count = 0
    previous = core[-1]
    for distance, band in enumerate(below, 1):
        step = (band.middle - previous.middle) / shape.size
        is_small = max([line.size for line in band.lines]) < NOTE_SIZE * shape.size and not has_amounts(band)
        if step > ROW_STEP or is_small or not shape.holds(band):
            break
        if is_title(band, shape.size) or is_note(band.lines[0].text) or band.lines[0].formula:
            break
        rows = core + below[:count]
        if (
            (step < NEXT_LINE and count == distance - 1)
            or _is_row(band, rows, shape)
            or (count == distance - 1 and step < LINE_STEP and _is_wrap(band, rows))
        ):
            count = distance
        elif band.lines[-1].x1 > shape.second or distance - count > 2:
            break
        previous = band
    return count


def _is_row(band: Band, rows: list[Band], shape: _Shape) -> bool:
    """Whether its cells are flush or centred with those of the last rows."""
    if len(band.lines) < 2 or not is_parted(band):
        return False
    known = lines_of(rows[-HEADER_LINES:])
    if has_amounts(band) and band.lines[0].x1 < shape.right - band.size:
        figures = [other for other in known if other.x0 > shape.labels_end]
        return most(any(abs(line.x1 - other.x1) < INDENT * band.size for other in figures) for line in band.lines[1:])
    return 2 * len(band.lines) >= shape.breadth and most(
        any(offset(line, other) < SNAP for other in known) for line in band.lines[1:]
    )


def _is_wrap(band: Band, rows: list[Band]) -> bool:
    """Whether the band finishes a cell of the row above. Under its label, only a lower-case start shows that."""
    line = band.lines[0]
    row = next((band for band in reversed(rows) if len(band.lines) > 1), None)
    if row is None or is_figure(line.text):
        return False
    label, *cells = row.lines
    if line.x1 < cells[0].x0:
        return (
            line.text[0].islower() and label.text[0].isupper() and line.x0 > label.x0 - SNAP and line.size == label.size
        )
    return any(abs(line.x0 - cell.x0) < SNAP and " " in cell.text for cell in cells)
