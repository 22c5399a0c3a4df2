"""The columns of a table that does not draw them all, found from the gutters that run through its text."""

from bisect import bisect_left, bisect_right
from itertools import pairwise

from msgspec import Struct

from rungs.pdf.page import Line
from rungs.pdf.tables.bands import Band, lines_of
from rungs.pdf.tables.thresholds import FEW, INDENT, SNAP, TOUCH
from rungs.pdf.tables.wording import is_figure, is_number


class Columns(Struct):
    """How far the text of each column reaches, from left to right."""

    lefts: list[float]
    rights: list[float]

    def __len__(self) -> int:
        return len(self.lefts)

    def overlapped(self, x0: float, x1: float) -> range:
        return range(bisect_right(self.rights, x0 + TOUCH), bisect_left(self.lefts, x1 - TOUCH))

    def covered(self, x0: float, x1: float) -> range:
        """The columns that the stretch overlaps or, if it lies in a gutter, the nearer one."""
        found = self.overlapped(x0, x1)
        if found:
            return found
        after = min(found.start, len(self.lefts))
        if after == len(self.lefts) or (after and x0 - self.rights[after - 1] < self.lefts[after] - x1):
            after -= 1
        return range(after, after + 1)

    def within(self, x0: float, x1: float) -> range:
        """The columns whose middle is in the stretch, which leaves out one that it only grazes."""
        inside = [
            index for index in self.overlapped(x0, x1) if 2 * x0 < self.lefts[index] + self.rights[index] < 2 * x1
        ]
        return range(inside[0], inside[-1] + 1) if inside else self.covered(x0, x1)

    def edges(self, left: float, right: float) -> list[float]:
        return [left, *[(end + start) / 2 for end, start in zip(self.rights, self.lefts[1:], strict=False)], right]


def columns_of(body: list[Band], header: list[Band], walls: list[float]) -> Columns:
    """Narrow pieces mark out the columns, so a piece that reaches over two of them, or a wall, is a merged cell."""
    columns = Columns([], [])
    pieces = [piece for band in body if len(band.lines) > 1 for piece in band.lines]
    if walls:
        pieces = [piece for piece in pieces if not _crosses(piece, walls)]
    for piece in sorted(pieces, key=lambda piece: piece.x1 - piece.x0):
        _add(columns, piece)
    # A label centred beside several rows has a band to itself, and a column may be empty but for its heading.
    fullest = [band for band in header[:-1] if len(band.lines) > len(columns)]
    for band in [band for band in body if len(band.lines) == 1] + header[-1:] + fullest:
        for piece in band.lines:
            if not columns.overlapped(piece.x0, piece.x1) and not _crosses(piece, walls):
                _add(columns, piece)
    while false := _false_gutters(columns, body, header, walls):
        for gutter in reversed(false):
            del columns.rights[gutter], columns.lefts[gutter + 1]
    return columns


def _crosses(piece: Line, walls: list[float]) -> bool:
    return bisect_right(walls, piece.x0 + SNAP) < bisect_left(walls, piece.x1 - SNAP)


def _add(columns: Columns, piece: Line) -> None:
    lefts, rights = columns.lefts, columns.rights
    first, stop = bisect_right(rights, piece.x0 + TOUCH), bisect_left(lefts, piece.x1 - TOUCH)
    if stop <= first:
        lefts.insert(stop, piece.x0)
        rights.insert(stop, piece.x1)
    elif stop == first + 1:
        if piece.x0 < lefts[first]:
            lefts[first] = piece.x0
        if piece.x1 > rights[first]:
            rights[first] = piece.x1


def _false_gutters(columns: Columns, body: list[Band], header: list[Band], walls: list[float]) -> list[int]:
    """The gutters without a wall that no band has text on both sides of, or that far more text crosses than respects.

    Closing one can vindicate the next, so only the narrower half is given.
    """
    lefts, rights = columns.lefts, columns.rights
    respected, crossed = [0] * len(lefts), [0] * len(lefts)
    for index, band in enumerate(header + body):
        previous = -2
        for piece in band.lines:
            first, stop = bisect_right(rights, piece.x0 + TOUCH), bisect_left(lefts, piece.x1 - TOUCH)
            if stop <= first:
                continue
            if first == previous + 1:
                respected[previous] += 1
            if stop > first + 1 and index >= len(header):
                for gutter in range(first, stop - 1):
                    crossed[gutter] += 1
            previous = stop - 1
    for column in _false_columns(columns, body, header) + _columns_of_units(columns, body, header):
        respected[column - 1] = 0
    false = [
        gutter
        for gutter in range(len(lefts) - 1)
        if 2 * respected[gutter] <= crossed[gutter]
        and bisect_left(walls, rights[gutter] - SNAP) == bisect_right(walls, lefts[gutter + 1] + SNAP)
    ]
    false.sort(key=lambda gutter: lefts[gutter + 1] - rights[gutter])
    return sorted(false[: max(1, len(false) // 2)])


def _columns_of_units(columns: Columns, body: list[Band], header: list[Band]) -> list[int]:
    """Accounts set "%" or "years" just right of a figure, with no heading of its own."""
    signs = [line for band in body for line in band.lines[2:] if line.text == "%"]
    found = []
    for column in {columns.covered(line.x0, line.x1).start for line in signs} - {0, 1}:
        own = range(column, column + 1)
        pairs = [
            pair for band in body for pair in pairwise(band.lines) if columns.covered(pair[1].x0, pair[1].x1) == own
        ]
        is_headed = any(columns.covered(piece.x0, piece.x1) == own for piece in lines_of(header))
        if not is_headed and all(
            is_figure(figure.text) and not is_number(unit.text) and unit.x0 - figure.x1 < INDENT * unit.size
            for figure, unit in pairs
        ):
            found.append(column)
    return found


def _false_columns(columns: Columns, body: list[Band], header: list[Band]) -> list[int]:
    """Columns with no heading that hold only the odd word, which justified text has pushed to the right."""
    headed = {column for piece in lines_of(header) for column in columns.overlapped(piece.x0, piece.x1)}
    found = []
    for column in [column for column in range(1, len(columns)) if column not in headed] if header else ():
        left, right = columns.lefts[column], columns.rights[column]
        pieces = [piece for piece in lines_of(body) if left <= piece.x0 < right]
        if len(pieces) < FEW * len(body) and all(piece.text[0].islower() for piece in pieces):
            found.append(column)
    return found
