"""The columns of a table that does not draw them, found from the gutters that run through its text."""

from bisect import bisect_left, bisect_right

from msgspec import Struct

from rungs.pdf.page import Line
from rungs.pdf.tables.bands import Band

_TOUCH = 0.5  # Boxes that overlap by less than this only touch.
_MOST_DOUBTED = 16  # More false gutters than this are found among scattered labels, as on a map.


class Columns(Struct):
    """How far the text of each column reaches, from left to right."""

    lefts: list[float]
    rights: list[float]

    def overlapped(self, x0: float, x1: float) -> range:
        return range(bisect_right(self.rights, x0 + _TOUCH), bisect_left(self.lefts, x1 - _TOUCH))

    def covered(self, x0: float, x1: float) -> range:
        """The columns that the stretch overlaps or, if it lies in a gutter, the nearer one."""
        found = self.overlapped(x0, x1)
        if found:
            return found
        after = min(found.start, len(self.lefts))
        if after == len(self.lefts) or (after and x0 - self.rights[after - 1] < self.lefts[after] - x1):
            after -= 1
        return range(after, after + 1)

    def edges(self, left: float, right: float) -> list[float]:
        return [left, *[(end + start) / 2 for end, start in zip(self.rights, self.lefts[1:], strict=False)], right]


def columns_of(body: list[Band], header: list[Band]) -> Columns:
    """Narrow pieces mark out the columns, so a piece that reaches over two of them is a merged cell."""
    columns = Columns([], [])
    pieces = [piece for band in body if len(band.lines) > 1 for piece in band.lines]
    for piece in sorted(pieces, key=lambda piece: piece.x1 - piece.x0):
        _add(columns, piece)
    for band in header[-1:]:
        for piece in band.lines:
            if not columns.overlapped(piece.x0, piece.x1):
                _add(columns, piece)
    while false := _false_gutters(columns, body, header):
        for gutter in reversed(false):
            del columns.rights[gutter], columns.lefts[gutter + 1]
    return columns


def _add(columns: Columns, piece: Line) -> None:
    lefts, rights = columns.lefts, columns.rights
    first, stop = bisect_right(rights, piece.x0 + _TOUCH), bisect_left(lefts, piece.x1 - _TOUCH)
    if stop <= first:
        lefts.insert(stop, piece.x0)
        rights.insert(stop, piece.x1)
    elif stop == first + 1:
        if piece.x0 < lefts[first]:
            lefts[first] = piece.x0
        if piece.x1 > rights[first]:
            rights[first] = piece.x1


def _false_gutters(columns: Columns, body: list[Band], header: list[Band]) -> list[int]:
    """The gutters that no band has text on both sides of, or that far more text crosses than respects.

    Closing one can vindicate the next, so only the narrowest is given, or the narrower half of very many.
    """
    lefts, rights = columns.lefts, columns.rights
    respected, crossed = [0] * len(lefts), [0] * len(lefts)
    for index, band in enumerate(header + body):
        previous = -2
        for piece in band.lines:
            first, stop = bisect_right(rights, piece.x0 + _TOUCH), bisect_left(lefts, piece.x1 - _TOUCH)
            if stop <= first:
                continue
            if first == previous + 1:
                respected[previous] += 1
            if stop > first + 1 and index >= len(header):
                for gutter in range(first, stop - 1):
                    crossed[gutter] += 1
            previous = stop - 1
    false = [gutter for gutter in range(len(lefts) - 1) if 2 * respected[gutter] <= crossed[gutter]]
    false.sort(key=lambda gutter: lefts[gutter + 1] - rights[gutter])
    return sorted(false[: len(false) // 2 if len(false) > _MOST_DOUBTED else 1])
